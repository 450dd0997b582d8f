/*
 * prof-synth: synthetic profiles with known answers, for tests, samples and benchmarks.
 *
 * A scenario plays a workload step by step. Each step goes to a file writer and to the truth, which
 * know nothing of each other, so memory does not grow with the number of steps.
 */
#include "base/error.h"
#include "cli/options.h"
#include "nsight.h"
#include "truth.h"

static const struct scenario *const scenarios[] = {&training_scenario, &polars_scenario,
                                                   &chaos_scenario};
static const int schema_years[] = {2026, 2022, 2020};

static int scenario, schema;
static int64_t seed = 1, steps = 4;
static const char *output_path, *truth_path;
static struct truth truth;

static const struct option options[] = {
    OPTION_CHOICE(0, "scenario", &scenario, "training|polars|chaos", "what happens (training)"),
    OPTION_COUNT(0, "seed", &seed, "the same seed gives the same profile (1)"),
    OPTION_COUNT(0, "steps", &steps, "how long it runs; a training step has 80 kernels (4)"),
    OPTION_CHOICE(0, "schema", &schema, "2026|2022|2020", "the exporter to imitate (2026)"),
    OPTION_STRING(0, "truth", &truth_path, "FILE", "write the right answers to FILE, as rows"),
    OPTION_LIST(0, "domain", &truth.domains, "in the answers, count only these domains' ranges"),
    OPTION_OUTPUT(&output_path),
};

static const struct command command = {
    .name = "prof-synth",
    .operands = "-o FILE",
    .summary = "Write a synthetic Nsight Systems export, and the answers that it should give.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "prof-synth --scenario chaos --seed 7 --truth truth.ndjson -o chaos.sqlite\n"
                "prof-synth --steps 12500 -o million-kernels.sqlite\n",
    .manual = "tests/data/README",
};

static void generate(void)
{
    struct workload run = {
        .scenario = scenarios[scenario], .step = -1, .step_count = steps, .random = (uint64_t)seed};
    struct nsight file;

    nsight_open(&file, run.scenario, output_path, schema_years[schema]);
    while (workload_next_step(&run)) {
        nsight_add_step(&file, &run);
        if (truth_path)
            truth_add_step(&truth, &run);
    }
    nsight_close(&file);
    workload_free(&run);
}

int main(int argc, char **argv)
{
    struct list operands = options_parse(&command, argc, argv);

    if (operands.count > 0)
        options_die("unexpected operand %s", operands.items[0]);
    if (!output_path || strcmp(output_path, "-") == 0)
        options_die("SQLite needs a real file; name one with -o");
    generate();
    if (truth_path)
        truth_write(&truth, truth_path);
    truth_free(&truth);
    return EXIT_FINE;
}
