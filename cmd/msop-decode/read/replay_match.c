#include "replay_match.h"

#include "base/alloc.h"
#include "base/intmap.h"

enum { SOURCE, SAMPLED, SIDES };

/* A pipe, an instruction's text and its origin, with where each run has them. */
struct signature {
    size_t count[SIDES];
    uint64_t address[SIDES];
};

struct matching {
    const struct code *codes[SIDES];
    struct intern texts;
    struct signature *signatures;
    uint32_t *signature_of[SIDES]; /* by instruction */
};

static struct text spell_signature(const struct site *site, struct buffer *out)
{
    out->size = 0;
    buffer_add_lower(out, site->pipe);
    buffer_add_char(out, '\0');
    buffer_add(out, site->text);
    buffer_add_char(out, '\0');
    if (site->file)
        buffer_add(out, site->file->path);
    buffer_add_char(out, '\0');
    buffer_add_int(out, site->line);
    return buffer_text(out);
}

static void add_signatures(struct matching *matching, int side)
{
    const struct listing *listing = &matching->codes[side]->instructions;
    struct buffer scratch = {0};

    matching->signature_of[side] = alloc_zeroed(listing->count + 1, sizeof(uint32_t));
    for (size_t i = 0; i < listing->count; i++) {
        uint32_t id = intern_add(&matching->texts, 0, spell_signature(listing->sites[i], &scratch));

        matching->signature_of[side][i] = id;
        matching->signatures[id].count[side]++;
        matching->signatures[id].address[side] = listing->sites[i]->address;
    }
    buffer_free(&scratch);
}

static uint64_t magnitude(uint64_t delta)
{
    return delta > INT64_MAX ? -delta : delta;
}

static void find_delta(const struct matching *matching, struct fusion *fusion)
{
    const struct listing *source = &matching->codes[SOURCE]->instructions;
    const struct listing *sampled = &matching->codes[SAMPLED]->instructions;
    struct intmap votes_of = {0};

    if (source->count && sampled->count)
        fusion->delta = sampled->sites[0]->address - source->sites[0]->address;
    for (size_t i = 0; i < matching->texts.count; i++) {
        const struct signature *signature = &matching->signatures[i];

        if (signature->count[SOURCE] != 1 || signature->count[SAMPLED] != 1)
            continue;

        uint64_t delta = signature->address[SAMPLED] - signature->address[SOURCE];
        int64_t votes = ++*intmap_add(&votes_of, delta);

        if (votes > fusion->votes ||
            (votes == fusion->votes && magnitude(delta) < magnitude(fusion->delta))) {
            fusion->votes = votes;
            fusion->delta = delta;
        }
    }
    intmap_free(&votes_of);
}

static double overlap(size_t shared, size_t a, size_t b)
{
    return shared ? (double)shared / (double)size_min(a, b) : 0;
}

static double line_overlap(const struct code *source, const struct code *sampled)
{
    size_t shared = 0;

    for (size_t i = 0; i < sampled->lines.count; i++)
        shared += code_find_line(source, sampled->lines.sites[i]) != NULL;
    return overlap(shared, source->lines.count, sampled->lines.count);
}

static bool is_at(const struct listing *listing, size_t index, uint64_t address)
{
    return index < listing->count && listing->sites[index]->address == address;
}

static double address_overlap(const struct code *source, const struct code *sampled, uint64_t delta)
{
    const struct listing *ours = &source->instructions, *theirs = &sampled->instructions;
    size_t shared = 0, our_count = 0, their_count = 0;

    for (size_t i = 0; i < ours->count; i++)
        our_count += !is_at(ours, i + 1, ours->sites[i]->address);
    for (size_t i = 0; i < theirs->count; i++) {
        uint64_t address = theirs->sites[i]->address;

        if (is_at(theirs, i + 1, address))
            continue;
        their_count++;
        shared += is_at(ours, code_find_address(source, address - delta), address - delta);
    }
    return overlap(shared, our_count, their_count);
}

static double signature_overlap(const struct matching *matching)
{
    size_t shared = 0, source = 0, sampled = 0;

    for (size_t i = 0; i < matching->texts.count; i++) {
        const size_t *count = matching->signatures[i].count;

        source += count[SOURCE] > 0;
        sampled += count[SAMPLED] > 0;
        shared += count[SOURCE] && count[SAMPLED];
    }
    return overlap(shared, source, sampled);
}

static int count_reasons(const struct samples *samples)
{
    int count = 0;

    for (size_t reason = 0; reason < REASON_LIMIT; reason++)
        count += samples->of[reason] > 0;
    return count;
}

static const struct samples *fuller(const struct samples *ours, const struct samples *theirs)
{
    if (!ours || !theirs)
        return ours ? ours : theirs;
    if (ours->total != theirs->total)
        return ours->total > theirs->total ? ours : theirs;
    if (ours->share != theirs->share)
        return ours->share > theirs->share ? ours : theirs;
    return count_reasons(ours) >= count_reasons(theirs) ? ours : theirs;
}

static void take_samples(struct site *ours, const struct site *theirs)
{
    ours->all = fuller(ours->all, theirs->all);
    ours->stalled = fuller(ours->stalled, theirs->stalled);
}

/* The slot for a signature at an address, which `first` stands for. */
static uint64_t slot_of(size_t first, uint32_t signature)
{
    return (uint64_t)first << 32 | signature;
}

/* A partner is the one instruction at the address with the same signature, else the only one. */
static void join_instructions(const struct matching *matching, struct code *source,
                              struct fusion *fusion)
{
    enum { AMBIGUOUS = -1 };
    const struct listing *ours = &source->instructions;
    const struct listing *theirs = &matching->codes[SAMPLED]->instructions;
    struct intmap slots = {0}; /* an index, plus one */

    for (size_t i = 0; i < ours->count; i++) {
        size_t first = code_find_address(source, ours->sites[i]->address);
        int64_t *slot = intmap_add(&slots, slot_of(first, matching->signature_of[SOURCE][i]));

        *slot = *slot ? AMBIGUOUS : (int64_t)i + 1;
    }
    for (size_t i = 0; i < theirs->count; i++) {
        const struct site *site = theirs->sites[i];
        uint64_t address = site->address - fusion->delta;
        size_t first = code_find_address(source, address);
        int64_t *slot = intmap_find(&slots, slot_of(first, matching->signature_of[SAMPLED][i]));

        if (is_at(ours, first, address) && !is_at(ours, first + 1, address))
            take_samples(ours->sites[first], site);
        else if (is_at(ours, first, address) && slot && *slot != AMBIGUOUS)
            take_samples(ours->sites[*slot - 1], site);
        else
            fusion->unplaced += samples_total(site_samples(site));
    }
    intmap_free(&slots);
}

static void join_lines(struct code *source, const struct code *sampled)
{
    for (size_t i = 0; i < sampled->lines.count; i++) {
        struct site *ours = code_find_line(source, sampled->lines.sites[i]);

        if (ours)
            take_samples(ours, sampled->lines.sites[i]);
    }
}

struct fusion fuse(struct code *source, const struct code *sampled)
{
    struct fusion fusion = {.is_tried = true, .is_accepted = true};
    struct matching matching = {{source, sampled}};

    matching.signatures = alloc_zeroed(source->instructions.count + sampled->instructions.count + 1,
                                       sizeof *matching.signatures);
    add_signatures(&matching, SOURCE);
    add_signatures(&matching, SAMPLED);
    find_delta(&matching, &fusion);
    fusion.overlaps[OVERLAP_LINES] = line_overlap(source, sampled);
    fusion.overlaps[OVERLAP_ADDRESSES] = address_overlap(source, sampled, fusion.delta);
    fusion.overlaps[OVERLAP_SIGNATURES] = signature_overlap(&matching);
    for (size_t i = 0; i < OVERLAPS; i++)
        fusion.is_accepted &= fusion.overlaps[i] >= FUSION_THRESHOLD;
    if (fusion.is_accepted) {
        join_lines(source, sampled);
        join_instructions(&matching, source, &fusion);
    }
    intern_free(&matching.texts);
    free(matching.signatures);
    free(matching.signature_of[SOURCE]);
    free(matching.signature_of[SAMPLED]);
    return fusion;
}
