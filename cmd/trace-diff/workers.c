#include "workers.h"

#include "base/alloc.h"

enum { PERCENT = 100 };

uint32_t workers_find(struct workers *workers, const struct record *work)
{
    uint32_t device = intern_add(&workers->ids, INTERN_NONE, record_text(work, FIELD_DEVICE));
    uint32_t worker = intern_add(&workers->ids, device, record_text(work, FIELD_PID));

    ALLOC_GROW(workers->kernel_ns, workers->capacity, worker + 1);
    return worker;
}

void workers_add(struct workers *workers, uint32_t worker, int64_t kernel_ns)
{
    number_add(&workers->kernel_ns[worker], kernel_ns);
    number_add(&workers->kernel_ns[intern_scope(&workers->ids, worker)], kernel_ns);
}

static int64_t time_at(const struct workers *workers, uint32_t id, enum worker_level level)
{
    bool is_device = intern_scope(&workers->ids, id) == INTERN_NONE;

    return is_device == (level == GPUS) ? workers->kernel_ns[id] : 0;
}

struct worker_count workers_count(const struct workers *workers, enum worker_level level)
{
    struct worker_count count = {0};
    int64_t most_ns = 0;

    for (uint32_t id = 0; id < workers->ids.count; id++)
        most_ns = number_max(most_ns, time_at(workers, id, level));
    for (uint32_t id = 0; id < workers->ids.count; id++) {
        count.all += time_at(workers, id, level) > 0;
        count.loaded += time_at(workers, id, level) > most_ns / PERCENT;
    }
    return count;
}
