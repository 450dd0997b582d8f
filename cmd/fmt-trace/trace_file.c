#include "trace_file.h"

#include "trace/round_trip.h"

struct trace_file trace;

void trace_open(const char *path)
{
    output_open(&trace.output, path);
    buffer_printf(&trace.output.buffer,
                  "{\"" ROUND_TRIP_MARK "\":%d,\"displayTimeUnit\":\"ns\",\"traceEvents\":[",
                  STREAM_FORMAT);
}

void trace_close(void)
{
    buffer_add(&trace.output.buffer, TEXT("\n]}\n"));
    output_close(&trace.output);
}

void trace_start(char phase, struct place place)
{
    if (trace.has_events)
        buffer_add_char(&trace.output.buffer, ',');
    trace.has_events = true;
    buffer_add(&trace.output.buffer, TEXT("\n{\"ph\":\""));
    buffer_add_char(&trace.output.buffer, phase);
    buffer_add_char(&trace.output.buffer, '"');
    buffer_add_int(trace_key("pid"), place.pid);
    buffer_add_int(trace_key("tid"), place.tid);
}

void trace_finish(void)
{
    buffer_add_char(&trace.output.buffer, '}');
    output_drain(&trace.output);
}

void trace_time(const char *key, int64_t nanos)
{
    struct buffer *out = trace_key(key);
    int64_t size = nanos < 0 ? -nanos : nanos;
    const char decimals[] = {'.', (char)('0' + size / 100 % 10), (char)('0' + size / 10 % 10),
                             (char)('0' + size % 10)};

    if (nanos < 0)
        buffer_add_char(out, '-');
    buffer_add_int(out, size / 1000);
    buffer_add_bytes(out, decimals, sizeof decimals);
}

void trace_metadata(struct place place, const char *name, struct text arguments)
{
    trace_start('M', place);
    trace_text("name", text_of(name));
    buffer_add(trace_key("args"), arguments);
    trace_finish();
}
