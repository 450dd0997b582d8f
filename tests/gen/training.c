/*
 * A small transformer in training, annotated as PyTorch annotates it. A step has 80 kernels, one
 * whole graph among them, and 165 ranges.
 */
#include "workload.h"

enum { MAIN, AUTOGRAD };
enum { LAYERS = 4, LINEARS_PER_LAYER = 4, CLIP_GRAPH_NODES = 10 };

static const struct process processes[] = {{4100, "python"}};
static const struct thread threads[] = {{0, 4100, "python"}, {0, 4163, "pt_autograd_0", true}};

static const struct kernel forward_gemm = {
    "void cutlass::Kernel2<cutlass_80_tensorop_bf16_s16816gemm_relu_bf16_256x128_32x3_tn_align8>"
    "(T1::Params)",
    "Kernel2", 210000};
static const struct kernel backward_gemm = {
    "sm90_xmma_gemm_bf16bf16_bf16f32_f32_nt_n_tilesize128x128x64_warpgroupsize1x1x1_kernel_cublas",
    "sm90_xmma_gemm_bf16bf16_bf16f32_f32_nt_n_tilesize128x128x64_warpgroupsize1x1x1_kernel_cublas",
    190000};
static const struct kernel layer_norm = {
    "void at::native::<unnamed>::vectorized_layer_norm_kernel<c10::BFloat16, float>(int, T2, "
    "const T1 *, const T1 *, const T1 *, T2 *, T2 *, T1 *)",
    "vectorized_layer_norm_kernel", 32000};
static const struct kernel gelu = {
    "void at::native::vectorized_elementwise_kernel<(int)4, at::native::GeluCUDAKernelImpl("
    "at::TensorIteratorBase &, at::native::GeluType)::[lambda() (instance 2)]::operator ()() "
    "const::[lambda(c10::BFloat16) (instance 1)], std::array<char *, (unsigned long)2>>(int, T2, "
    "T3)",
    "vectorized_elementwise_kernel", 58000};
static const struct kernel flash_forward = {
    "void pytorch_flash::flash_fwd_kernel<Flash_fwd_kernel_traits<(int)64, (int)128, (int)128, "
    "(int)4, (bool)0, (bool)0, cutlass::bfloat16_t>, (bool)0, (bool)1>(Flash_fwd_params)",
    "flash_fwd_kernel", 340000};
static const struct kernel flash_backward = {
    "void pytorch_flash::flash_bwd_dq_dk_dv_loop_kernel<Flash_bwd_kernel_traits<(int)64, (int)128, "
    "(int)128, (int)8, (bool)0, cutlass::bfloat16_t>, (bool)0, (bool)1>(Flash_bwd_params)",
    "flash_bwd_dq_dk_dv_loop_kernel", 820000};
static const struct kernel reduce = {
    "void at::native::reduce_kernel<(int)512, (int)1, at::native::ReduceOp<float, "
    "at::native::NormTwoOps<float, float, float>, unsigned int, float, (int)4>>(T3)",
    "reduce_kernel", 14000};

static size_t enter(struct workload *run, size_t thread, const char *name)
{
    size_t range = range_open(run, thread, DEFAULT_DOMAIN, name);

    thread_spend(run, thread, 6000);
    return range;
}

static void leave(struct workload *run, size_t range)
{
    size_t thread = run->ranges[range].thread;

    thread_spend(run, thread, 2000);
    range_close(run, range);
    thread_spend(run, thread, 1500);
}

static size_t enter_operator(struct workload *run, size_t thread, const char *name)
{
    size_t range = enter(run, thread, name);

    run->ranges[range].op_id = ++run->op_id;
    return range;
}

/* An operator that autograd tracks, and that allocates its result. */
static size_t enter_tracked(struct workload *run, size_t thread, const char *name)
{
    size_t range = enter_operator(run, thread, name);

    run->ranges[range].sequence = ++run->sequence;
    leave(run, enter_operator(run, thread, "aten::empty"));
    return range;
}

static void play_operator(struct workload *run, const char *name, const struct kernel *kernel)
{
    size_t range = enter_tracked(run, MAIN, name);

    launch_kernel(run, MAIN, API_LAUNCH, kernel);
    leave(run, range);
}

/* cuBLAS launches through the driver. */
static void play_product(struct workload *run, size_t thread, const char *name,
                         const struct kernel *kernel)
{
    size_t range = enter_operator(run, thread, name);

    launch_kernel(run, thread, API_DRIVER_LAUNCH, kernel);
    leave(run, range);
}

static void play_linear(struct workload *run)
{
    size_t range = enter_tracked(run, MAIN, "aten::linear");

    play_product(run, MAIN, "aten::addmm", &forward_gemm);
    leave(run, range);
}

/* Either half of a layer: one operator between two projections. */
static void play_block(struct workload *run, const char *name, const char *middle,
                       const struct kernel *kernel)
{
    size_t range = enter(run, MAIN, name);

    play_operator(run, "aten::layer_norm", &layer_norm);
    play_linear(run);
    play_operator(run, middle, kernel);
    play_linear(run);
    leave(run, range);
}

static void play_load(struct workload *run)
{
    size_t range = enter(run, MAIN, "Load batch");

    thread_spend(run, MAIN, 2400000);
    launch_transfer(run, MAIN, WORK_COPY_IN, 16 << 20);
    leave(run, range);
}

static void play_forward(struct workload *run)
{
    size_t range = enter(run, MAIN, "Forward");

    for (int layer = 0; layer < LAYERS; layer++) {
        play_block(run, "Attention", "aten::scaled_dot_product_attention", &flash_forward);
        play_block(run, "MLP", "aten::gelu", &gelu);
    }
    leave(run, range);
}

static void play_backward_layer(struct workload *run)
{
    size_t range;

    for (int i = 0; i < LINEARS_PER_LAYER; i++) {
        range = enter_tracked(run, AUTOGRAD, "AddmmBackward0");
        play_product(run, AUTOGRAD, "aten::mm", &backward_gemm);
        play_product(run, AUTOGRAD, "aten::mm", &backward_gemm);
        leave(run, range);
    }
    range = enter_tracked(run, AUTOGRAD, "FlashAttentionBackward0");
    launch_transfer(run, AUTOGRAD, WORK_FILL, 256 << 10);
    launch_kernel(run, AUTOGRAD, API_LAUNCH, &flash_backward);
    leave(run, range);
}

/* The main thread only waits, so none of these launches is inside its range. */
static void play_backward(struct workload *run)
{
    size_t range = enter(run, MAIN, "Backward");

    thread_wait_until(run, AUTOGRAD, run->thread_ns[MAIN]);
    thread_spend(run, AUTOGRAD, 30000);
    for (int layer = 0; layer < LAYERS; layer++)
        play_backward_layer(run);
    thread_wait_until(run, MAIN, run->thread_ns[AUTOGRAD]);
    leave(run, range);
}

/* Two graphs: gradient clipping is recorded node by node, and the update as a whole. */
static void play_optimizer(struct workload *run)
{
    size_t range = enter(run, MAIN, "Optimizer");
    size_t call = call_make(run, MAIN, API_GRAPH_LAUNCH);

    for (int node = 1; node <= CLIP_GRAPH_NODES; node++) {
        struct work work = {.kind = WORK_KERNEL, .kernel = &reduce, .graph_node = node};

        work_queue(run, call, work, reduce.typical_ns);
    }
    call = call_make(run, MAIN, API_GRAPH_LAUNCH);
    work_queue(run, call, (struct work){.kind = WORK_GRAPH}, 1100000);
    leave(run, range);
}

static void play_step(struct workload *run)
{
    size_t range;

    /* The capture begins while the GPU is still busy with an earlier launch. */
    if (run->step == 0) {
        launch_kernel(run, MAIN, API_LAUNCH, &flash_backward);
        call_forget(run);
    }

    range = enter(run, MAIN, "Step");
    play_load(run);
    play_forward(run);
    play_backward(run);
    play_optimizer(run);
    gpu_synchronize(run, MAIN);
    leave(run, range);

    /* Logging the loss, which nobody annotated. */
    launch_kernel(run, MAIN, API_LAUNCH, &reduce);
    launch_transfer(run, MAIN, WORK_COPY_OUT, 4);
    gpu_synchronize(run, MAIN);
}

const struct scenario training_scenario = {processes, COUNT_OF(processes), threads,
                                           COUNT_OF(threads), play_step};
