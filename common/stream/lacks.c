#include "stream/lacks.h"

void lacks_write(struct writer *writer, bool has_shapes, bool has_memory)
{
    const char *lacking[2];
    size_t count = 0;

    if (!has_shapes)
        lacking[count++] = "shapes";
    if (!has_memory)
        lacking[count++] = "memory";
    if (count)
        writer_strings(writer, "lacks", lacking, count);
}

bool record_says_lacks(const struct record *profile, const char *what)
{
    JSON_EACH_ITEM (item, json_member(record_json(profile), "lacks"))
        if (json_string_is(item, what))
            return true;
    return false;
}
