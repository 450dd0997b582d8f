#include "manifest.h"

#include <errno.h>

#include "base/error.h"
#include "json_file.h"

#define SCHEMA "msopprof-collection/v"

enum { BLOCK_LIMIT = 1000 };

struct manifest {
    const char *path;
    const char *folder;
    char *real_folder;
    struct json_file document;
    struct discovery *discovery;
    struct launch *launch;
    struct buffer scratch;
};

static const struct {
    const char *run, *block;
} old_names[] = {{"primary", "details"},
                 {"pipe_timeline", "timeline"},
                 {"pc_sampling", "warp_stall"},
                 {"default_metrics", "raw_data"}};

/* NULL unless it is a string with something in it. */
static const char *keep(struct manifest *manifest, const struct json *value)
{
    struct text text =
        json_is(value, JSON_STRING) ? json_text(value, &manifest->scratch) : TEXT("");

    return text.size ? arena_copy(&manifest->discovery->arena, text).data : NULL;
}

static _Noreturn void refuse(const struct manifest *manifest, const struct json *value,
                             const char *cause)
{
    die("%s: byte %lld: %.*s %s", manifest->path,
        (long long)(value->raw.data - manifest->document.text.data), TEXT_BRIEF(value->raw), cause);
}

static bool has_parent_step(const char *path)
{
    for (size_t size; *path; path += size + (path[size] != '\0'))
        if ((size = strcspn(path, "/\\")) == 2 && strncmp(path, "..", 2) == 0)
            return true;
    return false;
}

static bool lies_within(const char *path, const char *folder)
{
    struct text rest = text_of(path);

    return text_take(&rest, text_of(folder)) &&
           (text_starts(rest, TEXT("/")) || strcmp(folder, "/") == 0);
}

/* The path of a declared file; or NULL, for none or for one that is missing or empty. */
static const char *resolve(struct manifest *manifest, struct replay *replay,
                           const struct json *value)
{
    static const char leaves[] =
        "leads out of the collection; copy the file in, and name it relative to the manifest";
    const char *declared = keep(manifest, value);
    struct stat status;

    if (!value || value->type == JSON_NULL)
        return NULL;
    if (value->type != JSON_STRING)
        refuse(manifest, value, "is not a path; mend the manifest");
    if (!declared)
        return NULL;
    if (declared[0] == '/' || declared[0] == '\\' || (declared[1] == ':' && declared[2]) ||
        has_parent_step(declared))
        refuse(manifest, value, leaves);

    const char *path = discovery_path(manifest->discovery, manifest->folder, declared);
    char *real = realpath(path, NULL);

    if (!real && errno != ENOENT && errno != ENOTDIR)
        die_errno("%s: cannot open", path);
    if (real && !lies_within(real, manifest->real_folder))
        refuse(manifest, value, leaves);
    free(real);
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0)
        return path;
    if (replay && !replay->absent)
        replay->absent = declared;
    return NULL;
}

static struct artifact *resolve_artifact(struct manifest *manifest, struct replay *replay,
                                         const struct json *value)
{
    const char *path = resolve(manifest, replay, value);

    return path ? launch_add_artifact(manifest->launch, path) : NULL;
}

/* Only the first that is found is used. */
static void add_memory_info(struct manifest *manifest, struct replay *replay,
                            const struct json *artifacts)
{
    const struct json *places[] = {json_member(artifacts, "memory_info"),
                                   json_member(artifacts, "memory_info.json"),
                                   json_member(artifacts, "onchip_memory"),
                                   json_member(json_member(artifacts, "json"), "memory_info.json")};

    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *path = resolve(manifest, replay, places[i]);

        if (path && manifest->launch->memory_info.count == 0)
            list_add(&manifest->launch->memory_info, path);
    }
}

static void add_warnings(struct manifest *manifest, const char *block, const struct json *warnings)
{
    JSON_EACH_ITEM (warning, warnings) {
        const struct json *message = json_member(warning, "message");
        struct text text = json_text(message ? message : warning, &manifest->scratch);

        list_add(&manifest->launch->warnings,
                 arena_printf(manifest->launch->arena, "the collector, on %s: %.*s", block,
                              TEXT_ARGS(text)));
    }
}

static void add_block(struct manifest *manifest, const struct json *key, bool is_old)
{
    const struct json *entry = json_value_of(key), *artifacts = json_member(entry, "artifacts");
    const struct json *csvs = json_member(artifacts, "csv");
    const char *block = keep(manifest, key);

    if (!block || entry->type != JSON_OBJECT)
        refuse(manifest, key, "is not a block; mend the manifest");
    for (size_t i = 0; is_old && i < COUNT_OF(old_names); i++)
        block = strcmp(block, old_names[i].run) == 0 ? old_names[i].block : block;

    struct replay *replay = launch_add_replay(manifest->launch, block);

    replay->status = keep(manifest, json_member(entry, "status"));
    replay->reason = keep(manifest, json_member(entry, "reason"));
    replay->metric = keep(manifest, json_member(entry, "metric"));
    replay->bin = resolve_artifact(manifest, replay, json_member(artifacts, "visualize_data"));
    replay->trace = resolve_artifact(manifest, replay, json_member(artifacts, "trace"));
    JSON_EACH_KEY (name, csvs) {
        const char *path = resolve(manifest, replay, json_value_of(name));

        if (path)
            launch_add_csv(manifest->launch, replay, path, NULL);
    }
    add_memory_info(manifest, replay, artifacts);
    add_warnings(manifest, block, json_member(entry, "diagnostic_warnings"));
}

static void add_blocks(struct manifest *manifest, const char *source)
{
    const struct json *root = manifest->document.root, *schema = json_member(root, "schema");
    bool is_old = json_string_is(schema, SCHEMA "1");

    if (!schema || (!is_old && !json_string_is(schema, SCHEMA "2")))
        refuse(manifest, schema ? schema : root,
               "is no known schema; this program reads " SCHEMA "1 and v2");

    const struct json *blocks = json_member(root, is_old ? "runs" : "blocks");

    if (!json_is(blocks, JSON_OBJECT) || blocks->count > BLOCK_LIMIT)
        refuse(manifest, schema,
               is_old ? "needs an object \"runs\", of at most 1000; mend the manifest"
                      : "needs an object \"blocks\", of at most 1000; mend the manifest");
    manifest->launch = discovery_add(manifest->discovery, source, is_old ? SCHEMA "1" : SCHEMA "2");
    JSON_EACH_KEY (key, blocks)
        add_block(manifest, key, is_old);
    add_memory_info(manifest, NULL, json_member(root, "artifacts"));
    add_warnings(manifest, "the collection", json_member(root, "diagnostic_warnings"));
}

void discover_collection(struct discovery *discovery, const char *operand, const char *path)
{
    const char *slash = strrchr(path, '/');
    struct manifest manifest = {
        path, slash ? arena_copy(&discovery->arena, text_between(path, slash + 1)).data : ".",
        .discovery = discovery};

    if (!(manifest.real_folder = realpath(manifest.folder, NULL)))
        die_errno("%s: cannot open", manifest.folder);
    json_file_read(&manifest.document, path);
    add_blocks(&manifest, operand);
    json_file_free(&manifest.document);
    buffer_free(&manifest.scratch);
    free(manifest.real_folder);
}
