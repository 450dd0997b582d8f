/* io-rate: the throughput of ranges that carry a byte count. */
#include "ranges/domains.h"
#include "ranges/names.h"
#include "rate_tables.h"

static struct {
    struct filter_options filter;
    struct list domains;
    struct name_choice names, requests;
    bool ignore_case;
    int64_t list_limit;
} settings = {.list_limit = 20};

static const struct option options[] = {
    OPTION_DOMAIN(&settings.domains),
    OPTION_MATCH(&settings.names.sources),
    OPTION_STRINGS(0, "request", &settings.requests.sources, "REGEX",
                   "the ranges that only ask for bytes, and do not wait for them"),
    OPTION_IGNORE_CASE(&settings.ignore_case),
    OPTION_COUNT(0, "list", &settings.list_limit, "list each read if there are at most N (20)"),
    FILTER_OPTIONS(settings.filter),
};

static const struct command command = {
    .name = "io-rate",
    .operands = "[STREAM...]",
    .summary = "Measure the throughput of ranges whose payload is a byte count. Without --match, "
               "every range with a payload is taken for a read.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "nvtx-extract queries.sqlite | io-rate -d libkvikio -m ::read | fmt-table",
};

static bool is_read(const struct record *range)
{
    return name_choice_is_empty(&settings.names)
               ? record_has(range, FIELD_PAYLOAD)
               : name_choice_has(&settings.names, record_text(range, FIELD_NAME));
}

static void add_range(struct reads *reads, const struct record *range)
{
    if (name_choice_has(&settings.requests, record_text(range, FIELD_NAME)))
        reads_add_request(reads, range);
    else if (is_read(range))
        reads_add(reads, range);
}

static void explain_absence(struct writer *writer)
{
    struct buffer patterns = {0};

    name_choice_describe(&settings.names, &patterns);
    if (patterns.size)
        writer_warning(writer, "no_reads", "no reads: no selected range's name matches %s",
                       buffer_string(&patterns));
    else
        writer_warning(writer, "no_reads", "no reads: no selected range has a payload");
    buffer_free(&patterns);
}

static void measure_source(struct filter *filter)
{
    struct domain_choice domains = {.wanted = &settings.domains};
    struct reads reads = {.list_limit = settings.list_limit,
                          .takes_requests = !name_choice_is_empty(&settings.requests)};

    for (const struct record *record; (record = filter_next(filter));) {
        if (domain_choice_takes(&domains, record))
            add_range(&reads, record);
        if (!rate_tables_replace(record))
            filter_pass(filter, record);
    }
    if (domain_choice_finish(&domains, filter, false) && reads.all.reads + reads.requests == 0)
        explain_absence(&filter->writer);
    rate_tables_write(&reads, &filter->writer);
    reads_free(&reads);
}

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);

    name_choice_compile(&settings.names, settings.ignore_case, "--match");
    name_choice_compile(&settings.requests, settings.ignore_case, "--request");
    filter_run(&settings.filter, paths, NEEDS_ORDERED_EVENTS, measure_source);
    return 0;
}
