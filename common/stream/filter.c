#include "stream/filter.h"

void filter_open(struct filter *filter, const struct filter_options *options, struct list paths)
{
    writer_open(&filter->writer, options->output);
    reader_open(&filter->reader, paths);
    filter->reader.partial = options->partial;
    filter->reader.passes_to = &filter->writer;
    filter->no_events = options->no_events;
    filter->takes_reports = false;
}

bool filter_next_source(struct filter *filter)
{
    struct reader *reader = &filter->reader;

    reader->needs_events = !filter->takes_reports;
    if (!reader_next_source(reader))
        return false;
    if (!reader->framed)
        writer_make_begin(&reader->begin, buffer_text(&reader->source));
    if (filter->no_events && !reader->lost_events)
        writer_mark_no_events(&reader->begin);
    writer_begin_line(&filter->writer, buffer_text(&reader->begin));
    return true;
}

void filter_close(struct filter *filter)
{
    reader_close(&filter->reader);
    writer_close(&filter->writer);
}
