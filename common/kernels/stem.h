/*
 * The part of a kernel's name that says which function it is, whatever it was instantiated with:
 *
 *     void at::native::(anonymous namespace)::roll<float, 4>(float*)    at::native::roll
 *     triton_poi_fused_mul_silu_12                                      triton_poi_fused_mul_silu
 *
 * A mangled name is its own stem. So is that of a wrapper such as cutlass::Kernel2<...>, which only
 * its arguments tell from the next.
 */
#ifndef KERNELS_STEM_H
#define KERNELS_STEM_H

#include "base/buffer.h"

/* The stem lies in `name` or in `scratch`, which is overwritten. Only "" has an empty stem. */
struct text kernel_stem(struct text name, struct buffer *scratch);

/* The same, except that a mangled name gives the function that it stands for. */
struct text kernel_demangled_stem(struct text name, struct buffer *scratch);

/* Appends a kernel's name for a sentence: its stem, demangled and then shortened to `width`. */
void kernel_add_short_name(struct buffer *out, struct text name, size_t width);

#endif
