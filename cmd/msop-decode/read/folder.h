/*
 * The layouts of an OPPROF folder, which its user may have renamed:
 *
 *     ROOT[/deviceN][/KERNEL/LAUNCH][/simulator]/files     and for the simulator, .../CORE/files
 */
#ifndef MSOP_DECODE_FOLDER_H
#define MSOP_DECODE_FOLDER_H

#include "launch.h"

void discover_folder(struct discovery *discovery, const char *root);

#endif
