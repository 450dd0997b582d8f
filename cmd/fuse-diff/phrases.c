#include "phrases.h"

#include "kernels/stem.h"
#include "primitives.h"
#include "text/shorten.h"

enum { LONGEST_NAME = 60, LONGEST_GEMM_NAME = 32, LONGEST_LIST = 24 };

const char *const relation_names[] = {"paired", "fusion", "merged GEMM", "split", "extra"};

static void add_brief_name(struct buffer *out, const struct kernel *kernel)
{
    struct buffer scratch = {0};
    struct text name = kernel_demangled_stem(kernel->name, &scratch);
    const char *wrapped = text_find(name, TEXT("<"));

    if (wrapped) /* Only a wrapper's stem has arguments, and they name the kernel. */
        name = text_between(wrapped + 1, text_end(name));
    shorten_for_sentence(out, name,
                         text_is(kernel->class, "gemm") ? LONGEST_GEMM_NAME : LONGEST_NAME);
    buffer_free(&scratch);
}

/* PyTorch's own kernels share a few stems, so only their operator or functor tells them apart. */
static void add_kernel(struct buffer *out, const struct kernel *kernel)
{
    struct text op = operator_short_name(kernel->op);
    bool is_generic = kernel->nature != HEAVY &&
                      (text_find(kernel->name, TEXT("elementwise_kernel")) ||
                       (kernel_is_plain(kernel) && text_find(kernel->name, TEXT("native"))));
    const char *functor = is_generic ? primitives_first_word(kernel->name) : NULL;

    if (is_generic && op.size)
        buffer_add_bytes(out, op.data, op.size - text_ends(op, TEXT("_")));
    else if (functor)
        buffer_add_string(out, functor);
    else
        add_brief_name(out, kernel);
}

void phrase_kernels(struct buffer *out, const struct slot *slots, size_t count)
{
    struct buffer first = {0}, next = {0};
    size_t at = 0;

    for (size_t listed = 0, repeats; at < count && listed < LONGEST_LIST; at += repeats, listed++) {
        first.size = 0;
        add_kernel(&first, slots[at].kernel);
        for (repeats = 1; at + repeats < count; repeats++) {
            next.size = 0;
            add_kernel(&next, slots[at + repeats].kernel);
            if (!text_equal(buffer_text(&first), buffer_text(&next)))
                break;
        }
        buffer_add_string(out, at ? ", " : "");
        buffer_add(out, buffer_text(&first));
        if (repeats > 1)
            buffer_printf(out, " ×%zu", repeats);
    }
    if (at < count)
        buffer_printf(out, " and %zu more", count - at);
    buffer_free(&first);
    buffer_free(&next);
}

/* Each light kernel of the run that the fused one names, once. */
static void add_named(struct buffer *out, const struct kernel *fused, const struct slot *run,
                      size_t count)
{
    unsigned unsaid = fused->primitives;

    for (size_t i = 0, listed = 0; i < count; i++) {
        const struct kernel *member = run[i].kernel;

        if (member->nature == HEAVY || !(member->primitives & unsaid))
            continue;
        unsaid &= ~member->primitives;
        buffer_add_string(out, listed++ ? ", " : "");
        add_kernel(out, member);
    }
}

void phrase_evidence(struct buffer *out, const struct block *block)
{
    int apart = block_apart(block);
    const struct kernel *fused = block->slots[!apart]->kernel;

    if (block->relation == MERGED) {
        buffer_add_string(out, "position only: adjacent matrix multiplies stand where one does");
    } else if (block->evidence == BY_POSITION) {
        buffer_add_string(out, "position only: both stand between the same neighbours");
    } else if (block->evidence == BY_MAKEUP) {
        buffer_printf(out, "the separate kernels spell out what one of class %s computes",
                      fused->class.data);
    } else {
        buffer_add_string(out, fused->by_inductor ? "Inductor's name for the fused kernel lists "
                                                  : "the fused kernel's name or operator lists ");
        add_named(out, fused, block->slots[apart], block->count[apart]);
    }
}

void phrase_side(struct buffer *out, const struct comparison *comparison, int side)
{
    buffer_printf(out, "%c (%s)", side == SIDE_A ? 'a' : 'b', comparison->of[side].metadata->label);
}

void phrase_recurrence(struct buffer *out, const struct comparison_side *side, int64_t groups)
{
    int64_t all = side->sequences->repeats;

    if (all == 1)
        buffer_printf(out, "the %s", phrase_unit(side));
    else
        buffer_printf(out, "%lld of %lld %ss", (long long)groups, (long long)all,
                      phrase_unit(side));
}

const char *phrase_unit(const struct comparison_side *side)
{
    if (side->unit == UNIT_LAYER)
        return "layer";
    return side->recording->has_steps ? "step" : "recording";
}
