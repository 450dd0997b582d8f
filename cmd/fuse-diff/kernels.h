/* The distinct kernels of one side: one for each class, operator and name. All zero is empty. */
#ifndef KERNELS_H
#define KERNELS_H

#include "base/buffer.h"
#include "base/intern.h"

/* How much a class says about its kernels. */
enum nature {
    HEAVY,    /* matrix multiplies, attention and convolutions, which anchor an alignment */
    SPECIAL,  /* made for one purpose, such as a norm */
    OPAQUE,   /* generated or unclassified: it may do anything that its name says */
    GENERIC,  /* one step of arithmetic, as eager PyTorch runs them */
    MOVEMENT, /* copies, casts and fills */
};

struct kernel {
    struct text class, op, name; /* `op` may be empty */
    enum nature nature;
    unsigned primitives;
    bool by_inductor;           /* torch.compile named it after the operators that it replaces */
    uint32_t class_id, role_id; /* a role is a class with the two members above */
    uint32_t op_id, stem_id;    /* these two are set by kernels_link() */
};

struct kernels {
    struct intern classes, roles, names;
    struct kernel **by_name; /* indexed as `names` is */
    size_t capacity, name_bytes;
    struct arena arena;
    struct buffer scratch;
    bool dropped_names; /* there were too many, and later ones became "(more names)" */
};

/* The NAME of an operator that is called NAMESPACE::NAME. Empty for any other text. */
struct text operator_short_name(struct text op);

const struct kernel *kernels_add(struct kernels *kernels, struct text class, struct text op,
                                 struct text name);

/* Numbers every id afresh, so that they compare with those of others linked to `shared`. */
void kernels_link(struct kernels *kernels, struct intern *shared);

static inline bool kernel_is_plain(const struct kernel *kernel)
{
    return kernel->nature == GENERIC || kernel->nature == MOVEMENT;
}

#endif
