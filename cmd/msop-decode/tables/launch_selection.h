/* Listing and choosing among the launches of a folder. */
#ifndef MSOP_DECODE_LAUNCH_SELECTION_H
#define MSOP_DECODE_LAUNCH_SELECTION_H

#include "../read/launch.h"
#include "ranges/names.h"
#include "stream/writer.h"

struct selection {
    struct name_choice kernels;
    struct list launches, devices;
};

/* A kernel or device that the folder's path lacks is read from the files. A missing number is 0. */
bool selection_takes(struct selection *selection, struct launch *launch);

/* Writes the table `launches`, of those that are taken, and frees them all. */
void selection_list(struct selection *selection, struct launch *launches, size_t count,
                    struct writer *writer);

#endif
