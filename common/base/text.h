/* A borrowed string: pointer and length. It may hold NUL bytes and need not end in one. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

struct text {
    const char *data;
    size_t size;
};

#define TEXT(literal) ((struct text){"" literal, sizeof(literal) - 1})

/* The two arguments of a "%.*s". The brief form is for messages. */
#define TEXT_ARGS(text) (int)(text).size, (text).data
#define TEXT_BRIEF(text) (int)size_min((text).size, 80), (text).data

static inline struct text text_of(const char *string)
{
    return (struct text){string, strlen(string)};
}

static inline struct text text_between(const char *start, const char *end)
{
    return (struct text){start, (size_t)(end - start)};
}

static inline const char *text_end(struct text text)
{
    return text.data + text.size;
}

/* All but the first `count` bytes, which must exist. */
static inline struct text text_after(struct text text, size_t count)
{
    return (struct text){text.data + count, text.size - count};
}

static inline bool text_starts(struct text text, struct text prefix)
{
    return text.size >= prefix.size &&
           (prefix.size == 0 || memcmp(text.data, prefix.data, prefix.size) == 0);
}

static inline bool text_ends(struct text text, struct text suffix)
{
    return text.size >= suffix.size &&
           text_starts(text_after(text, text.size - suffix.size), suffix);
}

static inline bool text_equal(struct text a, struct text b)
{
    return a.size == b.size && text_starts(a, b);
}

static inline bool text_is(struct text text, const char *string)
{
    return text_equal(text, text_of(string));
}

/* Removes `prefix` from the front, if it is there. */
static inline bool text_take(struct text *text, struct text prefix)
{
    if (!text_starts(*text, prefix))
        return false;
    *text = text_after(*text, prefix.size);
    return true;
}

/* Byte order, whatever the locale. */
int text_compare(struct text a, struct text b);

/* The first occurrence of a needle that is not empty, or NULL. */
const char *text_find(struct text text, struct text needle);

/* Whether every byte is one of 0 to 9, which holds for an empty text too. */
bool text_all_digits(struct text text);

/* Without the spaces, tabs and line ends around it. */
struct text text_trim(struct text text);

/* Removes that start or ending, if the text has it in any letter case. */
bool text_take_start(struct text *text, const char *start);
bool text_take_ending(struct text *text, const char *ending);

#endif
