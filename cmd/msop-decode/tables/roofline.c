/* The table of roofline points, and the view that draws them under their roofs. */
#include "../read/roofline.h"
#include "section_writers.h"

enum { POINTS_TOP = 5 };

static void write_point(struct rows *rows, const struct roofline_point *point)
{
    const char *side = roofline_is_compute_bound(point) ? "compute" : "memory";
    bool has_knee = !isnan(point->knee);

    PUT(rows, cell_of_text(point->chart), "chart", "Chart", .key = true);
    PUT(rows, cell_of_text(point->name), "name", "Path", .key = true);
    PUT(rows, cell_of_real(point->x), "x", "Intensity", "ops/byte");
    PUT(rows, cell_of_real(point->y), "y", "Achieved", "Tops/s");
    PUT(rows, cell_if(!isnan(point->ratio), cell_of_real(point->ratio)), "ratio", "Of roof",
        "share", .help = "absent for a point above its roof");
    PUT(rows, cell_if(has_knee, cell_of_string(side)), "bound", "Side",
        .help = "the side of the knee, not what limits the operator");
    PUT(rows, cell_if(has_knee, cell_of_real(seven_digits(point->roof))), "roof", "Roof", "Tops/s",
        .help = "the lower of the two roofs, at this intensity", .detail = true);
    PUT(rows, cell_of_real(point->bandwidth), "bandwidth", "Bandwidth roof", "TiB/s",
        .detail = true);
    PUT(rows, cell_of_real(point->compute_roof), "compute_roof", "Compute roof", "Tops/s",
        .detail = true);
    PUT(rows, cell_if(has_knee, cell_of_real(seven_digits(point->knee))), "knee", "Knee",
        "ops/byte", .help = "where the roofs meet", .detail = true);
    PUT(rows, cell_if_any(point->mix), "instruction_mix", "Instruction mix", .detail = true);
    rows_next(rows);
}

static void write_points(struct section *section, const struct roofline *roofline)
{
    struct rows rows = {
        section->writer,
        {"roofline", "Roofline", .sort = {"ratio"}, .top = section->is_named ? 0 : POINTS_TOP}};

    for (size_t i = 0; i < roofline->count; i++)
        write_point(&rows, &roofline->points[i]);
    rows_finish(&rows);
    section_start_view(section, "roofline", "Roofline", "roofline",
                       "chart=chart label=name x=x y=y slope=bandwidth ceiling=compute_roof "
                       "ceiling_label=instruction_mix knee=knee ratio=ratio bound=bound");
    if (roofline->verdict.size)
        writer_text(section->writer, "verdict", roofline->verdict);
    writer_finish(section->writer);
}

void write_roofline(struct section *section)
{
    struct roofline roofline = roofline_read(section->launch);

    section->replay = roofline.replay;
    section_warn_of_skipped(section, "roofline points", roofline.skipped);
    if (roofline.count) {
        write_points(section, &roofline);
        section_count(section, "charts", roofline.charts);
        section_count(section, "points", (int64_t)roofline.count);
    }
    free(roofline.points);
}
