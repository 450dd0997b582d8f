/*
 * The layouts of an OPPROF folder, which its user may have renamed:
 *
 *     ROOT[/deviceN][/KERNEL/LAUNCH][/simulator]/files     and for the simulator, .../CORE/files
 */
#include <ctype.h>
#include <dirent.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "base/error.h"
#include "discover.h"
#include "io/sniff.h"
#include "values.h"

/* Room for a folder of OPPROF folders, above the deepest layout. */
enum { DEPTH_LIMIT = 6 };

struct entry {
    const char *name, *path;
    bool is_folder, is_link;
};

struct listing {
    struct entry *entries;
    size_t count, capacity;
};

static int compare_entries(const void *a, const void *b)
{
    return value_compare_names(((const struct entry *)a)->name, ((const struct entry *)b)->name);
}

/* Folders and files that are not empty, apart from hidden ones. */
static struct listing list_folder(struct discovery *discovery, const char *folder)
{
    struct listing listing = {0};
    DIR *stream = opendir(folder);

    if (!stream)
        die_errno("%s: cannot open", folder);
    for (const struct dirent *found; (found = readdir(stream));) {
        struct entry entry = {.path = discovery_path(discovery, folder, text_of(found->d_name))};
        struct stat status;

        entry.is_link = lstat(entry.path, &status) == 0 && S_ISLNK(status.st_mode);
        if (found->d_name[0] == '.' || stat(entry.path, &status) != 0)
            continue;
        entry.name = strrchr(entry.path, '/') + 1;
        entry.is_folder = S_ISDIR(status.st_mode);
        if (entry.is_folder || (S_ISREG(status.st_mode) && status.st_size > 0)) {
            ALLOC_GROW(listing.entries, listing.capacity, listing.count + 1);
            listing.entries[listing.count++] = entry;
        }
    }
    closedir(stream);
    if (listing.count)
        qsort(listing.entries, listing.count, sizeof *listing.entries, compare_entries);
    return listing;
}

/* Whether a name has that start and, before any ".gz", that end, in any letter case. */
static bool is_named(const struct entry *entry, const char *start, const char *end)
{
    size_t size = strlen(entry->name) - (text_ends(text_of(entry->name), TEXT(".gz")) ? 3 : 0);

    return !entry->is_folder && size >= strlen(start) + strlen(end) &&
           strncasecmp(entry->name, start, strlen(start)) == 0 &&
           strncasecmp(entry->name + size - strlen(end), end, strlen(end)) == 0;
}

static bool is_metric_csv(const struct entry *entry)
{
    static const char *const metrics[] = {"OpBasicInfo",     "ArithmeticUtilization",
                                          "L2Cache",         "Memory",
                                          "PipeUtilization", "ResourceConflictRatio"};

    for (size_t i = 0; i < COUNT_OF(metrics); i++)
        if (is_named(entry, metrics[i], ".csv"))
            return true;
    return false;
}

static bool is_core(const struct entry *entry)
{
    return entry->is_folder && strncmp(entry->name, "core", 4) == 0 &&
           isdigit((unsigned char)entry->name[4]);
}

/* By its name, so that a damaged one is reported; or, if it was renamed, by its content. */
static bool is_bin(const struct entry *entry)
{
    struct input input;

    if (!is_named(entry, "", ".bin") || is_named(entry, "visualize_data", ".bin"))
        return is_named(entry, "visualize_data", ".bin");
    input_open(&input, entry->path);

    bool found = sniff(&input).format == FORMAT_MSOP_FRAMES;

    input_close(&input);
    return found;
}

static void add_core(struct discovery *discovery, struct launch *launch, const struct entry *core)
{
    struct listing listing = list_folder(discovery, core->path);

    for (const struct entry *entry = listing.entries; entry < listing.entries + listing.count;
         entry++) {
        if (is_named(entry, "", ".csv")) {
            launch_add_csv(launch, launch->replays, entry->path, core->name);
        } else if (is_named(entry, "trace", ".json")) {
            struct artifact *trace = launch_add_artifact(launch, entry->path);

            trace->core = core->name;
            artifacts_add(&launch->replays->core_traces, trace);
        }
    }
    launch->schema = "simulator";
    free(listing.entries);
}

static void add_one(struct discovery *discovery, struct launch *launch, struct artifact **slot,
                    const struct entry *entry)
{
    char *warning =
        *slot ? alloc_printf("%s was not read, since %s is beside it", entry->path, (*slot)->path)
              : NULL;

    if (warning)
        list_add(&launch->warnings, arena_copy(&discovery->arena, text_of(warning)).data);
    else
        *slot = launch_add_artifact(launch, entry->path);
    free(warning);
}

static void add_files(struct discovery *discovery, struct launch *launch,
                      const struct listing *listing)
{
    struct replay *replay = launch_add_replay(launch, "");

    for (const struct entry *entry = listing->entries; entry < listing->entries + listing->count;
         entry++) {
        if (is_core(entry))
            add_core(discovery, launch, entry);
        else if (is_bin(entry))
            add_one(discovery, launch, &replay->bin, entry);
        else if (is_named(entry, "trace", ".json"))
            add_one(discovery, launch, &replay->trace, entry);
        else if (is_named(entry, "", ".csv"))
            launch_add_csv(launch, replay, entry->path, NULL);
        else if (is_named(entry, "memory_info", ".json"))
            list_add(&launch->memory_info, entry->path);
    }
}

/* Takes the last name off a path. */
static struct text take_last(struct text *path)
{
    size_t start = path->size;

    while (start > 0 && path->data[start - 1] != '/')
        start--;

    struct text name = text_after(*path, start);

    path->size = start ? start - 1 : 0;
    return name;
}

/* `path` is below the root, whose own name says nothing. */
static void read_place(struct launch *launch, struct text path)
{
    struct text name = take_last(&path);

    if (text_is(name, "simulator")) {
        launch->schema = "simulator";
        name = take_last(&path);
    }
    if (path.size && number_parse_int(name, &launch->number)) {
        launch->kernel = arena_copy(launch->arena, take_last(&path)).data;
        name = take_last(&path);
    } else if (!number_parse_int(name, &launch->number)) {
        launch->number = -1;
    }
    if (!text_take(&name, TEXT("device")) || !number_parse_int(name, &launch->device))
        launch->device = -1;
}

static void walk(struct discovery *discovery, const char *root, const char *folder, int depth)
{
    struct listing listing = list_folder(discovery, folder);
    const struct entry *end = listing.entries + listing.count, *manifest = NULL;
    bool is_launch = false;

    for (const struct entry *entry = listing.entries; entry < end; entry++) {
        manifest = is_named(entry, "collection_manifest", ".json") ? entry : manifest;
        is_launch =
            is_launch || is_metric_csv(entry) || is_bin(entry) ||
            (is_core(entry) &&
             (strchr(entry->name, '.') || text_ends(text_of(folder), TEXT("simulator")))) ||
            (is_named(entry, "trace", ".json") && text_ends(text_of(folder), TEXT("simulator")));
    }
    if (manifest) {
        discover_collection(discovery, folder, manifest->path);
    } else if (is_launch) {
        struct launch *launch = discovery_add(discovery, folder, "folder");

        add_files(discovery, launch, &listing);
        read_place(launch, text_of(folder + strlen(root) + (folder[strlen(root)] == '/')));
    }
    for (const struct entry *entry = listing.entries;
         entry < end && !manifest && depth < DEPTH_LIMIT; entry++)
        if (entry->is_folder && strcmp(entry->name, "dump") != 0 &&
            !(is_launch && is_core(entry)) && !(entry->is_link && depth > 0))
            walk(discovery, root, entry->path, depth + 1);
    free(listing.entries);
}

void discover_folder(struct discovery *discovery, const char *root)
{
    walk(discovery, root, root, 0);
}
