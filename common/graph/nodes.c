#include "graph/nodes.h"

void nodes_init(struct nodes *nodes, struct bare_spool *points, size_t memory)
{
    bare_spool_init(&nodes->spool, memory);
    nodes->points = points;
    nodes->row = alloc_zeroed(1, node_size(1));
    nodes->work = alloc_zeroed(1, node_size(BRIEF_EDGES));
}

void nodes_keep(struct nodes *nodes, const struct node *node)
{
    struct node *row = nodes->row;

    if (node_is_work(node)) {
        *nodes->work = *node;
        return;
    }
    *row = *node;
    row->is_backlog = row->has_blocked = false;
    row->edge_count = 1;
    row->edges[0] = (struct edge){0, 0, row->slot, CAUSE_HOST};
    nodes->next_follower = node->next_point;
}

const struct follower *nodes_followers(struct nodes *nodes)
{
    size_t wanted = nodes->next_follower - nodes->row->follower_count * sizeof(struct follower);

    while (bare_spool_peek(nodes->points) && nodes->points_read < wanted) {
        size_t size = size_min(bare_spool_left(nodes->points), wanted - nodes->points_read);

        bare_spool_skip(nodes->points, size);
        nodes->points_read += size;
    }
    return bare_spool_peek(nodes->points);
}

void nodes_rewind(struct nodes *nodes)
{
    bare_spool_rewind(&nodes->spool);
    bare_spool_rewind(nodes->points);
    nodes->points_read = 0;
}

void nodes_free(struct nodes *nodes)
{
    bare_spool_free(&nodes->spool);
    free(nodes->row);
    free(nodes->work);
}
