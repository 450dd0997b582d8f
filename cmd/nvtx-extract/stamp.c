#include "stamp.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <zlib.h>

#include "base/error.h"

/* The offsets of SQLite's user_version and application_id. */
enum { CONTENT_FIELD = 60, NAME_FIELD = 68, FIELD_SIZE = 4, HEADER_SIZE = 100 };

struct header {
    char bytes[HEADER_SIZE];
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
    return pread(fd, header->bytes, HEADER_SIZE, 0) == HEADER_SIZE;
}

static void put_big_endian(char *field, uint32_t value)
{
    for (size_t i = FIELD_SIZE; i-- > 0; value >>= 8)
        field[i] = (char)(value & 0xFF);
}

static struct header stamped(struct header header, struct stamp stamp)
{
    put_big_endian(header.bytes + CONTENT_FIELD, (uint32_t)header.file_size);
    put_big_endian(header.bytes + NAME_FIELD, (uint32_t)(header.file_size >> 32));

    uint32_t content = checksum(stamp.content, (struct text){header.bytes, HEADER_SIZE});
    uint32_t name = checksum(stamp.name, (struct text){header.bytes, HEADER_SIZE});

    put_big_endian(header.bytes + CONTENT_FIELD, content);
    put_big_endian(header.bytes + NAME_FIELD, name);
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

    if (memcmp(found.bytes + CONTENT_FIELD, wanted.bytes + CONTENT_FIELD, FIELD_SIZE) == 0)
        return STAMP_CURRENT;
    if (memcmp(found.bytes + NAME_FIELD, wanted.bytes + NAME_FIELD, FIELD_SIZE) == 0)
        return STAMP_OUTDATED;

    bool is_unstamped = memcmp(found.bytes, "SQLite format 3", 16) == 0 &&
                        memcmp(found.bytes + CONTENT_FIELD, "\0\0\0", FIELD_SIZE) == 0 &&
                        memcmp(found.bytes + NAME_FIELD, "\0\0\0", FIELD_SIZE) == 0;

    return is_unstamped ? STAMP_ABSENT : STAMP_FOREIGN;
}

void stamp_write(struct stamp stamp, const char *path)
{
    int fd = open(path, O_RDWR | O_CLOEXEC);
    struct header header;

    if (!read_header(fd, &header))
        die("%s: nsys left an export that cannot be read; export the report by hand", path);
    header = stamped(header, stamp);
    if (pwrite(fd, header.bytes, HEADER_SIZE, 0) != HEADER_SIZE || close(fd) != 0)
        die_errno("%s: cannot write", path);
}
