#include "decode/operands.h"

void decode_operands(struct list paths, const char *output,
                     void (*decode)(const char *path, struct writer *writer))
{
    struct writer writer;

    writer_open(&writer, output);
    writer.hides_homes = true;
    for (size_t i = 0; i < paths.count || i == 0; i++)
        decode(paths.count ? paths.items[i] : "-", &writer);
    writer_close(&writer);
}
