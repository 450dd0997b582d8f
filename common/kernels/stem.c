#include "kernels/stem.h"

#include <strings.h>

#include "text/shorten.h"

static const char *const wrappers[] = {"kernel", "kernel2", "device_kernel", "kentry"};

static struct text without_brackets(struct text name, struct buffer *out)
{
    size_t depth = 0;

    out->size = 0;
    while (name.size > 0) {
        char c = name.data[0];

        if (c == '(' && text_take(&name, TEXT("(anonymous namespace)::")))
            continue;
        if (c == '<' && text_take(&name, TEXT("<unnamed>::"))) /* As Nsight spells it. */
            continue;
        depth += c == '<' || c == '(';
        if (depth == 0)
            buffer_add_char(out, c);
        else
            depth -= c == '>' || c == ')';
        name = text_after(name, 1);
    }
    return text_trim(buffer_text(out));
}

/* All of the text, if it has no `separator`. */
static struct text after_last(struct text text, char separator)
{
    size_t start = text.size;

    while (start > 0 && text.data[start - 1] != separator)
        start--;
    return text_after(text, start);
}

/* ROCm can end a name with " [clone .kd]". */
static struct text without_clone_mark(struct text name)
{
    const char *mark = text_ends(name, TEXT("]")) ? text_find(name, TEXT(" [clone ")) : NULL;

    return mark ? text_between(name.data, mark) : name;
}

static bool is_wrapper(struct text stem)
{
    struct text function = after_last(stem, ':');

    for (size_t i = 0; i < COUNT_OF(wrappers); i++)
        if (function.size == strlen(wrappers[i]) &&
            strncasecmp(function.data, wrappers[i], function.size) == 0)
            return true;
    return false;
}

/* Inductor numbers its kernels in the order in which it happened to compile them. */
static struct text without_serial_number(struct text stem)
{
    struct text last = after_last(stem, '_');

    if (!text_starts(stem, TEXT("triton_")) || !text_find(stem, TEXT("_fused_")) ||
        !text_all_digits(last))
        return stem;
    return text_between(stem.data, last.data - 1);
}

struct text kernel_stem(struct text name, struct buffer *scratch)
{
    if (text_starts(name, TEXT("_Z")))
        return name;

    struct text stem = after_last(without_brackets(without_clone_mark(name), scratch), ' ');

    return stem.size == 0 || is_wrapper(stem) ? name : without_serial_number(stem);
}

/* _ZN5aiter7rmsnormI... is aiter::rmsnorm. False if the name does not begin like that. */
static bool demangle(struct text name, struct buffer *out)
{
    out->size = 0;
    if (!text_take(&name, TEXT("_ZN")) && !text_take(&name, TEXT("_Z")))
        return false;
    for (;;) {
        size_t size = 0;

        for (; name.size > size && *name.data >= '0' && *name.data <= '9';
             name = text_after(name, 1))
            size = 10 * size + (size_t)(*name.data - '0');
        if (size == 0 || size > name.size)
            return out->size > 0;
        buffer_add_string(out, out->size > 0 ? "::" : "");
        buffer_add_bytes(out, name.data, size);
        name = text_after(name, size);
    }
}

struct text kernel_demangled_stem(struct text name, struct buffer *scratch)
{
    return demangle(name, scratch) ? buffer_text(scratch) : kernel_stem(name, scratch);
}

void kernel_add_short_name(struct buffer *out, struct text name, size_t width)
{
    struct buffer scratch = {0};
    struct text stem = kernel_demangled_stem(name, &scratch);

    text_take(&stem, TEXT("void "));
    shorten_for_sentence(out, stem, width);
    buffer_free(&scratch);
}
