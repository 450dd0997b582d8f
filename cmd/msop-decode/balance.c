/* A block is judged by its slowest sub-core, since a sub-core that ends sooner delays nothing. */
#include "balance.h"

#include <math.h>

#include "base/alloc.h"
#include "text/words.h"

/* A block that takes this many times the median is worth a look... */
#define UNEVEN_AT 1.1

/* ...if the difference is this share of the task. */
#define LEAST_OF_TASK 0.05

/* Replays differ a little, but early files have readings many times the task's time. */
#define MOST_OF_TASK 1.1

struct balance {
    double least, median, mean;
    const struct duration *slowest;
};

/* There must be a block. */
static struct balance measure(const struct durations *durations)
{
    size_t count = durations->block_count;
    double *times = alloc_zeroed(count, sizeof *times), sum = 0;
    struct balance balance = {.slowest = &durations->blocks[0].longest};

    for (size_t i = 0; i < count; i++) {
        const struct duration *longest = &durations->blocks[i].longest;

        times[i] = (double)longest->nanos;
        sum += times[i];
        if (longest->nanos > balance.slowest->nanos)
            balance.slowest = longest;
    }
    sort_values(times, count);
    balance.least = times[0];
    balance.median = quantile(times, count, 0.5);
    balance.mean = sum / (double)count;
    free(times);
    return balance;
}

static void say_evenness(struct buffer *out, const struct balance *balance,
                         const struct durations *durations, double task_ns)
{
    const struct duration *slowest = balance->slowest;
    double most = (double)slowest->nanos, least_gap = LEAST_OF_TASK * task_ns;
    bool has_slow = most >= UNEVEN_AT * balance->median;
    bool has_fast = balance->median >= UNEVEN_AT * balance->mean;

    if (has_slow && most - balance->median >= least_gap) {
        buffer_printf(out, "The blocks are uneven: block %lld takes %s on %.*s",
                      (long long)slowest->block, words_time(most).text,
                      TEXT_ARGS(durations->subcores.items[slowest->subcore].name));
        if (balance->median > 0)
            buffer_printf(out, ", %.1f times the median", most / balance->median);
        buffer_add_char(out, '.');
    } else if (has_fast && balance->median - balance->least >= least_gap) {
        buffer_printf(out, "The blocks are uneven: the median one takes %s, and the fastest %s.",
                      words_time(balance->median).text, words_time(balance->least).text);
    } else if (has_slow) {
        buffer_printf(out,
                      "No block holds up the task: the slowest takes %s over the median, which is "
                      "%s of the task.",
                      words_time(most - balance->median).text,
                      words_share((most - balance->median) / task_ns).text);
    } else {
        buffer_printf(out, "The blocks are even: none takes more than %.0f%% over the median.",
                      ceil((most / balance->median - 1) * 100));
    }
}

void balance_say(struct buffer *out, const struct durations *durations, int64_t task_ns)
{
    if (durations->block_count < 2)
        return;

    struct balance balance = measure(durations);
    double most = (double)balance.slowest->nanos;

    if (task_ns > 0 && most > MOST_OF_TASK * (double)task_ns)
        buffer_printf(
            out,
            "The balance cannot be told: block %lld reads %s, which is longer than the whole task.",
            (long long)balance.slowest->block, words_time(most).text);
    else if (most > 0)
        say_evenness(out, &balance, durations, (double)task_ns);
}
