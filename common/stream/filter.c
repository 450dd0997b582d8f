#include "stream/filter.h"

#include "stream/device_word.h"

void filter_run(const struct filter_options *options, struct list paths, enum filter_input input,
                void (*treat_source)(struct filter *filter))
{
    struct filter filter = {.no_events = options->no_events};
    struct reader *reader = &filter.reader;

    writer_open(&filter.writer, options->output);
    reader_open(reader, paths);
    reader->partial = options->partial;
    reader->passes_to = &filter.writer;
    reader->passes_events = !filter.no_events;
    reader->keeps_models = !options->picks_events;
    reader->needs_events = input != TAKES_RESULTS_TOO;
    reader->needs_order = input == NEEDS_ORDERED_EVENTS;
    while (reader_next_source(reader)) {
        if (!reader->framed)
            writer_make_begin(&reader->begin, buffer_text(&reader->source));
        if (filter.no_events && !reader->lost_events)
            writer_mark_no_events(&reader->begin);
        writer_begin_line(&filter.writer, buffer_text(&reader->begin));
        device_word_forget();
        treat_source(&filter);
    }
    reader_close(reader);
    writer_close(&filter.writer);
}
