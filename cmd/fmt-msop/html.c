#include "html.h"

#include <signal.h>

#include "base/error.h"
#include "folder.h"
#include "io/input.h"
#include "run/child.h"
#include "run/locate.h"
#include "json/json.h"

enum { INDEX_LIMIT = 64 << 20 };

static pid_t renderer; /* 0 unless it runs */
static struct output page;
static struct buffer pending;
static int feed;

bool html_name_is_plain(struct text name)
{
    for (size_t i = 0; i < name.size; i++)
        if (name.data[i] == '/' || name.data[i] == '\\' || (unsigned char)name.data[i] < ' ')
            return false;
    return text_ends(name, TEXT(".html")) && name.data[0] != '.';
}

void html_start(const char *name, bool compress)
{
    const char *words[] = {"fmt-html", "--quiet", compress ? NULL : "--no-compress", NULL};
    char *program = locate_program(words[0]);

    if (!program)
        die("fmt-html: not found beside this program or on PATH; install it, or use "
            "--payload-only");

    struct child_pipe records = child_pipe();

    folder_draft(name, &page);
    /* Tied, or on a failure it would complain that its stream was cut. */
    renderer = child_start_tied(
        program, words, (struct child_streams){.in = records.read_end, .out = page.fd}, SIGTERM);
    close(records.read_end);
    feed = records.write_end;
    free(program);
}

static void await_renderer(bool took_all)
{
    close(feed);

    struct child_end end = child_wait(renderer);

    renderer = 0;
    if (end.signal || end.status || !took_all)
        die("%s: fmt-html failed (%s %d), so no file was changed", page.name,
            end.signal ? "signal" : "status", end.signal ? end.signal : end.status);
}

/* If fmt-html has gone, that is a failure to report, and no reason to end quietly by SIGPIPE. */
static void send_pending(void)
{
    struct sigaction ignore = {.sa_handler = SIG_IGN}, before;

    sigaction(SIGPIPE, &ignore, &before);
    if (!output_write_all(feed, buffer_text(&pending)))
        await_renderer(false);
    sigaction(SIGPIPE, &before, NULL);
    pending.size = 0;
}

void html_add(struct text line)
{
    if (!renderer)
        return;
    buffer_add(&pending, line);
    buffer_add_char(&pending, '\n');
    if (pending.size >= OUTPUT_WRITE_SIZE)
        send_pending();
}

int64_t html_finish(void)
{
    send_pending();
    buffer_free(&pending);
    await_renderer(true);
    return folder_finish(&page);
}

static void remove_named(struct text index)
{
    struct json_parser parser = {0};
    struct json_error error;
    struct buffer scratch = {0}, name = {0};

    buffer_add(&name, json_text(json_member(json_parse(&parser, index, &error), "html"), &scratch));
    if (html_name_is_plain(buffer_text(&name)))
        folder_remove(buffer_string(&name));
    buffer_free(&name);
    buffer_free(&scratch);
    json_parser_free(&parser);
}

void html_remove_earlier(const char *index_name)
{
    char *path = folder_path_of(index_name);
    struct stat status;
    struct input index;

    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= INDEX_LIMIT) {
        input_open(&index, path);
        remove_named(input_peek(&index, (size_t)status.st_size));
        input_close(&index);
    }
    free(path);
}
