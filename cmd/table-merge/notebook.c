#include "notebook.h"

#include "base/alloc.h"
#include "table/write.h"
#include "text/quantity.h"

enum { NOTES_SHOWN = 6 };

struct entry {
    struct text text;
    enum level level;
    int64_t count;
    const struct source *first;
    int64_t alike; /* the count, with those of the later notes that differ only in their figures */
};

static const char *const level_names[] = {"incomplete", "warning", "info"};

static uint32_t count_note(struct notebook *book, enum level level, struct text text, int64_t count)
{
    uint32_t id = intern_add(&book->texts, level, text);

    ALLOC_GROW(book->entries, book->capacity, id + 1);
    book->entries[id].text = intern_text(&book->texts, id);
    book->entries[id].level = level;
    number_add(&book->entries[id].count, count);
    return id;
}

static void credit(struct entry *entry, const struct source *source)
{
    if (!entry->first || source_compare(source, entry->first) < 0)
        entry->first = source;
}

void notebook_add(struct notebook *book, enum level level, struct text text)
{
    ALLOC_GROW(book->mentions, book->mention_capacity, book->mention_count + 1);
    book->mentions[book->mention_count++] = count_note(book, level, text, 1);
}

static enum level level_of(const struct json *note)
{
    const struct json *level = json_member(note, "level");

    if (json_is(json_member(note, "incomplete"), JSON_TRUE) || json_string_is(level, "incomplete"))
        return LEVEL_INCOMPLETE;
    return json_string_is(level, "warning") ? LEVEL_WARNING : LEVEL_INFO;
}

void notebook_add_record(struct notebook *book, const struct json *note)
{
    struct buffer scratch = {0};

    notebook_add(book, level_of(note), json_text(json_member(note, "text"), &scratch));
    buffer_free(&scratch);
}

void notebook_end_source(struct notebook *book, const struct source *source)
{
    while (book->mention_count)
        credit(&book->entries[book->mentions[--book->mention_count]], source);
}

void notebook_add_row(struct notebook *book, const struct json *row, const struct source *first)
{
    struct buffer scratch = {0};
    int64_t count = 1;

    json_int(json_member(row, "count"), &count);

    uint32_t id =
        count_note(book, level_of(row), json_text(json_member(row, "text"), &scratch), count);

    credit(&book->entries[id], first);
    buffer_free(&scratch);
}

static int compare_entries(const void *first, const void *second)
{
    const struct entry *a = first, *b = second;
    int sign =
        a->level != b->level ? (int)a->level - (int)b->level : source_compare(a->first, b->first);

    return sign ? sign : text_compare(a->text, b->text);
}

/* A note without its figures, which differ from rank to rank. */
static struct text gist_of(struct text text, struct buffer *gist)
{
    gist->size = 0;
    for (size_t i = 0; i < text.size; i++)
        if (!strchr("0123456789.,", text.data[i]))
            buffer_add_char(gist, text.data[i]);
    return buffer_text(gist);
}

static void find_alike(struct notebook *book)
{
    struct entry **leaders = alloc_zeroed(book->texts.count, sizeof *leaders);
    struct intern gists = {0};
    struct buffer gist = {0};

    for (struct entry *entry = book->entries; entry < book->entries + book->texts.count; entry++) {
        struct entry **leader =
            &leaders[intern_add(&gists, entry->level, gist_of(entry->text, &gist))];

        *leader = *leader ? *leader : entry;
        number_add(&(*leader)->alike, entry->count);
    }
    buffer_free(&gist);
    intern_free(&gists);
    free(leaders);
}

static void finish_note(struct writer *writer, enum level level, struct buffer *text, int64_t count)
{
    writer_start(writer, KIND_NOTE);
    writer_string(writer, "level", level == LEVEL_INFO ? "info" : "warning");
    if (level == LEVEL_INCOMPLETE)
        writer_true(writer, "incomplete");
    writer_text(writer, "text", buffer_text(text));
    writer_int(writer, "merged", count);
    writer_finish(writer);
    text->size = 0;
}

static void write_notes(const struct notebook *book, const struct roster *roster,
                        struct writer *writer)
{
    struct buffer text = {0};
    enum level gravest_hidden = LEVEL_INFO;
    int64_t shown = 0, hidden = 0;

    for (struct entry *entry = book->entries; entry < book->entries + book->texts.count; entry++) {
        if (entry->alike == 0)
            continue;
        if (shown++ >= NOTES_SHOWN) {
            gravest_hidden = hidden ? gravest_hidden : entry->level;
            number_add(&hidden, entry->alike);
            continue;
        }
        buffer_add(&text, entry->text);
        buffer_add_string(&text, " (");
        roster_label(&text, roster, entry->first);
        if (entry->alike > 1) {
            buffer_add_string(&text, ", and ");
            quantity_write_count(&text, entry->alike - 1);
            buffer_add_string(&text, entry->alike > entry->count ? " more like it" : " more");
        }
        buffer_add_char(&text, ')');
        finish_note(writer, entry->level, &text, entry->alike);
    }
    if (hidden) {
        quantity_write_count(&text, hidden);
        buffer_add_string(&text, " more in the table '" NOTEBOOK_TABLE "'");
        finish_note(writer, gravest_hidden, &text, hidden);
    }
    buffer_free(&text);
}

static void write_table(const struct notebook *book, struct writer *writer)
{
    enum { LEVEL, WORDS, COUNT, SOURCE, RANK };
    static const struct column columns[] = {
        [LEVEL] = {"level", "Level", .key = true},
        [WORDS] = {"text", "Note", .key = true},
        [COUNT] = {"count", "Count", .merge = "sum"},
        [SOURCE] = {"source", "First in"},
        [RANK] = {"rank", "Rank"},
    };
    static const struct table_spec spec = {NOTEBOOK_TABLE, "Notes", columns, COUNT_OF(columns),
                                           .detail = true};
    struct table table;

    table_open(&table, &spec, writer);
    for (struct entry *entry = book->entries; entry < book->entries + book->texts.count; entry++) {
        table_text(&table, LEVEL, text_of(level_names[entry->level]));
        table_text(&table, WORDS, entry->text);
        table_int(&table, COUNT, entry->count);
        table_text(&table, SOURCE, entry->first->name);
        if (entry->first->rank != UNKNOWN)
            table_int(&table, RANK, entry->first->rank);
        table_row(&table);
    }
    table_finish(&table);
}

void notebook_write(struct notebook *book, const struct roster *roster, struct writer *writer)
{
    if (book->texts.count == 0)
        return;
    qsort(book->entries, book->texts.count, sizeof *book->entries, compare_entries);
    find_alike(book);
    write_notes(book, roster, writer);
    write_table(book, writer);
}

void notebook_free(struct notebook *book)
{
    intern_free(&book->texts);
    free(book->entries);
    free(book->mentions);
}
