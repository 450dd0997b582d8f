/* What the reports of the diffs say about their sides. */
#include "diff/sides.h"
#include "diff/tables.h"

static struct cell if_known(int64_t value)
{
    return cell_if(value > 0, cell_of_int(value));
}

void sides_write_table(const struct sides *sides, struct writer *writer)
{
    const struct side *a = &sides->of[SIDE_A], *b = &sides->of[SIDE_B];
    bool is_bare = !a->gpus && !b->gpus && !*a->runtime && !*b->runtime;
    struct rows table = {writer, {"sides", "Hardware", .detail = is_bare}};

    for (size_t i = 0; i < SIDE_COUNT; i++) {
        const struct side *side = &sides->of[i];

        PUT(&table, cell_of_text(side_letter(i)), "side", "Side", .key = true, .detail = true);
        PUT(&table, cell_of_string(side->label), "label", "Side");
        PUT(&table, cell_of_string(side->gpu), "gpu", "GPU");
        PUT(&table, if_known(side->gpus), "gpus", "GPUs", .detail = a->gpus <= 1 && b->gpus <= 1);
        PUT(&table, cell_of_string(side->compute_capability), "compute_capability", "Capability");
        PUT(&table, if_known(side->memory_bytes), "memory_bytes", "Memory", "bytes");
        PUT(&table, if_known(side->sms), "sms", "SMs");
        PUT(&table, if_known(side->warp_size), "warp_size", "Warp");
        PUT(&table, cell_of_string(side->runtime), "runtime", "Runtime");
        PUT(&table, cell_of_string(side->driver), "driver", "Driver", .detail = true);
        PUT(&table, cell_of_string(side->tracer), "tracer", "Tracer", .detail = true);
        PUT(&table, cell_of_string(side->vendor), "vendor", "Vendor", .detail = true);
        PUT(&table, cell_of_string(side->source), "source", "Profile", .detail = true);
        PUT(&table, cell_of_string(phase_names[sides->phase]), "phase", "Phase", .detail = true);
        PUT(&table, cell_of_int(side->steps), "steps", "Steps", .detail = true);
        PUT(&table, cell_of_int(side->kernels.count), "kernels", "Kernels", .detail = true);
        PUT(&table, cell_of_int(side->kernels.ns), "kernel_ns", "Kernel time", "ns",
            .detail = true);
        PUT(&table, cell_of_int(side->layers), "layers", "Layers", .detail = true);
        PUT(&table, cell_of_string(side->layer_method), "layer_method", "Layers found by",
            .detail = true);
        rows_next(&table);
    }
    rows_finish(&table);
}

void sides_explain_net_time(struct writer *writer)
{
    writer_info(writer, "net_time",
                "some kernels overlap, so the sides are judged by net time, which counts "
                "each moment once, and not by summed durations");
}
