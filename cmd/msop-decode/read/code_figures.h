/* The measured columns of lines and instructions, which a file may name as it likes. */
#ifndef MSOP_DECODE_CODE_FIGURES_H
#define MSOP_DECODE_CODE_FIGURES_H

#include "column_names.h"
#include "table/cell.h"
#include "table/write.h"

enum { MEASURE_LIMIT = 900 };

struct measure {
    struct column column; /* its name is safe and unique; its title is the file's */
    enum { AS_WRITTEN, NOT_NEGATIVE, PERCENT, MICROSECONDS } conversion;
};

/* All zero to begin with. */
struct measures {
    struct measure *items;
    size_t count, capacity;
    struct intern titles;
    struct identifiers names;
};

/* One measure of one line or instruction. */
struct series {
    uint32_t measure;
    bool is_shared; /* one value stands for every core */
    size_t count;
    struct series *next;
    struct text values[]; /* by core; one without data is absent */
};

/* Its index, or INTERN_NONE if there are too many. The last two count only for a new one. */
uint32_t measures_add(struct measures *measures, struct text title, bool is_percent,
                      bool is_hidden);
void measures_free(struct measures *measures);

struct series *series_add(struct series **list, struct arena *arena, uint32_t measure,
                          size_t count);

/* The sum over all cores of the measure with this column name, or 0. */
double series_total(const struct series *list, const struct measures *measures, const char *name);

/* Whether anything was written for this core. */
bool series_cover(const struct series *list, size_t core);

/* A core's value, in the unit of the measure's column. It may be absent. */
struct cell series_cell(const struct series *series, const struct measures *measures, size_t core);

#endif
