#include "categories.h"

#define ROLE(category, role)                                                                       \
    {                                                                                              \
        {category, sizeof(category) - 1}, role                                                     \
    }

/* The commonest come first. */
static const struct {
    struct text category;
    enum role role;
} roles[] = {
    ROLE("python_function", ROLE_FRAME),
    ROLE("cpu_op", ROLE_OPERATOR),
    ROLE("cuda_runtime", ROLE_CALL), /* On AMD too. */
    ROLE("kernel", ROLE_KERNEL),
    ROLE("cpu_instant_event", ROLE_SKIPPED),
    ROLE("cuda_driver", ROLE_CALL),
    ROLE("gpu_memcpy", ROLE_COPY),
    ROLE("gpu_memset", ROLE_FILL),
    ROLE("user_annotation", ROLE_ANNOTATION),
    ROLE("Operator", ROLE_OPERATOR),
    ROLE("Runtime", ROLE_CALL),
    ROLE("Kernel", ROLE_KERNEL),
    ROLE("Memcpy", ROLE_COPY),
    ROLE("Memset", ROLE_FILL),
    ROLE("enqueue", ROLE_QUEUE),
    ROLE("dequeue", ROLE_QUEUE),
    ROLE("hpu_op", ROLE_OPERATOR),
    ROLE("xpu_runtime", ROLE_CALL),
    ROLE("xpu_driver", ROLE_CALL),
    ROLE("privateuse1_runtime", ROLE_CALL),
    ROLE("privateuse1_driver", ROLE_CALL),
    ROLE("mtia_runtime", ROLE_CALL),
    ROLE("glow_runtime", ROLE_CALL),
    ROLE("mtia_ccp_events", ROLE_KERNEL),
    ROLE("gpu_user_annotation", ROLE_SKIPPED),
    ROLE("cuda_sync", ROLE_WAIT),
    ROLE("cuda_event", ROLE_SKIPPED),
    ROLE("cuda_profiler_range", ROLE_SKIPPED),
    ROLE("xpu_sync", ROLE_SKIPPED),
    ROLE("xpu_scope_profiler", ROLE_SKIPPED),
    ROLE("mtia_insight", ROLE_SKIPPED),
    ROLE("mtia_counters", ROLE_SKIPPED),
    ROLE("mtia_workloadd", ROLE_SKIPPED),
    ROLE("hardware_counters", ROLE_SKIPPED),
    ROLE("gpu_pm_counter", ROLE_SKIPPED),
    ROLE("collective_comm", ROLE_SKIPPED),
    ROLE("external_correlation", ROLE_SKIPPED),
    ROLE("overhead", ROLE_SKIPPED),
    ROLE("Trace", ROLE_SKIPPED),
    ROLE("", ROLE_PLAIN),
};

uint32_t category_number(struct text category)
{
    uint32_t number = 0;

    while (number + 1 < COUNT_OF(roles) && !text_equal(category, roles[number].category))
        number++;
    return number;
}

struct text category_name(uint32_t number)
{
    return roles[number].category;
}

uint32_t category_of(const struct trace_event *event)
{
    if (!event->memos[MEMO_CATEGORY])
        event->memos[MEMO_CATEGORY] = category_number(event_raw(event, KEY_CATEGORY)) + 1;
    return event->memos[MEMO_CATEGORY] - 1;
}

enum role role_of(const struct trace_event *event)
{
    return roles[category_of(event)].role;
}
