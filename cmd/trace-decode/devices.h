/* The devices that work ran on, each known by its number and the rank that used it. */
#ifndef TRACE_DECODE_DEVICES_H
#define TRACE_DECODE_DEVICES_H

#include "trace/lanes.h"

/* The rank of work that has not been assigned one, as is all work in the trace of one rank. */
#define NO_RANK INTERN_NONE

struct device {
    bool has_host_copies; /* on ROCm, copies to the host */
    bool has_work;        /* any other work */
    uint32_t fallback;    /* the device that those copies go to, by default */
    struct text id;       /* as JSON, in the lanes' text; set by devices_name() if it is shown */
};

/* All zero to begin with. */
struct devices {
    struct intern numbers; /* each in the scope of its rank */
    struct device *items;
    size_t capacity;
};

/* `rank` is the id of a pid, or NO_RANK. `number` is empty if the trace gives none. */
uint32_t devices_add(struct devices *devices, uint32_t rank, struct text number);

static inline struct text devices_number(const struct devices *devices, uint32_t device)
{
    return intern_text(&devices->numbers, device);
}

/* A device's id is its number. If two ranks use the same number, every id is "PID/NUMBER". */
void devices_name(struct devices *devices, struct lanes *lanes);

void devices_free(struct devices *devices);

#endif
