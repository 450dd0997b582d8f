#include "readings.h"

double reading_of(struct readings *readings, const struct json *value)
{
    double reading;

    if (json_real(value, &reading) && isfinite(reading))
        return reading;
    if (readings_expect(readings, value, JSON_STRING) && !value_is_missing(value_of(value)))
        readings->misfits++;
    return NAN;
}

double reading_member(struct readings *readings, const struct json *object, const char *key)
{
    return reading_of(readings, json_member(object, key));
}

bool readings_expect(struct readings *readings, const struct json *value, enum json_type type)
{
    readings->misfits += value && value->type != JSON_NULL && value->type != type;
    return json_is(value, type);
}

void readings_warn(const struct readings *readings, struct section *section, const char *where)
{
    if (readings->misfits)
        writer_warning(section->writer, "odd_values",
                       "%s: left out %lld value%s of an unexpected shape", where,
                       (long long)readings->misfits, number_plural(readings->misfits));
}

void reading_put(struct table *table, size_t column, double reading)
{
    if (!isfinite(reading))
        return;
    if (fabs(reading) >= (double)JSON_EXACT_LIMIT)
        table_real(table, column, reading);
    else if (reading == floor(reading))
        table_int(table, column, (int64_t)reading);
    else
        table_real(table, column, round(reading * 1e8) / 1e8);
}

void reading_put_label(struct table *table, size_t column, const struct json *label)
{
    struct buffer scratch = {0};
    struct text text = json_text(label, &scratch);

    if (text.size && !json_is(label, JSON_NULL))
        table_text(table, column, text);
    buffer_free(&scratch);
}
