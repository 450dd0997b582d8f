#include "sequences.h"

#include "base/alloc.h"

enum { MOST_SLOT_BYTES = 12 << 20 };

void draft_add(struct sequence *draft, const struct kernel *kernel, struct amount amount)
{
    if (draft->length == LONGEST_SEQUENCE) {
        draft->cut = true;
        return;
    }
    ALLOC_GROW(draft->slots, draft->capacity, draft->length + 1);
    draft->slots[draft->length++] = (struct slot){kernel, amount.ns, amount_net(amount)};
}

static void add_new(struct sequences *sequences, const struct sequence *draft)
{
    size_t size = draft->length * sizeof *draft->slots;
    size_t id = intern_add(&sequences->keys, draft->cut, buffer_text(&sequences->key));

    ALLOC_GROW(sequences->items, sequences->capacity, id + 1);
    sequences->items[sequences->count++] = (struct sequence){
        .slots = memcpy(arena_alloc(&sequences->slots, size), draft->slots, size),
        .length = draft->length,
        .repeats = 1,
        .order = id,
        .cut = draft->cut,
    };
}

static void add_repeat(struct sequence *sequence, const struct sequence *draft)
{
    sequence->repeats++;
    for (size_t i = 0; i < draft->length; i++) {
        number_add(&sequence->slots[i].ns, draft->slots[i].ns);
        sequence->slots[i].net_ns += draft->slots[i].net_ns;
    }
}

void sequences_add(struct sequences *sequences, struct sequence *draft)
{
    if (draft->length == 0)
        return;
    sequences->key.size = 0;
    for (size_t i = 0; i < draft->length; i++)
        buffer_add_bytes(&sequences->key, &draft->slots[i].kernel->role_id, sizeof(uint32_t));

    uint32_t id = intern_find(&sequences->keys, draft->cut, buffer_text(&sequences->key));

    if (id != INTERN_NONE)
        add_repeat(&sequences->items[id], draft);
    else if (sequences->slots.size < MOST_SLOT_BYTES)
        add_new(sequences, draft);
    sequences->repeats++;
    draft->length = 0;
    draft->cut = false;
}

static int commonest_first(const void *first, const void *second)
{
    const struct sequence *a = first, *b = second;

    if (a->repeats != b->repeats)
        return a->repeats > b->repeats ? -1 : 1;
    if (a->length != b->length) /* A recording's first and last steps are often fragments. */
        return a->length > b->length ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

void sequences_rank(struct sequences *sequences)
{
    if (sequences->count)
        qsort(sequences->items, sequences->count, sizeof *sequences->items, commonest_first);
}

struct slot_sum sequence_mean(const struct sequence *sequence, enum kernel_choice choice)
{
    struct slot_sum sum = {0};

    for (size_t i = 0; i < sequence->length; i++) {
        if (choice == ALL_KERNELS || sequence->slots[i].kernel->nature == HEAVY) {
            sum.count++;
            number_add(&sum.ns, sequence->slots[i].ns);
            sum.net_ns += sequence->slots[i].net_ns;
        }
    }
    return (struct slot_sum){sum.count, sum.ns / sequence->repeats, sum.net_ns / sequence->repeats};
}

int64_t slots_count_class(const struct slot *slots, size_t length, struct text class)
{
    int64_t count = 0;

    for (size_t i = 0; i < length; i++)
        count += text_equal(slots[i].kernel->class, class);
    return count;
}
