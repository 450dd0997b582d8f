#include "cells.h"

#include <inttypes.h>

void put_number(struct table *table, size_t column, double number)
{
    if (!isfinite(number))
        return;
    if (fabs(number) >= (double)JSON_EXACT_LIMIT)
        table_real(table, column, number);
    else if (number == floor(number))
        table_int(table, column, (int64_t)number);
    else
        table_real(table, column, round(number * 1e8) / 1e8);
}

void put_string(struct table *table, size_t column, const char *string)
{
    table_text_if_any(table, column, text_of(string ? string : ""));
}

void put_share(struct table *table, size_t column, double share)
{
    if (share > 0)
        table_real(table, column, seven_digits(share));
}

void put_place(struct table *table, size_t column, const struct site *site)
{
    struct buffer place = {0};

    if (site->file)
        site_add_place(&place, site);
    table_text_if_any(table, column, buffer_text(&place));
    buffer_free(&place);
}

void put_file_and_line(struct table *table, size_t column, const struct site *site)
{
    if (!site->file)
        return;
    table_text(table, column, site->file->path);
    table_int(table, column + 1, site->line);
}

void put_address(struct table *table, size_t column, uint64_t address)
{
    char text[NUMBER_SIZE];

    snprintf(text, sizeof text, "0x%08" PRIx64, address);
    table_text(table, column, text_of(text));
}
