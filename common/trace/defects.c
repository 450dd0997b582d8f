#include "trace/defects.h"

void defects_write(const int64_t counts[DEFECTS], const char *prefix, struct writer *writer)
{
    static const char *const formats[DEFECTS] = {
        [BACKWARDS] = "%s%lld span%s with a negative duration; each counts as taking no time",
        [NO_DURATION] = "%s%lld span%s with no duration; each counts as taking no time",
        [LOST_TIME] = ("%s%lld GPU operation%s whose time the recorder lost; each is counted, and "
                       "takes no time"),
        [NEVER_ENDED] = "%s%lld range%s never closed; each counts until the end of the trace",
        [NEVER_BEGUN] = "%sleft out: %lld end event%s with no beginning",
        [UNPAIRED_FLOW] = "%sleft out: %lld flow event%s without the other end",
        [NOT_A_SAMPLE] = "%sleft out: %lld counter sample%s whose value is no number",
        [UNKNOWN_PHASE] =
            "%sleft out: %lld event%s of a phase that is not decoded, such as samples",
    };

    for (size_t i = 0; i < DEFECTS; i++)
        if (counts[i] > 0)
            writer_warning(writer, "odd_events", formats[i], prefix, (long long)counts[i],
                           number_plural(counts[i]));
}

void defects_write_repairs(const struct scanner *scanner, const char *prefix, struct writer *writer)
{
    static const char *const faults[] = {"raw control bytes",     "invalid UTF-8",
                                         "unescaped backslashes", "unescaped quotes",
                                         "stray commas",          "inf or nan"};
    struct buffer found = {0};

    if (scanner->repaired == 0)
        return;
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        if (scanner->repairs >> i & 1)
            buffer_printf(&found, "%s%s", found.size ? ", " : "", faults[i]);
    writer_warning(writer, "repaired_json",
                   "%srepaired broken JSON in %lld place%s, the first near byte %lld: %s", prefix,
                   (long long)scanner->repaired, number_plural(scanner->repaired),
                   (long long)scanner->first_repair, buffer_string(&found));
    buffer_free(&found);
}
