#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/alloc.h"
#include "base/error.h"
#include "decode/overwrite_guard.h"
#include "io/input.h"
#include "io/progress.h"
#include "io/temporary.h"

/* Linux shrinks all new pipes of a user who holds 64 MiB of them, so leave room for xargs -P. */
enum { PIPE_SIZE = 256 << 10 };

enum { LINK_LIMIT = 40 };

/* A name for a descriptor that is open already, whatever kind of file lies behind it. */
static bool names_descriptor(const char *path)
{
    return text_starts(text_of(path), TEXT("/dev/fd/")) || strcmp(path, "/dev/stderr") == 0;
}

/* Where a file that does not exist is to be made: at `path`, or where its dangling links end. */
static char *place_of_new(const char *path)
{
    char *place = alloc_string(path), link[PATH_MAX];
    ssize_t size;

    for (int i = 0; i < LINK_LIMIT && (size = readlink(place, link, sizeof link)) > 0; i++) {
        const char *slash = link[0] == '/' ? NULL : strrchr(place, '/');
        struct text folder = text_between(place, slash ? slash + 1 : place);
        char *next = alloc_printf("%.*s%.*s", TEXT_ARGS(folder), (int)size, link);

        free(place);
        place = next;
    }
    return place;
}

static void open_replacement(struct output *output, const char *path, bool exists)
{
    overwrite_guard(path);
    /* Replace what a symbolic link points to, not the link. */
    output->target = exists ? realpath(path, NULL) : place_of_new(path);
    if (output->target && (!exists || access(path, W_OK) == 0))
        output->fd = temporary_create_beside(output->target, "", &output->temporary);
    if (output->fd >= 0 && exists)
        fchmod(output->fd, input_overwritten.st_mode & 0777);
}

struct text output_plain_name(const char *path)
{
    struct text name = text_of(path);

    text_take_ending(&name, ".gz");
    return name;
}

static void start_compressing(struct output *output)
{
    enum { GZIP_FRAME = 16, MEMORY_LEVEL = 8 };

    output->zlib = alloc_zeroed(1, sizeof *output->zlib);
    if (deflateInit2(output->zlib, Z_BEST_SPEED, Z_DEFLATED, GZIP_FRAME + MAX_WBITS, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        die("out of memory");
}

void output_open(struct output *output, const char *path)
{
    *output = (struct output){.name = path, .fd = -1};
    input_overwritten = (struct stat){0};
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
        output->name = "standard output";
        if (fstat(STDOUT_FILENO, &input_overwritten) == 0)
            output->fd = STDOUT_FILENO;
    } else if (!*path) {
        die("the output's name is empty; name a file, or - for standard output");
    } else {
        bool exists = stat(path, &input_overwritten) == 0;

        if (exists && (!S_ISREG(input_overwritten.st_mode) || names_descriptor(path)))
            output->fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
        else if (exists || errno == ENOENT)
            open_replacement(output, path, exists);
    }
    if (output->fd < 0)
        die_errno("%s: cannot write", output->name);
    if (path && output_plain_name(path).size < strlen(path))
        start_compressing(output);
    output->is_terminal = isatty(output->fd);
    if (S_ISFIFO(input_overwritten.st_mode))
        fcntl(output->fd, F_SETPIPE_SZ, PIPE_SIZE); /* Only a little slower if refused. */
}

static void write_or_die(struct output *output, struct text text)
{
    if (output->is_terminal)
        progress_end();
    if (output->uses_ring)
        text = pipe_ring_send(&output->ring, output->fd, text);
    if (!output_write_all(output->fd, text))
        die_errno("%s: cannot write", output->name);
}

static void write_compressed(struct output *output, struct text text, int flush)
{
    z_stream *zlib = output->zlib;
    char packed[OUTPUT_WRITE_SIZE / 4];

    do {
        zlib->next_in = (const unsigned char *)text.data;
        zlib->avail_in = (uInt)size_min(text.size, UINT_MAX);
        zlib->next_out = (unsigned char *)packed;
        zlib->avail_out = sizeof packed;
        deflate(zlib, flush);
        if (text.size > 0)
            text = text_between((const char *)zlib->next_in, text_end(text));
        write_or_die(output, (struct text){packed, sizeof packed - zlib->avail_out});
    } while (text.size > 0 || zlib->avail_out == 0);
}

static void put(struct output *output, struct text text)
{
    if (output->zlib)
        write_compressed(output, text, Z_NO_FLUSH);
    else
        write_or_die(output, text);
}

void output_flush(struct output *output)
{
    put(output, buffer_text(&output->buffer));
    output->buffer.size = 0;
}

void output_write(struct output *output, struct text text)
{
    if (text.size >= OUTPUT_WRITE_SIZE / 4) {
        output_flush(output);
        put(output, text);
    } else {
        buffer_add(&output->buffer, text);
        output_drain(output);
    }
}

void output_close(struct output *output)
{
    output_flush(output);
    if (output->zlib) {
        write_compressed(output, TEXT(""), Z_FINISH);
        deflateEnd(output->zlib);
        free(output->zlib);
    }
    if (close(output->fd) != 0)
        die_errno("%s: cannot write", output->name);
    /* Another stage may have made a profile of that name meanwhile, as nvtx-extract does. */
    if (output->temporary)
        overwrite_guard(output->target);
    if (output->temporary && !temporary_keep(output->temporary, output->target))
        die_errno("%s: cannot replace", output->name);
    pipe_ring_free(&output->ring);
    buffer_free(&output->buffer);
    free(output->target);
    *output = (struct output){.fd = -1};
}
