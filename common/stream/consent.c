#include "stream/consent.h"

#include <fcntl.h>

enum { LOCKED_BYTE = 0x70700001 };

void consent_give(int fd)
{
    fcntl(fd, F_SETLK, &(struct flock){.l_type = F_RDLCK, .l_start = LOCKED_BYTE, .l_len = 1});
}

/* A lock on a whole file covers that byte too, and is no consent. */
bool consent_is_given(int fd)
{
    struct flock lock = {.l_type = F_WRLCK, .l_start = LOCKED_BYTE, .l_len = 1};

    return fcntl(fd, F_GETLK, &lock) == 0 && lock.l_type == F_RDLCK &&
           lock.l_start == LOCKED_BYTE && lock.l_len == 1;
}
