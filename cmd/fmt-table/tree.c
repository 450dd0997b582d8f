#include "tree.h"

#include "base/alloc.h"
#include "ranges/path.h"

/* Node 0 is the root. It is nobody's child or sibling, so 0 also ends those lists. */
enum { ROOT = 0 };

struct node {
    uint32_t depth, first_child, next_sibling;
    size_t first_row, row_count; /* rows with other keys can share a path */
    size_t kept_rows, folded_rows;
    bool kept;
};

struct tree {
    struct listing *listing;
    struct intern *names; /* of the nodes, each in the scope of its parent, which precedes it */
    struct node *nodes;
    size_t capacity;
    size_t *next_row; /* of the same node */
};

static bool repeats_last_name(const struct stored_table *table, size_t column)
{
    struct buffer name = {0};
    bool repeats = table->schema.columns[column].has_text;

    for (size_t row = 0; repeats && row < table->row_count; row++) {
        struct cell cell = stored_cell(table, row, table->schema.tree);
        struct text path = cell_text(cell);

        while (path_take_name(&path, &name))
            continue;
        repeats = cell.type == CELL_ABSENT ||
                  text_equal(buffer_text(&name), cell_text(stored_cell(table, row, column)));
    }
    buffer_free(&name);
    return repeats;
}

size_t tree_find_name_column(const struct stored_table *table)
{
    /* From the right, where the most specific keys stand. */
    for (size_t i = table->schema.column_count; table->schema.tree != NO_COLUMN && i-- > 0;)
        if (i != table->schema.tree && table->schema.columns[i].key && repeats_last_name(table, i))
            return i;
    return NO_COLUMN;
}

static uint32_t child_named(struct tree *tree, uint32_t parent, struct text name)
{
    uint32_t node = intern_add(tree->names, parent, name);

    ALLOC_GROW(tree->nodes, tree->capacity, node + 1);
    tree->nodes[node].depth = parent == ROOT ? 0 : tree->nodes[parent].depth + 1;
    return node;
}

static uint32_t node_of_row(struct tree *tree, size_t row, struct buffer *name)
{
    const struct stored_table *table = tree->listing->table;
    struct cell cell = stored_cell(table, row, table->schema.tree);
    struct text path = cell_text(cell);
    uint32_t node = ROOT;

    if (cell.type != CELL_TEXT) {
        name->size = 0;
        cell_write_exact(name,
                         cell.type ? cell : stored_cell(table, row, tree->listing->name_column));
    } else {
        while (path_take_name(&path, name))
            node = child_named(tree, node, buffer_text(name));
    }
    return child_named(tree, node, buffer_text(name));
}

static void add_nodes(struct tree *tree)
{
    const struct stored_table *table = tree->listing->table;
    uint32_t *nodes_of_rows = alloc_zeroed(table->row_count, sizeof *nodes_of_rows);
    size_t *rows = order_rows(&tree->listing->order, table, table->row_count);
    struct buffer name = {0};

    intern_add(tree->names, INTERN_NONE, TEXT(""));
    ALLOC_GROW(tree->nodes, tree->capacity, 1);
    for (size_t row = 0; row < table->row_count; row++)
        nodes_of_rows[row] = node_of_row(tree, row, &name);
    for (size_t i = table->row_count; i-- > 0;) {
        struct node *node = &tree->nodes[nodes_of_rows[rows[i]]];

        tree->next_row[rows[i]] = node->first_row;
        node->first_row = rows[i];
        node->row_count++;
    }
    buffer_free(&name);
    free(rows);
    free(nodes_of_rows);
}

/* Sets each node's value for one sort key: its subtree's sum if that means anything. */
static void set_sort_values(const struct tree *tree, size_t key, struct cell *values)
{
    const struct stored_table *table = tree->listing->table;
    size_t column = tree->listing->order.keys[key].column, stride = tree->listing->order.count;
    const struct schema_column *spec = &table->schema.columns[column];
    bool adds_up = spec->merge == MERGE_SUM && !spec->overlaps && !spec->has_text;

    for (uint32_t id = (uint32_t)tree->names->count; --id > ROOT;) {
        const struct node *node = &tree->nodes[id];
        struct cell *value = &values[id * stride + key];

        if (!adds_up) {
            if (node->row_count)
                *value = stored_cell(table, node->first_row, column);
            continue;
        }
        for (size_t i = 0, row = node->first_row; i < node->row_count; i++) {
            if (cell_is_number(stored_cell(table, row, column)))
                cell_add(value, stored_cell(table, row, column));
            row = tree->next_row[row];
        }
        if (cell_is_number(*value) && node->depth > 0)
            cell_add(&values[intern_scope(tree->names, id) * stride + key], *value);
    }
}

static size_t *rank_nodes(const struct tree *tree)
{
    const struct order *order = &tree->listing->order;
    struct cell *values = alloc_zeroed(tree->names->count * order->count, sizeof *values);

    for (size_t key = 0; key < order->count; key++)
        set_sort_values(tree, key, values);

    size_t *ranking = order_items(order, values, tree->names->count);

    free(values);
    return ranking;
}

/* A node is kept only after its ancestors, so that no row appears under the wrong parent. */
static void keep_largest(struct tree *tree, const size_t *ranking, size_t limit)
{
    uint32_t *chain = alloc_zeroed(tree->names->count, sizeof *chain);

    tree->nodes[ROOT].kept = true;
    for (size_t i = 0; i < tree->names->count && limit; i++) {
        size_t length = 0;

        for (uint32_t id = (uint32_t)ranking[i]; !tree->nodes[id].kept;
             id = intern_scope(tree->names, id))
            chain[length++] = id;
        while (length && limit) {
            struct node *node = &tree->nodes[chain[--length]];

            node->kept = true;
            node->kept_rows = size_min(node->row_count, limit);
            limit -= node->kept_rows;
        }
    }
    free(chain);
}

/* Counts each row that is left out against its nearest ancestor that is kept. */
static void count_folded(struct tree *tree)
{
    for (uint32_t id = (uint32_t)tree->names->count; --id > ROOT;) {
        const struct node *node = &tree->nodes[id];

        if (!node->kept)
            tree->nodes[intern_scope(tree->names, id)].folded_rows +=
                node->row_count + node->folded_rows;
    }
}

static void link_children(struct tree *tree, const size_t *ranking)
{
    for (size_t i = tree->names->count; i-- > 0;) {
        uint32_t id = (uint32_t)ranking[i];

        if (id != ROOT && tree->nodes[id].kept) {
            struct node *parent = &tree->nodes[intern_scope(tree->names, id)];

            tree->nodes[id].next_sibling = parent->first_child;
            parent->first_child = id;
        }
    }
}

static void add_node_lines(const struct tree *tree, uint32_t id)
{
    const struct node *node = &tree->nodes[id];
    struct line line = {LINE_ROW, node->depth, node->first_row, intern_text(tree->names, id),
                        node->folded_rows};

    for (size_t i = 0; i < node->kept_rows; i++, line.row = tree->next_row[line.row])
        listing_add_line(tree->listing, line);
    if (node->row_count == 0 && settings_for_people()) {
        line.type = LINE_BRANCH;
        listing_add_line(tree->listing, line);
    }
}

/* Depth first, and without recursion, since a path can be as deep as its line is long. */
static uint32_t next_node(const struct tree *tree, uint32_t id)
{
    if (tree->nodes[id].first_child)
        return tree->nodes[id].first_child;
    while (id != ROOT && !tree->nodes[id].next_sibling)
        id = intern_scope(tree->names, id);
    return tree->nodes[id].next_sibling;
}

void tree_add_lines(struct listing *listing, size_t limit)
{
    struct tree tree = {
        .listing = listing,
        .names = &listing->branches,
        .next_row = alloc_zeroed(listing->table->row_count, sizeof *tree.next_row),
    };

    add_nodes(&tree);

    size_t *ranking = rank_nodes(&tree);

    keep_largest(&tree, ranking, limit);
    count_folded(&tree);
    link_children(&tree, ranking);
    for (uint32_t id = ROOT; (id = next_node(&tree, id));)
        add_node_lines(&tree, id);
    free(ranking);
    free(tree.next_row);
    free(tree.nodes);
}
