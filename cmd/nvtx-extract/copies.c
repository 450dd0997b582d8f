#include "copies.h"

static const char *const directions[] = {
    "Unknown", "HtoD", "DtoH", "HtoA", "AtoH",         "AtoA",         "AtoD",
    "DtoA",    "DtoD", "HtoH", "PtoP", "Unified HtoD", "Unified DtoH", "Unified DtoD"};

enum { UNIFIED_HOST_TO_DEVICE = 11, UNIFIED_DEVICE_TO_DEVICE = 13 };

static const char *const memories[] = {"Pageable", "Pinned",        "Device",        "Array",
                                       "Managed",  "Device Static", "Managed Static"};

#define WORD_FOR(words, number)                                                                    \
    ((number) >= 0 && (number) < (int64_t)COUNT_OF(words) ? (words)[number] : "Unknown")

void copy_add_name(struct buffer *out, int64_t direction, int64_t from, int64_t to)
{
    buffer_printf(out, ",\"name\":\"Memcpy %s (%s -> %s)\"", WORD_FOR(directions, direction),
                  WORD_FOR(memories, from), WORD_FOR(memories, to));
}

void fill_add_name(struct buffer *out, int64_t memory)
{
    buffer_printf(out, ",\"name\":\"Memset (%s)\"", WORD_FOR(memories, memory));
}

bool copy_is_migration(int64_t direction)
{
    return direction >= UNIFIED_HOST_TO_DEVICE && direction <= UNIFIED_DEVICE_TO_DEVICE;
}
