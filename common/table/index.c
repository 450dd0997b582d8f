#include "table/index.h"

#include "base/alloc.h"

void row_index_init(struct row_index *index, const struct stored_table *table, const char *column)
{
    size_t count = table ? table->row_count : 0;
    struct buffer value = {0};

    *index = (struct row_index){table, .first = alloc_zeroed(count, sizeof *index->first),
                                .next = alloc_zeroed(count, sizeof *index->next)};
    for (size_t row = count; row-- > 0;) {
        value.size = 0;
        cell_write_exact(&value, row_cell(row_at(table, row), column));

        size_t known = index->values.count, id = intern_add(&index->values, 0, buffer_text(&value));

        index->next[row] = id == known ? count : index->first[id];
        index->first[id] = row;
    }
    buffer_free(&value);
}

struct row row_index_first(const struct row_index *index, struct cell value)
{
    struct buffer spelled = {0};

    cell_write_exact(&spelled, value);

    uint32_t id = intern_find(&index->values, 0, buffer_text(&spelled));

    buffer_free(&spelled);
    return id == INTERN_NONE ? row_at(NULL, 0) : row_at(index->table, index->first[id]);
}

void row_index_free(struct row_index *index)
{
    intern_free(&index->values);
    free(index->first);
    free(index->next);
}
