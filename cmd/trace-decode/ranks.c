#include "ranks.h"

#include <ctype.h>

#include "base/alloc.h"

/* No event is at offset 0, where the document opens. */
static void extend(struct byte_range *range, const struct scanner *scanner)
{
    if (range->first == 0)
        range->first = scanner->offset;
    range->last = scanner->offset;
}

static void follow_time(struct ranks *ranks, int64_t start)
{
    ranks->is_unsorted |= start < ranks->latest_ns;
    ranks->latest_ns = start;
}

void ranks_add_operator(struct ranks *ranks, const struct scanner *scanner, uint32_t pid,
                        int64_t start)
{
    ALLOC_GROW(ranks->hosts, ranks->host_capacity, pid + 1);
    extend(&ranks->hosts[pid].spans, scanner);
    follow_time(ranks, start);
}

void ranks_add_call(struct ranks *ranks, const struct scanner *scanner, uint32_t pid, int64_t start,
                    bool is_launch)
{
    ranks_add_operator(ranks, scanner, pid, start);
    ranks->count += !ranks->hosts[pid].is_rank;
    ranks->hosts[pid].is_rank = true;
    ranks->hosts[pid].launches += is_launch;
}

uint32_t ranks_add_work(struct ranks *ranks, const struct scanner *scanner, int64_t start)
{
    struct text pid = event_raw(&scanner->event, KEY_PID);
    size_t known = ranks->gpu_pids.count;
    uint32_t gpu = intern_add(&ranks->gpu_pids, 0, pid);
    int64_t device;

    extend(&ranks->work, scanner);
    follow_time(ranks, start);
    if (gpu == known) {
        if (!number_parse_int(event_raw(&scanner->event, ARG_DEVICE), &device) || device < 0)
            device = 0;
        ALLOC_GROW(ranks->pid_offsets, ranks->gpu_capacity, known + 1);
        ranks->pid_offsets[known] = ranks_split_pid(pid).number - device;
    }
    return gpu;
}

void ranks_free(struct ranks *ranks)
{
    free(ranks->hosts);
    free(ranks->pid_offsets);
    intern_free(&ranks->gpu_pids);
}

/* The number is at the front, as in "4242_rank1", or else at the back. */
struct split_pid ranks_split_pid(struct text pid)
{
    size_t front = 0, back = pid.size;
    struct split_pid split;

    while (front < pid.size && isdigit((unsigned char)pid.data[front]))
        front++;
    while (back > 0 && isdigit((unsigned char)pid.data[back - 1]))
        back--;
    split.label = front ? text_after(pid, front) : (struct text){pid.data, back};
    if (!number_parse_int(front ? (struct text){pid.data, front} : text_after(pid, back),
                          &split.number))
        split.number = -1;
    return split;
}
