#include "base/utf8.h"

/* Returns how many bytes at `at` can begin a character, and sets its full length. */
static size_t sound_prefix(const char *at, const char *end, size_t *length)
{
    unsigned char lead = (unsigned char)*at, low = 0x80, high = 0xbf;
    size_t size = 1;

    *length = lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (lead >= 0x80 && (lead < 0xc2 || lead > 0xf4))
        return 0;
    if (lead == 0xe0 || lead == 0xf0)
        low = lead == 0xe0 ? 0xa0 : 0x90;
    if (lead == 0xed || lead == 0xf4)
        high = lead == 0xed ? 0x9f : 0x8f;
    for (; size < *length && at + size < end; size++) {
        if ((unsigned char)at[size] < low || (unsigned char)at[size] > high)
            break;
        low = 0x80;
        high = 0xbf;
    }
    return size;
}

size_t utf8_decode(const char *at, const char *end, uint32_t *point)
{
    size_t length;

    if (sound_prefix(at, end, &length) != length)
        return 0;
    *point = (unsigned char)at[0] & (length == 1 ? 0x7fU : 0xffU >> (length + 1));
    for (size_t i = 1; i < length; i++)
        *point = *point << 6 | ((unsigned char)at[i] & 0x3fU);
    return length;
}

size_t utf8_malformed_size(const char *at, const char *end)
{
    size_t length, size = sound_prefix(at, end, &length);

    return size ? size : 1;
}

size_t utf8_encode(char *out, uint32_t point)
{
    static const unsigned char leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t length = point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;

    for (size_t i = length - 1; i > 0; i--, point >>= 6)
        out[i] = (char)(0x80 | (point & 0x3f));
    out[0] = (char)(leads[length] | point);
    return length;
}

bool utf8_is_control(uint32_t point)
{
    bool separator_or_bidi = point == 0x61c || point == 0x200e || point == 0x200f ||
                             (point >= 0x2028 && point <= 0x202e) ||
                             (point >= 0x2066 && point <= 0x2069);

    return point < 0x20 || (point >= 0x7f && point < 0xa0) || separator_or_bidi;
}
