/* Cuts the time of the path at a node into pieces that have one cause each. */
#ifndef GRAPH_PATH_PIECES_H
#define GRAPH_PATH_PIECES_H

#include "graph/path.h"

/* The path's time at one node: on the host, on the edge, and in the work. */
enum { ON_HOST, ON_EDGE, IN_WORK, PIECES };

struct piece {
    enum cause cause;
    int64_t ns, scope_ns;
    bool is_judged; /* set when it is charged */
};

/* Moves the path on to this time, if it is not there yet, and returns by how much. */
static inline int64_t reach(int64_t *reached_ns, int64_t ns)
{
    int64_t start = *reached_ns;

    *reached_ns = number_max(start, ns);
    return *reached_ns - start;
}

/* Clocks can disagree, and put an effect before its cause. Each moment still counts once. */
static inline void cut_into_pieces(const struct path *path, const struct node *node,
                                   int64_t *reached_ns, struct piece pieces[PIECES])
{
    const struct recording *recording = &path->graph.recording;
    const struct edge *edge = node->edges;
    int64_t ends[PIECES] = {node->ns - number_max(edge->ns, 0), node->ns, node->ns + node->dur_ns};
    enum cause causes[PIECES] = {CAUSE_HOST, edge->cause, node->cause};

    for (size_t i = 0; i < PIECES; i++) {
        int64_t start = *reached_ns, end = number_max(start, ends[i]);

        if (i == ON_HOST && edge->host_ns == 0)
            end = start;
        *reached_ns = end;
        pieces[i] = (struct piece){causes[i], end - start};
        if (!node_is_work(node)) {
            start = number_max(start, recording->from_ns);
            end = number_min(end, recording->to_ns);
        }
        if (node->is_in_scope && (i == IN_WORK || edge->slot != ORIGIN_SLOT || node->is_backlog))
            pieces[i].scope_ns = number_max(end - start, 0);
    }
}

#endif
