/* A hash map from 64-bit keys to 64-bit values, with no iteration. All zero is empty. */
#ifndef BASE_INTMAP_H
#define BASE_INTMAP_H

struct intmap {
    struct intmap_slot *slots;
    size_t count, slot_count;
};

/* These point at the key's value until the map next changes. A new key's value is 0. */
int64_t *intmap_add(struct intmap *map, uint64_t key);
int64_t *intmap_find(const struct intmap *map, uint64_t key); /* or NULL */

void intmap_remove(struct intmap *map, uint64_t key);
void intmap_free(struct intmap *map);

#endif
