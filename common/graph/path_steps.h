/* Chooses the steps of a path that are judged. */
#ifndef GRAPH_PATH_STEPS_H
#define GRAPH_PATH_STEPS_H

#include "graph/path.h"

/* Sets their `state`, and `judged_steps`, once the path has been walked. */
void path_steps_choose(struct path *path);

#endif
