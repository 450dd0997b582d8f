#include "roofline.h"

#include "base/alloc.h"
#include "values.h"

static bool read_point(struct roofline_point *point, const struct json *line, struct arena *arena)
{
    const struct json *pair = json_member(line, "point"), *ratio = json_member(line, "ratio");

    if (item_count(pair) != 2 || !json_real(pair + 1, &point->x) ||
        !json_real(pair + 2, &point->y) || !json_real(json_member(line, "bw"), &point->bandwidth) ||
        !json_real(json_member(line, "computility"), &point->compute_roof))
        return false;
    point->name = value_text(json_member(line, "bw_name"), arena);
    point->mix = value_text(json_member(line, "computility_name"), arena);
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

static struct roofline read_replay(const struct replay *replay)
{
    const struct json *frame = replay_json(replay, FRAME_ROOFLINE);
    const struct json *charts = json_member(frame, "multiple_rooflines");
    const struct json *verdict = json_member(frame, "advice");
    struct roofline roofline = {replay};

    if (!value_is_missing(value_of(verdict)))
        roofline.verdict = value_text(verdict, replay->arena);
    JSON_EACH_ITEM (chart, charts) {
        const struct json *lines = json_member(chart, "rooflines");
        struct roofline_point point = {value_text(json_member(chart, "title"), replay->arena)};
        size_t earlier = roofline.count;

        JSON_EACH_ITEM (line, lines) {
            if (read_point(&point, line, replay->arena)) {
                ALLOC_GROW(roofline.points, roofline.capacity, roofline.count + 1);
                roofline.points[roofline.count++] = point;
            } else {
                roofline.skipped++;
            }
        }
        roofline.charts += roofline.count > earlier;
    }
    for (size_t i = 0; i < roofline.count; i++)
        if (!isnan(roofline.points[i].ratio) &&
            (!roofline.best || roofline.points[i].ratio > roofline.best->ratio))
            roofline.best = &roofline.points[i];
    return roofline;
}

static int64_t score(struct replay *replay)
{
    struct roofline roofline = read_replay(replay);

    free(roofline.points);
    return 2 * (int64_t)roofline.count + (roofline.verdict.size || roofline.skipped);
}

struct roofline roofline_read(struct launch *launch)
{
    return read_replay(launch_best(launch, "roofline *", score));
}
