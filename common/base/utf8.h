/* Strict UTF-8: no overlong forms, no surrogates, nothing past U+10FFFF. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#define UTF8_BOM "\xef\xbb\xbf"
#define UTF8_REPLACEMENT "\xef\xbf\xbd"

/* The length of the character at `at` (< end), or 0 if it is malformed. */
size_t utf8_decode(const char *at, const char *end, uint32_t *point);

/* How many bytes at a malformed `at` one U+FFFD stands for: Unicode's "maximal subpart". */
size_t utf8_malformed_size(const char *at, const char *end);

/* Writes up to four bytes and returns how many. */
size_t utf8_encode(char *out, uint32_t point);

/* Whether it could move a terminal's cursor, break a line or reorder the text around it. */
bool utf8_is_control(uint32_t point);

#endif
