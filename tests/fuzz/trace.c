/*
 * Traces: the scanner must find the same whether the bytes come at once, in small pieces or lexed
 * on another thread; and what trace-decode accepts must become a sound stream.
 */
#include "base/intern.h"
#include "harness.h"
#include "json/json.h"

int trace_decode_main(int argc, char **argv);
#define main trace_decode_main
#include "../../cmd/trace-decode/main.c" /* NOLINT(bugprone-suspicious-include) */

static struct findings {
    uint64_t digest;
    unsigned repairs;
    enum trace_item last;
} found;
static size_t threads;

static void note(uint32_t key, struct text text)
{
    found.digest = 31 * found.digest + intern_hash(key, text);
}

static void scan(void)
{
    struct buffer scratch = {0};
    struct scanner scanner;
    struct input input;
    const struct token *value;

    found.digest = 0;
    input_open(&input, "in");
    scanner_init(&scanner, &input, threads);
    while ((found.last = scanner_next(&scanner)) == TRACE_EVENT || found.last == TRACE_MEMBER) {
        if (found.last == TRACE_EVENT)
            for (enum trace_key key = 0; key < TRACE_KEY_UNKNOWN; key++)
                note(key, event_text(&scanner.event, key, &scratch));
        else if (scanner.key.size % 2 && (value = scanner_take_value(&scanner)))
            note(TRACE_KEY_UNKNOWN, token_text(value, &scratch));
    }
    found.repairs = scanner.repairs;
    input_close(&input);
    scanner_free(&scanner);
    buffer_free(&scratch);
}

static void require_found(struct findings wanted)
{
    REQUIRE(found.digest == wanted.digest && found.repairs == wanted.repairs &&
            found.last == wanted.last);
}

static void compare_scans(struct text data)
{
    struct json_error error;

    threads = 1;

    bool is_accepted = survives(scan);
    struct findings at_once = found;

    if (is_accepted && (json_validate(data, &error) > 0))
        REQUIRE(found.repairs == 0 && found.last == TRACE_END);
    read_limit = 3 + data.size / 3;
    REQUIRE(survives(scan) == is_accepted);
    if (is_accepted) {
        require_found(at_once);
        threads = 2;
        scan();
        require_found(at_once);
    }
    read_limit = SIZE_MAX;
}

static void decode(void)
{
    struct writer writer;

    open_out(&writer);
    decode_trace("in", &writer);
    writer_close(&writer);
}

void fuzz(struct text data)
{
    put_file("in", data);
    compare_scans(data);
    settings.threads = 1;
    settings.python = settings.api = settings.shapes = settings.grid = data.size % 4 != 0;
    settings.launching = data.size % 4 == 1;
    settings.partial = data.size % 3 != 0;
    if (survives(decode))
        require_sound_out();
}
