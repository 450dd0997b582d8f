#include "trace_file.h"

#include "trace/round_trip.h"

void trace_open(struct trace_file *trace, const char *path)
{
    *trace = (struct trace_file){0};
    output_open(&trace->output, path);
    buffer_printf(&trace->output.buffer,
                  "{\"" ROUND_TRIP_MARK "\":%d,\"displayTimeUnit\":\"ns\",\"traceEvents\":[",
                  STREAM_FORMAT);
}

void trace_close(struct trace_file *trace)
{
    buffer_add(&trace->output.buffer, TEXT("\n]}\n"));
    output_close(&trace->output);
}

void trace_start(struct trace_file *trace, char phase, struct place place)
{
    if (trace->has_events)
        buffer_add_char(&trace->output.buffer, ',');
    trace->has_events = true;
    buffer_add(&trace->output.buffer, TEXT("\n{\"ph\":\""));
    buffer_add_char(&trace->output.buffer, phase);
    buffer_add_char(&trace->output.buffer, '"');
    buffer_add_int(trace_key(trace, "pid"), place.pid);
    buffer_add_int(trace_key(trace, "tid"), place.tid);
}

void trace_finish(struct trace_file *trace)
{
    buffer_add_char(&trace->output.buffer, '}');
    output_drain(&trace->output);
}

void trace_time(struct trace_file *trace, const char *key, int64_t nanos)
{
    struct buffer *out = trace_key(trace, key);
    int64_t size = nanos < 0 ? -nanos : nanos;
    const char decimals[] = {'.', (char)('0' + size / 100 % 10), (char)('0' + size / 10 % 10),
                             (char)('0' + size % 10)};

    if (nanos < 0)
        buffer_add_char(out, '-');
    buffer_add_int(out, size / 1000);
    buffer_add_bytes(out, decimals, sizeof decimals);
}

void trace_metadata(struct trace_file *trace, struct place place, const char *name,
                    struct text arguments)
{
    trace_start(trace, 'M', place);
    trace_text(trace, "name", text_of(name));
    buffer_add(trace_key(trace, "args"), arguments);
    trace_finish(trace);
}
