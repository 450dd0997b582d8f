#include "graph/nodes.h"

void nodes_init(struct nodes *nodes, size_t memory)
{
    bare_spool_init(&nodes->spool, memory);
    nodes->row = alloc_zeroed(1, sizeof *nodes->row + sizeof(struct edge));
}

void nodes_add_row(struct nodes *nodes, const struct follower *followers, size_t count,
                   int64_t host_ns)
{
    struct follower_row *row =
        bare_spool_add(&nodes->spool, sizeof *row + count * sizeof *followers);

    *row = (struct follower_row){0, (uint8_t)count, (uint32_t)host_ns};
    memcpy(row->followers, followers, count * sizeof *followers);
}

void nodes_keep_instant(struct nodes *nodes, const struct node *node)
{
    struct node *row = nodes->row;

    *row = *node;
    row->is_backlog = row->has_blocked = false;
    row->edge_count = 1;
    row->edges[0] = (struct edge){0, 0, row->slot, CAUSE_HOST};
}

void nodes_rewind(struct nodes *nodes)
{
    bare_spool_rewind(&nodes->spool);
}

void nodes_free(struct nodes *nodes)
{
    bare_spool_free(&nodes->spool);
    free(nodes->row);
}
