/* What weakens a comparison of two results, and what keeps the gate from judging them. */
#include "tables.h"

static const char mostly_unshared[] =
    "over half of a side's time is in kernels whose names the other lacks";

static void warn_of_launches(const struct result *result, struct writer *writer)
{
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        size_t i = 0;

        while (i < result->names.count && !result->kernels[i].varies[setting])
            i++;
        if (i < result->names.count)
            writer_warning(writer, "launches_differ",
                           "%s: the launches of %.*s differ in %s, and are averaged all the same; "
                           "choose among them with msop-decode --launch",
                           result->side->label, TEXT_BRIEF(result->kernels[i].name),
                           setting_names[setting]);
    }
}

static void explain_absence(const struct result *result, struct writer *writer)
{
    for (const struct kernel *each = result->kernels; each < result->kernels + result->names.count;
         each++)
        if (kernel_is_simulated(each) || each->first[TOPIC_PATHS] || each->first[TOPIC_CACHE])
            return;
    writer_info(writer, "no_memory_figures",
                "%s has no memory paths or caches; they come from a visualize_data.bin with the "
                "memory metrics, and not from CSV files",
                result->side->label);
}

static bool is_mostly_unshared(const struct match *match, size_t side)
{
    double unshared_ns = 0;

    for (const struct pair *pair = match->pairs; pair < match->pairs + match->count; pair++)
        if (!pair_is_shared(pair) || pair->is_guess)
            unshared_ns += pair->row.of[side].ns_per_step;
    return 2 * unshared_ns > (double)match->dur_ns[side];
}

const char *caveats_write(const struct match *match, struct writer *writer)
{
    bool is_unshared = is_mostly_unshared(match, SIDE_A) || is_mostly_unshared(match, SIDE_B);
    /* Also where the simulated kernel has found no partner. */
    bool mixes_simulator = match->is_simulated[SIDE_A] != match->is_simulated[SIDE_B] ||
                           match->differs[SETTING_RAN_ON];

    if (match->pairs[0].is_guess)
        writer_warning(writer, "names_differ",
                       "the kernels have different names, and are compared only because "
                       "each side has no other");
    else if (is_unshared)
        writer_warning(writer, "unlike_runs", "the runs are not alike: %s", mostly_unshared);
    if (mixes_simulator)
        writer_warning(writer, "simulator_and_board",
                       "a simulator's duration is the span of its model's instructions, "
                       "and a board's that of the whole task, so their gap is no speed-up "
                       "or slowdown");
    if (match->differs[SETTING_CHIP])
        writer_warning(writer, "chips_differ",
                       "the chips differ, and with them may the size of a request");
    if (match->differs[SETTING_BLOCKS])
        writer_info(writer, "block_counts_differ",
                    "the numbers of blocks differ: bytes, requests, hits and misses are of "
                    "all blocks, but bandwidth, busy times and block durations are of one");
    if (match->differs[SETTING_TYPE])
        writer_warning(writer, "kernel_types_differ",
                       "the kernel types differ: a mix kernel's bandwidth is over the "
                       "task's time, and any other's over the block's");
    if (match->has_estimates)
        writer_info(writer, "estimated_figures",
                    "a side lacks busy times or bytes, so they are estimated for both, "
                    "from shares and bandwidths");
    if (match->launch_counts_differ)
        writer_warning(writer, "launch_counts_differ",
                       "the numbers of launches differ, and means are compared");
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        warn_of_launches(&match->results[side], writer);
        explain_absence(&match->results[side], writer);
    }
    if (mixes_simulator)
        return "one ran on a board and the other in the simulator";
    return is_unshared ? mostly_unshared : "";
}
