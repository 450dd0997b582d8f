#include "diff/operand.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/tasks.h"
#include "decode/folders.h"
#include "decode/formats.h"
#include "run/child.h"
#include "run/locate.h"

enum { PEEK_LIMIT = 16 << 20, MESSAGE_LIMIT = 64 << 10, PROGRESS_MS = 200 };

bool operand_names_msop(const struct record *record)
{
    return record->kind == KIND_PROFILE &&
           json_string_is(json_member(record_json(record), "type"), "msopprof");
}

/* Consumes nothing. Lines that do not parse are left for the reader to explain. */
static void peek_at_stream(struct operand *operand)
{
    struct input *input = &operand->original;
    struct record_parser *parser = alloc_zeroed(1, sizeof *parser);
    struct record record;
    struct json_error error;
    bool found = false;

    for (size_t start = 0; !found;) {
        struct text rest = text_after(input_window(input), start);
        const char *newline = memchr(rest.data, '\n', rest.size);

        if (newline) {
            struct text line = text_between(rest.data, newline);

            start += line.size + 1;
            found = record_parse(parser, line, &record, &error) &&
                    (record.kind == KIND_KERNEL || operand_names_msop(&record));
        } else if (input_window(input).size > PEEK_LIMIT || !input_fill(input)) {
            break;
        }
    }
    operand->is_msop = found && record.kind == KIND_PROFILE;
    operand->through_child =
        found && record.kind == KIND_KERNEL && !record_has(&record, FIELD_CLASS);
    record_parser_free(parser);
    free(parser);
}

static void identify(struct operand *operand)
{
    enum file_format format = sniff(&operand->original).format;

    if (format == FORMAT_EMPTY || format == FORMAT_FOREIGN)
        sniff_refuse(&operand->original, "a profile or a stream", NULL);
    operand->through_child = true;
    operand->is_profile = format != FORMAT_STREAM;
    operand->is_msop = format == FORMAT_MSOP_FRAMES || format == FORMAT_MSOP_MANIFEST ||
                       format == FORMAT_MSOP_MEMORY;
    if (format == FORMAT_STREAM)
        peek_at_stream(operand);
}

const char *operand_child_name(const struct operand *operand)
{
    return operand->is_msop ? "msop-decode" : "profpipe annotate";
}

static void add_each(struct list *words, const char *option, const struct list *values)
{
    for (size_t i = 0; i < values->count; i++) {
        list_add(words, option);
        list_add(words, values->items[i]);
    }
}

static void add_flag(struct list *words, const char *option, bool given)
{
    if (given)
        list_add(words, option);
}

static void add_annotate_words(struct list *words, const struct operand *operand,
                               const struct diff_options *options)
{
    list_add(words, "annotate");
    list_add(words, "--launching");
    add_each(words, "--step", &options->steps);
    add_each(words, "--rules", &options->rules);
    add_each(words, "--step-rules", &options->step_rules);
    add_flag(words, "--python", options->python);
    add_flag(words, "--no-frames", operand->is_profile);
    add_flag(words, "--shapes", options->shapes);
    add_flag(words, "--grid", options->grid);
}

/* A timeline is the only place where the simulator says how long a kernel took. */
static void add_msop_words(struct list *words)
{
    list_add(words, "--feature=details,cache,timeline,instruction-timeline");
    list_add(words, "--unavailable-policy=omit");
    list_add(words, "--no-events");
}

static pid_t start_child(const struct operand *operand, const struct diff_options *options,
                         struct child_streams streams)
{
    const char *name = operand->is_msop ? "msop-decode" : "profpipe";
    char *program = locate_program(name);
    char *memory = alloc_printf("--memory=%lld", (long long)options->memory);
    /* The two sides are decoded at once, and by default share the cores. */
    char *threads = alloc_printf("--threads=%zu", options->threads > 0
                                                      ? (size_t)options->threads
                                                      : (tasks_thread_count(0) + 1) / SIDE_COUNT);
    struct list words = {0};

    if (!program)
        die("cannot find %s, which %s a profile; install it beside this program", name,
            operand->is_msop ? "decodes" : "annotates");
    list_add(&words, name);
    if (operand->is_msop)
        add_msop_words(&words);
    else
        add_annotate_words(&words, operand, options);
    add_flag(&words, "--partial", options->partial);
    add_flag(&words, memory, options->memory > 0);
    add_flag(&words, threads, !operand->is_msop);
    list_add(&words, "--");
    list_add(&words, operand->is_fed ? "-" : operand->path);
    list_add(&words, NULL);

    pid_t pid = child_start_tied(program, words.items, streams, SIGTERM);

    list_free(&words);
    free(threads);
    free(memory);
    free(program);
    return pid;
}

static void *feed(void *context)
{
    struct operand *operand = context;

    child_feed(operand->feed_fd, &operand->original);
    input_close(&operand->original);
    return NULL;
}

static void connect_child(struct operand *operand, const struct diff_options *options)
{
    struct child_pipe in = operand->is_fed ? child_pipe() : (struct child_pipe){0};
    struct child_pipe out = child_pipe(), messages = child_pipe();

    operand->child = start_child(
        operand, options, (struct child_streams){in.read_end, out.write_end, messages.write_end});
    close(out.write_end);
    close(messages.write_end);
    operand->message_fd = messages.read_end;
    operand->stream =
        (struct input){.name = input_name_of(operand->path), .file_size = -1, .fd = out.read_end};
    if (operand->is_fed) {
        close(in.read_end);
        operand->feed_fd = in.write_end;
        operand->feeder = tasks_start_thread(feed, operand);
    }
}

static bool is_folder(const char *path)
{
    struct stat status;

    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static void examine(struct operand *operand, bool partial)
{
    struct input *original = &operand->original;

    if (is_folder(operand->path)) {
        char *trace = trace_in_folder(operand->path);

        operand->through_child = true;
        operand->is_profile = trace != NULL;
        operand->is_msop = !operand->is_profile;
        free(trace);
        return;
    }
    input_open(original, operand->path);
    original->tolerate_cut = partial;
    identify(operand);
    if (!operand->through_child)
        operand->stream = *original;
    else if (original->file_size < 0 || original->fd == STDIN_FILENO)
        operand->is_fed = true;
    else
        input_close(original);
}

bool operand_is_msop_file(const char *path)
{
    struct operand operand = {.path = path};
    struct stat status;

    if (stat(path, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
        return false;
    examine(&operand, true);
    if (!operand.through_child)
        input_close(&operand.stream);
    return operand.is_msop;
}

static void check_kinds(const struct operand operands[SIDE_COUNT], bool takes_msop)
{
    size_t side = operands[SIDE_A].is_msop ? SIDE_A : SIDE_B;
    const struct operand *one = &operands[side], *other = &operands[SIDE_B - side];
    const char *is = is_folder(one->path) ? "a folder, and so taken for an msOpProf result"
                                          : "an msOpProf result";

    if (one->is_msop && !takes_msop)
        die("%s: is %s, which has no sequence of kernels; compare two of those with op-diff",
            input_name_of(one->path), is);
    if (one->is_msop && !other->is_msop)
        die("%s: is %s, but %s is not one; compare two msOpProf results, or two profiles of "
            "whole runs",
            input_name_of(one->path), is, input_name_of(other->path));
}

void operands_open(struct operand operands[SIDE_COUNT], struct list paths,
                   const struct diff_options *options)
{
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        operands[i] = (struct operand){.path = paths.items[i], .message_fd = -1};
        examine(&operands[i], options->partial);
    }
    check_kinds(operands, options->wants_msop);
    progress_begin("reading", "both profiles", 0);
    for (size_t i = 0; i < SIDE_COUNT; i++)
        if (operands[i].through_child)
            connect_child(&operands[i], options);
}

/* False when the child and all of its stages have closed their standard error. */
static bool collect_messages(struct operand *operand)
{
    char bytes[4096];
    ssize_t got = read(operand->message_fd, bytes, sizeof bytes);

    if (got > 0 && operand->messages.size < MESSAGE_LIMIT)
        buffer_add_bytes(&operand->messages, bytes, (size_t)got);
    return got > 0 || (got < 0 && errno == EINTR);
}

static _Noreturn void fail_as(const struct operand *operand, struct child_end end)
{
    const char *name = input_name_of(operand->path);
    struct text said = text_trim(buffer_text(&operand->messages));

    for (const char *newline; (newline = text_find(said, TEXT("\n")));)
        said = text_between(newline + 1, text_end(said));
    if (end.signal)
        die("%s: %s was killed by signal %d", name, operand_child_name(operand), end.signal);
    if (said.size == 0)
        die("%s: %s failed with status %d", name, operand_child_name(operand), end.status);
    if (operand->is_fed && name == operand->path) /* It knew this pipe only as standard input. */
        die("%s: %.*s", name, TEXT_ARGS(said));
    die("%.*s", TEXT_ARGS(said));
}

static void finish(struct operand *operand)
{
    struct child_end end = child_wait(operand->child);

    if (end.signal || end.status)
        fail_as(operand, end);
    output_write_all(STDERR_FILENO, buffer_text(&operand->messages));
    buffer_free(&operand->messages);
    if (operand->is_fed)
        pthread_join(operand->feeder, NULL);
}

void operands_wait(struct operand operands[SIDE_COUNT])
{
    while (operands[SIDE_A].message_fd >= 0 || operands[SIDE_B].message_fd >= 0) {
        struct pollfd watched[SIDE_COUNT] = {{operands[SIDE_A].message_fd, POLLIN},
                                             {operands[SIDE_B].message_fd, POLLIN}};

        poll(watched, SIDE_COUNT, PROGRESS_MS);
        progress_advance(0);
        for (size_t i = 0; i < SIDE_COUNT; i++) {
            if (watched[i].revents && !collect_messages(&operands[i])) {
                close(operands[i].message_fd);
                operands[i].message_fd = -1;
                finish(&operands[i]);
            }
        }
    }
}
