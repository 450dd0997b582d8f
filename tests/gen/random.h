/* Seeded random numbers that are the same everywhere: SplitMix64. */
#ifndef GEN_RANDOM_H
#define GEN_RANDOM_H

/* Both bounds are possible results. */
static inline int64_t random_draw(uint64_t *state, int64_t low, int64_t high)
{
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);

    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return low + (int64_t)((bits ^ (bits >> 31)) % (uint64_t)(high - low + 1));
}

#endif
