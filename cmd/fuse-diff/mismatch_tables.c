/* The mismatches: fusions, and what differs in other ways. */
#include "phrases.h"
#include "tables.h"

static const char *mapping_of(const struct block *block)
{
    int apart = block_apart(block);
    const struct slot *run = block->slots[apart];

    if (block->count[!apart] > 1)
        return "partial";
    for (size_t i = 1; i < block->count[apart]; i++)
        if (run[i].kernel->class_id != run->kernel->class_id)
            return "sequence";
    return "chain";
}

static void say_recurrence(struct buffer *out, const struct comparison *comparison,
                           const struct mismatch *mismatch)
{
    if (mismatch->sites > 1)
        buffer_printf(out, "at %lld places, ", (long long)mismatch->sites);
    for (int side = 0; side < SIDE_COUNT; side++) {
        buffer_add_string(out, side ? " and " : "in ");
        phrase_recurrence(out, &comparison->of[side], mismatch->on[side].groups);
        buffer_printf(out, " on %s", side_letter((size_t)side).data);
    }
}

void fusions_table_write(const struct comparison *comparison, struct writer *writer)
{
    enum {
        FINDING,
        TYPE,
        FUSED_BY,
        FUSER,
        MAPPING,
        KERNELS,
        RATIO = KERNELS + 2,
        SEQUENCE,
        BASIS = SEQUENCE + 2,
        EVIDENCE,
        RECURS,
        SITES,
        GROUPS,
        CALLS = GROUPS + 2,
        NS = CALLS + 2,
        MEAN_NS = NS + 2,
        STEP_NS = MEAN_NS + 2,
        MEAN_NET = STEP_NS + 2,
        STEP_NET = MEAN_NET + 2
    };
    bool net = comparison_shows_net(comparison);
    const struct column columns[] = {
        {"finding", "Candidate", .key = true},
        {"type", "Type"},
        {"fused_by", "Side", .detail = true},
        {"fuser", "Fused by"},
        {"mapping", "Mapping", .detail = true},
        TWINS(KERNELS, "kernels", "Kernels on @", .help = "at one place in one layer"),
        {"ratio", "Ratio", .detail = true},
        TWINS(SEQUENCE, "sequence", "Side @ runs"),
        {"basis", "Basis", .detail = true},
        {"evidence", "Evidence"},
        {"recurs", "Recurs"},
        {"sites", "Places", .detail = true},
        TWINS(GROUPS, "groups", "Groups @", .detail = true),
        TWINS(CALLS, "occurrences", "Occurrences @", .detail = true),
        TWINS(NS, "ns", "Time @", "ns", .detail = true),
        TWINS(MEAN_NS, "mean_ns", "Mean time on @", "ns", .help = "the mean time of one occurrence",
              .detail = net),
        TWINS(STEP_NS, "step_ns", "Per step on @", "ns",
              .help = "the time of all occurrences in a step", .detail = net),
        TWINS(MEAN_NET, "mean_net_ns", "Mean net time on @", "ns", .help = NET_HELP,
              .detail = !net),
        TWINS(STEP_NET, "step_net_ns", "Net per step on @", "ns", .help = NET_HELP, .detail = !net),
    };
    const struct table_spec spec = {"fusions",
                                    "Fusion candidates",
                                    columns,
                                    COUNT_OF(columns),
                                    .layout = "card",
                                    .top = 10,
                                    .detail = comparison->fusion_count == 0};
    static const char *const bases[] = {
        [BY_POSITION] = "position", [BY_MAKEUP] = "makeup", [BY_NAME] = "name"};
    struct buffer phrase = {0};
    struct table table;

    twins_open(&table, &spec, comparison->sides, writer);
    for (size_t i = 0; i < comparison->fusion_count; i++) {
        const struct mismatch *mismatch = &comparison->mismatches[i];
        const struct block *block = mismatch->block;
        int fuser = !block_apart(block);

        table_int(&table, FINDING, (int64_t)i + 1);
        table_text(&table, TYPE, text_of(relation_names[block->relation]));
        table_text(&table, FUSED_BY, side_letter((size_t)fuser));
        phrase_side(&phrase, comparison, fuser);
        table_say(&table, FUSER, &phrase);
        table_text(&table, MAPPING, text_of(mapping_of(block)));
        table_real(&table, RATIO, (double)block->count[!fuser] / (double)block->count[fuser]);
        table_text(&table, BASIS, text_of(bases[block->evidence]));
        phrase_evidence(&phrase, block);
        table_say(&table, EVIDENCE, &phrase);
        say_recurrence(&phrase, comparison, mismatch);
        table_say(&table, RECURS, &phrase);
        table_int(&table, SITES, mismatch->sites);
        for (size_t side = 0; side < SIDE_COUNT; side++) {
            const struct recurrence *on = &mismatch->on[side];

            table_int(&table, KERNELS + side, (int64_t)block->count[side]);
            phrase_kernels(&phrase, block->slots[side], block->count[side]);
            table_say(&table, SEQUENCE + side, &phrase);
            table_int(&table, GROUPS + side, on->groups);
            table_int(&table, CALLS + side, on->sites);
            table_int(&table, NS + side, on->ns);
            table_int(&table, MEAN_NS + side, on->ns / on->sites);
            table_int(&table, STEP_NS + side, on->ns / comparison->of[side].recording->steps);
            table_int(&table, MEAN_NET + side, on->net_ns / on->sites);
            table_int(&table, STEP_NET + side, on->net_ns / comparison->of[side].recording->steps);
        }
        table_row(&table);
    }
    table_finish(&table);
    buffer_free(&phrase);
}

void differences_table_write(const struct comparison *comparison, struct writer *writer)
{
    enum {
        FINDING,
        TYPE,
        SIDE,
        LABEL,
        SEQUENCE,
        KERNELS,
        SITES = KERNELS + 2,
        GROUPS,
        RECURS,
        NS,
        STEP_NS,
        STEP_NET
    };
    bool net = comparison_shows_net(comparison);
    const struct column columns[] = {
        {"finding", "#", .key = true},
        {"type", "Type"},
        {"side", "Side"},
        {"label", "Label", .detail = true},
        {"sequence", "Kernels"},
        TWINS(KERNELS, "kernels", "Kernels @", .detail = true),
        {"sites", "Places", .help = "in the typical layer or step"},
        {"groups", "Groups", .detail = true},
        {"recurs", "Recurs in", .help = "layers, or steps"},
        {"ns", "Time", "ns", .detail = true},
        {"step_ns", "Per step", "ns", .detail = net},
        {"step_net_ns", "Net per step", "ns", .help = NET_HELP, .detail = !net},
    };
    const struct table_spec spec = {
        "differences", "Extra and split work",
        columns,       COUNT_OF(columns),
        .top = 10,     .detail = comparison->fusion_count == comparison->mismatch_count};
    struct buffer phrase = {0};
    struct table table;

    twins_open(&table, &spec, comparison->sides, writer);
    for (size_t i = comparison->fusion_count; i < comparison->mismatch_count; i++) {
        const struct mismatch *mismatch = &comparison->mismatches[i];
        int side = block_apart(mismatch->block);

        table_int(&table, FINDING, (int64_t)i + 1);
        table_text(&table, TYPE, text_of(relation_names[mismatch->block->relation]));
        table_text(&table, SIDE, side_letter((size_t)side));
        table_text(&table, LABEL, text_of(comparison->of[side].metadata->label));
        phrase_kernels(&phrase, mismatch->block->slots[side], mismatch->block->count[side]);
        table_say(&table, SEQUENCE, &phrase);
        table_int(&table, KERNELS + SIDE_A, (int64_t)mismatch->block->count[SIDE_A]);
        table_int(&table, KERNELS + SIDE_B, (int64_t)mismatch->block->count[SIDE_B]);
        table_int(&table, SITES, mismatch->sites);
        table_int(&table, GROUPS, mismatch->on[side].groups);
        buffer_printf(&phrase, "%lld of %lld", (long long)mismatch->on[side].groups,
                      (long long)comparison->of[side].sequences->repeats);
        table_say(&table, RECURS, &phrase);
        table_int(&table, NS, mismatch->on[side].ns);
        table_int(&table, STEP_NS, mismatch->on[side].ns / comparison->of[side].recording->steps);
        table_int(&table, STEP_NET,
                  mismatch->on[side].net_ns / comparison->of[side].recording->steps);
        table_row(&table);
    }
    table_finish(&table);
    buffer_free(&phrase);
}
