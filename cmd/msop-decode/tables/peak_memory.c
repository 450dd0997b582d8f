/* A sweep through time, over a segment tree that keeps the covered length of the address space. */
#include "peak_memory.h"

#include "base/alloc.h"
#include "base/number.h"

struct change {
    int64_t time;
    int step; /* 1 as a lifetime begins, -1 as it ends */
    const struct lifetime *lifetime;
};

/* Leaf i is the gap between bounds i and i + 1. Node n has the children 2n and 2n + 1. */
struct tree {
    int64_t *bounds;
    size_t bound_count, leaves;
    struct span {
        int64_t length, covered;
        int64_t covers; /* live ranges that hold all of it, and not all of its parent */
    } * spans;
};

static int compare_bounds(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;

    return COMPARE(a, b);
}

static int compare_changes(const void *left, const void *right)
{
    const struct change *a = left, *b = right;

    return a->time != b->time ? compare_bounds(&a->time, &b->time) : b->step - a->step;
}

static void build_tree(struct tree *tree, const struct allocation *allocations, size_t count)
{
    int64_t *bounds = alloc_zeroed(2 * count, sizeof *bounds);
    size_t distinct = 0, leaves = 1;

    for (size_t i = 0; i < count; i++) {
        bounds[2 * i] = allocations[i].life.address;
        bounds[2 * i + 1] = allocations[i].life.address + allocations[i].life.size;
    }
    qsort(bounds, 2 * count, sizeof *bounds, compare_bounds);
    for (size_t i = 0; i < 2 * count; i++)
        if (distinct == 0 || bounds[i] != bounds[distinct - 1])
            bounds[distinct++] = bounds[i];
    while (leaves < distinct)
        leaves *= 2;
    *tree = (struct tree){bounds, distinct, leaves, alloc_zeroed(2 * leaves, sizeof *tree->spans)};
    for (size_t i = 0; i + 1 < distinct; i++)
        tree->spans[leaves + i].length = bounds[i + 1] - bounds[i];
    for (size_t node = leaves - 1; node > 0; node--)
        tree->spans[node].length = tree->spans[2 * node].length + tree->spans[2 * node + 1].length;
}

static size_t leaf_at(const struct tree *tree, int64_t address)
{
    const int64_t *bound =
        bsearch(&address, tree->bounds, tree->bound_count, sizeof address, compare_bounds);

    return tree->leaves + (size_t)(bound - tree->bounds);
}

static void update(struct tree *tree, size_t node, int step)
{
    struct span *spans = tree->spans;

    spans[node].covers += step;
    if (spans[node].covers)
        spans[node].covered = spans[node].length;
    else if (node < tree->leaves)
        spans[node].covered = spans[2 * node].covered + spans[2 * node + 1].covered;
    else
        spans[node].covered = 0;
}

static void cover(struct tree *tree, const struct lifetime *lifetime, int step)
{
    size_t first = leaf_at(tree, lifetime->address);
    size_t end = leaf_at(tree, lifetime->address + lifetime->size);

    for (size_t low = first, high = end; low < high; low /= 2, high /= 2) {
        if (low & 1)
            update(tree, low++, step);
        if (high & 1)
            update(tree, --high, step);
    }
    for (size_t low = first / 2, high = (end - 1) / 2; low > 0; low /= 2, high /= 2) {
        update(tree, low, 0);
        update(tree, high, 0);
    }
}

struct peak peak_find(const struct allocation *allocations, size_t count)
{
    struct peak peak = {0};
    int64_t unplaced = 0;
    struct tree tree;

    if (count == 0)
        return peak;

    struct change *changes = alloc_zeroed(2 * count, sizeof *changes);

    for (size_t i = 0; i < count; i++) {
        changes[2 * i] = (struct change){allocations[i].life.start, 1, &allocations[i].life};
        changes[2 * i + 1] = (struct change){allocations[i].life.end, -1, &allocations[i].life};
    }
    qsort(changes, 2 * count, sizeof *changes, compare_changes);
    build_tree(&tree, allocations, count);
    for (const struct change *change = changes; change < changes + 2 * count; change++) {
        if (change->lifetime->address == NO_ADDRESS)
            number_add(&unplaced, change->step * change->lifetime->size);
        else if (change->lifetime->size > 0)
            cover(&tree, change->lifetime, change->step);

        int64_t bytes = unplaced;

        number_add(&bytes, tree.spans[1].covered);
        if (bytes > peak.bytes)
            peak = (struct peak){bytes, change->time};
    }
    free(changes);
    free(tree.bounds);
    free(tree.spans);
    return peak;
}
