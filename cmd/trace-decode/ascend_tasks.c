#include "ascend_tasks.h"

#include <ctype.h>

/* Whether a word of the text, such as WAIT in "MEM_WAIT_VALUE", is that of a task with no work. */
static bool names_no_work(struct text text)
{
    static const char *const words[] = {
        "WAIT",        "EVENT",        "NOTIFY",        "RECORD",        "WRITE_VALUE",
        "WRITE VALUE", "VALUE_WRITE",  "BARRIER",       "NOTICE",        "HOLDER",
        "NOP",         "PROFILING",    "PROFILER",      "MODEL",         "STREAM",
        "LABEL",       "TASK",         "GRAPH",         "CALLBACK",      "MAINTENANCE",
        "OVERFLOW",    "STATUS",       "VERSION",       "DATADUMP",      "DEBUG",
        "LOADINFO",    "RINGBUFFER",   "ALLOC",         "CONTROL",       "CMO",
        "COND",        "C_CORE",       "SDMA",          "RDMA",          "UBDMA",
        "ROCCE",       "REDUCE_ASYNC", "REDUCE_INLINE", "REDUCE INLINE", "PLACEHOLDER",
        "MSTX",
    };

    for (size_t at = 0; at < text.size; at++) {
        if (at > 0 && isalpha((unsigned char)text.data[at - 1]))
            continue;
        for (size_t i = 0; i < COUNT_OF(words); i++) {
            struct text rest = text_after(text, at);

            if (text_take_start(&rest, words[i]) &&
                (rest.size == 0 || !isalpha((unsigned char)rest.data[0])))
                return true;
        }
    }
    return false;
}

static bool starts(struct text text, const char *start)
{
    return text_take_start(&text, start);
}

static bool is_computing(struct text type)
{
    static const char *const types[] = {"AI",     "MIX_", "SIMT", "KERNEL_",
                                        "FUSION", "DSA",  "DVPP", "FFTS"};

    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (text_starts(type, text_of(types[i])))
            return !text_ends(type, TEXT("LOADINFO"));
    return text_ends(type, TEXT("_KERNEL"));
}

/* The runtime names its own tasks in capitals or in several words. Operators are not so named. */
static bool is_runtime_name(struct text name)
{
    if (text_find(name, TEXT(" ")))
        return true;
    for (size_t i = 0; i < name.size; i++)
        if (islower((unsigned char)name.data[i]))
            return false;
    return true;
}

enum task task_of(struct text type, struct text name)
{
    if (text_ends(name, TEXT("AicpuKernel")) || text_ends(name, TEXT("AivKernel")) ||
        text_starts(name, TEXT("hcom_")) || text_is(type, "HCCL") ||
        text_is(type, "COMMUNICATION") || text_starts(type, TEXT("CCU")))
        return TASK_COLLECTIVE_KERNEL;
    if (is_computing(type))
        return TASK_KERNEL;
    if (starts(name, "memcpy") || starts(name, "memcopy") || starts(type, "memcpy") ||
        starts(type, "pcie_dma"))
        return TASK_COPY;
    if (text_starts(name, TEXT("MEMSET")) || starts(type, "memset"))
        return TASK_FILL;
    /* In 2024 most tasks have the type "Other". One that is also named "Other" is no operator's. */
    if (names_no_work(type) || (is_runtime_name(name) && names_no_work(name)) ||
        text_is(name, "Other"))
        return TASK_NO_WORK;
    return TASK_KERNEL;
}
