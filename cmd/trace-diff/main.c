/* trace-diff: explains the gap between two runs, from a verdict down to operator and kernel. */
#include "base/error.h"
#include "base/tasks.h"
#include "diff/operand.h"
#include "layers.h"
#include "leads.h"
#include "listings.h"
#include "operations.h"
#include "run/locate.h"
#include "verdict.h"
#include "views.h"

static struct diff_options reading = {.shapes = true, .grid = true};
static struct comparison comparison;
static struct findings findings = {.gate.metric = METRIC_UNSET};
static const char *output;

static const struct option options[] = {
    OPTION_LIST(0, "by", &comparison.by, "group by these tags or fields (op,shape)"),
    OPTION_FLAG(0, "layers", &comparison.layers, "show the layers of the model"),
    OPTION_FLAG(0, "call-paths", &comparison.call_paths, "count the Python paths to each operator"),
    OPTION_FLAG(0, "stack-traces", &comparison.stack_traces, "show the Python stacks"),
    OPTION_FLAG(0, "all", &comparison.all, "list every kernel and stack of the largest gaps"),
    GATE_OPTIONS(findings.gate),
    DIFF_OPTIONS(reading),
    OPTION_OUTPUT(&output),
    OPTION_QUIET,
};

static const struct command command = {
    .name = "trace-diff",
    .operands = "BASELINE CANDIDATE",
    .summary = "Explain the gap between two runs, on any GPUs. Each is a profile, or the stream "
               "that 'profpipe annotate' made of one. Two msOpProf results go to op-diff.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "trace-diff h100.json.gz mi300.json.gz | fmt-table\n"
                "trace-diff --by name old.sqlite new.sqlite | fmt-table --table groups\n"
                "trace-diff OPPROF_before OPPROF_after | fmt-table",
};

static void *finish_ledger(void *ledger)
{
    ledger_finish(ledger, comparison.sides.by_step);
    return NULL;
}

static void read_sides(struct list operands)
{
    struct ledger *ledgers = comparison.ledgers;

    comparison.call_paths |= comparison.stack_traces;
    reading.python = comparison.call_paths || list_has(&comparison.by, TEXT("stack"));
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        ledger_init(&ledgers[i], &comparison.sides.of[i], &reading, &comparison.by);
    }
    sides_read(&comparison.sides, &reading, operands,
               (struct side_handler){ledger_take, {&ledgers[SIDE_A], &ledgers[SIDE_B]}});

    pthread_t thread = tasks_start_thread(finish_ledger, &ledgers[SIDE_A]);

    finish_ledger(&ledgers[SIDE_B]);
    pthread_join(thread, NULL);
}

static void warn_about(const struct ledger *ledger, struct writer *writer)
{
    const struct side *side = ledger->side;

    if (side->counts[SCOPE_NO_LAUNCH] && side->kernels.count)
        writer_warning(writer, "no_launches",
                       "%s: no kernel has a launch record, so all of them are compared, "
                       "without steps or operators",
                       side->label);
    if (!side->counts[SCOPE_NO_STEP] && side->kernels_in[SCOPE_NO_STEP].ns > side->kernels.ns)
        writer_warning(writer, "work_outside_steps",
                       "%s: more kernel time lies outside the steps than inside, and is left out; "
                       "check --step",
                       side->label);
    if (ledger_overflowed(ledger))
        writer_warning(writer, "too_many_kernels",
                       "%s: too many distinct kernels, shapes or stacks, so the later ones "
                       "go by the name (others); operations and layers are exact",
                       side->label);
    if (comparison.stack_traces && !side->python_frames)
        writer_warning(writer, "no_python_frames",
                       "%s has no Python frames; profile with with_stack=True", side->label);
}

static void examine(void)
{
    for (size_t i = 0; i < SIDE_COUNT; i++)
        warn_about(&comparison.ledgers[i], &comparison.writer);
    if (comparison_shows_net(&comparison))
        sides_explain_net_time(&comparison.writer);
    likeness_count_workers(&comparison);
    findings.totals = totals_make(&comparison);
    operations_make(&findings.operations, &comparison);
    layers_make(&findings.layers, &comparison);
    findings.likeness = likeness_check(&findings.operations, &comparison);
    groups_make(&findings.groups, &comparison, findings.likeness.shapes_differ);
    regression_judge(&findings.gate, &comparison, &findings.totals, &findings.operations,
                     &findings.likeness);
}

/* In the order of reading: from the whole, down to what can be filed. */
static void write_tables(void)
{
    verdict_write(&findings, &comparison);
    gate_write(&findings.gate, &comparison.sides, &comparison.writer);
    totals_write(&findings.totals, &comparison);
    sides_write_table(&comparison.sides, &comparison.writer);
    operations_write(&findings.operations, &comparison);
    operations_write_collectives(&comparison);
    groups_write(&findings.groups, &comparison);
    leads_write(&findings.groups, &comparison);
    listings_write_kernels(&findings.operations, &comparison);
    operations_write_cpu_ops(&findings.operations, &comparison);
    if (comparison.stack_traces)
        listings_write_stacks(&findings.operations, &comparison);
    layers_write(&findings.layers, &comparison);
    totals_write_excluded(&comparison);
}

static void report_on_runs(void)
{
    examine();
    write_tables();
    views_write(&findings, &comparison);
}

static void hand_over_to_op_diff(char **argv)
{
    static const char *const idle[] = {"--layers", "--call-paths", "--stack-traces", "--all"};
    const struct list unused = {.items = (const char **)idle, .count = COUNT_OF(idle)};
    char *program = locate_program("op-diff");
    struct list words = {0};

    if (comparison.by.count || reading.phase != PHASE_ALL || reading.steps.count ||
        reading.rules.count || reading.step_rules.count)
        die("msOpProf results have no steps, phases, classes or tags; leave out --by, --phase, "
            "--step, --rules and --step-rules");
    list_add(&words, "op-diff");
    while (*++argv)
        if (!list_has(&unused, text_of(*argv)))
            list_add(&words, *argv);
    list_add(&words, NULL);
    if (program)
        execv(program, (char **)words.items);
    die("cannot run op-diff, which compares msOpProf results; install it beside this program");
}

static void free_all(void)
{
    buffer_free(&findings.gate.outcome);
    buffer_free(&findings.likeness.difference);
    groups_free(&findings.groups);
    breakdown_free(&findings.layers);
    breakdown_free(&findings.operations);
    for (size_t i = 0; i < SIDE_COUNT; i++)
        ledger_free(&comparison.ledgers[i]);
    sides_free(&comparison.sides);
}

int main(int argc, char **argv)
{
    /* Parsing reorders the arguments. */
    char **given =
        memcpy(alloc_zeroed((size_t)argc + 1, sizeof *argv), argv, (size_t)argc * sizeof *argv);
    struct list operands = options_parse(&command, argc, argv);

    groups_check_fields(&comparison.by);
    gate_parse(&findings.gate);
    if (operands.count == SIDE_COUNT && (operand_is_msop_file(operands.items[SIDE_A]) ||
                                         operand_is_msop_file(operands.items[SIDE_B])))
        hand_over_to_op_diff(given);
    free(given);
    writer_open(&comparison.writer, output);
    sides_announce(operands, &comparison.writer);
    read_sides(operands);
    sides_write_warnings(&comparison.sides, &comparison.writer);
    report_on_runs();
    writer_close(&comparison.writer);
    if (findings.gate.failed)
        warn("%s", buffer_string(&findings.gate.outcome));
    free_all();
    return findings.gate.failed ? EXIT_FOUND : EXIT_FINE;
}
