#include "msop_topics.h"

#define NAMED(stem, ending, title, unit)                                                           \
    stem ending, title, unit, "a_" stem ending, "b_" stem ending, stem "_gap" ending, stem "_ratio"

const struct topic topics[TOPIC_COUNT] = {
    [TOPIC_BLOCKS] = {"block_summary",
                      "blocks",
                      "Duration of a block",
                      {{"subcore", "Sub-core", .key = true}},
                      {{"median_ns", NAMED("median", "_ns", "median", "ns")},
                       {"max_ns", NAMED("max", "_ns", "slowest", "ns")}},
                      .top = 6},
    [TOPIC_PIPES] = {"pipes",
                     "pipes",
                     "Units and pipes",
                     {{"core", "Cores", .key = true}, {"pipe", "Pipe", .key = true}},
                     {{"median", NAMED("share", "", "active", "share"),
                       "the median over the sub-cores of all blocks", .shows_gap = true}},
                     .top = 12},
    [TOPIC_PATHS] = {"memory_summary",
                     "memory_paths",
                     "Memory paths",
                     {{"from", "From", .key = true}, {"to", "To", .key = true}},
                     {{"requests", NAMED("requests", "", "requests", NULL),
                       "of all blocks; their size differs from path to path"},
                      {"bandwidth", NAMED("bandwidth", "", "rate", "GiB/s"),
                       "the mean bandwidth of one block"}},
                     .top = 8},
    [TOPIC_CACHE] = {"cache_summary",
                     "cache",
                     "Caches",
                     {{"name", "Cache", .key = true}},
                     {{"hit_rate", NAMED("hit_rate", "", "hit rate", "share"), .shows_gap = true},
                      {"misses", NAMED("misses", "", "misses", NULL), "of all blocks"},
                      {"hits", NAMED("hits", "", "hits", NULL), "of all blocks", .detail = true}},
                     .top = 8},
};
