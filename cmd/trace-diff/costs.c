#include "costs.h"

#include <math.h>
#include <pthread.h>

#include "base/alloc.h"
#include "base/number.h"
#include "cli/options.h"

enum { CACHED_CALLS = 50000, CACHED_BYTES = 8 << 20 };

/* The sides share these, since a file may be a pipe that can be read only once. */
static struct peak_list *peak_list;
static struct cost_rules *rules;
static pthread_mutex_t rules_lock = PTHREAD_MUTEX_INITIALIZER;

void costs_prepare(const struct cost_options *options, struct costs *a, struct costs *b)
{
    const struct list *names = &options->peak_names;

    if (names->count > 2)
        options_die("--peak takes one name for both sides or one for each, as in h100-sxm,mi300x");
    rules = cost_rules_new(options->rules);
    peak_list = peak_list_new(options->peak_files);
    if (names->count) {
        a->peaks = peaks_named(peak_list, names->items[0], "--peak");
        b->peaks = peaks_named(peak_list, names->items[names->count - 1], "--peak");
        a->is_named = b->is_named = true;
    }
}

void costs_take_device(struct costs *costs, const struct record *device)
{
    const struct peaks *peaks = peaks_of_device(peak_list, device);

    if (!costs->is_named)
        costs->peaks = !costs->has_device || peaks == costs->peaks ? peaks : NULL;
    costs->has_device = true;
}

static uint32_t find_call(struct costs *costs, const struct record *kernel)
{
    struct operator_call call = operator_call_of(kernel);
    struct text parts[] = {call.op, call.shape, call.types, call.strides, call.values, call.kernel};

    step_marks_give_tokens(&costs->marks, kernel, &call);
    costs->key.size = 0;
    buffer_add_bytes(&costs->key, &call.prefill, sizeof call.prefill);
    buffer_add_bytes(&costs->key, &call.decode, sizeof call.decode);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        buffer_add(&costs->key, parts[i]);
        buffer_add_char(&costs->key, '\0');
    }

    size_t known = costs->calls.count;
    uint32_t id = intern_add(&costs->calls, 0, buffer_text(&costs->key));

    if (id == known) {
        ALLOC_GROW(costs->of_call, costs->capacity, id + 1);
        pthread_mutex_lock(&rules_lock);
        costs->of_call[id] = cost_of_call(rules, &call);
        pthread_mutex_unlock(&rules_lock);
    }
    return id;
}

struct cost costs_of_kernel(struct costs *costs, const struct record *kernel)
{
    if (!record_has(kernel, FIELD_SHAPE))
        return (struct cost){.flops = -1, .bytes = -1};
    intern_forget_if_full(&costs->calls, CACHED_CALLS, CACHED_BYTES);
    if (costs->calls.count == 0)
        memset(&costs->known, 0, sizeof costs->known);

    uint32_t unshared = MEMO_NONE;
    uint32_t *id = step_marks_find(&costs->marks, kernel)
                       ? &unshared
                       : model_memo_find(&costs->known, kernel, OPERATOR_CALL_FIELDS);

    if (*id == MEMO_NONE)
        *id = find_call(costs, kernel);
    return costs->of_call[*id];
}

static double known_or_nan(double figure)
{
    return figure >= 0 ? figure : (double)NAN;
}

struct call_sums costs_sums(const struct costs *costs, const struct cost *cost)
{
    struct roof roof = roof_of(costs->peaks, cost);

    /* Without the limit that usually binds, a share of the other one would mislead. */
    bool has_roof = (cost->uses_matrix_units ? roof.compute_ns : roof.memory_ns) >= 0;

    return (struct call_sums){
        .count = 1,
        .flops = known_or_nan(cost->flops),
        .bytes = known_or_nan(cost->bytes),
        .compute_ns = known_or_nan(roof.compute_ns),
        .memory_ns = known_or_nan(roof.memory_ns),
        .roof_ns = has_roof ? fmax(roof.compute_ns, roof.memory_ns) : (double)NAN,
    };
}

void call_sums_add(struct call_sums *total, const struct call_sums *part)
{
    total->count += part->count;
    number_add(&total->copy_ns, part->copy_ns);
    total->flops += part->flops;
    total->bytes += part->bytes;
    total->compute_ns += part->compute_ns;
    total->memory_ns += part->memory_ns;
    total->roof_ns += part->roof_ns;
}
