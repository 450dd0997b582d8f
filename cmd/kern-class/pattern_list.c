#include "pattern_list.h"

#include "base/alloc.h"

static const char special[] = "\\^$.[]|()?*+{}";

struct subject terms_subject(struct text text, struct buffer *out)
{
    struct pairs pairs = {0};

    out->size = 0;

    char *lower = buffer_reserve(out, text.size);

    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];

        if (c >= 'A' && c <= 'Z')
            c += 'a' - 'A';
        else if (c == '\0')
            c = ' ';
        lower[i] = c;
        if (i > 0) {
            uint8_t pair = (uint8_t)(lower[i - 1] * 29 + c);

            pairs.bits[pair / 64] |= UINT64_C(1) << pair % 64;
        }
    }
    out->size = text.size;
    return (struct subject){{buffer_string(out), text.size}, pairs};
}

static bool holds_word(const struct subject *subject, const struct term *term)
{
    uint64_t missing = 0;

    for (size_t i = 0; i < COUNT_OF(term->pairs.bits); i++)
        missing |= term->pairs.bits[i] & ~subject->pairs.bits[i];
    return !missing && strstr(subject->text.data, term->word);
}

/* Whether it has a '|' outside parentheses. Where brackets or escapes could hide one, it may. */
static bool may_branch(const char *pattern)
{
    int depth = 0;

    if (strpbrk(pattern, "[\\"))
        return strchr(pattern, '|');
    for (const char *at = pattern; *at; at++) {
        if (*at == '|' && depth == 0)
            return true;
        depth += (*at == '(') - (*at == ')' && depth > 0);
    }
    return false;
}

static struct text leading_word(const char *pattern)
{
    if (may_branch(pattern))
        return TEXT("");
    pattern += pattern[0] == '^';

    size_t size = strcspn(pattern, special);

    if (size > 0 && strspn(pattern + size, "?*+{") > 0)
        size--; /* The last letter may be optional. */
    return (struct text){pattern, size};
}

static void compile(struct term *term)
{
    const struct yaml *source = term->source;
    char *where =
        alloc_printf("%s: line %zu, column %zu", source->file, source->line, source->column);

    term->compiled = alloc_bytes(sizeof *term->compiled);
    pattern_compile(term->compiled, source->text, true, where);
    free(where);
}

struct terms terms_read(struct arena *arena, const struct yaml *node, bool check)
{
    struct terms terms = {.count = node ? yaml_count(node) : 0};
    struct buffer lower = {0};

    if (!node)
        return terms;
    if (terms.count == 0)
        yaml_die(node, "the list of patterns is empty; add one, or remove the key");
    terms.items = arena_alloc(arena, terms.count * sizeof *terms.items);
    for (size_t i = 0; i < terms.count; i++) {
        struct term *term = &terms.items[i];

        term->source = yaml_expect(yaml_item(node, i), YAML_TEXT, "a pattern");

        const char *pattern = term->source->text;

        if (!*pattern)
            yaml_die(term->source, "the pattern is empty; write '.' to match every name");

        struct subject word = terms_subject(leading_word(pattern), &lower);

        term->word = arena_copy(arena, word.text).data;
        term->pairs = word.pairs;
        term->is_plain = !strpbrk(pattern, special);
        if (check && !term->is_plain)
            compile(term);
    }
    buffer_free(&lower);
    return terms;
}

bool terms_match(struct terms terms, const struct subject *subject)
{
    for (size_t i = 0; i < terms.count; i++) {
        struct term *term = &terms.items[i];

        if (!holds_word(subject, term))
            continue;
        if (term->is_plain)
            return true;
        if (!term->compiled)
            compile(term);
        if (pattern_matches(term->compiled, subject->text))
            return true;
    }
    return false;
}

void terms_free(struct terms terms)
{
    for (size_t i = 0; i < terms.count; i++) {
        if (terms.items[i].compiled)
            pattern_free(terms.items[i].compiled);
        free(terms.items[i].compiled);
    }
}
