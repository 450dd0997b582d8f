#ifndef IO_WRITE_ALL_H
#define IO_WRITE_ALL_H

#include <errno.h>
#include <unistd.h>

#include "base/text.h"

/* Writes everything, or returns false with errno set. It is safe in a signal handler. */
static inline bool output_write_all(int fd, struct text text)
{
    while (text.size) {
        ssize_t written = write(fd, text.data, text.size);

        if (written >= 0)
            text = text_after(text, (size_t)written);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

#endif
