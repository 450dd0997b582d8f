#include "kernels/busy.h"

/* In the sorter. Its key is the start, and then the launch. */
struct item {
    int64_t dur_ns;
    uint32_t device, sorts;
};

enum { NO_WAIT = INT32_MIN };

/* In the spool. Work whose figures do not fit goes to the sorter. */
struct short_item {
    uint32_t advance_low; /* with the next, the time since the start of the item before */
    uint16_t advance_high;
    uint8_t device, sorts;
    uint32_t dur_ns;
    int32_t wait_ns; /* since its launch */
};

void busy_init(struct busy_sweep *sweep, size_t note_size, size_t memory)
{
    *sweep = (struct busy_sweep){
        .note_size = note_size, .others = sorter_new(memory / 4 * 3), .latest = {INT64_MIN}};
    bare_spool_init(&sweep->in_order, memory / 4);
}

static uint32_t sorts_of(const struct record *work)
{
    bool is_kernel = kind_is_kernel(work->kind);
    bool is_collective = text_is(record_text(work, FIELD_CLASS), "collective");

    return 1U << BUSY_ANY | (is_kernel ? 1U << BUSY_KERNELS : 0) |
           1U << (is_collective ? BUSY_COLLECTIVES : BUSY_COMPUTE) |
           1U << (is_kernel && !is_collective ? BUSY_COMPUTE_KERNELS : BUSY_TRANSFERS);
}

static struct item item_of(struct busy_sweep *sweep, const struct record *work)
{
    uint32_t *known =
        model_memo_find(&sweep->known, work, FIELD_BIT(FIELD_DEVICE) | FIELD_BIT(FIELD_CLASS));
    struct item item = {record_time(work, FIELD_DUR), *known >> BUSY_SORTS,
                        *known & ((1U << BUSY_SORTS) - 1)};

    if (*known == MEMO_NONE) {
        item.device = intern_add(&sweep->devices, 0, record_text(work, FIELD_DEVICE));
        item.sorts = sorts_of(work);
        if (item.device <= UINT16_MAX)
            *known = item.device << BUSY_SORTS | item.sorts;
    }
    return item;
}

/* NULL if the figures do not fit. */
static void *add_short(struct busy_sweep *sweep, struct sort_key key, struct item item)
{
    int64_t advance_ns = key.major - sweep->spooled_start;
    int64_t wait_ns = key.minor == NO_LAUNCH ? 0 : key.major - key.minor;

    if (advance_ns >> 48 || item.device > UINT8_MAX || item.dur_ns > UINT32_MAX ||
        wait_ns <= NO_WAIT || wait_ns > INT32_MAX)
        return NULL;

    struct short_item *room = bare_spool_add(&sweep->in_order, sizeof *room + sweep->note_size);

    *room = (struct short_item){
        (uint32_t)advance_ns,  (uint16_t)(advance_ns >> 32),
        (uint8_t)item.device,  (uint8_t)item.sorts,
        (uint32_t)item.dur_ns, key.minor == NO_LAUNCH ? NO_WAIT : (int32_t)wait_ns};
    sweep->spooled_start = key.major;
    return room + 1;
}

void *busy_add(struct busy_sweep *sweep, const struct record *work, uint32_t *device)
{
    struct sort_key key = {record_time(work, FIELD_TS), record_has_launch_time(work)
                                                            ? record_time(work, FIELD_LAUNCH)
                                                            : NO_LAUNCH};
    struct item item = item_of(sweep, work);

    *device = item.device;
    if (sweep->latest.major == INT64_MIN)
        sweep->first_start = sweep->spooled_start = key.major;
    if (sort_key_before(sweep->latest, key)) {
        void *note = add_short(sweep, key, item);

        sweep->latest = key;
        if (note)
            return note;
    }

    struct item *room = sorter_add(sweep->others, key, sizeof *room + sweep->note_size);

    *room = item;
    return room + 1;
}

static const void *take_other(struct busy_sweep *sweep, struct busy_work *work)
{
    const struct sorted_item *next = sweep->next_other;

    if (!next) {
        bare_spool_free(&sweep->in_order);
        sorter_free(sweep->others);
        return NULL;
    }

    const struct item *item = (const void *)next->bytes;

    *work = (struct busy_work){next->key.major, next->key.major + item->dur_ns, next->key.minor,
                               item->device, item->sorts};
    sweep->other_is_taken = true;
    return item + 1;
}

const void *busy_next(struct busy_sweep *sweep, struct busy_work *work)
{
    if (!sweep->is_sweeping) {
        sweep->is_sweeping = sweep->other_is_taken = true;
        sweep->spooled_start = sweep->first_start;
        bare_spool_rewind(&sweep->in_order);
    }
    if (sweep->other_is_taken)
        sweep->next_other = sorter_next(sweep->others);
    sweep->other_is_taken = false;

    const struct short_item *item = bare_spool_peek(&sweep->in_order);

    if (!item)
        return take_other(sweep, work);

    int64_t start = sweep->spooled_start + ((int64_t)item->advance_high << 32) + item->advance_low;
    struct sort_key key = {start, item->wait_ns == NO_WAIT ? NO_LAUNCH : start - item->wait_ns};

    /* Of equal keys, only the one that was added first can be in the spool. */
    if (sweep->next_other && sort_key_before(sweep->next_other->key, key))
        return take_other(sweep, work);
    *work = (struct busy_work){start, start + item->dur_ns, key.minor, item->device, item->sorts};
    sweep->spooled_start = start;
    bare_spool_skip(&sweep->in_order, sizeof *item + sweep->note_size);
    return item + 1;
}
