#include "stream/notes.h"

void write_no_launch_note(struct writer *writer, const int64_t counts[KIND_GRAPH + 1])
{
    int64_t kernels = counts[KIND_KERNEL] + counts[KIND_GRAPH];
    int64_t copies = counts[KIND_MEMCPY] + counts[KIND_MEMSET];
    struct buffer what = {0};

    if (kernels > 0)
        buffer_printf(&what, "%lld kernel%s", (long long)kernels, number_plural(kernels));
    if (copies > 0)
        buffer_printf(&what, "%s%lld %s", kernels ? " and " : "", (long long)copies,
                      copies == 1 ? "copy" : "copies");
    if (what.size)
        writer_warning(
            writer, NOTE_NO_LAUNCH,
            "no launch record for %s; such work was usually queued before the capture began",
            buffer_string(&what));
    buffer_free(&what);
}
