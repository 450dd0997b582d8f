#include "export_checksum.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <zlib.h>

#include "base/error.h"

/* The places of SQLite's user_version and application_id among the header's big-endian words. */
enum { CONTENT_FIELD = 15, NAME_FIELD = 17, HEADER_SIZE = 100 };

struct header {
    uint32_t words[HEADER_SIZE / 4];
    int64_t file_size;
};

static uint32_t checksum(uint32_t earlier, struct text text)
{
    return (uint32_t)crc32_z(earlier, (const unsigned char *)text.data, text.size);
}

struct stamp stamp_of_report(struct input *report)
{
    const char *slash = strrchr(report->name, '/');
    struct stamp stamp = {.name = checksum(0, text_of(slash ? slash + 1 : report->name))};

    do {
        stamp.content = checksum(stamp.content, input_window(report));
        input_consume(report, input_window(report).size);
    } while (input_fill(report));
    return stamp;
}

static bool read_header(int fd, struct header *header)
{
    struct stat status;

    if (fd < 0 || fstat(fd, &status) != 0)
        return false;
    header->file_size = status.st_size;
    return pread(fd, header->words, HEADER_SIZE, 0) == HEADER_SIZE;
}

static struct header stamped(struct header header, struct stamp stamp)
{
    struct header sized = header;
    struct text bytes = {(const char *)sized.words, HEADER_SIZE};

    sized.words[CONTENT_FIELD] = htonl((uint32_t)header.file_size);
    sized.words[NAME_FIELD] = htonl((uint32_t)(header.file_size >> 32));
    header.words[CONTENT_FIELD] = htonl(checksum(stamp.content, bytes));
    header.words[NAME_FIELD] = htonl(checksum(stamp.name, bytes));
    return header;
}

enum stamp_match stamp_check(struct stamp stamp, const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    struct header found;
    bool has_header = read_header(fd, &found);

    if (fd >= 0)
        close(fd);
    if (!has_header)
        return STAMP_FOREIGN;

    struct header wanted = stamped(found, stamp);

    if (found.words[CONTENT_FIELD] == wanted.words[CONTENT_FIELD])
        return STAMP_CURRENT;
    if (found.words[NAME_FIELD] == wanted.words[NAME_FIELD])
        return STAMP_OUTDATED;

    bool is_unstamped = memcmp(found.words, "SQLite format 3", 16) == 0 &&
                        found.words[CONTENT_FIELD] == 0 && found.words[NAME_FIELD] == 0;

    return is_unstamped ? STAMP_ABSENT : STAMP_FOREIGN;
}

void stamp_write(struct stamp stamp, const char *path)
{
    int fd = open(path, O_RDWR | O_CLOEXEC);
    struct header header;

    if (!read_header(fd, &header))
        die("%s: nsys left an export that cannot be read; export the report by hand", path);
    header = stamped(header, stamp);
    if (pwrite(fd, header.words, HEADER_SIZE, 0) != HEADER_SIZE || close(fd) != 0)
        die_errno("%s: cannot write", path);
}
