#include "cost/names.h"

#include "base/alloc.h"
#include "base/number.h"

struct step_mark {
    int64_t number, end_ns;
    struct step_tokens prefill, decode;
};

/* Removes the label and the number after it from the front of `rest`. */
static bool take_number(struct text *rest, const char *label, double *value)
{
    size_t digits = 0;

    if (!text_take(rest, text_of(label)))
        return false;
    while (digits < rest->size && rest->data[digits] >= '0' && rest->data[digits] <= '9')
        digits++;

    struct text number = {rest->data, digits};

    *rest = text_after(*rest, digits);
    return number_parse_real(number, value);
}

static bool take_tokens(struct text *rest, const char *label, struct step_tokens *tokens)
{
    double requests;

    return take_number(rest, label, &requests) && take_number(rest, "(sq", &tokens->queries) &&
           take_number(rest, "sk", &tokens->keys) &&
           take_number(rest, "sqsq", &tokens->queries_squared) &&
           take_number(rest, "sqsk", &tokens->queries_times_keys) && text_take(rest, TEXT(")"));
}

static bool name_gives_tokens(struct text range_name, struct step_tokens *prefill,
                              struct step_tokens *decode)
{
    const char *start = text_find(range_name, TEXT("_context_"));

    if (!start)
        return false;

    struct text rest = text_between(start, text_end(range_name));

    return take_tokens(&rest, "_context_", prefill) && take_tokens(&rest, "_generation_", decode);
}

static struct step_mark *latest_mark(struct step_marks *marks, const struct record *event)
{
    uint32_t process = threads_process(&marks->threads, threads_find(&marks->threads, event));

    ALLOC_GROW(marks->latest, marks->capacity, process + 1);
    return &marks->latest[process];
}

bool step_marks_add(struct step_marks *marks, const struct record *range)
{
    struct text name = record_text(range, FIELD_NAME);
    struct step_tokens prefill, decode;

    if (!text_starts(name, TEXT("execute_")) || !name_gives_tokens(name, &prefill, &decode))
        return false;
    *latest_mark(marks, range) =
        (struct step_mark){++marks->count, record_end(range), prefill, decode};
    return true;
}

int64_t step_marks_find(struct step_marks *marks, const struct record *kernel)
{
    const struct step_mark *mark = marks->count ? latest_mark(marks, kernel) : NULL;

    return mark && record_time(kernel, FIELD_LAUNCH) < mark->end_ns ? mark->number : 0;
}

void step_marks_give_tokens(struct step_marks *marks, const struct record *kernel,
                            struct operator_call *call)
{
    const struct step_mark *mark = latest_mark(marks, kernel);

    if (record_time(kernel, FIELD_LAUNCH) < mark->end_ns) {
        call->prefill = mark->prefill;
        call->decode = mark->decode;
    }
}

void step_marks_free(struct step_marks *marks)
{
    threads_free(&marks->threads);
    free(marks->latest);
}

bool name_shows_tf32(struct text kernel_name)
{
    /* The last is Tensile's. CUTLASS names the instruction, which for fp32 is that of TF32. */
    static const char *const signs[] = {"tf32", "tfloat32", "tensorop_s168", "_S_MX_"};

    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (text_find(kernel_name, text_of(signs[i])))
            return true;
    return false;
}
