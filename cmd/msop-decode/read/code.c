#include "code.h"

#include "base/alloc.h"
#include "values.h"
#include "json/escape.h"

static bool has_any(struct text text, const char *const *parts, bool at_end)
{
    for (; *parts; parts++)
        if (at_end ? text_ends(text, text_of(*parts)) : text_find(text, text_of(*parts)) != NULL)
            return true;
    return false;
}

static void classify(struct source_file *file, struct buffer *scratch)
{
    static const char *const toolchain[] = {"/usr/local/ascend/", "/bisheng_compiler/", "/tikcpp/",
                                            NULL};
    static const char *const sources[] = {".asc", ".c", ".cc", ".cpp", ".cxx", NULL};
    static const char *const headers[] = {".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", NULL};

    scratch->size = 0;
    buffer_add_lower(scratch, file->path);

    struct text path = buffer_text(scratch);

    file->is_toolchain = has_any(path, toolchain, false);
    if (has_any(path, headers, true))
        file->role = file->is_toolchain ? ROLE_TOOLCHAIN_HEADER : ROLE_INCLUDE;
    else
        file->role = !file->is_toolchain && has_any(path, sources, true) ? ROLE_SOURCE : ROLE_OTHER;
}

/* As it will be written, so that paths which differ only in invalid bytes do not share a key. */
static struct text normalize(struct text path, struct buffer *out)
{
    struct buffer quoted = {0};

    json_add_string(&quoted, path);
    json_unescape(out, (struct text){quoted.data + 1, quoted.size - 2});
    buffer_free(&quoted);
    for (size_t i = 0; i < out->size; i++)
        if (out->data[i] == '\\')
            out->data[i] = '/';
    return buffer_text(out);
}

const struct source_file *code_add_file(struct code *code, struct text path)
{
    struct buffer scratch = {0};
    uint32_t id = intern_add(&code->paths, 0, normalize(path, &scratch));

    if (id == code->file_count) {
        struct source_file *file = arena_alloc(&code->arena, sizeof *file);

        *file = (struct source_file){intern_text(&code->paths, id), id};
        classify(file, &scratch);
        ALLOC_GROW(code->files, code->file_capacity, id + 1);
        code->files[code->file_count++] = file;
    }
    buffer_free(&scratch);
    return code->files[id];
}

struct site *code_add_site(struct code *code, struct listing *listing)
{
    struct site *site = arena_alloc(&code->arena, sizeof *site);

    site->index = listing->count;
    site->pipe = site->text = TEXT("");
    ALLOC_GROW(listing->sites, listing->capacity, listing->count + 1);
    return listing->sites[listing->count++] = site;
}

struct site *code_add_keyed_site(struct code *code, struct listing *listing, uint32_t scope,
                                 struct text key)
{
    uint32_t id = intern_add(&listing->keys, scope, key);

    return id < listing->count ? listing->sites[id] : code_add_site(code, listing);
}

struct site *code_add_line(struct code *code, const struct source_file *file, int64_t line)
{
    struct site *site = code_add_keyed_site(code, &code->lines, file->id,
                                            (struct text){(const char *)&line, sizeof line});

    code->files[file->id]->mapped += !site->file;
    site->file = file;
    site->line = line;
    return site;
}

bool location_parse(struct text location, struct text *path, int64_t *line)
{
    struct text number = take_last(&location, ':');

    *path = location;
    return location.size && number_parse_int(number, line) && *line >= 0;
}

static void split_lines(struct code *code, struct source_file *file)
{
    text_take(&file->content, TEXT("\xef\xbb\xbf"));
    for (struct text rest = file->content; rest.size; take_line(&rest))
        file->line_count++;

    struct text rest = file->content;

    file->lines = arena_alloc(&code->arena, file->line_count * sizeof *file->lines);
    for (size_t i = 0; i < file->line_count; i++)
        file->lines[i] = take_line(&rest);
}

/* Two spellings of a path are one file, so their copies are counted afresh. */
void code_add_snapshots(struct code *code, const struct frames *frames)
{
    struct intern versions = {0};
    int64_t *copies = alloc_zeroed(frames->snapshots.count + 1, sizeof *copies);

    for (uint32_t i = 0; i < frames->snapshots.count; i++) {
        struct text path = intern_text(&frames->paths, intern_scope(&frames->snapshots, i));
        struct text content = intern_text(&frames->snapshots, i);
        uint32_t id = code_add_file(code, path)->id, version = intern_add(&versions, id, content);
        struct source_file *file = code->files[id];

        file->versions += copies[version] == 0;
        copies[version] += frames->copies[i];
        if (copies[version] > file->copies) {
            file->content = content;
            file->copies = copies[version];
        }
    }
    for (size_t i = 0; i < code->file_count; i++)
        split_lines(code, code->files[i]);
    intern_free(&versions);
    free(copies);
}

static int compare_files(const struct source_file *a, const struct source_file *b)
{
    if (a == b)
        return 0;
    return a->role != b->role ? COMPARE(a->role, b->role) : text_compare(a->path, b->path);
}

int site_compare_places(const struct site *a, const struct site *b)
{
    int order = compare_files(a->file, b->file);

    return order ? order : COMPARE(a->line, b->line);
}

static int by_role(const void *a, const void *b)
{
    return compare_files(*(struct source_file *const *)a, *(struct source_file *const *)b);
}

static int by_place(const void *a, const void *b)
{
    return site_compare_places(*(struct site *const *)a, *(struct site *const *)b);
}

static int by_address(const void *left, const void *right)
{
    const struct site *a = *(struct site *const *)left, *b = *(struct site *const *)right;

    return a->address != b->address ? COMPARE(a->address, b->address) : COMPARE(a->index, b->index);
}

static void sort_listing(struct listing *listing, int (*order)(const void *, const void *))
{
    if (listing->count)
        qsort(listing->sites, listing->count, sizeof(struct site *), order);
    for (size_t i = 0; i < listing->count; i++) {
        struct site *site = listing->sites[i];

        site->index = i;
        site->cycles = series_total(site->figures, &listing->measures, "cycles");
        site->executed = series_total(site->figures, &listing->measures, "executed");
    }
}

void code_sort(struct code *code)
{
    if (code->file_count)
        qsort(code->files, code->file_count, sizeof(struct source_file *), by_role);
    sort_listing(&code->lines, by_place);
    sort_listing(&code->instructions, by_address);
}

static void free_listing(struct listing *listing)
{
    free(listing->sites);
    intern_free(&listing->cores);
    intern_free(&listing->keys);
    measures_free(&listing->measures);
}

void code_free(struct code *code)
{
    free(code->files);
    free_listing(&code->lines);
    free_listing(&code->instructions);
    intern_free(&code->paths);
    arena_free(&code->arena);
    buffer_free(&code->scratch);
}

struct site *code_find_line(const struct code *code, const struct site *place)
{
    if (!place->file || code->lines.count == 0)
        return NULL;

    struct site **found =
        bsearch(&place, code->lines.sites, code->lines.count, sizeof(struct site *), by_place);

    return found ? *found : NULL;
}

size_t code_find_address(const struct code *code, uint64_t address)
{
    size_t low = 0, high = code->instructions.count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (code->instructions.sites[middle]->address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct text site_source_text(const struct site *site)
{
    if (!site->file || site->line < 1 || (uint64_t)site->line > site->file->line_count)
        return TEXT("");
    return text_trim(site->file->lines[site->line - 1]);
}

void site_add_place(struct buffer *out, const struct site *site)
{
    struct text path = site->file->path;

    buffer_add(out, take_last(&path, '/'));
    buffer_add_char(out, ':');
    buffer_add_int(out, site->line);
}
