/* The tables that say which events of a source were selected. They describe it, and are no results.
 */
#ifndef STREAM_SELECTION_H
#define STREAM_SELECTION_H

#include "base/text.h"

#define SELECTION_TABLE "selection"
#define WINDOWS_TABLE "windows"

static inline bool table_describes_selection(struct text id)
{
    return text_is(id, SELECTION_TABLE) || text_is(id, WINDOWS_TABLE);
}

#endif
