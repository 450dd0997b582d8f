#include "limit.h"

/* So short a span, in a much longer recording, says nothing of the run. */
enum { TRIFLING_NS = 1000 * 1000 };

const char *const limit_names[LIMIT_COUNT] = {
    [LIMIT_KERNELS] = "kernels", [LIMIT_COMMUNICATION] = "communication",
    [LIMIT_COPIES] = "copies",   [LIMIT_LAUNCHES] = "launches",
    [LIMIT_HOST] = "host",       [LIMIT_QUEUE] = "queue",
    [LIMIT_UNRECORDED] = "idle", [LIMIT_NO_GPU] = "none",
};

static void consider(struct diagnosis *diagnosis, enum limit limit, int64_t ns)
{
    if (ns > diagnosis->first.ns) {
        diagnosis->second = diagnosis->first;
        diagnosis->first = (struct part){limit, ns};
    } else if (ns > diagnosis->second.ns) {
        diagnosis->second = (struct part){limit, ns};
    }
}

static int64_t portion(int64_t ns, int64_t part, int64_t whole)
{
    return part >= whole ? ns : (int64_t)((double)ns * share_of(part, whole));
}

struct diagnosis limit_diagnose(const struct facts *facts)
{
    const struct gpus *gpus = facts_gpus(facts);
    struct diagnosis diagnosis = {{LIMIT_NO_GPU}, {LIMIT_NO_GPU}};

    if (gpus->span_ns < TRIFLING_NS && gpus->span_ns < facts->recording_ns / 20)
        return diagnosis;

    /* The causes cover every device, so they serve only to divide the idle time of those here. */
    int64_t rest_ns = gpus->idle_ns - gpus->host_ns;
    int64_t unrecorded_ns = facts->unlaunched.idle_ns;

    number_add(&unrecorded_ns, facts->queued.idle_ns);
    unrecorded_ns = unrecorded_ns ? portion(rest_ns, facts->unlaunched.idle_ns, unrecorded_ns) : 0;

    consider(&diagnosis, LIMIT_KERNELS, gpus->kernel_busy_ns - gpus->exposed_ns);
    consider(&diagnosis, LIMIT_COMMUNICATION, gpus->exposed_ns);
    consider(&diagnosis, LIMIT_COPIES, gpus->busy_ns - gpus->kernel_busy_ns);
    consider(&diagnosis,
             share_of(facts->late.stall_ns, facts->late.idle_ns) > 0.5 ? LIMIT_HOST
                                                                       : LIMIT_LAUNCHES,
             gpus->host_ns);
    consider(&diagnosis, LIMIT_QUEUE, rest_ns - unrecorded_ns);
    consider(&diagnosis, LIMIT_UNRECORDED, unrecorded_ns);
    if (gpus->count && diagnosis.first.limit == LIMIT_NO_GPU)
        diagnosis.first.limit = LIMIT_KERNELS; /* All its work took no time. */
    return diagnosis;
}
