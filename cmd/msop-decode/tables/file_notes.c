#include "file_notes.h"

static void write_frame_notes(const struct frames *frames, struct writer *writer)
{
    for (size_t i = 0; i < frames->losses.count; i++)
        writer_incomplete(writer, "%s: %s", frames->name, frames->losses.items[i]);
    if (frames->unknown > 0)
        writer_warning(writer, "unknown_frames",
                       "%s: skipped %lld frame%s of an unknown type, the first of type %lld",
                       frames->name, (long long)frames->unknown, number_plural(frames->unknown),
                       (long long)frames->first_unknown_type);
    if (frames->repeated > 0)
        writer_warning(writer, "replaced_frames",
                       "%s: left out %lld frame%s that a later one of the same type replaces",
                       frames->name, (long long)frames->repeated, number_plural(frames->repeated));
}

void write_file_notes(const struct launch *launch, struct writer *writer)
{
    for (size_t i = 0; i < launch->warnings.count; i++)
        writer_warning(writer, "odd_files", "%s", launch->warnings.items[i]);
    for (const struct artifact *artifact = launch->artifacts; artifact; artifact = artifact->next) {
        if (artifact->frames)
            write_frame_notes(artifact->frames, writer);
        /* Without source data the simulator leaves code_exe empty, so that is no loss. */
        if (artifact->lacks_known_columns)
            writer_warning(writer, "unknown_columns",
                           "%s is used only as raw data, since it has no known column of figures; "
                           "restore the header that msOpProf wrote",
                           artifact->path);
        else if (artifact->is_read && strcmp(artifact->title, "code_exe") != 0 &&
                 !artifact->csv.row_count)
            writer_warning(writer, "empty_file", "%s has no rows", artifact->path);
    }
}
