#include "stream/consent.h"

#include <fcntl.h>
#include <sys/stat.h>

enum { LOCKED_BYTE = 0x70700001 };

void consent_give(int fd)
{
    fcntl(fd, F_SETLK, &(struct flock){.l_type = F_RDLCK, .l_start = LOCKED_BYTE, .l_len = 1});
}

/* A lock on a whole file covers that byte too, and is no consent. Nor is one on a terminal. */
bool consent_is_given(int fd)
{
    struct flock lock = {.l_type = F_WRLCK, .l_start = LOCKED_BYTE, .l_len = 1};
    struct stat status;

    return fcntl(fd, F_GETLK, &lock) == 0 && lock.l_type == F_RDLCK &&
           lock.l_start == LOCKED_BYTE && lock.l_len == 1 && fstat(fd, &status) == 0 &&
           S_ISFIFO(status.st_mode);
}
