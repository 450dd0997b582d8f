/* Paths of nested ranges: names joined by ';', with a backslash before a name's own ';' or '\'. */
#ifndef RANGES_PATH_H
#define RANGES_PATH_H

#include "base/buffer.h"

static inline void path_add_name(struct buffer *path, struct text name)
{
    for (size_t i = 0; i < name.size; i++) {
        if (name.data[i] == ';' || name.data[i] == '\\')
            buffer_add_char(path, '\\');
        buffer_add_char(path, name.data[i]);
    }
}

#endif
