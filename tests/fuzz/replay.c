/* Stands in for libFuzzer where there is none: gives a target each of the files named, once. */
#include <sys/stat.h>

#include "base/alloc.h"
#include "harness.h"

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        FILE *file = fopen(argv[i], "rb");
        struct stat status;

        if (!file || fstat(fileno(file), &status) != 0)
            die_errno("%s", argv[i]);

        size_t size = (size_t)status.st_size;
        uint8_t *data = alloc_bytes(size);

        REQUIRE(fread(data, 1, size, file) == size && fclose(file) == 0);
        fprintf(stderr, "%s\n", argv[i]);
        LLVMFuzzerTestOneInput(data, size);
        free(data);
    }
    return 0;
}
