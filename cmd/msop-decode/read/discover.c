/*
 * The layouts of an OPPROF folder, which its user may have renamed:
 *
 *     ROOT[/deviceN][/KERNEL/LAUNCH][/simulator]/files     and for the simulator, .../CORE/files
 */
#include "discover.h"

#include <ctype.h>
#include <dirent.h>

#include "base/alloc.h"
#include "base/error.h"
#include "csv_kinds.h"
#include "decode/formats.h"
#include "manifest.h"
#include "values.h"

/* Room for a folder of OPPROF folders, above the deepest layout. */
enum { DEPTH_LIMIT = 6 };

struct entry {
    const char *name, *path;
    bool is_folder, is_empty; /* a link to nothing is empty too */
};

struct contents {
    struct entry *entries;
    size_t count, capacity;
};

static int compare_entries(const void *a, const void *b)
{
    return value_compare_names(((const struct entry *)a)->name, ((const struct entry *)b)->name);
}

/* Folders, files and broken links, apart from hidden ones. */
static struct contents list_folder(struct discovery *discovery, const char *folder)
{
    struct contents contents = {0};
    DIR *stream = opendir(folder);

    if (!stream)
        die_errno("%s: cannot open", folder);
    for (const struct dirent *found; (found = readdir(stream));) {
        struct entry entry = {.path = discovery_path(discovery, folder, found->d_name)};
        struct stat status;

        bool exists = stat(entry.path, &status) == 0;

        entry.name = strrchr(entry.path, '/') + 1;
        entry.is_folder = exists && S_ISDIR(status.st_mode);
        entry.is_empty = !exists || (S_ISREG(status.st_mode) && status.st_size == 0);
        if (entry.name[0] != '.' && (!exists || entry.is_folder || S_ISREG(status.st_mode))) {
            ALLOC_GROW(contents.entries, contents.capacity, contents.count + 1);
            contents.entries[contents.count++] = entry;
        }
    }
    closedir(stream);
    if (contents.count)
        qsort(contents.entries, contents.count, sizeof *contents.entries, compare_entries);
    return contents;
}

/* Whether a name has that start and, before any ".gz", that end, in any letter case. */
static bool is_named(const struct entry *entry, const char *start, const char *end)
{
    struct text name = text_of(entry->name);

    text_take_ending(&name, ".gz");
    return !entry->is_folder && text_take_start(&name, start) && text_take_ending(&name, end);
}

/* Other profilers have files with similar names, such as torch_npu's memory_record.csv. */
static bool is_known_csv(const struct entry *entry, const char *core)
{
    return is_named(entry, "", ".csv") && csv_kind_of(csv_title_of(entry->name, core));
}

/* A simulated core's folder. The name does not suffice: a user may have a core0.report. */
static bool is_core(struct discovery *discovery, const struct entry *entry)
{
    if (!entry->is_folder || strncmp(entry->name, "core", 4) != 0 ||
        !isdigit((unsigned char)entry->name[4]))
        return false;

    struct contents contents = list_folder(discovery, entry->path);
    bool found = false;

    for (size_t i = 0; i < contents.count && !found; i++)
        found = is_known_csv(&contents.entries[i], entry->name) ||
                is_named(&contents.entries[i], "trace", ".json");
    free(contents.entries);
    return found;
}

/* By its name, so that a damaged one is reported; or, if it was renamed, by its content. */
static bool is_bin(const struct entry *entry)
{
    struct input input;

    if (entry->is_empty || !is_named(entry, "", ".bin") ||
        is_named(entry, "visualize_data", ".bin"))
        return is_named(entry, "visualize_data", ".bin");
    input_open(&input, entry->path);

    bool found = sniff(&input).format == FORMAT_MSOP_FRAMES;

    input_close(&input);
    return found;
}

static bool is_data(const struct entry *entry)
{
    return is_named(entry, "visualize_data", ".bin") || is_named(entry, "", ".csv") ||
           is_named(entry, "trace", ".json") || is_named(entry, "memory_info", ".json");
}

/* Whether it is the gzipped copy of a file that is read instead. */
static bool is_gzipped_copy(const struct entry *entry, const struct contents *contents)
{
    struct text name = text_of(entry->name);

    if (!text_take_ending(&name, ".gz"))
        return false;
    for (size_t i = 0; i < contents->count; i++)
        if (!contents->entries[i].is_empty && text_is(name, contents->entries[i].name))
            return true;
    return false;
}

/* True, with a warning, for data that cannot be read or would be read twice. */
static bool passes_over(struct launch *launch, const struct entry *entry,
                        const struct contents *contents)
{
    const char *cause = !is_data(entry)                    ? NULL
                        : entry->is_empty                  ? "it is empty, or a link to nothing"
                        : is_gzipped_copy(entry, contents) ? "it lies beside its unpacked copy"
                                                           : NULL;

    if (cause)
        list_add(&launch->warnings,
                 arena_printf(launch->arena, "%s was not read, since %s", entry->path, cause));
    return cause != NULL;
}

static void add_core(struct discovery *discovery, struct launch *launch, const struct entry *core)
{
    struct contents contents = list_folder(discovery, core->path);

    for (const struct entry *entry = contents.entries; entry < contents.entries + contents.count;
         entry++) {
        if (passes_over(launch, entry, &contents))
            continue;
        if (is_named(entry, "", ".csv")) {
            launch_add_csv(launch, launch->replays, entry->path, core->name);
        } else if (is_named(entry, "trace", ".json")) {
            struct artifact *trace = launch_add_artifact(launch, entry->path);

            trace->core = core->name;
            artifacts_add(&launch->replays->core_traces, trace);
        }
    }
    launch->schema = "simulator";
    free(contents.entries);
}

static void add_one(struct launch *launch, struct artifact **slot, const struct entry *entry)
{
    if (*slot)
        list_add(&launch->warnings,
                 arena_printf(launch->arena, "%s was not read, since %s is beside it", entry->path,
                              (*slot)->path));
    else
        *slot = launch_add_artifact(launch, entry->path);
}

static void add_files(struct discovery *discovery, struct launch *launch,
                      const struct contents *contents)
{
    struct replay *replay = launch_add_replay(launch, "");

    for (const struct entry *entry = contents->entries; entry < contents->entries + contents->count;
         entry++) {
        if (passes_over(launch, entry, contents))
            continue;
        if (is_core(discovery, entry))
            add_core(discovery, launch, entry);
        else if (is_bin(entry))
            add_one(launch, &replay->bin, entry);
        else if (is_named(entry, "trace", ".json"))
            add_one(launch, &replay->trace, entry);
        else if (is_named(entry, "", ".csv"))
            launch_add_csv(launch, replay, entry->path, NULL);
        else if (is_named(entry, "memory_info", ".json"))
            list_add(&launch->memory_info, entry->path);
    }
}

/* `path` is below the root, whose own name says nothing. */
static void read_place(struct launch *launch, struct text path)
{
    struct text name = take_last(&path, '/');

    if (text_is(name, "simulator")) {
        launch->schema = "simulator";
        name = take_last(&path, '/');
    }
    if (path.size && number_parse_int(name, &launch->number)) {
        launch->kernel = arena_copy(launch->arena, take_last(&path, '/')).data;
        name = take_last(&path, '/');
    } else if (!number_parse_int(name, &launch->number)) {
        launch->number = -1;
    }
    if (!text_take(&name, TEXT("device")) || !number_parse_int(name, &launch->device))
        launch->device = -1;
}

/* Links may lead to a folder twice, or in a circle. */
static bool is_first_visit(struct discovery *discovery, const char *folder)
{
    struct stat status;

    if (stat(folder, &status) != 0)
        die_errno("%s: cannot open", folder);

    uint64_t identity[] = {status.st_dev, status.st_ino};

    return is_first_time(&discovery->folders,
                         (struct text){(const char *)identity, sizeof identity});
}

static bool is_simulator(const char *folder)
{
    struct text path = text_of(folder);

    while (text_take_ending(&path, "/"))
        continue;
    return text_is(take_last(&path, '/'), "simulator");
}

static bool belongs_to_launch(struct discovery *discovery, const char *folder,
                              const struct entry *entry)
{
    if (entry->is_folder)
        return (strchr(entry->name, '.') || is_simulator(folder)) && is_core(discovery, entry);
    return is_known_csv(entry, NULL) || is_bin(entry) ||
           (is_named(entry, "trace", ".json") && is_simulator(folder));
}

/* `dump` holds raw counters. The others belong to a report, which may be being rewritten. */
static bool may_hold_launches(const struct entry *entry)
{
    return entry->is_folder && strcmp(entry->name, "dump") != 0 &&
           strcmp(entry->name, "_debug") != 0 && strcmp(entry->name, "_internal") != 0;
}

static void walk(struct discovery *discovery, const char *root, const char *folder, int depth)
{
    if (!is_first_visit(discovery, folder))
        return;

    struct contents contents = list_folder(discovery, folder);
    const struct entry *end = contents.entries + contents.count, *manifest = NULL;
    bool is_launch = false;

    for (const struct entry *entry = contents.entries; entry < end; entry++) {
        manifest = is_named(entry, "collection_manifest", ".json") ? entry : manifest;
        is_launch = is_launch || belongs_to_launch(discovery, folder, entry);
    }
    if (manifest) {
        discover_collection(discovery, folder, manifest->path);
    } else if (is_launch) {
        struct launch *launch = discovery_add(discovery, folder, "folder");

        add_files(discovery, launch, &contents);
        read_place(launch, text_of(folder + strlen(root) + (folder[strlen(root)] == '/')));
    }
    for (const struct entry *entry = contents.entries;
         entry < end && !manifest && depth < DEPTH_LIMIT; entry++)
        if (may_hold_launches(entry) && !(is_launch && is_core(discovery, entry)))
            walk(discovery, root, entry->path, depth + 1);
    free(contents.entries);
}

static void discover_file(struct discovery *discovery, const char *operand)
{
    struct input *input = &discovery->input;

    input_open(input, operand);
    input->tolerate_cut = discovery->partial;

    enum file_format format = sniff(input).format;
    struct text name = text_of(operand);
    bool is_csv = format == FORMAT_UNKNOWN && text_take_ending(&name, ".csv");

    if (format == FORMAT_MSOP_FRAMES) {
        struct launch *launch = discovery_add(discovery, input->name, "file");

        launch_add_replay(launch, "")->bin = launch_add_artifact(launch, operand);
        launch->artifacts->piped = input;
        return;
    }
    if (format != FORMAT_MSOP_MANIFEST && format != FORMAT_MSOP_MEMORY && !is_csv)
        sniff_refuse(input, "msOpProf's output",
                     "name an OPPROF folder, a collection or a visualize_data.bin");
    if (input->file_size < 0 || input->fd == STDIN_FILENO)
        die("%s: only a visualize_data.bin can come from a pipe; name the file or its folder",
            input->name);
    input_close(input);
    if (format == FORMAT_MSOP_MANIFEST) {
        discover_collection(discovery, operand, operand);
        return;
    }

    struct launch *launch = discovery_add(discovery, operand, "file");
    struct replay *replay = launch_add_replay(launch, "");

    if (is_csv)
        launch_add_csv(launch, replay, operand, NULL);
    else
        list_add(&launch->memory_info, operand);
}

void discover(struct discovery *discovery, const char *operand)
{
    struct stat status;

    if (strcmp(operand, "-") == 0 || stat(operand, &status) != 0 || !S_ISDIR(status.st_mode)) {
        discover_file(discovery, operand);
        return;
    }
    walk(discovery, operand, operand, 0);
    intern_free(&discovery->folders);
    if (discovery->count == 0)
        die("%s: holds no visualize_data.bin, metric CSV files or collection_manifest.json; name "
            "the OPPROF folder that msprof op wrote or, for any other profiler, the trace or "
            "export itself, such as torch_npu's trace_view.json",
            operand);
}
