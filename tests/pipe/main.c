/* abbreviated COMMAND...: runs it into a pipe that consents to abbreviations, and copies that out.
 */
#include "base/error.h"
#include "io/write_all.h"
#include "run/child.h"
#include "stream/consent.h"

int main(int argc, char **argv)
{
    struct child_pipe ends = child_pipe(), gate = child_pipe();
    char block[1 << 16];
    ssize_t size;

    if (argc < 2)
        die("name a command");

    pid_t child = fork();

    if (child == 0) {
        close(gate.write_end);
        if (read(gate.read_end, block, 1) == 0 && dup2(ends.write_end, STDOUT_FILENO) >= 0)
            execvp(argv[1], argv + 1);
        die_errno("cannot run %s", argv[1]);
    }
    close(ends.write_end); /* First, since closing either end would drop the lock. */
    consent_give(ends.read_end);
    close(gate.write_end);
    while ((size = read(ends.read_end, block, sizeof block)) > 0)
        if (!output_write_all(STDOUT_FILENO, (struct text){block, (size_t)size}))
            die_errno("cannot write");
    return child_wait(child).status;
}
