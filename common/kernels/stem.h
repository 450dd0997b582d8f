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

/* The result lies in `name`, or in `scratch`, which is overwritten. It is empty only if `name` is.
 */
struct text kernel_stem(struct text name, struct buffer *scratch);

#endif
