#include "site_cells.h"

#include <inttypes.h>

void cell_share(struct table *table, size_t column, double share)
{
    if (share > 0)
        table_real(table, column, measure_rounded(share, 7));
}

void cell_place(struct table *table, size_t column, const struct site *site)
{
    struct buffer place = {0};

    if (site->file)
        site_add_place(&place, site);
    table_text_if_any(table, column, buffer_text(&place));
    buffer_free(&place);
}

void cell_file_and_line(struct table *table, size_t column, const struct site *site)
{
    if (!site->file)
        return;
    table_text(table, column, site->file->path);
    table_int(table, column + 1, site->line);
}

void cell_address(struct table *table, size_t column, uint64_t address)
{
    char text[NUMBER_SIZE];

    snprintf(text, sizeof text, "0x%08" PRIx64, address);
    table_text(table, column, text_of(text));
}

void cell_truth(struct table *table, size_t column, bool truth)
{
    table_value(table, column,
                truth ? &(struct value){TEXT("true"), JSON_TRUE}
                      : &(struct value){TEXT("false"), JSON_FALSE});
}
