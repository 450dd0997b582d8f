#include "export.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>

#include "base/alloc.h"
#include "base/error.h"
#include "io/progress.h"
#include "io/sniff.h"
#include "io/temporary.h"
#include "run/child.h"
#include "run/locate.h"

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

static void run_nsys(const char *nsys, const char *report, const char *output)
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

static bool is_read_only(int error)
{
    return error == EACCES || error == EROFS || error == EPERM;
}

/* Under a temporary name, so that an interrupted export is never taken for a whole one. */
static void make_export(const char *nsys, const char *report, bool may_move, struct export *export)
{
    char *path;
    int fd = temporary_create_beside(export->path, ".sqlite", &path);

    export->temporary = fd < 0 && may_move && is_read_only(errno);
    if (export->temporary)
        fd = temporary_create(".sqlite", &path);
    if (fd < 0)
        die_errno("%s: cannot write", export->path);
    close(fd);
    run_nsys(nsys, report, path);
    if (export->temporary) {
        free(export->path);
        export->path = path;
    } else if (!temporary_keep(path, export->path)) {
        die_errno("%s: cannot replace", export->path);
    }
}

static bool is_older(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

struct export export_obtain(const struct input *report, const struct export_options *options,
                            struct writer *writer)
{
    const char *name = report->name;
    struct text stem = sniff_without_report_ending(text_of(name));
    struct export export = {options->path ? alloc_string(options->path)
                                          : alloc_printf("%.*s.sqlite", TEXT_ARGS(stem))};
    struct stat recorded, exported;

    if (!input_is_plain_file(report) || fstat(report->fd, &recorded) != 0)
        die("%s: nsys needs the report as a plain file; save or unpack it, and name that file",
            name);

    bool exists = stat(export.path, &exported) == 0 && exported.st_size > 0;
    bool stale = exists && is_older(exported.st_mtim, recorded.st_mtim);

    if (exists && !is_database(export.path))
        die("%s: is not an SQLite database, and is left as it is; choose another place for the "
            "export with --sqlite",
            export.path);
    if (options->never && !exists)
        die("%s: there is no export at %s; name one with --sqlite, or leave out --no-export", name,
            export.path);
    if (options->never && stale)
        writer_warning(writer,
                       "%s is older than the report, and may be of another run; leave out "
                       "--no-export to renew it",
                       export.path);
    if (options->never || (exists && !stale && !options->always))
        return export;

    char *nsys = locate_on_path("nsys");

    if (!nsys)
        die("%s: %s, and nsys is not on PATH; install Nsight Systems, or run 'nsys export --type "
            "sqlite' where it is installed%s",
            name, stale ? "its export is older than the report" : "a report must be exported first",
            exists ? ", or use the export as it is with --no-export" : "");
    make_export(nsys, name, !options->path, &export);
    free(nsys);
    return export;
}

void export_release(struct export *export)
{
    if (export->temporary)
        temporary_remove(export->path);
    else
        free(export->path);
}
