/* Lines from which tests put streams together. */
#ifndef TESTS_RECORDS_H
#define TESTS_RECORDS_H

#define BEGIN(source) "{\"kind\":\"begin\",\"format\":1,\"source\":\"" source "\"}\n"
#define END "{\"kind\":\"end\"}\n"
#define MARK(ts) "{\"kind\":\"mark\",\"ts_ns\":" #ts "}\n"
#define RANGE(ts, dur) "{\"kind\":\"range\",\"ts_ns\":" #ts ",\"dur_ns\":" #dur "}\n"

/* The list of paths that names the one file "in". */
#define ONLY_IN ((struct list){.items = (const char *[]){"in"}, .count = 1})

#endif
