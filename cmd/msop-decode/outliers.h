/* Sub-cores, and which of them stand out from the others of their kind. */
#ifndef MSOP_DECODE_OUTLIERS_H
#define MSOP_DECODE_OUTLIERS_H

#include "readings.h"

enum metric { CYCLES, BYTES, HIT_RATE, SIMT_INSTRUCTIONS, METRICS };

enum unit { CUBE, VECTOR, UNITS };

struct subcore {
    int64_t block, number;
    int64_t core, place; /* where it is drawn: a core, and a number within it */
    enum unit unit;
    double values[METRICS], simt_ipc;
    unsigned flagged, outlying; /* a bit for each metric: by the vendor's rule, and by ours */
};

struct statistics {
    int64_t count, outliers;
    double least, p10, median, p90, most, mean;
};

struct occupancy {
    struct section *section;
    struct subcore *subcores, *end;
    size_t count, capacity;
    struct statistics of[UNITS][METRICS];
    int64_t outliers;
    struct readings readings;
};

/* Fills in the statistics, and the flags of each sub-core. There must be some. */
void outliers_find(struct occupancy *occupancy);

/* How much worse than the mean a value is: a difference for a hit rate, else a share. */
double outlier_excess(enum metric metric, double value, double mean);

#endif
