#include "line_links.h"

#include "base/alloc.h"

static void add_link(struct links *links, struct link link)
{
    ALLOC_GROW(links->items, links->capacity, links->count + 1);
    links->items[links->count++] = link;
}

static void link_ranges(struct links *links, const struct code *code, const struct site *line,
                        bool *is_placed)
{
    const struct listing *instructions = &code->instructions;
    size_t next = 0; /* It never goes back, as ranges may overlap. */

    for (size_t i = 0; i < line->range_count; i++) {
        size_t first = code_find_address(code, line->ranges[i].low);

        for (next = size_max(first, next);
             next < instructions->count &&
             instructions->sites[next]->address <= line->ranges[i].high;
             next++) {
            const struct site *instruction = instructions->sites[next];
            bool is_exact = instruction->file == line->file && instruction->line == line->line;

            is_placed[next] |= is_exact;
            add_link(links, (struct link){line, instruction, true, is_exact,
                                          line->ranges[i].high - line->ranges[i].low});
        }
    }
}

static int by_place(const void *left, const void *right)
{
    const struct link *a = left, *b = right;
    int order = site_compare_places(a->line, b->line);
    size_t first = a->instruction->index, second = b->instruction->index;

    return order ? order : COMPARE(first, second);
}

struct links links_find(const struct code *code)
{
    struct links links = {0};
    bool *is_placed = alloc_zeroed(code->instructions.count + 1, sizeof *is_placed);

    for (size_t i = 0; i < code->lines.count; i++)
        link_ranges(&links, code, code->lines.sites[i], is_placed);
    for (size_t i = 0; i < code->instructions.count; i++) {
        const struct site *instruction = code->instructions.sites[i];
        const struct site *line = code_find_line(code, instruction);

        if (!is_placed[i] && (line || (instruction->line > 0 && file_is_listed(instruction->file))))
            add_link(&links, (struct link){line ? line : instruction, instruction, false, true});
    }
    if (links.count)
        qsort(links.items, links.count, sizeof *links.items, by_place);
    free(is_placed);
    return links;
}
