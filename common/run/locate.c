#include "run/locate.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/text.h"

/* Takes over `path`. */
static char *if_runnable(char *path)
{
    struct stat status;

    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0)
        return path;
    free(path);
    return NULL;
}

char *locate_on_path(const char *name)
{
    const char *folders = getenv("PATH");

    if (strchr(name, '/'))
        return if_runnable(alloc_string(name));
    for (const char *at = folders ? folders : "/usr/bin:/bin";; at++) {
        struct text folder = {at, strcspn(at, ":")};
        char *path = if_runnable(folder.size ? alloc_printf("%.*s/%s", TEXT_ARGS(folder), name)
                                             : alloc_printf("./%s", name));

        at += folder.size;
        if (path || !*at)
            return path;
    }
}

/* The folder that lies `levels` above this program's file. */
static char *own_folder(int levels)
{
    char *path = realpath("/proc/self/exe", NULL);

    if (!path)
        die_errno("/proc/self/exe: cannot tell where this program is installed");
    for (char *slash; levels-- > 0 && (slash = strrchr(path, '/'));)
        *slash = '\0';
    return path;
}

char *locate_program(const char *name)
{
    if (strchr(name, '/'))
        return locate_on_path(name);

    char *folder = own_folder(1);
    char *sibling = if_runnable(alloc_printf("%s/%s", folder, name));

    free(folder);
    return sibling ? sibling : locate_on_path(name);
}

char *locate_data(const char *name)
{
    char *prefix = own_folder(2);
    char *path = alloc_printf("%s/share/profpipe%s%s", prefix, *name ? "/" : "", name);

    free(prefix);
    return path;
}
