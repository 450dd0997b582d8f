#include "layout.h"

#include "base/alloc.h"

/* The scopes of groups. Those of processes follow, one for each track. */
enum sort { NOTES, DEVICES, PROCESSES };

static const struct {
    const char *group, *row;
    int rank; /* from the top of a source's part of the screen */
} sorts[] = {
    [NOTES] = {"notes", "notes", 0},
    [PROCESSES] = {"process", "thread", 1},
    [DEVICES] = {"device", "stream", 2},
};

static enum sort sort_of(const struct layout *layout, uint32_t group)
{
    return (enum sort)number_min(intern_scope(&layout->group_ids, group), PROCESSES);
}

static uint32_t find_group(struct layout *layout, uint32_t scope, struct text id)
{
    uint32_t group = intern_add(&layout->group_ids, scope, id);

    ALLOC_GROW(layout->groups, layout->group_capacity, group + 1);
    return group;
}

static struct row *find_row(struct layout *layout, uint32_t group, struct text id)
{
    uint32_t row = intern_add(&layout->row_ids, group, id);

    ALLOC_GROW(layout->rows, layout->row_capacity, row + 1);
    layout->rows[row].group = group;
    return &layout->rows[row];
}

static uint32_t find_process(struct layout *layout, struct text track, struct text pid)
{
    return find_group(layout, PROCESSES + intern_add(&layout->tracks, 0, track), pid);
}

struct row *layout_thread(struct layout *layout, struct text track, struct text pid,
                          struct text tid)
{
    return find_row(layout, find_process(layout, track, pid), tid);
}

struct row *layout_thread_of(struct layout *layout, const struct record *record)
{
    return layout_thread(layout, record_text(record, FIELD_TRACK), record_text(record, FIELD_PID),
                         record_text(record, FIELD_TID));
}

struct row *layout_stream_of(struct layout *layout, const struct record *work)
{
    return find_row(layout, find_group(layout, DEVICES, record_text(work, FIELD_DEVICE)),
                    record_text(work, FIELD_STREAM));
}

struct row *layout_notes(struct layout *layout)
{
    return find_row(layout, find_group(layout, NOTES, TEXT("")), TEXT(""));
}

struct place layout_place(struct layout *layout, const struct row *row, struct lane *lane)
{
    struct group *group = &layout->groups[row->group];

    if (!group->pid)
        group->pid = ++layout->document->places;
    if (!lane->tid)
        lane->tid = ++layout->document->places;
    return (struct place){group->pid, lane->tid};
}

void layout_take_name(struct layout *layout, const struct record *record)
{
    struct text name = arena_copy(&layout->names, record_text(record, FIELD_NAME));

    if (record->kind == KIND_THREAD) {
        layout_thread_of(layout, record)->name = name;
        return;
    }

    uint32_t group = record->kind == KIND_DEVICE
                         ? find_group(layout, DEVICES, record_text(record, FIELD_ID))
                         : find_process(layout, record_text(record, FIELD_TRACK),
                                        record_text(record, FIELD_PID));

    layout->groups[group].name = name;
}

/* Such as "thread 7: main". An id that is a word speaks for itself, and a name may hold the id. */
static void add_title(struct buffer *title, const char *noun, struct text id, struct text name)
{
    size_t start = title->size;
    int64_t number;

    if (id.size == 0)
        buffer_add_string(title, noun);
    else if (number_parse_int(id, &number))
        buffer_printf(title, "%s ", noun);
    buffer_add(title, id);

    struct text label = text_after(buffer_text(title), start);

    if (text_starts(name, label) && (name.size == label.size || name.data[label.size] == ' '))
        title->size = start;
    else if (name.size)
        buffer_add(title, TEXT(": "));
    buffer_add(title, name);
}

/* `what` is "process" or "thread". */
static void describe(struct document *document, struct place place, const char *what,
                     struct text title, int64_t index)
{
    document_start(document, 'M', place);
    buffer_printf(&document->output.buffer, ",\"name\":\"%s_name\",\"args\":{\"name\":", what);
    json_add_string(&document->output.buffer, title);
    buffer_add_char(&document->output.buffer, '}');
    document_finish(document);
    document_start(document, 'M', place);
    buffer_printf(&document->output.buffer,
                  ",\"name\":\"%s_sort_index\",\"args\":{\"sort_index\":%lld}", what,
                  (long long)index);
    document_finish(document);
}

static void describe_group(struct layout *layout, uint32_t id, struct text source,
                           struct buffer *title)
{
    const struct group *group = &layout->groups[id];
    uint32_t scope = intern_scope(&layout->group_ids, id);
    struct text track =
        scope >= PROCESSES ? intern_text(&layout->tracks, scope - PROCESSES) : TEXT("");
    enum sort sort = sort_of(layout, id);
    int64_t index = layout->document->sources * (PROCESSES + 1) + sorts[sort].rank;

    title->size = 0;
    if (source.size)
        buffer_printf(title, "%.*s: ", TEXT_ARGS(source));
    add_title(title, sorts[sort].group, intern_text(&layout->group_ids, id), group->name);
    if (track.size)
        buffer_printf(title, " (%.*s)", TEXT_ARGS(track));
    describe(layout->document, (struct place){group->pid, group->pid}, "process",
             buffer_text(title), index);
}

static void describe_lanes(struct layout *layout, uint32_t id, int64_t *index, struct buffer *title)
{
    const struct row *row = &layout->rows[id];
    const char *noun = sorts[sort_of(layout, row->group)].row;

    for (size_t i = 0; i < row->packing.count; i++) {
        struct place place = {layout->groups[row->group].pid, row->packing.lanes[i].tid};

        title->size = 0;
        add_title(title, noun, intern_text(&layout->row_ids, id), row->name);
        if (i > 0)
            buffer_printf(title, " (lane %zu)", i + 1);
        describe(layout->document, place, "thread", buffer_text(title), ++*index);
    }
}

void layout_finish(struct layout *layout, struct text source)
{
    struct buffer title = {0};
    int64_t index = 0;

    for (uint32_t id = 0; id < layout->group_ids.count; id++)
        if (layout->groups[id].pid)
            describe_group(layout, id, source, &title);
    for (uint32_t id = 0; id < layout->row_ids.count; id++) {
        describe_lanes(layout, id, &index, &title);
        packing_free(&layout->rows[id].packing);
    }
    buffer_free(&title);
    intern_free(&layout->tracks);
    intern_free(&layout->group_ids);
    intern_free(&layout->row_ids);
    arena_free(&layout->names);
    free(layout->groups);
    free(layout->rows);
}
