/* A collection: several runs of msOpProf, with a manifest that says which files each made. */
#ifndef MSOP_DECODE_MANIFEST_H
#define MSOP_DECODE_MANIFEST_H

#include "launch.h"

/* `path` is that of the manifest. */
void discover_collection(struct discovery *discovery, const char *operand, const char *path);

#endif
