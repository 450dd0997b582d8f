/* op-diff: compares two results of an Ascend operator in duration, pipes, memory and cache. */
#include "base/error.h"
#include "tables.h"

static struct diff_options reading = {"compare.yaml", .wants_msop = true};
static struct gate gate = {.metric = METRIC_UNSET, .per_launch = true};

static const struct option options[] = {
    GATE_OPTIONS(gate),
    SIDE_OPTIONS(reading),
};

static const struct command command = {
    .name = "op-diff",
    .operands = "BASELINE CANDIDATE",
    .summary = "Compare two msOpProf results in duration, pipes, memory paths and cache. Each is a "
               "result, or the stream that msop-decode made of one.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "op-diff OPPROF_before OPPROF_after | fmt-table",
};

static void judge(const struct match *match, const char *difference)
{
    int64_t dur_ns[SIDE_COUNT];

    if (!gate.limit)
        return;
    if (gate.metric == METRIC_WALL)
        die("msOpProf results have no wall time to judge; try --metric kernel");
    for (size_t side = 0; side < SIDE_COUNT; side++)
        dur_ns[side] = match->is_timed[side] ? match->dur_ns[side] : 0;
    gate_check_sides(&gate, &match->sides, dur_ns, difference);
    gate_decide(&gate, &match->sides, METRIC_KERNEL,
                (struct growth){{(double)dur_ns[SIDE_A], (double)dur_ns[SIDE_B]}});
}

int main(int argc, char **argv)
{
    static struct match match;
    struct result *results = match.results;
    struct writer writer;

    sides_parse(&reading, &command, argc, argv);
    gate_parse(&gate);
    for (size_t side = 0; side < SIDE_COUNT; side++)
        results[side].side = &match.sides.of[side];
    sides_read(&match.sides, &reading,
               (struct side_handler){result_take, {&results[SIDE_A], &results[SIDE_B]}}, &writer);
    match_make(&match);
    judge(&match, caveats_write(&match, &writer));
    sentences_write(&match, &gate, &writer);
    gate_write(&gate, &match.sides, &writer);
    tables_write(&match, &writer);
    writer_close(&writer);
    return gate_conclude(&gate);
}
