#include "decode/ascend.h"

#include <ctype.h>
#include <stdio.h>

#include "decode/collective.h"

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

void ascend_note_not_work(struct writer *writer, int64_t tasks)
{
    if (tasks > 0)
        writer_info(writer, "tasks_not_work",
                    "not counted as work: %lld device task%s for waits, signals, "
                    "bookkeeping or the steps of a collective",
                    (long long)tasks, number_plural(tasks));
}

struct text ascend_without_call_numbers(struct text name)
{
    size_t size = name.size;

    while (size > 0 && strchr("_0123456789", name.data[size - 1]))
        size--;
    while (size < name.size && name.data[size] != '_')
        size++;
    return (struct text){name.data, size};
}

void ascend_add_collective(struct buffer *out, struct text name, struct text type, int64_t count,
                           int64_t group_size)
{
    text_take(&name, TEXT("hcom_"));

    struct text operation = ascend_without_call_numbers(name);
    struct text numbers = text_after(name, operation.size);
    struct collective collective = collective_named(operation);
    const char *group_end = text_take(&numbers, TEXT("__")) ? text_find(numbers, TEXT("_")) : NULL;

    /* Where the parts may differ in size, as in alltoallv, one count does not give the whole. */
    if (collective_is(&collective, "alltoallv") || collective_is(&collective, "gatherv") ||
        collective_is(&collective, "scatterv") || collective_is(&collective, "batch"))
        count = -1;
    collective_set_elements(&collective, type, count);
    collective.is_share = collective_is(&collective, "gather") ||
                          collective_is(&collective, "scatter") ||
                          collective_is(&collective, "alltoall");
    collective.group_size = group_size;
    if (group_end)
        snprintf(collective.group, sizeof collective.group, "%.*s",
                 TEXT_BRIEF(text_between(numbers.data, group_end)));
    collective_add_members(&collective, out);
}

void ascend_add_list(struct buffer *out, struct text items, const char *format)
{
    buffer_add_char(out, '[');
    for (const char *semicolon; (semicolon = memchr(items.data, ';', items.size));) {
        buffer_printf(out, format, TEXT_ARGS(text_trim(text_between(items.data, semicolon))));
        buffer_add_char(out, ',');
        items = text_between(semicolon + 1, text_end(items));
    }
    buffer_printf(out, format, TEXT_ARGS(text_trim(items)));
    buffer_add_char(out, ']');
}
