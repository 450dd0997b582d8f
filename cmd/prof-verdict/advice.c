#include "advice.h"

#include "stream/device_word.h"
#include "text/words.h"

enum { MOST_CHANGES = 3 };

/* Shares of the judged time. */
static const double worth_first = 0.005, worth_next = 0.02;

/* What to try where no replay says what it would gain. */
static const char *const in_general[LIMIT_COUNT] = {
    [LIMIT_KERNELS] = "Speed up the largest kernels.",
    [LIMIT_COMMUNICATION] = "Overlap the collectives with compute, and compare the ranks.",
    [LIMIT_COPIES] = "Copy less, or overlap the copies with kernels on another stream.",
    [LIMIT_LAUNCHES] = "Launch less often: capture a graph, fuse kernels or enlarge the batch.",
    [LIMIT_HOST] = "Shorten the host's stalls, or overlap them with the GPU's work.",
    [LIMIT_QUEUE] =
        "Launch fewer and larger kernels, and see whether another process shares the GPU.",
    [LIMIT_UNRECORDED] =
        "Record again, with the runtime's calls and all GPU work, of every process.",
};

/* These do little more than read and write their operands. */
static bool is_fusable(struct text class)
{
    return text_is(class, "elementwise") || text_is(class, "copy") ||
           text_is(class, "activation") || text_is(class, "softmax");
}

static void advise_on_work(struct draft *draft, const struct gain *gain)
{
    struct text class = buffer_text(&gain->class);
    struct text copy = buffer_text(
        gain_is(gain, "class") ? &draft->facts->path.copies.leaders[0].name : &gain->name);

    if (text_is(class, "graph")) {
        say(draft, "Record the graphs node by node, to see which kernels to speed up");
    } else if (text_is(class, "memcpy") || text_is(class, "memset")) {
        say(draft, gain_is(gain, "class") ? "Shrink or overlap the copies, above all "
                                          : "Shrink or overlap ");
        say_linked(draft, copy, place_of_work(draft, "name", copy));
        say(draft, text_ends(copy, TEXT("-done")) ? ", which waits for a transfer" : "");
        say(draft, text_find(copy, TEXT("Pageable")) ? ", and pin the host's memory" : "");
    } else {
        say(draft, is_fusable(class) ? "Fuse the " : "Speed up the ");
        say_linked(draft, text_is(class, "other") ? TEXT("unclassed") : class,
                   place_of_work(draft, "class", class));
        say(draft, gain_is(gain, "class") ? " kernels" : " kernel ");
        if (!gain_is(gain, "class"))
            say_kernel_name(draft, &gain->name);
    }
    say(draft, gain_is(gain, "class") ? ": halving their time" : ": halving its time");
}

static void advise(struct draft *draft, const struct gain *gain)
{
    const struct path_facts *path = &draft->facts->path;
    bool is_first = draft->text->size == 0;

    begin_sentence(draft);
    if (gain_is(gain, "stall") || gain_is(gain, "call")) {
        say(draft, gain_is(gain, "call") ? "Avoid the slow calls of " : "Shorten or overlap ");
        say_quoted(draft, &gain->name);
        say(draft, gain_is(gain, "call") ? ", as by warming up: removing them" : ": removing it");
    } else if (gain_is(gain, "stalls")) {
        if (path->unranged_ns <= path->host_ns / 2)
            say(draft, "Shorten the host's stalls");
        else if (draft->facts->is_xla)
            say(draft, "See on the timeline what all the host's threads do in its stalls");
        else
            say(draft, "Mark the host's work with ranges, to see what it does in its stalls");
        say(draft, ": removing them");
    } else if (gain_is(gain, "launches")) {
        say(draft, path->replayed > path->work / 2
                       ? "Shorten the host's work around the replays: removing it"
                       : "Capture a graph, or launch less often: making launches free");
    } else if (gain_is(gain, "waits")) {
        say(draft, "Wait for the GPU less often, above all in ");
        say_quoted(draft, &path->waits.leaders[0].name);
        say(draft, ": never waiting");
    } else if (gain_is(gain, "communication")) {
        say(draft, "Overlap the ");
        say_linked(draft, TEXT("collectives"), place_of_work(draft, "class", TEXT("collective")));
        say(draft, ", and look for a slow rank: hiding them");
    } else {
        advise_on_work(draft, gain);
    }
    buffer_printf(draft->text, " saves %s%s (%s).", words_time((double)gain->ns).text,
                  is_first ? per_step(draft) : "", words_share(of_whole(draft, gain->ns)).text);
}

/* Some rows only give a bound, and some are part of a larger one. */
static bool is_distinct(const struct draft *draft, const struct gain *gain)
{
    const struct facts *facts = draft->facts;
    if (gain_is(gain, "stalls"))
        return draft->diagnosis.first.limit != LIMIT_LAUNCHES &&
               facts_gain_ns(facts, "stall") < gain->ns / 3 &&
               facts_gain_ns(facts, "call") < gain->ns / 3;
    if (gain->class.size == 0)
        return gain_is(gain, "stall") || gain_is(gain, "call") || gain_is(gain, "launches") ||
               gain_is(gain, "waits") || gain_is(gain, "communication");
    for (const struct gain *larger = facts->gains; larger < gain; larger++)
        if (text_equal(buffer_text(&larger->class), buffer_text(&gain->class)) &&
            !text_is(buffer_text(&gain->class), "other"))
            return false;
    return true;
}

void say_advice(struct draft *draft)
{
    const struct facts *facts = draft->facts;
    enum limit limit = draft->diagnosis.first.limit;
    bool is_replayed = facts_gain_ns(facts, "gpu") >= 0, is_close = other_side_is_close(draft);
    size_t count = 0, most = is_close ? MOST_CHANGES - 1 : MOST_CHANGES;

    if (draft->diagnosis.is_capture)
        say(draft, "Record the replays of the graph instead.");
    if (limit == LIMIT_NO_GPU)
        return;
    if (limit == LIMIT_UNRECORDED || limit == LIMIT_QUEUE || !is_replayed) {
        say(draft, in_general[limit]);
        count = limit == LIMIT_QUEUE ? 1 : most;
    }
    for (size_t i = 0; i < facts->gain_count && count < most; i++)
        if (is_distinct(draft, &facts->gains[i]) &&
            of_whole(draft, facts->gains[i].ns) >= (count ? worth_next : worth_first)) {
            advise(draft, &facts->gains[i]);
            count++;
        }
    if (count == 0)
        say(draft, "No single change would gain much.");
    if (is_close)
        buffer_printf(
            draft->text,
            device_reword(
                " The %s is close behind, so work on both: free launches and half the GPU "
                "time together save %s."),
            limit <= LIMIT_COPIES ? "host" : device_word(),
            words_share(of_whole(draft, facts_gain_ns(facts, "both"))).text);
}
