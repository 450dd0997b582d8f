#include "nsys.h"

#include <poll.h>
#include <signal.h>

#include "base/alloc.h"
#include "base/error.h"
#include "decode/formats.h"
#include "io/progress.h"
#include "io/temporary.h"
#include "run/child.h"

enum { COMPLAINT_SIZE = 300 };

static bool is_database(const char *path)
{
    struct input input;

    input_open(&input, path);

    bool found = sniff(&input).format == FORMAT_SQLITE;

    input_close(&input);
    return found;
}

/* The last line that nsys wrote. */
static char *read_complaint(int log)
{
    char tail[COMPLAINT_SIZE];
    int64_t size = lseek(log, 0, SEEK_END), kept = number_min(size, sizeof tail);

    temporary_read(log, tail, (size_t)kept, size - kept);

    struct text line = text_trim((struct text){tail, (size_t)kept});

    for (const char *newline; (newline = memchr(line.data, '\n', line.size));)
        line = text_between(newline + 1, text_end(line));
    return alloc_printf("%.*s", TEXT_ARGS(line.size ? line : TEXT("it gave no reason")));
}

static char *as_argument(const char *path)
{
    return alloc_printf("%s%s", path[0] == '/' ? "" : "./", path);
}

void nsys_export(const char *nsys, const char *report, const char *output)
{
    char *from = as_argument(report), *to = as_argument(output);
    const char *words[] = {"nsys", "export",  "--type", "sqlite",   "--force-overwrite",
                           "true", "--quiet", "true",   "--output", to,
                           from,   NULL};
    int log = temporary_create_unlinked();

    progress_begin("exporting", report, 0);

    /* Tied, or nsys could make its file again after that has been removed. */
    pid_t pid =
        child_start_tied(nsys, words, (struct child_streams){.out = log, .err = log}, SIGKILL);
    struct child_end end;

    while (!child_has_ended(pid, &end)) {
        progress_advance(0);
        poll(NULL, 0, 20);
    }
    progress_end();
    if (end.status != 0 || end.signal != 0 || access(output, F_OK) != 0 || !is_database(output))
        die("%s: nsys export failed (%s); if a newer Nsight Systems recorded it, export it with "
            "that version or a later one",
            report, read_complaint(log));
    close(log);
    free(from);
    free(to);
}
