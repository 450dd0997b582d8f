/* The profiler's own advice, which it repeats for every block and in every replay. */
#include <ctype.h>

#include "section.h"

struct advice {
    struct intern lines;
    struct json_parser parser;
    struct buffer scratch;
    int64_t odd;
};

/* "\t2) text" is "text". */
static struct text without_number(struct text line)
{
    size_t digits = 0;

    line = text_trim(line);
    while (digits < line.size && isdigit((unsigned char)line.data[digits]))
        digits++;
    if (digits && digits < line.size && line.data[digits] == ')')
        return text_trim(text_after(line, digits + 1));
    return line;
}

static void add_lines(struct advice *advice, const struct json *string)
{
    if (!json_is(string, JSON_STRING)) {
        advice->odd += !json_is(string, JSON_NULL);
        return;
    }
    for (struct text rest = json_text(string, &advice->scratch); rest.size;) {
        const char *end = memchr(rest.data, '\n', rest.size);
        size_t size = end ? (size_t)(end - rest.data) + 1 : rest.size;
        struct text line = without_number((struct text){rest.data, size});

        if (!value_is_missing(line))
            intern_add(&advice->lines, 0, line);
        rest = text_after(rest, size);
    }
}

static void add_value(struct advice *advice, struct text text)
{
    struct json_error error;
    const struct json *value = json_parse(&advice->parser, text, &error);

    if (!json_is(value, JSON_ARRAY))
        add_lines(advice, value);
    JSON_EACH_ITEM (item, value)
        add_lines(advice, item);
}

/*
 * Advice is a sliver of every large frame of every replay, too little to parse them all for. The
 * content is known to be sound JSON, where these bytes and a colon can only end a key.
 */
static void search_frame(struct advice *advice, struct text rest)
{
    const struct text key = TEXT("advice\"");

    for (const char *at; (at = text_find(rest, key));) {
        bool is_whole = at > rest.data && at[-1] == '"';

        rest = text_trim(text_between(at + key.size, text_end(rest)));
        if (!is_whole || !text_take(&rest, TEXT(":")))
            continue;
        rest = text_trim(rest);

        const char *end = json_skip_value(rest);

        if (!end)
            return;
        add_value(advice, text_between(rest.data, end));
        rest = text_between(end, text_end(rest));
    }
}

static void gather(struct advice *advice, struct launch *launch)
{
    struct intern searched = {0};

    for (const struct replay *replay = launch->replays; replay; replay = replay->next) {
        const struct frames *frames = replay_frames(launch, replay);
        size_t known = searched.count;

        if (frames && intern_add(&searched, 0, text_of(replay->bin->path)) == known)
            for (size_t type = FRAME_BASIC; type < FRAME_TYPES; type++)
                search_frame(advice, frames->of[type].content.text);
        frames_rest(frames);
    }
    intern_free(&searched);
}

static void write_table(struct section *section, const struct intern *lines)
{
    enum { TOP = 12 };
    static const struct column columns[] = {{"text", "Advice", .key = true}};
    const struct table_spec spec = {"advice", "The profiler's advice", columns, COUNT_OF(columns),
                                    .top = section->is_named ? 0 : TOP};
    struct table table;

    table_open(&table, &spec, section->writer);
    for (uint32_t i = 0; i < lines->count; i++) {
        table_text(&table, 0, intern_text(lines, i));
        table_row(&table);
    }
    table_finish(&table);
    section_view(section, "table", spec.title, spec.id);
    section_count(section, "advice", (int64_t)lines->count);
}

void write_advice(struct section *section)
{
    struct advice advice = {0};

    gather(&advice, section->launch);
    if (advice.odd)
        writer_warning(section->writer, "odd_values",
                       "left out %lld piece%s of advice of an unknown form", (long long)advice.odd,
                       number_plural(advice.odd));
    if (advice.lines.count)
        write_table(section, &advice.lines);
    intern_free(&advice.lines);
    json_parser_free(&advice.parser);
    buffer_free(&advice.scratch);
}
