#include "merged_notes.h"

#include "base/alloc.h"
#include "table/write.h"
#include "text/quantity.h"

enum { NOTES_SHOWN = 6 };

enum level { LEVEL_INCOMPLETE, LEVEL_WARNING, LEVEL_INFO };

struct entry {
    struct text text, code;
    enum level level;
    int64_t count;
    const struct source *first;
    int64_t alike; /* the count, with those of the later notes that differ only in their figures */
};

static const char *const level_names[] = {"incomplete", "warning", "info"};

static struct intern texts; /* in the scope of their level */
static struct intern codes;
static struct entry *entries;
static size_t capacity;

static void add_entry(struct entry new)
{
    uint32_t id = intern_add(&texts, new.level, new.text);

    ALLOC_GROW(entries, capacity, id + 1);

    struct entry *entry = &entries[id];

    if (!entry->first)
        *entry = (struct entry){intern_text(&texts, id), TEXT(""), new.level, .first = new.first};
    /* A saved stream may have the same note without a code. */
    if (text_compare(new.code, entry->code) > 0)
        entry->code = intern_text(&codes, intern_add(&codes, 0, new.code));
    if (source_compare(new.first, entry->first) < 0)
        entry->first = new.first;
    number_add(&entry->count, new.count);
}

void notes_warn(const char *code, const char *text, const struct source *source)
{
    add_entry((struct entry){text_of(text), text_of(code), LEVEL_WARNING, 1, source});
}

static enum level level_of(const struct json *note)
{
    const struct json *level = json_member(note, "level");

    if (json_is(json_member(note, "incomplete"), JSON_TRUE) || json_string_is(level, "incomplete"))
        return LEVEL_INCOMPLETE;
    return json_string_is(level, "warning") ? LEVEL_WARNING : LEVEL_INFO;
}

void notes_add(const struct json *note, int64_t count, const struct source *first)
{
    static struct buffer text, code;

    add_entry((struct entry){json_text(json_member(note, "text"), &text),
                             json_text(json_member(note, "code"), &code), level_of(note), count,
                             first});
}

static int compare_entries(const void *first, const void *second)
{
    const struct entry *a = first, *b = second;
    int sign =
        a->level != b->level ? (int)a->level - (int)b->level : source_compare(a->first, b->first);

    return sign ? sign : text_compare(a->text, b->text);
}

/* A note without its figures, which differ from rank to rank. */
static struct text without_figures(struct text text, struct buffer *gist)
{
    gist->size = 0;
    for (size_t i = 0; i < text.size; i++)
        if (!strchr("0123456789.,", text.data[i]))
            buffer_add_char(gist, text.data[i]);
    return buffer_text(gist);
}

static void find_alike(void)
{
    struct entry **leaders = alloc_zeroed(texts.count, sizeof *leaders);
    struct intern gists = {0};
    struct buffer gist = {0};

    for (struct entry *entry = entries; entry < entries + texts.count; entry++) {
        struct entry **leader =
            &leaders[intern_add(&gists, entry->level, without_figures(entry->text, &gist))];

        *leader = *leader ? *leader : entry;
        number_add(&(*leader)->alike, entry->count);
    }
    buffer_free(&gist);
    intern_free(&gists);
    free(leaders);
}

static void finish_note(struct writer *writer, enum level level, struct text code,
                        struct buffer *text, int64_t count)
{
    writer_start(writer, KIND_NOTE);
    writer_string(writer, "level", level == LEVEL_INFO ? "info" : "warning");
    if (level == LEVEL_INCOMPLETE)
        writer_true(writer, "incomplete");
    if (code.size)
        writer_text(writer, "code", code);
    writer_text(writer, "text", buffer_text(text));
    writer_int(writer, "merged", count);
    writer_finish(writer);
    text->size = 0;
}

static void write_notes(struct writer *writer)
{
    struct buffer text = {0};
    enum level gravest_hidden = LEVEL_INFO;
    int64_t shown = 0, hidden = 0;

    for (struct entry *entry = entries; entry < entries + texts.count; entry++) {
        if (entry->alike == 0)
            continue;
        if (shown++ >= NOTES_SHOWN) {
            gravest_hidden = hidden ? gravest_hidden : entry->level;
            number_add(&hidden, entry->alike);
            continue;
        }
        buffer_add(&text, entry->text);
        buffer_add_string(&text, " (");
        source_label(&text, entry->first);
        if (entry->alike > 1) {
            buffer_add_string(&text, ", and ");
            quantity_write_count(&text, entry->alike - 1);
            buffer_add_string(&text, entry->alike > entry->count ? " more like it" : " more");
        }
        buffer_add_char(&text, ')');
        finish_note(writer, entry->level, entry->code, &text, entry->alike);
    }
    if (hidden) {
        quantity_write_count(&text, hidden);
        buffer_add_string(&text, " more in the table '" NOTES_TABLE "'");
        finish_note(writer, gravest_hidden, TEXT("more_notes"), &text, hidden);
    }
    buffer_free(&text);
}

static void write_table(struct writer *writer)
{
    enum { LEVEL, WORDS, COUNT, SOURCE, RANK, CODE };
    static const struct column columns[] = {
        [LEVEL] = {"level", "Level", .key = true},
        [WORDS] = {"text", "Note", .key = true},
        [COUNT] = {"count", "Count", .merge = "sum"},
        [SOURCE] = {"source", "First in"},
        [RANK] = {"rank", "Rank"},
        [CODE] = {"code", "Code", .detail = true},
    };
    static const struct table_spec spec = {NOTES_TABLE, "Notes", columns, COUNT_OF(columns),
                                           .detail = true};
    struct table table;

    table_open(&table, &spec, writer);
    for (struct entry *entry = entries; entry < entries + texts.count; entry++) {
        table_text(&table, LEVEL, text_of(level_names[entry->level]));
        table_text(&table, WORDS, entry->text);
        table_int(&table, COUNT, entry->count);
        table_text(&table, SOURCE, entry->first->name);
        if (entry->first->rank != UNKNOWN)
            table_int(&table, RANK, entry->first->rank);
        table_text_if_any(&table, CODE, entry->code);
        table_row(&table);
    }
    table_finish(&table);
}

void notes_write(struct writer *writer)
{
    if (texts.count == 0)
        return;
    qsort(entries, texts.count, sizeof *entries, compare_entries);
    find_alike();
    write_notes(writer);
    write_table(writer);
}
