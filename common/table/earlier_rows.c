#include "table/earlier_rows.h"

#include "base/intern.h"

enum { MEMORY = 8 << 20, CLAIMED = 1 };

/* Stands before the two texts of a row. */
struct sizes {
    uint32_t key, others;
};

static struct upstream_row row_at(struct upstream *upstream, size_t offset)
{
    struct sizes sizes;

    memcpy(&sizes, spill_buffer_get(&upstream->rows, offset, sizeof sizes).data, sizeof sizes);

    struct text both =
        spill_buffer_get(&upstream->rows, offset + sizeof sizes, sizes.key + sizes.others);

    return (struct upstream_row){{both.data, sizes.key}, text_after(both, sizes.key)};
}

/* Keys with one hash differ in the upper half of `slot`. Without the row, that is a vacant one. */
static int64_t *find(struct upstream *upstream, struct text key, uint64_t *slot,
                     struct upstream_row *row)
{
    for (*slot = intern_hash(0, key);; *slot += UINT64_C(1) << 32) {
        int64_t *place = intmap_find(&upstream->places, *slot);

        if (!place)
            return NULL;
        *row = row_at(upstream, (size_t)*place / 2);
        if (text_equal(row->key, key))
            return place;
    }
}

bool upstream_add(struct upstream *upstream, struct upstream_row row)
{
    struct sizes sizes = {(uint32_t)row.key.size, (uint32_t)row.others.size};
    struct buffer *item = &upstream->scratch;
    struct upstream_row twin;
    uint64_t slot;

    if (find(upstream, row.key, &slot, &twin))
        return false;
    if (upstream->places.count == 0)
        upstream->rows.memory = MEMORY;
    item->size = 0;
    buffer_add_bytes(item, &sizes, sizeof sizes);
    buffer_add(item, row.key);
    buffer_add(item, row.others);
    *intmap_add(&upstream->places, slot) =
        2 * (int64_t)spill_buffer_put(&upstream->rows, buffer_text(item));
    upstream->unclaimed++;
    return true;
}

struct text upstream_claim(struct upstream *upstream, struct text key)
{
    struct upstream_row row;
    uint64_t slot;
    int64_t *place = upstream->places.count ? find(upstream, key, &slot, &row) : NULL;

    if (!place)
        return TEXT("");
    upstream->unclaimed -= !(*place & CLAIMED);
    *place |= CLAIMED;
    return row.others;
}

bool upstream_next_leftover(struct upstream *upstream, struct upstream_row *row)
{
    for (size_t unclaimed = upstream->unclaimed; unclaimed > 0;) {
        struct upstream_row next = row_at(upstream, upstream->leftover_offset);
        struct buffer *key = &upstream->scratch;

        upstream->leftover_offset += sizeof(struct sizes) + next.key.size + next.others.size;
        key->size = 0;
        buffer_add(key, next.key);
        row->key = buffer_text(key);
        row->others = upstream_claim(upstream, row->key);
        if (upstream->unclaimed < unclaimed)
            return true;
    }
    return false;
}

void upstream_free(struct upstream *upstream)
{
    spill_buffer_free(&upstream->rows);
    intmap_free(&upstream->places);
    buffer_free(&upstream->scratch);
}
