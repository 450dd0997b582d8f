#include "balance.h"

#include <math.h>

#include "text/words.h"

/* A block that takes this many times the median is worth a look... */
#define UNEVEN_AT 1.1

/* ...if the difference is this share of the task. */
#define LEAST_OF_TASK 0.05

bool blocks_fit_task(const struct durations *durations, double task_ns)
{
    return task_ns <= 0 || durations->longest.max <= 1.1 * task_ns; /* Replays differ a little. */
}

static void say_evenness(struct buffer *out, const struct durations *durations, double task_ns)
{
    const struct duration *slowest = durations->slowest_of_all;
    const struct distribution *blocks = &durations->longest;
    double most = blocks->max, least_gap = LEAST_OF_TASK * task_ns;
    bool has_slow = most >= UNEVEN_AT * blocks->median;
    bool has_fast = blocks->median >= UNEVEN_AT * blocks->mean;

    if (has_slow && most - blocks->median >= least_gap) {
        buffer_printf(out, "The blocks are uneven: block %lld takes %s on %.*s",
                      (long long)slowest->block, words_time(most).text,
                      TEXT_ARGS(durations->subcores.items[slowest->subcore].name));
        if (blocks->median > 0)
            buffer_printf(out, ", %.1f times the median", most / blocks->median);
        buffer_add_char(out, '.');
    } else if (has_fast && blocks->median - blocks->min >= least_gap) {
        buffer_printf(out, "The blocks are uneven: the median one takes %s, and the fastest %s.",
                      words_time(blocks->median).text, words_time(blocks->min).text);
    } else if (has_slow) {
        buffer_printf(out,
                      "No block holds up the task: the slowest takes %s over the median, which is "
                      "%s of the task.",
                      words_time(most - blocks->median).text,
                      words_share((most - blocks->median) / task_ns).text);
    } else {
        buffer_printf(
            out, "The blocks are even: none takes more than %s over the median.",
            words_share(ceil(1000 * (most - blocks->median) / blocks->median) / 1000).text);
    }
}

void say_balance(struct buffer *out, const struct durations *durations, double task_ns)
{
    if (durations->block_count < 2)
        return;
    if (!blocks_fit_task(durations, task_ns))
        buffer_printf(
            out,
            "The balance cannot be told: block %lld reads %s, which is longer than the whole task.",
            (long long)durations->slowest_of_all->block, words_time(durations->longest.max).text);
    else if (durations->longest.max > 0)
        say_evenness(out, durations, task_ns);
}
