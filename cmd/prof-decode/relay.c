#include "relay.h"

#include <errno.h>
#include <signal.h>

#include "base/error.h"
#include "io/temporary.h"
#include "run/child.h"
#include "stream/reader.h"

enum { READ_SIZE = 128 << 10 };

static const char end_line[] = "{\"kind\":\"end\"}\n";

static bool read_more(int fd, struct buffer *into)
{
    ssize_t got;

    while ((got = read(fd, buffer_reserve(into, READ_SIZE), READ_SIZE)) < 0)
        if (errno != EINTR)
            die_errno("cannot read from the decoder");
    into->size += (size_t)got;
    return got > 0;
}

static void drop_front(struct buffer *buffer, size_t size)
{
    buffer->size -= size;
    memmove(buffer->data, buffer->data + size, buffer->size);
}

/* A decoder that is fed does not know the name of its source. False if it wrote no line. */
static bool copy_begin(int fd, struct buffer *pending, const struct input *feed,
                       struct writer *writer)
{
    const char *newline;

    do {
        if (!read_more(fd, pending))
            return false;
    } while (!(newline = memchr(pending->data, '\n', pending->size)));
    if (feed)
        writer_begin(writer, text_of(feed->name));
    else
        writer_begin_line(writer, text_between(pending->data, newline));
    drop_front(pending, (size_t)(newline + 1 - pending->data));
    return true;
}

/* Copies all but the last `end`, which is the writer's to add. False if that never came. */
static bool copy_stream(int fd, const struct input *feed, struct writer *writer)
{
    struct buffer pending = {0};

    buffer_grow(&pending, READ_SIZE);

    bool begun = copy_begin(fd, &pending, feed, writer);

    do {
        size_t size = pending.size - size_min(pending.size, sizeof end_line - 1);

        output_write(&writer->output, (struct text){pending.data, size});
        drop_front(&pending, size);
    } while (read_more(fd, &pending));

    bool whole = begun && text_is(buffer_text(&pending), end_line);

    buffer_free(&pending);
    return whole;
}

static void await_decoder(pid_t pid, const char *program, bool stream_is_whole,
                          struct writer *writer)
{
    struct child_end end = child_wait(pid);

    if (end.signal)
        die("%s was ended by signal %d (%s)", program, end.signal, strsignal(end.signal));
    if (end.status != EXIT_FINE) { /* It has said why, and one line is enough. */
        if (!writer->in_source)
            writer_begin(writer, text_of(program));
        if (writer->output.temporary)
            temporary_remove(writer->output.temporary);
        _exit(EXIT_TROUBLE);
    }
    if (!stream_is_whole)
        die("%s wrote no whole stream; install profpipe again", program);
}

void relay_decoder(const struct invocation *invocation, struct input *feed, struct writer *writer)
{
    struct child_pipe in = feed ? child_pipe() : (struct child_pipe){0}, out = child_pipe();

    /* Tied, or it would take our failure for the end of its input, and complain of that too. */
    pid_t pid =
        child_start_tied(invocation->path, invocation->words.items,
                         (struct child_streams){.in = in.read_end, .out = out.write_end}, SIGTERM);

    close(out.write_end);
    if (feed) {
        close(in.read_end);
        child_feed(in.write_end, feed);
    }
    await_decoder(pid, invocation->words.items[0], copy_stream(out.read_end, feed, writer), writer);
    close(out.read_end);
}

void relay_stream(struct input *input, bool partial, struct writer *writer)
{
    struct reader reader;

    input->keeps_raw = false;
    reader_adopt(&reader, input);
    reader.partial = partial;
    reader.passes_to = writer;
    while (reader_next_source(&reader)) {
        if (reader.framed)
            writer_begin_line(writer, buffer_text(&reader.begin));
        else
            writer_begin(writer, buffer_text(&reader.source));
        for (const struct record *record; (record = reader_next(&reader));)
            writer_pass(writer, record);
    }
    reader_close(&reader);
}
