#include "pipeline.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "base/error.h"
#include "io/output.h"
#include "run/child.h"

enum {
    MESSAGE_LIMIT = 1 << 20, /* bytes held for each stage */
    GRACE_MS = 1000,         /* for a stage upstream of a failure to end by itself */
    EXIT_BROKEN_PIPE = 128 + SIGPIPE,
    EXIT_STOPS_XARGS = 255,
};

struct process {
    const char *name;
    pid_t pid; /* 0 once it has ended */
    struct child_end end;
    int message_fd; /* -1 if there is no more to read */
    struct buffer messages;
    size_t dropped_bytes;
};

struct pipeline {
    struct process processes[STAGE_LIMIT];
    size_t count;
    int stopped_by; /* the first signal that was passed on, or 0 */
};

/* The handler writes each signal's number here, so that one poll() waits for everything. */
static struct child_pipe signals;

static void note_signal(int number)
{
    int saved = errno;
    ssize_t written = write(signals.write_end, &(char){(char)number}, 1);

    (void)written; /* A full pipe wakes the reader just as well. */
    errno = saved;
}

static void catch_signals(void)
{
    static const int stopping[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART}, before;
    sigset_t none;

    signals = child_pipe();
    fcntl(signals.read_end, F_SETFL, O_NONBLOCK);
    fcntl(signals.write_end, F_SETFL, O_NONBLOCK);
    sigaction(SIGCHLD, &action, NULL);
    for (size_t i = 0; i < COUNT_OF(stopping); i++)
        if (sigaction(stopping[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(stopping[i], &action, NULL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static void close_if_piped(int fd)
{
    if (fd > STDERR_FILENO)
        close(fd);
}

static void start_all(struct pipeline *pipeline, const struct plan *plan)
{
    for (int input = 0; pipeline->count < plan->count; pipeline->count++) {
        const struct step *step = &plan->steps[pipeline->count];
        bool first = pipeline->count == 0, last = pipeline->count + 1 == plan->count;
        struct child_pipe data = last ? (struct child_pipe){0} : child_pipe();
        struct child_pipe messages = first ? (struct child_pipe){.read_end = -1} : child_pipe();

        pipeline->processes[pipeline->count] = (struct process){
            .name = step->words.items[0],
            .pid = child_start(step->path, step->words.items,
                               (struct child_streams){input, data.write_end, messages.write_end}),
            .message_fd = messages.read_end,
        };
        if (!first)
            fcntl(messages.read_end, F_SETFL, O_NONBLOCK);
        close_if_piped(input);
        close_if_piped(data.write_end);
        close_if_piped(messages.write_end);
        input = data.read_end;
    }
}

/* One read empties a pipe of the usual size. */
static void collect_messages(struct process *process)
{
    char bytes[64 << 10];

    if (process->message_fd < 0)
        return;

    ssize_t got = read(process->message_fd, bytes, sizeof bytes);

    if (got > 0 && process->messages.size < MESSAGE_LIMIT) {
        buffer_add_bytes(&process->messages, bytes, (size_t)got);
    } else if (got > 0) {
        process->dropped_bytes += (size_t)got;
    } else if (got == 0) {
        close(process->message_fd);
        process->message_fd = -1;
    }
}

static void signal_first(const struct pipeline *pipeline, size_t count, int number)
{
    for (const struct process *each = pipeline->processes; count--; each++)
        if (each->pid)
            child_signal(each->pid, number);
}

static void pass_signals_on(struct pipeline *pipeline)
{
    for (unsigned char number; read(signals.read_end, &number, 1) == 1;) {
        if (number == SIGCHLD)
            continue;
        signal_first(pipeline, pipeline->count, number);
        if (!pipeline->stopped_by)
            pipeline->stopped_by = number;
    }
}

/* A stage that is a shell script reports its command's SIGPIPE as a status. */
static bool lost_its_reader(const struct process *process)
{
    return process->end.signal == SIGPIPE || process->end.status == EXIT_BROKEN_PIPE;
}

static bool has_failed(const struct process *process)
{
    return !lost_its_reader(process) &&
           (process->end.signal || process->end.status >= EXIT_TROUBLE);
}

/* The index of the first stage that has failed, or the number of stages. */
static size_t first_failure(const struct pipeline *pipeline)
{
    size_t i = 0;

    while (i < pipeline->count && !has_failed(&pipeline->processes[i]))
        i++;
    return i;
}

/*
 * Stages upstream of a failure get SIGPIPE at their next write, but a decoder may sort for minutes
 * before that. So when nothing has happened for a while, they get it now.
 */
static void wait_for_news(const struct pipeline *pipeline)
{
    struct pollfd watched[STAGE_LIMIT + 1] = {{.fd = signals.read_end, .events = POLLIN}};
    size_t failure = first_failure(pipeline);
    bool doomed = failure < pipeline->count && !pipeline->stopped_by;

    for (size_t i = 0; i < pipeline->count; i++)
        watched[i + 1] = (struct pollfd){.fd = pipeline->processes[i].message_fd, .events = POLLIN};
    if (poll(watched, pipeline->count + 1, doomed ? GRACE_MS : -1) == 0)
        signal_first(pipeline, failure, SIGPIPE);
}

/* Returns whether any stage is still running. */
static bool take_news(struct pipeline *pipeline)
{
    bool running = false;

    pass_signals_on(pipeline);
    for (size_t i = 0; i < pipeline->count; i++) {
        struct process *process = &pipeline->processes[i];

        if (process->pid && child_has_ended(process->pid, &process->end))
            process->pid = 0;
        collect_messages(process);
        running |= process->pid != 0;
    }
    return running;
}

static void relay_messages(const struct process *process)
{
    output_write_all(STDERR_FILENO, buffer_text(&process->messages));
    if (process->dropped_bytes)
        warn("%zu more bytes of messages from %s were dropped; run the line that -n prints",
             process->dropped_bytes, process->name);
}

/* The first stage's messages are not seen here; with EXIT_TROUBLE it is trusted to have spoken. */
static void explain_failure(const struct process *process, bool is_first)
{
    struct child_end end = process->end;

    if (end.signal)
        warn("%s was killed by signal %d (%s)%s", process->name, end.signal, strsignal(end.signal),
             end.signal == SIGKILL ? "; the system may have run out of memory" : "");
    else if (is_first ? end.status != EXIT_TROUBLE : process->messages.size == 0)
        warn("%s failed with status %d", process->name, end.status);
}

static void report(const struct pipeline *pipeline)
{
    size_t failure = first_failure(pipeline);

    for (size_t i = 0; i < pipeline->count && i <= failure; i++)
        relay_messages(&pipeline->processes[i]);
    if (failure < pipeline->count)
        explain_failure(&pipeline->processes[failure], failure == 0);
}

static int status_of(const struct process *process)
{
    if (lost_its_reader(process))
        return EXIT_FINE;
    if (process->end.signal || process->end.status == EXIT_STOPS_XARGS)
        return EXIT_TROUBLE;
    return process->end.status;
}

static int worst_status(const struct pipeline *pipeline)
{
    int worst = EXIT_FINE;

    for (size_t i = 0; i < pipeline->count; i++)
        if (status_of(&pipeline->processes[i]) > worst)
            worst = status_of(&pipeline->processes[i]);
    if (worst < EXIT_TROUBLE && lost_its_reader(&pipeline->processes[pipeline->count - 1]))
        return EXIT_BROKEN_PIPE;
    return worst;
}

int pipeline_run(const struct plan *plan)
{
    struct pipeline pipeline = {0};

    catch_signals();
    start_all(&pipeline, plan);
    while (take_news(&pipeline))
        wait_for_news(&pipeline);
    pass_signals_on(&pipeline); /* The terminal's may have reached the stages first. */
    if (pipeline.stopped_by)
        exit_by_signal(pipeline.stopped_by);
    report(&pipeline);
    for (size_t i = 0; i < pipeline.count; i++)
        buffer_free(&pipeline.processes[i].messages);
    return worst_status(&pipeline);
}
