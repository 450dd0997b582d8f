#include "roofline.h"

#include <math.h>

#include "base/alloc.h"
#include "section.h"
#include "spreads.h"

enum { POINTS_TOP = 5 };

static bool read_point(struct roofline_point *point, const struct json *line)
{
    const struct json *pair = json_member(line, "point"), *ratio = json_member(line, "ratio");

    if (!json_is(pair, JSON_ARRAY) || pair->count != 2 || !json_real(pair + 1, &point->x) ||
        !json_real(pair + 2, &point->y) || !json_real(json_member(line, "bw"), &point->bandwidth) ||
        !json_real(json_member(line, "computility"), &point->compute_roof))
        return false;
    point->name = json_member(line, "bw_name");
    point->mix = json_member(line, "computility_name");
    point->knee = point->roof = NAN;
    if (point->bandwidth > 0) {
        point->knee = point->compute_roof / point->bandwidth;
        point->roof = fmin(point->bandwidth * point->x, point->compute_roof);
    }
    /* "NA" is the profiler's word for a point above its roof, which must not pass for the best. */
    if (!json_real(ratio, &point->ratio))
        point->ratio = !ratio && point->roof > 0 ? seven_digits(point->y / point->roof) : NAN;
    return true;
}

static struct roofline read_replay(struct launch *launch, const struct replay *replay)
{
    const struct json *frame = replay_json(launch, replay, FRAME_ROOFLINE);
    const struct json *charts = json_member(frame, "multiple_rooflines");
    struct roofline roofline = {replay, json_member(frame, "advice")};

    if (value_is_missing(value_of(roofline.verdict)))
        roofline.verdict = NULL;
    JSON_EACH_ITEM (chart, charts) {
        const struct json *lines = json_member(chart, "rooflines");
        struct roofline_point point = {json_member(chart, "title")};
        size_t earlier = roofline.count;

        JSON_EACH_ITEM (line, lines) {
            if (read_point(&point, line)) {
                ALLOC_GROW(roofline.points, roofline.capacity, roofline.count + 1);
                roofline.points[roofline.count++] = point;
            } else {
                roofline.odd++;
            }
        }
        roofline.charts += roofline.count > earlier;
    }
    return roofline;
}

static int64_t score(struct launch *launch, struct replay *replay)
{
    struct roofline roofline = read_replay(launch, replay);

    free(roofline.points);
    return 2 * (int64_t)roofline.count + (roofline.verdict || roofline.odd);
}

struct roofline roofline_read(struct launch *launch)
{
    return read_replay(launch, launch_best(launch, "roofline *", score));
}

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

static void write_point(struct table *table, const struct roofline_point *point,
                        struct buffer *scratch)
{
    table_text(table, CHART, json_text(point->chart, scratch));
    table_text(table, NAME, json_text(point->name, scratch));
    table_real(table, X, point->x);
    table_real(table, Y, point->y);
    table_real(table, BANDWIDTH, point->bandwidth);
    table_real(table, COMPUTE_ROOF, point->compute_roof);
    if (point->mix)
        table_text(table, MIX, json_text(point->mix, scratch));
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
    static const char *const roles[][2] = {{"chart", "chart"},
                                           {"label", "name"},
                                           {"x", "x"},
                                           {"y", "y"},
                                           {"slope", "bandwidth"},
                                           {"ceiling", "compute_roof"},
                                           {"ceiling_label", "instruction_mix"},
                                           {"knee", "knee"},
                                           {"ratio", "ratio"},
                                           {"bound", "bound"}};
    const struct table_spec spec = {"roofline",        "Roofline",
                                    columns,           COUNT_OF(columns),
                                    .sort = {"ratio"}, .top = section->is_named ? 0 : POINTS_TOP};
    struct buffer scratch = {0};
    struct table table;

    table_open(&table, &spec, section->writer);
    for (size_t i = 0; i < roofline->count; i++)
        write_point(&table, &roofline->points[i], &scratch);
    table_finish(&table);
    section_start_view(section, "roofline", "Roofline", "roofline");
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        writer_string(section->writer, roles[i][0], roles[i][1]);
    if (roofline->verdict)
        writer_text(section->writer, "verdict", json_text(roofline->verdict, &scratch));
    writer_finish(section->writer);
    buffer_free(&scratch);
}

void write_roofline(struct section *section)
{
    struct roofline roofline = roofline_read(section->launch);

    section->replay = roofline.replay;
    if (roofline.odd)
        writer_warning(section->writer, "odd_values",
                       "left out %lld roofline point%s of an unknown form", (long long)roofline.odd,
                       number_plural(roofline.odd));
    if (roofline.count) {
        write_points(section, &roofline);
        section_count(section, "charts", roofline.charts);
        section_count(section, "points", (int64_t)roofline.count);
    }
    free(roofline.points);
}
