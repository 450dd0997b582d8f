#include "stall_samples.h"

#include "values.h"

/* No frame has room for enough such counts to overflow their sum. */
#define COUNT_LIMIT (INT64_C(1) << 36)

static size_t reason_named(struct intern *reasons, struct text name)
{
    if (reasons->count == 0) {
        intern_add(reasons, 0, TEXT("Active"));
        intern_add(reasons, 0, TEXT("Others"));
    }
    if (reasons->count < REASON_LIMIT)
        return intern_add(reasons, 0, name);

    uint32_t known = intern_find(reasons, 0, name);

    return known == INTERN_NONE ? REASON_OTHERS : known;
}

static bool is_unmeasured(const struct json *value)
{
    return !value || json_is(value, JSON_NULL) ||
           (json_is(value, JSON_STRING) && value_is_missing(value_of(value)));
}

int64_t samples_read_counts(struct samples *samples, struct intern *reasons,
                            const struct json *counts)
{
    int64_t skipped = !json_is(counts, JSON_OBJECT) && !is_unmeasured(counts);
    struct buffer scratch = {0};

    JSON_EACH_KEY (key, counts) {
        size_t reason = reason_named(reasons, json_text(key, &scratch));
        int64_t count;

        if (number_parse_scaled(value_of(json_value_of(key)), 0, &count) != NUMBER_EXACT ||
            count < 0 || count > COUNT_LIMIT) {
            skipped += !is_unmeasured(json_value_of(key));
            continue;
        }
        samples->of[reason] += count;
        samples->total += count;
        samples->stalls += reason == REASON_ACTIVE ? 0 : count;
    }
    buffer_free(&scratch);
    return skipped;
}

int64_t samples_read_cell(struct samples *samples, struct intern *reasons, const struct json *cell)
{
    double share;

    if (!json_is(cell, JSON_OBJECT))
        return !is_unmeasured(cell);
    if (json_real(json_member(cell, "Percent"), &share) && share > 0 && share <= 1)
        samples->share = share;
    return samples_read_counts(samples, reasons, json_member(cell, "Details"));
}

void samples_add(struct samples *sum, const struct samples *samples)
{
    for (size_t reason = 0; reason < REASON_LIMIT; reason++)
        sum->of[reason] += samples->of[reason];
    sum->total += samples->total;
    sum->stalls += samples->stalls;
}

size_t samples_main_reason(const struct samples *samples)
{
    size_t best = REASON_OTHERS;

    /* Any named reason says more than `Others`, so it wins a tie. */
    for (size_t reason = REASON_LIMIT - 1; reason > REASON_OTHERS; reason--)
        if (samples->of[reason] >= samples->of[best])
            best = reason;
    return best;
}
