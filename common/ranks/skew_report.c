#include "ranks/skew_report.h"

#include <ctype.h>
#include <math.h>

#include "ranks/lateness.h"
#include "table/row_writer.h"
#include "table/view.h"
#include "text/words.h"

enum { LATE_SHOWN = 4 };

/* In the order of `struct skew_sentences`. */
static const struct {
    const char *name, *title;
} topics[] = {{"straggler", "Straggler"}, {"why_late", "Why"}, {"straggler_cost", "Cost"}};

/* A source's name keeps its case at the start of a sentence. */
static void say_member(struct buffer *out, const struct job *job, size_t member, bool begins)
{
    size_t start = out->size;

    job_label(out, job, job->members[member]);
    if (begins && job->members[member]->rank != JOB_UNKNOWN)
        out->data[start] = (char)toupper((unsigned char)out->data[start]);
}

/* The collective at which the others waited longest for the member. */
static struct place place_of_wait(const struct skew *skew, size_t member)
{
    const struct waits *waits = &skew->waits[member];
    struct place place = {.has_start = waits->longest_wait_ns > 0,
                          .has_length = true,
                          .ts_ns = waits->longest_start_ns,
                          .dur_ns = waits->longest_end_ns - waits->longest_start_ns};

    return lateness_place(skew->job, skew->job->members[member], place, true);
}

static void say_linked_member(struct buffer *out, struct buffer *links, const struct skew *skew,
                              size_t member, bool opens_sentence)
{
    size_t start = out->size;

    say_member(out, skew->job, member, opens_sentence);
    links_add(links, text_after(buffer_text(out), start), place_of_wait(skew, member));
}

static void say_wait(struct buffer *out, const struct straggler *found, const struct job *job)
{
    buffer_printf(out, "%s %s (%s)", words_time(found->wait_ns).text,
                  lateness_period(job->members[found->member]),
                  words_share(found->wait_ns / found->step_ns).text);
}

static void say_straggler(struct buffer *out, struct buffer *links, const struct straggler *found,
                          const struct skew *skew)
{
    const struct waits *waits = &skew->waits[found->member];

    say_linked_member(out, links, skew, found->member, true);
    buffer_printf(out, ". The %s waits ", found->peer_count > 1 ? "median rank" : "other");
    say_wait(out, found, skew->job);
    buffer_printf(out, " longer than it does. It came last to %s of its %s collectives.",
                  words_count((double)waits->arrived_last).text,
                  words_count((double)waits->calls).text);
    if (found->periods == 1)
        buffer_add_string(out, " The recording is too short to show whether that recurs.");
    for (size_t i = 0; i < size_min(found->also_late_count, LATE_SHOWN); i++) {
        buffer_add_string(out, i ? ", " : " Nearly as late: ");
        say_linked_member(out, links, skew, found->also_late[i], false);
    }
    if (found->also_late_count > LATE_SHOWN)
        buffer_printf(out, " and %zu more", found->also_late_count - LATE_SHOWN);
    buffer_add_string(out, found->also_late_count ? "." : "");
}

/* The size of the job or, where that was not recorded, of its largest group. */
static int64_t ranks_expected(const struct job *job)
{
    int64_t largest = 0;

    for (size_t i = 0; i < job->count; i++) {
        largest = number_max(largest, job->members[i]->world_size);
        for (size_t k = 0; k < job->members[i]->series_count; k++)
            largest = number_max(largest, job->members[i]->series[k].group_size);
    }
    return largest;
}

static void say_missing_peers(struct buffer *out, const struct job *job, bool names_one)
{
    int64_t expected = ranks_expected(job);

    if (expected > (int64_t)job->count)
        buffer_printf(out, " %s has %lld ranks and only %zu were given, so %s among the others.",
                      job->members[0]->world_size > 0 ? "The job" : "A group", (long long)expected,
                      job->count, names_one ? "a later one may be" : "the straggler may be");
}

/* A member that waits for a missing rank comes late itself, yet spends no less in collectives. */
static bool may_pass_on_delay(const struct skew *skew, size_t member)
{
    bool lacks_ranks = ranks_expected(skew->job) > (int64_t)skew->job->count;

    for (size_t i = 0; lacks_ranks && i < skew->job->count; i++)
        if (skew->waits[i].waited_for_ns > skew->waits[member].waited_for_ns)
            return true;
    return false;
}

static void say_none(struct buffer *out, struct buffer *links, const struct straggler *found,
                     const struct skew *skew)
{
    if (found->outcome == OUTCOME_NO_PEERS) {
        buffer_add_string(
            out,
            !skew->is_one_job ? "None is named, as these are not one job."
            : found->has_pipeline
                ? "None is named. These ranks send to each other and share no other group, and "
                  "the stages of a pipeline wait for each other by design."
                : "Cannot tell: too few collectives end together to be matched. Record the same "
                  "steps on ranks that share a group.");
        return;
    }
    if (found->is_unexplained) {
        buffer_add_string(out, "None is named. ");
        say_linked_member(out, links, skew, found->member, true);
        buffer_add_string(out, " spends ");
        say_wait(out, found, skew->job);
        buffer_add_string(out, " less in collectives than its peers, but nothing shows that its "
                               "own work holds them up.");
        return;
    }
    buffer_add_string(out,
                      found->outcome == OUTCOME_LATE_START ? "Cannot tell" : "None stands out");
    buffer_add_string(out, found->has_pipeline ? " within a stage of the pipeline." : ".");
    if (found->wait_ns >= 1 &&
        (found->outcome != OUTCOME_BALANCED || !may_pass_on_delay(skew, found->member))) {
        buffer_add_string(out, " The longest wait is for ");
        say_linked_member(out, links, skew, found->member, false);
        buffer_add_string(out, ", ");
        say_wait(out, found, skew->job);
        buffer_add_string(out, found->outcome == OUTCOME_NOISY
                                   ? ", and ranks vary as much from step to step."
                               : found->outcome == OUTCOME_LATE_START
                                   ? ", but only because its recording began later; record "
                                     "several steps."
                                   : ".");
    }
}

struct skew_sentences skew_topics(struct verdict *verdict)
{
    struct buffer *texts[COUNT_OF(topics)], *links[COUNT_OF(topics)];

    for (size_t i = 0; i < COUNT_OF(topics); i++) {
        texts[i] = verdict_say(verdict, topics[i].name, topics[i].title);
        links[i] = verdict_links(verdict);
    }
    return (struct skew_sentences){texts[0], texts[1], texts[2], links[0], links[1]};
}

struct skew_finding skew_say(const struct skew *skew, struct skew_sentences sentences)
{
    struct skew_finding finding = {NULL, NAN, NAN};
    struct straggler found;

    straggler_find(&found, skew);
    if (found.outcome == OUTCOME_STRAGGLER) {
        say_straggler(sentences.straggler, sentences.straggler_links, &found, skew);
        finding = (struct skew_finding){skew->job->members[found.member], found.wait_ns,
                                        lateness_explain(&found, skew->job, sentences.cost,
                                                         sentences.cause, sentences.cause_links)};
    } else {
        say_none(sentences.straggler, sentences.straggler_links, &found, skew);
    }
    if (found.outcome != OUTCOME_NO_PEERS)
        say_missing_peers(sentences.straggler, skew->job, found.outcome == OUTCOME_STRAGGLER);
    if (found.lone_wait_ns > 0.1 * found.step_ns) {
        buffer_printf(sentences.straggler, " One wait of %s, for ",
                      words_time(found.lone_wait_ns).text);
        say_linked_member(sentences.straggler, sentences.straggler_links, skew, found.lone_member,
                          false);
        buffer_add_string(sentences.straggler, ", does not recur and is set aside.");
    }
    straggler_free(&found);
    return finding;
}

void skew_write_findings(const struct skew *skew, int64_t rank, struct writer *writer)
{
    struct buffer texts[COUNT_OF(topics)] = {0}, links[COUNT_OF(topics)] = {0};

    skew_say(skew, (struct skew_sentences){&texts[0], &texts[1], &texts[2], &links[0], &links[1]});
    for (size_t i = 0; i < COUNT_OF(topics); i++)
        finding_write(writer, topics[i].name, topics[i].title, rank + (int64_t)i, &texts[i],
                      &links[i]);
}

bool skew_is_finding(const struct record *record)
{
    for (size_t i = 0; record->kind == KIND_FINDING && i < COUNT_OF(topics); i++)
        if (json_string_is(json_member(record_json(record), "topic"), topics[i].name))
            return true;
    return false;
}

/* The GPUs of one profile are its ranks. */
static struct cell rank_of(const struct job *job, const struct member *member)
{
    int64_t rank = member->rank;

    if (job->count > 1 && job->members[job->count - 1]->source_number == 0)
        number_parse_int(member->device, &rank);
    return cell_if(rank != JOB_UNKNOWN, cell_of_int(rank));
}

static struct cell cell_of_time(double ns)
{
    return isnan(ns) ? (struct cell){0} : cell_of_int(llround(ns));
}

void skew_set_figures(struct verdict *verdict, const struct job *job, struct skew_finding finding)
{
    const struct member *late = finding.straggler;

    verdict_set(verdict, (struct column){"straggler_source", "Straggling source", .detail = true},
                cell_if_any(late ? late->source : TEXT("")));
    verdict_set(verdict, (struct column){"straggler_rank", "Straggling rank", .detail = true},
                late ? rank_of(job, late) : (struct cell){0});
    verdict_set(verdict, (struct column){"straggler_device", "Straggling device", .detail = true},
                cell_if_any(late ? late->device : TEXT("")));
    verdict_set(verdict, (struct column){"straggler_wait_ns", "Wait", "ns", .detail = true},
                cell_of_time(finding.wait_ns));
    verdict_set(verdict, (struct column){"straggler_cost_ns", "Cost", "ns", .detail = true},
                cell_of_time(finding.cost_ns));
}

static void put_identity(struct rows *rows, const struct job *job, const struct member *member)
{
    bool has_one_source = job->members[job->count - 1]->source_number == 0;
    bool has_ranks = job->members[0]->rank != JOB_UNKNOWN;
    int64_t device;
    bool is_numbered = number_parse_int(member->device, &device);

    PUT(rows, rank_of(job, member), "rank", "Rank", .key = true, .event = "rank",
        .detail = has_one_source);
    PUT(rows, cell_of_text(member->source), "source", "Source", .key = true,
        .detail = has_ranks || has_one_source);
    PUT(rows, is_numbered ? cell_of_int(device) : cell_if_any(member->device), "device", "GPU",
        .key = true, .event = "device", .detail = !job_shares_sources(job));
}

static void finish_view(const struct job *job, struct writer *writer)
{
    bool has_ranks = rank_of(job, job->members[0]).type != CELL_ABSENT;

    writer_strings(writer, "label", (const char *[]){has_ranks ? "rank" : "source", "device"},
                   job->members[job->count - 1]->source_number && job_shares_sources(job) ? 2 : 1);
    writer_finish(writer);
}

static void write_views(const struct job *job, struct writer *writer)
{
    writer_start_view(writer, "summary", "bars", "Who is waited for, over the whole recording",
                      WAITS_TABLE);
    writer_members(
        writer,
        TEXT(",\"beside\":4,\"top\":8,\"value\":\"waited_for_ns\",\"also\":\"arrived_last\""));
    finish_view(job, writer);
    writer_start_view(writer, "ranks", "stacked-bars", "Time in collectives, by rank", WAITS_TABLE);
    writer_strings(writer, "values",
                   (const char *[]){"transfer_ns", "wait_ns", "point_to_point_ns", "unmatched_ns"},
                   4);
    finish_view(job, writer);
}

void skew_write_waits(const struct skew *skew, struct writer *writer)
{
    struct rows rows = {
        writer,
        {WAITS_TABLE, "Who waits, over the whole recording", .sort = {"waited_for_ns"}, .top = 10}};

    for (size_t i = 0; skew->calls && i < skew->job->count; i++) {
        const struct waits *waits = &skew->waits[i];
        struct place wait = place_of_wait(skew, i);
        int64_t offset_ns = 0;
        bool has_offset = skew_clock_offset(skew, i, &offset_ns);

        put_identity(&rows, skew->job, skew->job->members[i]);
        PUT(&rows, cell_of_int(waits->waited_for_ns), "waited_for_ns", "Waited for", "ns",
            .help = "the mean wait of the others, in the collectives to which it came last");
        PUT(&rows, cell_of_int(waits->arrived_last), "arrived_last", "Came last");
        PUT(&rows, cell_of_int(waits->calls), "calls", "Of", .help = "its matched collectives");
        PUT(&rows, cell_of_int(waits->wait_ns), "wait_ns", "Waits", "ns",
            .help = "its time in those before the last rank came");
        PUT(&rows, cell_of_int(waits->transfer_ns), "transfer_ns", "Transfer", "ns");
        PUT(&rows, cell_if(waits->point_to_point_ns, cell_of_int(waits->point_to_point_ns)),
            "point_to_point_ns", "Send, receive", "ns", .help = "with their waiting");
        PUT(&rows, cell_if(waits->unmatched_ns, cell_of_int(waits->unmatched_ns)), "unmatched_ns",
            "Unmatched", "ns", .help = "in collectives that some rank did not record");
        PUT(&rows, cell_if(has_offset, cell_of_int(offset_ns)), "clock_offset_ns", "Clock", "ns",
            .help = "how far its clock is ahead of the first rank that it was matched with");
        PUT(&rows, cell_if(wait.has_start, cell_of_int(wait.ts_ns)), "longest_ts_ns",
            "Longest wait at", "ns", .event = "ts_ns", .detail = true,
            .help = "when the mean other rank came to it");
        PUT(&rows, cell_if(wait.has_start, cell_of_int(wait.dur_ns)), "longest_dur_ns",
            "With transfer", "ns", .event = "dur_ns", .detail = true);
        rows_next(&rows);
    }
    rows_finish(&rows);
    if (rows.count)
        write_views(skew->job, writer);
}
