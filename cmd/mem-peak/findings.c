#include "findings.h"

#include "growth.h"
#include "table/links.h"
#include "table/verdict.h"
#include "text/quantity.h"
#include "text/words.h"

/* Ends the sentence, writes it, and empties it. */
static void state(struct buffer *sentence, struct buffer *links, struct writer *writer)
{
    buffer_add_char(sentence, '.');
    finding_write(writer, "memory", "Memory", 1000, sentence, links);
}

static void add_size(struct buffer *out, const char *words, int64_t bytes)
{
    buffer_add_string(out, words);
    quantity_write_size(out, (double)bytes);
}

static void add_pool(struct buffer *out, struct usages usages, const struct usage *usage)
{
    if (usages.count > 1)
        buffer_printf(out, " on device %.*s", TEXT_BRIEF(usage->device));
    if (usage->process.size)
        buffer_printf(out, " for process %.*s", TEXT_BRIEF(usage->process));
}

static void add_owner(struct buffer *out, struct buffer *links, const struct recording *recording,
                      uint32_t owner, int64_t ts_ns)
{
    if (owner == INTERN_NONE)
        return;

    struct text name = recording_operator(recording, owner);

    if (name.size == 0)
        name = recording_range(recording, owner);
    if (name.size)
        buffer_printf(out, ", in %.*s", TEXT_ARGS(name));
    links_add(links, name, (struct place){"name", name, .has_start = true, .ts_ns = ts_ns});
}

/* By share of the device where both have one, since the smaller device may run out first. */
static bool is_fuller(const struct usage *a, const struct usage *b)
{
    if (a->pool.is_relative || b->pool.is_relative || a->capacity_bytes <= 0 ||
        b->capacity_bytes <= 0)
        return a->peak.allocated > b->peak.allocated;
    return (double)a->peak.allocated / (double)a->capacity_bytes >
           (double)b->peak.allocated / (double)b->capacity_bytes;
}

static void say_peak(struct buffer *out, struct buffer *links, const struct recording *recording,
                     struct usages usages)
{
    const struct usage *most = usages.items;

    for (size_t i = 1; i < usages.count; i++)
        if (is_fuller(&usages.items[i], most))
            most = &usages.items[i];
    add_size(out, "Allocations peak at ", most->peak.allocated);
    links_add(links, buffer_text(out),
              (struct place){.has_start = true, .has_length = true, most->peak.ts_ns});
    if (most->pool.is_relative)
        buffer_add_string(out, " above the level at the start");
    else if (most->capacity_bytes > 0)
        buffer_printf(
            out, " (%s of the device)",
            words_share((double)most->peak.allocated / (double)most->capacity_bytes).text);
    add_pool(out, usages, most);
    add_owner(out, links, recording, most->peak_owner, most->peak.ts_ns);
    if (most->most_reserved >= 0) {
        add_size(out, "; ", most->most_reserved);
        buffer_add_string(out, " reserved");
    }
}

static bool say_growth(struct buffer *out, struct usages usages)
{
    const struct usage *fastest = NULL;
    int64_t most = 0;

    for (size_t i = 0; i < usages.count; i++) {
        int64_t bytes = growth_per_step(&usages.items[i]);

        if (bytes > most) {
            most = bytes;
            fastest = &usages.items[i];
        }
    }
    if (!fastest)
        return false;
    add_size(out, "Memory keeps growing, by ", most);
    buffer_add_string(out, " a step");
    add_pool(out, usages, fastest);
    buffer_add_string(out, ": a leak, unless a cache is meant to fill");
    return true;
}

static void say_failures(struct buffer *out, struct buffer *links,
                         const struct recording *recording)
{
    const struct failures *failures = &recording->failures;

    buffer_printf(out, "Device %.*s ran out of memory at %s",
                  TEXT_BRIEF(intern_text(&recording->names, failures->device)),
                  words_time((double)failures->ts_ns).text);
    links_add(links, TEXT("ran out of memory"),
              (struct place){"kind", TEXT("mark"), .has_start = true, .ts_ns = failures->ts_ns});
    add_size(out, " on a request for ", failures->bytes);
    add_owner(out, links, recording, failures->owner, failures->ts_ns);
    if (failures->count > 1)
        buffer_printf(out, "; %lld requests failed in all", (long long)failures->count);
}

void findings_write(const struct recording *recording, struct usages usages, struct writer *writer)
{
    struct buffer sentence = {0}, links = {0};
    bool is_relative = false, is_unpaired = false;

    if (usages.count > 0) {
        say_peak(&sentence, &links, recording, usages);
        state(&sentence, &links, writer);
    }
    if (say_growth(&sentence, usages))
        state(&sentence, &links, writer);
    if (recording->failures.count > 0) {
        say_failures(&sentence, &links, recording);
        state(&sentence, &links, writer);
    }
    for (size_t i = 0; i < usages.count; i++) {
        is_relative |= usages.items[i].pool.is_relative;
        is_unpaired |= usages.items[i].pool.is_unpaired;
    }
    if (is_relative)
        writer_info(writer, "relative_memory",
                    "only changes of device memory were recorded, so its figures leave out what "
                    "was allocated before the recording");
    if (is_unpaired)
        writer_info(writer, "unpaired_memory",
                    "the recording does not say which allocation a release ends, so it cannot "
                    "tell what holds the memory; record with a newer PyTorch");
    buffer_free(&sentence);
}
