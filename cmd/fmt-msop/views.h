/* A launch's views and tables, as JSON. */
#ifndef VIEWS_H
#define VIEWS_H

#include "emit.h"
#include "launch.h"

/*
 * Writes `views`, by page and each with its tables, and then the `other_tables`. A compact row is
 * an array in the order of the columns, and any other an object.
 */
void views_emit(struct launch *launch, struct emitter *json, bool compact);

#endif
