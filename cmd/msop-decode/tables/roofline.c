/* The table of roofline points, and the view that draws them under their roofs. */
#include "../read/roofline.h"
#include "section_writers.h"

enum { POINTS_TOP = 5 };
enum { CHART, NAME, X, Y, RATIO, BOUND, ROOF, BANDWIDTH, COMPUTE_ROOF, KNEE, MIX };

static const struct column columns[] = {
    [CHART] = {"chart", "Chart", .key = true},
    [NAME] = {"name", "Path", .key = true},
    [X] = {"x", "Intensity", "ops/byte"},
    [Y] = {"y", "Achieved", "Tops/s"},
    [RATIO] = {"ratio", "Of roof", "share", .help = "absent for a point above its roof"},
    [BOUND] = {"bound", "Side", .help = "the side of the knee, not what limits the operator"},
    [ROOF] = {"roof", "Roof", "Tops/s", .help = "the lower of the two roofs, at this intensity",
              .detail = true},
    [BANDWIDTH] = {"bandwidth", "Bandwidth roof", "TiB/s", .detail = true},
    [COMPUTE_ROOF] = {"compute_roof", "Compute roof", "Tops/s", .detail = true},
    [KNEE] = {"knee", "Knee", "ops/byte", .help = "where the roofs meet", .detail = true},
    [MIX] = {"instruction_mix", "Instruction mix", .detail = true},
};

static void write_point(struct table *table, const struct roofline_point *point)
{
    table_text(table, CHART, point->chart);
    table_text(table, NAME, point->name);
    table_real(table, X, point->x);
    table_real(table, Y, point->y);
    table_real(table, BANDWIDTH, point->bandwidth);
    table_real(table, COMPUTE_ROOF, point->compute_roof);
    table_text_if_any(table, MIX, point->mix);
    if (!isnan(point->ratio))
        table_real(table, RATIO, point->ratio);
    if (!isnan(point->knee)) {
        table_text(table, BOUND, text_of(roofline_is_compute_bound(point) ? "compute" : "memory"));
        table_real(table, ROOF, seven_digits(point->roof));
        table_real(table, KNEE, seven_digits(point->knee));
    }
    table_row(table);
}

static void write_points(struct section *section, const struct roofline *roofline)
{
    const struct table_spec spec = {"roofline",        "Roofline",
                                    columns,           COUNT_OF(columns),
                                    .sort = {"ratio"}, .top = section->is_named ? 0 : POINTS_TOP};
    struct table table;

    table_open(&table, &spec, section->writer);
    for (size_t i = 0; i < roofline->count; i++)
        write_point(&table, &roofline->points[i]);
    table_finish(&table);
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
