#include "roof_findings.h"

#include "change_links.h"
#include "stream/device_word.h"
#include "table/verdict.h"
#include "text/shorten.h"
#include "text/words.h"

enum { NAME_WIDTH = 80 };

/* Shares of the judged time, and of its kernels' time. */
static const double worth_tuning = 0.005, nearly_all = 0.9, much = 0.2;

bool roof_findings_replace(const struct record *record)
{
    const struct json *topic =
        record->kind == KIND_FINDING ? json_member(record_json(record), "topic") : NULL;

    return json_string_is(topic, "tune") || json_string_is(topic, "mfu");
}

static double gain_of(const struct path *path, const struct outcome *outcomes, size_t change)
{
    return (double)outcome_gain_ns(path, outcomes, change) / (double)path->judged_ns;
}

/* Collectives have no roof here, and nothing in them is tuned. */
static double share_without_roof(const struct roofs *roofs)
{
    int64_t ns = roofs->kernel_ns;

    for (const struct roof_row *row = roofs->rows; row < roofs->rows + roofs->count; row++)
        ns -= row->has_cost || row->is_collective ? row->judged_ns : 0;
    return (double)ns / (double)number_max(roofs->kernel_ns, 1);
}

static void say_tuning(struct buffer *out, struct buffer *links, const struct path *path,
                       const struct changes *changes, const struct outcome *outcomes, bool leads)
{
    const char *whole = path->judged_steps ? "the step" : "the run";
    size_t best = changes->count;
    double all = 0;

    for (size_t i = 0; i < changes->count; i++)
        if (changes->items[i].kind == CHANGE_ROOFS)
            all = gain_of(path, outcomes, i);
        else if (changes->items[i].kind == CHANGE_ROOF &&
                 (best == changes->count ||
                  gain_of(path, outcomes, i) > gain_of(path, outcomes, best)))
            best = i;
    if (best < changes->count && gain_of(path, outcomes, best) >= worth_tuning) {
        const struct roof_row *row = &changes->roofs.rows[changes->items[best].id];

        shorten_for_sentence(out, intern_text(&changes->roofs.names, row->name), NAME_WIDTH);
        change_link(links, buffer_text(out), path, &changes->items[best]);
        buffer_printf(
            out, " runs at %s%s of peak %s; at the roof %s would be %s%s shorter (%s).",
            row->is_upper_limit   ? "no more than "
            : row->is_lower_limit ? "no less than "
                                  : "",
            words_share(row->share).text, row->is_memory_bound ? "bandwidth" : "arithmetic", whole,
            row->is_upper_limit   ? "at least "
            : row->is_lower_limit ? "at most "
                                  : "",
            words_share(gain_of(path, outcomes, best)).text,
            words_time((double)path_typical(path, outcome_gain_ns(path, outcomes, best))).text);
    } else if (leads) {
        buffer_printf(out, "No single operator with a known roof would shorten %s much%s.", whole,
                      path->causes[CAUSE_HOST].judged_ns > path->judged_ns / 2
                          ? ", since the host is the limit; see 'profpipe summary'"
                          : "");
    }
    if (leads && all >= worth_tuning)
        buffer_printf(out, " With every known roof reached, it would be %s shorter.",
                      words_share(all).text);

    double unknown = share_without_roof(&changes->roofs);

    if (out->size && unknown >= much)
        buffer_printf(out, " More may be gained in the %s of kernel time that has no known roof.",
                      words_share(unknown).text);
}

/* Those that run a real part of the work of the process that the path follows. */
static size_t count_devices(const struct graph *graph)
{
    const struct recording *recording = &graph->recording;
    struct intmap devices = {0};

    for (size_t i = 0; i < recording->stream_keys.count; i++)
        if (recording->streams[i].process == graph->last_process &&
            recording->streams[i].count > recording->counts.work / 1000)
            intmap_add(&devices, recording->streams[i].device);

    size_t count = size_max(devices.count, 1);

    intmap_free(&devices);
    return count;
}

static void say_utilisation(struct buffer *out, const struct path *path, const struct roofs *roofs)
{
    double matrix_ns = 0, covered_ns = 0;
    size_t devices = count_devices(&path->graph);

    for (const struct roof_row *row = roofs->rows; row < roofs->rows + roofs->count; row++) {
        if (row->is_upper_limit)
            continue;
        matrix_ns += row->matrix_share * (double)row->judged_ns;
        covered_ns += row->has_cost ? (double)row->judged_ns : 0;
    }

    double covered = covered_ns / (double)roofs->kernel_ns;

    if (matrix_ns == 0 || covered < 0.5)
        return;
    buffer_printf(
        out, "The %s achieves %s%s of peak arithmetic%s, in its GEMMs, attention and convolutions.",
        path->judged_steps > 1 ? "typical step"
        : path->judged_steps   ? "step"
                               : "run",
        covered < nearly_all ? "at least " : "",
        words_share(matrix_ns / (double)path->judged_ns / (double)devices).text,
        devices > 1 ? device_reword(" on the mean GPU") : "");
}

void roof_findings_write(const struct path *path, const struct changes *changes,
                         const struct outcome *outcomes, bool leads, struct writer *writer)
{
    struct buffer text = {0}, links = {0};
    bool has_roofs = false;

    for (size_t i = 0; i < changes->count; i++)
        has_roofs |= changes->items[i].kind == CHANGE_ROOFS;
    if (!has_roofs || path->judged_ns == 0)
        return;
    say_tuning(&text, &links, path, changes, outcomes, leads);
    finding_write(writer, "tune", "Tune", leads ? 5 : 25, &text, &links);
    say_utilisation(&text, path, &changes->roofs);
    finding_write(writer, "mfu", "MFU", leads ? 6 : 85, &text, NULL);
}
