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

/* Moves the first name of a path, unescaped, into `name`. False if it was the last. */
static inline bool path_take_name(struct text *path, struct buffer *name)
{
    name->size = 0;
    for (size_t i = 0; i < path->size; i++) {
        if (path->data[i] == ';') {
            *path = text_after(*path, i + 1);
            return true;
        }
        i += path->data[i] == '\\' && i + 1 < path->size;
        buffer_add_char(name, path->data[i]);
    }
    return false;
}

#endif
