#include "table_order.h"

#include "table/verdict.h"

/* A person needs no more than the verdict of the second group, where the path is known. */
static const char *const evidence[] = {
    "critical",       "what_if",        "critical_ranges",  "blocking_calls",   "gpu",
    "steps",          "classes",        "kernels",          "copies",           "prediction",
    "critical_basis", "critical_steps", "critical_classes", "critical_kernels", "idle_causes",
    "idle_ranges",    "idle_gaps"};

enum { FIRST_GROUP = 9, HOST_RANGES = 2 };

struct held_result {
    bool is_row, may_shorten, has_top, is_verdict;
    uint8_t place;
    char line[];
};

/* The rest keep their order, and so views stay behind their tables. */
static size_t place_of(struct text id)
{
    size_t place = id.size ? 0 : COUNT_OF(evidence);

    while (place < COUNT_OF(evidence) &&
           (*id.data != *evidence[place] || !text_is(id, evidence[place])))
        place++;
    return place;
}

void table_order_add(struct sorter *results, const struct record *record, bool keeps_place)
{
    struct text id = record_table(record), line = text_trim(record->line);
    size_t place = place_of(id);
    size_t rank = place + (size_t)(text_is(id, "modules") || text_is(id, "ranges")); /* last */
    struct sort_key key = {(int64_t)(keeps_place ? COUNT_OF(evidence) : rank)};
    struct held_result *held = sorter_add(results, key, sizeof *held + line.size);

    *held = (struct held_result){.is_row = record->kind == KIND_ROW,
                                 .is_verdict = text_is(id, VERDICT_TABLE),
                                 .place = (uint8_t)place};
    if (record->kind == KIND_TABLE && (place < COUNT_OF(evidence) || text_is(id, "ranges"))) {
        held->may_shorten = !json_member(record_json(record), "detail");
        held->has_top = json_member(record_json(record), "top");
    }
    memcpy(held->line, line.data, line.size);
}

/* Writes the waiting header, if any, with one more member. */
static void write_header(struct buffer *header, const char *hint, struct writer *writer)
{
    if (header->size == 0)
        return;
    header->size--;
    buffer_printf(header, "%s}", hint);
    writer_line(writer, buffer_text(header));
    header->size = 0;
}

static bool is_redundant(size_t place, struct table_choices choices)
{
    return choices.hides_evidence || (place == HOST_RANGES && !choices.host_matters) ||
           (choices.has_path && place >= FIRST_GROUP && place < COUNT_OF(evidence));
}

void table_order_write(struct sorter *results, struct table_choices choices, struct writer *writer)
{
    static const char hidden[] = ",\"detail\":true";
    struct buffer header = {0};
    const char *if_filled = "";

    for (const struct sorted_item *item; (item = sorter_next(results));) {
        const struct held_result *held = (const void *)item->bytes;
        struct text line = text_after(sorted_text(item), sizeof *held);

        if (held->is_verdict && choices.skips_verdict)
            continue;
        write_header(&header, held->is_row ? if_filled : hidden, writer);
        if_filled = is_redundant(held->place, choices) ? hidden
                    : held->has_top                    ? ""
                                                       : ",\"top\":10";
        if (choices.is_brief && held->may_shorten)
            buffer_add(&header, line);
        else
            writer_line(writer, line);
    }
    write_header(&header, hidden, writer);
    buffer_free(&header);
}
