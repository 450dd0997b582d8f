#include "kernels.h"

#include <ctype.h>

#include "base/alloc.h"
#include "kernels/stem.h"
#include "primitives.h"

enum { MOST_NAMES = 100000, MOST_NAME_BYTES = 16 << 20 };
enum { CLASSES, OPS, STEMS, FIRST_ROLE_SCOPE };

static bool take_identifier(struct text *text)
{
    size_t size = 0;

    while (size < text->size &&
           (isalnum((unsigned char)text->data[size]) || text->data[size] == '_'))
        size++;
    *text = text_after(*text, size);
    return size > 0;
}

struct text operator_short_name(struct text op)
{
    return take_identifier(&op) && text_take(&op, TEXT("::")) && !text_find(op, TEXT("::"))
               ? op
               : TEXT("");
}

static enum nature nature_of(struct text class)
{
    static const struct {
        const char *class;
        enum nature nature;
    } natures[] = {
        {"gemm", HEAVY},     {"attention", HEAVY}, {"moe_gemm", HEAVY}, {"conv", HEAVY},
        {"fused", OPAQUE},   {"foreach", OPAQUE},  {"other", OPAQUE},   {"elementwise", GENERIC},
        {"reduce", GENERIC}, {"index", GENERIC},   {"copy", MOVEMENT},
    };

    for (size_t i = 0; i < COUNT_OF(natures); i++)
        if (text_is(class, natures[i].class))
            return natures[i].nature;
    return SPECIAL;
}

static unsigned primitives_of_stem(const struct kernel *kernel, struct text stem)
{
    /* Template arguments mislead, except where they hold the functor of an elementwise kernel. */
    unsigned primitives = primitives_in(text_find(stem, TEXT("elementwise")) ? kernel->name : stem);

    if (kernel->nature != HEAVY || kernel->by_inductor)
        return primitives;
    if (text_find(stem, TEXT("epilogue::impl::"))) /* cuBLAS finishes a multiply with this. */
        return DOES_REDUCE;
    /* cuDNN and CUTLASS put "relu" in a name whether or not it is switched on. */
    return primitives & ~(unsigned)(DOES_RELU | DOES_MAX);
}

static unsigned primitives_of(const struct kernel *kernel, struct buffer *scratch)
{
    unsigned of_op = primitives_in(kernel->op), of_class = primitives_in(kernel->class);

    if (!kernel_is_plain(kernel))
        return of_op | of_class | primitives_of_stem(kernel, kernel_stem(kernel->name, scratch));

    unsigned primitives = of_op ? of_op : primitives_in(kernel->name) & ~(unsigned)DOES_REDUCE;

    return primitives ? primitives : of_class;
}

static uint32_t role_in(struct intern *set, uint32_t scope, const struct kernel *kernel)
{
    unsigned role[] = {kernel->primitives, kernel->by_inductor};

    return intern_add(set, scope, (struct text){(const char *)role, sizeof role});
}

/* `id` is that of a name, whose scope is its operator, whose scope is its class. */
static struct kernel *describe(struct kernels *kernels, uint32_t id)
{
    struct kernel *kernel = arena_alloc(&kernels->arena, sizeof *kernel);
    uint32_t op = intern_scope(&kernels->names, id);

    kernel->name = intern_text(&kernels->names, id);
    kernel->op = intern_text(&kernels->names, op);
    kernel->class = intern_text(&kernels->names, intern_scope(&kernels->names, op));
    kernel->nature = nature_of(kernel->class);
    kernel->by_inductor =
        text_starts(kernel->name, TEXT("triton_")) && text_find(kernel->name, TEXT("_fused"));
    kernel->primitives = primitives_of(kernel, &kernels->scratch);
    kernel->class_id = intern_add(&kernels->classes, 0, kernel->class);
    kernel->role_id = role_in(&kernels->roles, kernel->class_id, kernel);
    return kernel;
}

/* Once the set is full, a new text gets the id of `substitute`. */
static uint32_t name_id(struct kernels *kernels, uint32_t scope, struct text text,
                        struct text substitute)
{
    uint32_t id = intern_find(&kernels->names, scope, text);

    if (id != INTERN_NONE)
        return id;
    if (kernels->names.count >= MOST_NAMES || kernels->name_bytes >= MOST_NAME_BYTES) {
        kernels->dropped_names = true;
        text = substitute;
    } else {
        kernels->name_bytes += text.size;
    }
    return intern_add(&kernels->names, scope, text);
}

const struct kernel *kernels_add(struct kernels *kernels, struct text class, struct text op,
                                 struct text name)
{
    uint32_t id = name_id(kernels, INTERN_NONE, class, TEXT("other"));

    id = name_id(kernels, id, op, TEXT(""));
    id = name_id(kernels, id, name, TEXT("(more names)"));
    ALLOC_GROW(kernels->by_name, kernels->capacity, id + 1);
    if (!kernels->by_name[id])
        kernels->by_name[id] = describe(kernels, id);
    return kernels->by_name[id];
}

void kernels_link(struct kernels *kernels, struct intern *shared)
{
    for (size_t i = 0; i < kernels->capacity; i++) {
        struct kernel *kernel = kernels->by_name[i];

        if (!kernel)
            continue;
        kernel->class_id = intern_add(shared, CLASSES, kernel->class);
        kernel->role_id = role_in(shared, FIRST_ROLE_SCOPE + kernel->class_id, kernel);
        kernel->op_id = intern_add(shared, OPS, kernel->op);
        kernel->stem_id = intern_add(shared, STEMS, kernel_stem(kernel->name, &kernels->scratch));
    }
}
