#include "io/pipe_ring.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/uio.h>

#include "base/alloc.h"
#include "base/error.h"

/* The ring holds a full pipe of ours and one more piece. */
enum { PIECE_SIZE = 128 << 10, RING_SIZE = 3 * PIECE_SIZE };

/* The unread bytes are the latest that were sent, or fewer of them if others were written too. */
static bool has_room(int fd, size_t size)
{
    int unread;

    return ioctl(fd, FIONREAD, &unread) == 0 && (size_t)unread + size <= RING_SIZE;
}

struct text pipe_ring_send(struct pipe_ring *ring, int fd, struct text text)
{
    /* Not from the heap, where free() would let the pages change before they are read. */
    if (!ring->pages)
        ring->pages =
            mmap(NULL, RING_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (ring->pages == MAP_FAILED)
        die("out of memory");
    while (text.size) {
        struct iovec piece = {ring->pages + ring->next,
                              size_min(text.size, size_min(PIECE_SIZE, RING_SIZE - ring->next))};

        if (!has_room(fd, piece.iov_len))
            break;
        memcpy(piece.iov_base, text.data, piece.iov_len);

        ssize_t sent = vmsplice(fd, &piece, 1, 0);

        if (sent <= 0)
            break;
        ring->next = (ring->next + (size_t)sent) % RING_SIZE;
        text = text_after(text, (size_t)sent);
    }
    return text;
}

void pipe_ring_free(struct pipe_ring *ring)
{
    if (ring->pages)
        munmap(ring->pages, RING_SIZE);
}
