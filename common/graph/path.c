#include "graph/path.h"

#include "graph/path_pieces.h"
#include "graph/path_steps.h"
#include "stream/device_word.h"

const char *const cause_names[CAUSE_COUNT] = {"host",       "launch", "queue", "kernel",
                                              "collective", "copy",   "wake",  "unrecorded"};

static void walk_back(struct path *path)
{
    struct graph *graph = &path->graph;
    const uint32_t *block = NULL;
    uint32_t block_number = NO_ID;
    size_t size = TRAIL_BLOCK * sizeof *block;

    for (uint32_t node = graph->last_node; node != NO_ID; node = block[node % TRAIL_BLOCK]) {
        bit_set(path->nodes_on_path, node);
        if (!block || node / TRAIL_BLOCK != block_number) {
            block_number = node / TRAIL_BLOCK;
            block = (const void *)spill_buffer_get(&graph->trail, block_number * size, size).data;
        }
    }
}

/* Such work either has no record, or lacks a launch and runs before any that has one. Of several
 * waits for the first sort, the longest counts. */
static void follow_backlog(struct path *path, const struct node *node,
                           const struct piece pieces[PIECES], int64_t reached_ns)
{
    const struct graph *graph = &path->graph;
    bool is_earlier_work = node_is_work(node) && node->thread == NO_ID && node->step == NO_ID &&
                           graph->recording.counts.launched &&
                           node->ns < graph->first_launched_work_ns;

    if (!node->is_backlog && !is_earlier_work)
        return;

    int64_t known_ns = path->backlog_to_ns - path->backlog_from_ns;

    if (!is_earlier_work && pieces[ON_EDGE].ns <= known_ns)
        return;
    if (!is_earlier_work || known_ns == 0)
        path->backlog_from_ns = reached_ns - pieces[IN_WORK].ns - pieces[ON_EDGE].ns;
    path->backlog_to_ns = reached_ns - (is_earlier_work ? 0 : pieces[IN_WORK].ns);
}

static void measure_steps(struct path *path)
{
    int64_t reached_ns = path->start_ns;
    const struct node *node;

    nodes_rewind(&path->graph.nodes);
    for (uint32_t number = 0; (node = nodes_next(&path->graph.nodes)); number++) {
        struct step_time *step = node->step == NO_ID ? &path->no_step : &path->steps[node->step];
        struct piece pieces[PIECES];

        step->launches += node_is_work(node) && node->is_in_scope;
        step->has_work |= node_is_work(node);
        step->has_capture |= node->is_captured;
        if (!bit_is_set(path->nodes_on_path, number))
            continue;
        if (node->follower_count) {
            int64_t ns = reach(&reached_ns, node->ns);

            step->causes[CAUSE_HOST] += ns;
            step->scope_ns += node->is_in_scope ? ns : 0;
            continue;
        }
        cut_into_pieces(path, node, &reached_ns, pieces);
        follow_backlog(path, node, pieces, reached_ns);
        for (size_t i = 0; i < PIECES; i++) {
            step->causes[pieces[i].cause] += pieces[i].ns;
            step->scope_ns += i == ON_EDGE && node->is_backlog ? 0 : pieces[i].scope_ns;
        }
    }
    path->no_step.causes[CAUSE_UNRECORDED] += path->end_ns - reached_ns;
}

void path_init(struct path *path, struct scope *scope, size_t memory)
{
    *path = (struct path){0};
    recording_init(&path->graph.recording, scope, memory);
}

bool path_walk(struct path *path)
{
    struct graph *graph = &path->graph;
    const struct recording *recording = &graph->recording;

    if (recording->counts.work == 0 || !graph_build(graph))
        return false;
    path->start_ns = recording->dur_ns ? number_min(graph->first_ns, 0) : graph->first_ns;
    path->end_ns =
        recording->dur_ns ? number_max(graph->last_ns, recording->dur_ns) : graph->last_ns;
    path->spans = alloc_zeroed(recording->span_names.count, sizeof *path->spans);
    path->work = alloc_zeroed(recording->work_names.count, sizeof *path->work);
    path->classes = alloc_zeroed(recording->labels.count, sizeof *path->classes);
    path->steps = alloc_zeroed(recording->step_count, sizeof *path->steps);
    path->nodes_on_path = alloc_zeroed(graph->node_count / 64 + 1, sizeof(uint64_t));
    path->events_on_path = alloc_zeroed(recording->events / 64 + 1, sizeof(uint64_t));
    walk_back(path);
    measure_steps(path);
    return true;
}

const char *path_find(struct path *path)
{
    const struct recording *recording = &path->graph.recording;

    if (recording->counts.work == 0)
        return recording->has_unknown_lanes ? "the trace's device lanes were not understood"
                                            : device_reword("no GPU work was recorded");
    if (recording->has_holes)
        return "a selection left out work from between the rest; select afterwards, or with the "
               "options of this program";
    if (!path_walk(path))
        return "no work ran on the chosen devices; 'gpu-idle | fmt-table' lists the devices";
    path_steps_choose(path);
    path_measure(path);
    if (path->judged_ns == 0 && scope_is_part(recording->scope))
        return "none of the path lies in the selection; 'kern-steps | cp-sweep | fmt-table' lists "
               "the steps and ranges";
    return NULL;
}

void path_free(struct path *path)
{
    graph_free(&path->graph);
    blocking_calls_free(&path->blocking_calls);
    free(path->spans);
    free(path->work);
    free(path->classes);
    free(path->steps);
    free(path->nodes_on_path);
    free(path->events_on_path);
}
