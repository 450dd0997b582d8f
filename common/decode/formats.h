/* Tells what a file is from its first bytes, to choose a decoder or to explain a mix-up. */
#ifndef DECODE_FORMATS_H
#define DECODE_FORMATS_H

#include "io/input.h"

enum file_format {
    FORMAT_UNKNOWN,
    FORMAT_EMPTY,
    FORMAT_STREAM,
    FORMAT_SQLITE,
    FORMAT_NSYS_REPORT,
    FORMAT_TRACE,
    FORMAT_JSON,        /* any other, which may yet prove to be a trace or a stream */
    FORMAT_MSOP_FRAMES, /* a visualize_data.bin */
    FORMAT_MSOP_MANIFEST,
    FORMAT_MSOP_MEMORY, /* the Ascend compiler's memory_info.json */
    FORMAT_FOREIGN,     /* something that no program here reads, such as an archive */
};

struct sniffed {
    enum file_format format;
    const char *description; /* to follow "is": "a zip archive" */
    const char *remedy;      /* for a user who gave it to the wrong program; may be NULL */
};

/* Consumes nothing. */
struct sniffed sniff(struct input *input);

/* Takes off the ending that an Nsight Systems report has, if it is there. */
struct text sniff_without_report_ending(struct text path);

/* Whether that format can be nothing but a profiler's own file. */
bool sniff_is_profile(enum file_format format);

/* Dies with: NAME: is DESCRIPTION, not WANTED; REMEDY. `remedy` serves if the format has none. */
_Noreturn void sniff_refuse(struct input *input, const char *wanted, const char *remedy);

/* Refuses FORMAT_FOREIGN, and lets all else pass. */
void sniff_refuse_foreign(struct input *input, const char *wanted);

#endif
