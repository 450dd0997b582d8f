#include "catalog.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "base/error.h"
#include "run/locate.h"

#define ENDING ".yaml"

struct arena recipe_arena;

/* The list is made once, and lasts until the process ends. */
static struct list list_folders(void)
{
    static struct list folders;
    static char *names;
    const char *variable = getenv("PROFPIPE_RECIPES");
    char *rest;

    if (names)
        return folders;
    names = alloc_string(variable ? variable : "");
    for (char *name = strtok_r(names, ":", &rest); name; name = strtok_r(NULL, ":", &rest))
        list_add(&folders, name);
    list_add(&folders, locate_data(""));
    return folders;
}

/* A dangling link counts, so that opening it says what is wrong. */
static const char *if_present(const char *path)
{
    struct stat status;

    return lstat(path, &status) == 0 ? path : NULL;
}

static const char *search(const char *subfolder, const char *name)
{
    struct list folders = list_folders();
    const char *path = NULL;

    for (size_t i = 0; i < folders.count && !path; i++)
        path = if_present(
            arena_printf(&recipe_arena, "%s/%s%s" ENDING, folders.items[i], subfolder, name));
    return path;
}

const char *catalog_find(const char *name)
{
    struct text text = text_of(name);

    if (strchr(name, '/') || text_ends(text, TEXT(ENDING)) || text_ends(text, TEXT(".yml")))
        return name;
    return search("", name);
}

const char *catalog_find_part(const char *name, const char *recipe_path)
{
    const char *slash = strrchr(recipe_path, '/');
    struct text folder = text_between(recipe_path, slash ? slash + 1 : recipe_path);
    const char *beside =
        if_present(arena_printf(&recipe_arena, "%.*sparts/%s" ENDING, TEXT_ARGS(folder), name));

    return beside ? beside : search("parts/", name);
}

static void add_names(struct list *names, const char *path)
{
    DIR *folder = opendir(path);

    if (!folder && errno == ENOENT)
        return; /* As on PATH, a folder need not exist. */
    if (!folder)
        die_errno("%s: cannot list the recipes", path);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct text name = text_of(entry->d_name);

        if (name.data[0] == '.' || !text_ends(name, TEXT(ENDING)))
            continue;
        name.size -= strlen(ENDING);
        if (!list_has(names, name))
            list_add(names, arena_copy(&recipe_arena, name).data);
    }
    closedir(folder);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

struct list catalog_names(void)
{
    struct list folders = list_folders(), names = {0};

    for (size_t i = 0; i < folders.count; i++)
        add_names(&names, folders.items[i]);
    if (names.count == 0)
        die("%s: no recipes are here; keep share/ beside bin/, or set PROFPIPE_RECIPES",
            folders.items[folders.count - 1]);
    qsort(names.items, names.count, sizeof *names.items, compare_names);
    return names;
}
