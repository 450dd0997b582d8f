#include "table/figure.h"

#include <math.h>

#include "text/display.h"
#include "text/quantity.h"

static void write_unscaled(struct buffer *out, struct cell number,
                           const struct schema_column *column)
{
    /* A whole number among fractions is written like them, unless it may be an id. */
    if (number.type == CELL_REAL || (column->has_reals && column_is_measured(column)))
        quantity_write_real(out, cell_number(number));
    else if (column->merge != MERGE_NONE)
        quantity_write_count(out, number.integer);
    else
        buffer_add_int(out, number.integer);
}

void figure_write(struct buffer *out, struct cell number, const struct schema_column *column,
                  bool exact)
{
    double value = cell_number(number);
    bool is_share = text_is(column->unit, "share"), is_size = text_is(column->unit, "bytes");

    if (!isfinite(value)) {
        cell_write_exact(out, number);
    } else if (is_share) {
        quantity_write_share(out, value);
    } else if (!exact && text_is(column->unit, "ns")) {
        quantity_write_time(out, value);
    } else if (!exact && is_size) {
        quantity_write_size(out, value);
    } else {
        if (exact)
            cell_write_exact(out, number);
        else
            write_unscaled(out, number, column);
        if (column->unit.size)
            buffer_add_char(out, ' ');
        display_escape(out, is_size ? TEXT("B") : column->unit);
    }
}
