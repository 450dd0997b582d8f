#include "fields.h"

enum { JSON_DECIMALS = 6 };

void fields_header(struct fields *out, const char *const *names, size_t count)
{
    struct buffer labels[2] = {0}, name = {0};

    for (enum trace trace = TRACE1; trace <= TRACE2; trace++)
        buffer_add_lower(&labels[trace], cell_text(label_of(trace)));

    bool differ = !text_equal(buffer_text(&labels[TRACE1]), buffer_text(&labels[TRACE2]));

    for (size_t i = 0; i < count; i++) {
        bool of_trace = names[i][0] == '1' || names[i][0] == '2';

        name.size = 0;
        if (of_trace && differ)
            buffer_add(&name, buffer_text(&labels[names[i][0] - '1']));
        else if (of_trace)
            buffer_printf(&name, "trace%c", names[i][0]);
        buffer_add_string(&name, names[i] + of_trace);
        csv_add_cell(&out->csv, cell_of_text(buffer_text(&name)));
    }
    csv_end_row(&out->csv);
    buffer_free(&labels[TRACE1]);
    buffer_free(&labels[TRACE2]);
    buffer_free(&name);
}

static void write_key(struct fields *out, enum trace trace, const char *name)
{
    static const char *const prefixes[] = {"trace1_", "trace2_", ""};
    char key[64];

    if (name) {
        snprintf(key, sizeof key, "%s%s", prefixes[trace], name);
        document_key(&out->json, text_of(key));
    }
}

void field_open(struct fields *out, enum trace trace, const char *name, char bracket)
{
    write_key(out, trace, name);
    document_open(&out->json, NULL, bracket);
}

void field_cell(struct fields *out, enum trace trace, const char *name, struct cell cell)
{
    if (out->is_csv) {
        csv_add_cell(&out->csv, cell);
    } else {
        write_key(out, trace, name);
        document_cell(&out->json, NULL, cell);
    }
}

void field_amount(struct fields *out, enum trace trace, const char *name, struct row row,
                  const char *column)
{
    int64_t amount = amount_in(row, NO_TRACE, column);

    field_cell(out, trace, name, row_has(row, column) ? cell_of_int(amount) : (struct cell){0});
}

void field_fraction(struct fields *out, enum trace trace, const char *name,
                    struct fraction fraction, int decimals)
{
    if (!fraction_has_value(fraction)) {
        field_cell(out, trace, name, (struct cell){0});
    } else if (out->is_csv) {
        fraction_write(csv_add_field(&out->csv), fraction, decimals);
    } else {
        write_key(out, trace, name);

        struct buffer *number = document_value(&out->json, NULL);

        fraction_write(number, fraction, JSON_DECIMALS);
        while (number->data[number->size - 1] == '0' && number->data[number->size - 2] != '.')
            number->size--;
    }
}
