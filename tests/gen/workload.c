#include "workload.h"

#include "base/alloc.h"
#include "base/number.h"
#include "random.h"

enum { CALL_NS = 5000, LATENCY_NS = 3000, BYTES_PER_NS = 20 };

static void shuffle(struct workload *run, void *array, size_t count, size_t size)
{
    char *items = array;

    for (; count > 1; count--) {
        char *last = items + (count - 1) * size;
        char *other = items + random_index(run, count) * size;

        for (size_t i = 0; i < size; i++) {
            char byte = last[i];

            last[i] = other[i];
            other[i] = byte;
        }
    }
}

bool workload_next_step(struct workload *run)
{
    if (++run->step >= run->step_count)
        return false;
    run->range_count = run->call_count = run->work_count = 0;
    run->scenario->play_step(run);
    if (run->scenario->shuffled) {
        shuffle(run, run->ranges, run->range_count, sizeof *run->ranges);
        shuffle(run, run->calls, run->call_count, sizeof *run->calls);
        shuffle(run, run->work, run->work_count, sizeof *run->work);
    }
    return true;
}

void workload_free(struct workload *run)
{
    free(run->ranges);
    free(run->calls);
    free(run->work);
    intern_free(&run->names);
}

int64_t random_between(struct workload *run, int64_t low, int64_t high)
{
    return random_draw(&run->random, low, high);
}

size_t random_index(struct workload *run, size_t count)
{
    return (size_t)random_between(run, 0, (int64_t)count - 1);
}

bool random_one_in(struct workload *run, int64_t times)
{
    return random_between(run, 1, times) == 1;
}

static int64_t random_about(struct workload *run, int64_t typical)
{
    return random_between(run, typical - typical / 5, typical + typical / 5);
}

const char *name_numbered(struct workload *run, const char *name, int64_t number)
{
    char *whole = alloc_printf("%s%lld", name, (long long)number);
    uint32_t id = intern_add(&run->names, 0, text_of(whole));

    free(whole);
    return intern_text(&run->names, id).data;
}

void thread_spend(struct workload *run, size_t thread, int64_t typical_ns)
{
    run->thread_ns[thread] += random_about(run, typical_ns);
}

void thread_wait_until(struct workload *run, size_t thread, int64_t time_ns)
{
    run->thread_ns[thread] = number_max(run->thread_ns[thread], time_ns);
}

size_t range_open(struct workload *run, size_t thread, const char *domain, const char *name)
{
    ALLOC_GROW(run->ranges, run->range_capacity, run->range_count + 1);
    run->ranges[run->range_count] = (struct range){
        .thread = thread,
        .end_thread = thread,
        .start_ns = run->thread_ns[thread],
        .domain = domain,
        .name = name,
    };
    return run->range_count++;
}

void range_close(struct workload *run, size_t range)
{
    run->ranges[range].end_ns = run->thread_ns[run->ranges[range].thread];
}

size_t call_make(struct workload *run, size_t thread, enum api api)
{
    struct call call = {.thread = thread, .start_ns = run->thread_ns[thread], .api = api};

    thread_spend(run, thread, CALL_NS);
    call.end_ns = run->thread_ns[thread];
    call.correlation = ++run->correlation[run->scenario->threads[thread].process];
    ALLOC_GROW(run->calls, run->call_capacity, run->call_count + 1);
    run->calls[run->call_count] = call;
    return run->call_count++;
}

void work_queue(struct workload *run, size_t call, struct work work, int64_t typical_ns)
{
    const struct call *launch = &run->calls[call];

    work.has_launch = true;
    work.layer = run->layer;
    work.launch_thread = launch->thread;
    work.launch_ns = launch->start_ns;
    work.correlation = launch->correlation;
    work.process = run->scenario->threads[launch->thread].process;
    work.start_ns = number_max(launch->start_ns + LATENCY_NS, run->gpu_ns[work.process]);
    work.start_ns += random_about(run, 1000);
    work.end_ns = work.start_ns + random_about(run, typical_ns);
    run->gpu_ns[work.process] = work.end_ns;
    ALLOC_GROW(run->work, run->work_capacity, run->work_count + 1);
    run->work[run->work_count++] = work;
}

void launch_kernel(struct workload *run, size_t thread, enum api api, const struct kernel *kernel)
{
    size_t call = call_make(run, thread, api);

    work_queue(run, call, (struct work){.kind = WORK_KERNEL, .kernel = kernel}, kernel->typical_ns);
}

void launch_transfer(struct workload *run, size_t thread, enum work_kind kind, int64_t bytes)
{
    size_t call = call_make(run, thread, kind == WORK_FILL ? API_FILL : API_COPY);

    work_queue(run, call, (struct work){.kind = kind, .bytes = bytes}, 1500 + bytes / BYTES_PER_NS);
}

void gpu_synchronize(struct workload *run, size_t thread)
{
    size_t call = call_make(run, thread, API_SYNCHRONIZE);

    thread_wait_until(run, thread, run->gpu_ns[run->scenario->threads[thread].process]);
    run->calls[call].end_ns = run->thread_ns[thread];
}

void call_forget(struct workload *run)
{
    const struct call *call = &run->calls[--run->call_count];
    size_t process = run->scenario->threads[call->thread].process;

    for (size_t i = 0; i < run->work_count; i++) {
        if (run->work[i].process == process && run->work[i].correlation == call->correlation)
            run->work[i].has_launch = false;
    }
}
