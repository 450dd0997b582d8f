/* Numbers with 18 decimal places. Unlike doubles, they add up to the same in any order. */
#ifndef DECIMAL_H
#define DECIMAL_H

#include "base/buffer.h"

struct decimal {
    int64_t whole;    /* rounded down */
    int64_t fraction; /* in units of 10^-18, from 0 up */
};

/* Takes a JSON number, or a string that holds one. False for anything else, or beyond 64 bits. */
bool decimal_parse(struct text json, struct decimal *value);

/* False if the total would not fit. */
bool decimal_add(struct decimal *total, struct decimal amount);

/* Rounded down in the last place. */
struct decimal decimal_mean(struct decimal a, struct decimal b);

int decimal_compare(struct decimal a, struct decimal b);
double decimal_real(struct decimal value);

/* Appends it as JSON, with every digit. */
void decimal_write(struct buffer *out, struct decimal value);

#endif
