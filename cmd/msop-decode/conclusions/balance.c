#include "balance.h"

#include <math.h>

#include "table/links.h"
#include "text/words.h"

/* A block that takes this many times the median is worth a look... */
#define UNEVEN_AT 1.1

/* ...if the difference is this share of the task. */
#define LEAST_OF_TASK 0.05

bool blocks_fit_task(const struct durations *durations, double task_ns)
{
    return task_ns <= 0 || durations->longest.max <= 1.1 * task_ns; /* Replays differ a little. */
}

void say_slowest_block(struct buffer *out, struct buffer *links, const char *noun,
                       const struct durations *durations)
{
    size_t start = out->size;

    buffer_printf(out, "%s %lld", noun, (long long)durations->slowest_of_all->block);

    struct text words = text_after(buffer_text(out), start);

    links_add(
        links, words,
        (struct place){"block", text_after(words, strlen(noun) + 1), .table = "block_durations"});
}

static void say_evenness(struct buffer *out, struct buffer *links,
                         const struct durations *durations, double task_ns)
{
    const struct duration *slowest = durations->slowest_of_all;
    const struct distribution *blocks = &durations->longest;
    double most = blocks->max, least_gap = LEAST_OF_TASK * task_ns;
    bool has_slow = most >= UNEVEN_AT * blocks->median;
    bool has_fast = blocks->median >= UNEVEN_AT * blocks->mean;

    if (has_slow && most - blocks->median >= least_gap) {
        buffer_add_string(out, "The blocks are uneven: ");
        say_slowest_block(out, links, "block", durations);
        buffer_printf(out, " takes %s on %.*s", words_time(most).text,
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

void say_balance(struct buffer *out, struct buffer *links, const struct durations *durations,
                 double task_ns)
{
    if (durations->block_count < 2)
        return;
    if (!blocks_fit_task(durations, task_ns)) {
        buffer_add_string(out, "The balance cannot be told: ");
        say_slowest_block(out, links, "block", durations);
        buffer_printf(out, " reads %s, which is longer than the whole task.",
                      words_time(durations->longest.max).text);
    } else if (durations->longest.max > 0) {
        say_evenness(out, links, durations, task_ns);
    }
}
