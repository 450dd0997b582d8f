/* Listing and choosing among the launches of a folder. */
#ifndef MSOP_DECODE_SELECTION_H
#define MSOP_DECODE_SELECTION_H

#include "launch.h"
#include "ranges/names.h"

struct selection {
    struct name_choice kernels;
    struct list launches, devices;
};

/* A launch whose folder does not name its kernel, number or device is asked, or counts as 0. */
bool selection_takes(struct selection *selection, struct launch *launch);

/* Writes the table `launches`, of those that are taken, and frees them all. */
void selection_list(struct selection *selection, struct launch *launches, size_t count,
                    struct writer *writer);

#endif
