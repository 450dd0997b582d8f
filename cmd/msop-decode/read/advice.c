#include "advice.h"

#include <ctype.h>

#include "values.h"

struct advice {
    struct intern *lines;
    struct json_parser parser;
    struct buffer scratch;
    int64_t skipped;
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
        advice->skipped += !json_is(string, JSON_NULL);
        return;
    }
    for (struct text rest = json_text(string, &advice->scratch); rest.size;) {
        struct text line = without_number(take_line(&rest));

        if (!value_is_missing(line))
            intern_add(advice->lines, 0, line);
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
 * Advice is a tiny part of each large frame, so it is found by searching rather than by parsing.
 * The frame is known to be sound JSON, in which these bytes and a colon can only end a key.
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

int64_t advice_read(struct intern *lines, struct launch *launch)
{
    struct advice advice = {lines};
    struct intern searched = {0};

    for (const struct replay *replay = launch->replays; replay; replay = replay->next) {
        const struct frames *frames = replay_frames(replay);

        if (frames && is_first_time(&searched, text_of(replay->bin->path)))
            for (size_t type = FRAME_BASIC; type < FRAME_TYPES; type++)
                search_frame(&advice, frames->of[type].content.text);
        frames_page_out(frames);
    }
    intern_free(&searched);
    json_parser_free(&advice.parser);
    buffer_free(&advice.scratch);
    return advice.skipped;
}
