/*
 * A small decoder in inference, as PyTorch's profiler records it with stacks and shapes on: 2,048
 * tokens of 1,024 features. Its norm is six kernels; the fused variant's is one, but that variant's
 * attention takes 2.5 times as long. Everything else takes the same time on either vendor.
 */
#include "workload.h"

enum { MAIN };
enum { LINEARS_PER_LAYER = 4 };

static const struct process processes[] = {
    {5200, "python", {"annotation", "module", "python", "op"}}};
static const struct thread threads[] = {{0, 5200, "python"}};

/* An operator that launches one kernel. */
struct operation {
    const char *name, *shape, *types;
    struct kernel kernels[2]; /* by vendor; the first serves both if there is no second */
};

#define HIDDEN "[2048, 1024]"
#define WIDE "[2048, 4096]"
#define HEADS "[4, 16, 512, 64]"
#define HALF "\"c10::BFloat16\""
#define ONE_TENSOR "[" HALF "]"
#define TWO_TENSORS "[" HALF ", " HALF "]"
#define THREE_TENSORS "[" HALF ", " HALF ", " HALF "]"

/* Each of these is the members of a struct kernel. */
#define PLAIN(name, ns) name, name, ns
#define TEMPLATE(name, arguments, ns) "void " name arguments, name, ns
#define ELEMENTWISE(functor, ns)                                                                   \
    TEMPLATE("at::native::vectorized_elementwise_kernel",                                          \
             "<4, at::native::" functor ">(int, at::native::" functor ")", ns)
#define REDUCE(ops, ns)                                                                            \
    TEMPLATE("at::native::reduce_kernel",                                                          \
             "<512, 1, at::native::ReduceOp<c10::BFloat16, at::native::" ops "<float>, 4> >()",    \
             ns)
#define FLASH(ns)                                                                                  \
    TEMPLATE("pytorch_flash::flash_fwd_kernel",                                                    \
             "<Flash_fwd_kernel_traits<64, 128, 128, 4>, true>(pytorch_flash::Flash_fwd_params)",  \
             ns)
#define NVJET(ns) PLAIN("nvjet_tst_256x128_64x4_1x2_h_bz_coopA_TNT", ns)
#define TENSILE(ns) PLAIN("Cijk_Alik_Bljk_BBS_BH_UserArgs_MT256x224x64_MI16x16x1_SN_ISA942", ns)

static const struct operation linears[LINEARS_PER_LAYER] = {
    {"aten::mm", "[" HIDDEN ", [1024, 3072]]", TWO_TENSORS, {{NVJET(240000)}, {TENSILE(240000)}}},
    {"aten::mm", "[" HIDDEN ", [1024, 1024]]", TWO_TENSORS, {{NVJET(80000)}, {TENSILE(80000)}}},
    {"aten::mm", "[" HIDDEN ", [1024, 4096]]", TWO_TENSORS, {{NVJET(320000)}, {TENSILE(320000)}}},
    {"aten::mm", "[" WIDE ", [4096, 1024]]", TWO_TENSORS, {{NVJET(320000)}, {TENSILE(320000)}}},
};
static const struct operation logits = {
    "aten::mm", "[" HIDDEN ", [1024, 8192]]", TWO_TENSORS, {{NVJET(640000)}, {TENSILE(640000)}}};

static const struct operation attention = {"aten::_flash_attention_forward",
                                           "[" HEADS ", " HEADS ", " HEADS "]",
                                           THREE_TENSORS,
                                           {{FLASH(200000)}, {PLAIN("attn_fwd", 200000)}}};
static const struct operation slow_attention = {"aten::_flash_attention_forward",
                                                "[" HEADS ", " HEADS ", " HEADS "]",
                                                THREE_TENSORS,
                                                {{FLASH(500000)}, {PLAIN("attn_fwd", 500000)}}};

static const struct operation plain_norm[] = {
    {"aten::pow", "[" HIDDEN "]", ONE_TENSOR, {{ELEMENTWISE("PowFunctor<float>", 20000)}}},
    {"aten::mean", "[" HIDDEN "]", ONE_TENSOR, {{REDUCE("MeanOps", 18000)}}},
    {"aten::add", "[[2048, 1]]", ONE_TENSOR, {{ELEMENTWISE("CUDAFunctorOnSelf_add<float>", 3000)}}},
    {"aten::rsqrt", "[[2048, 1]]", ONE_TENSOR, {{ELEMENTWISE("RsqrtFunctor<float>", 3000)}}},
    {"aten::mul",
     "[" HIDDEN ", [2048, 1]]",
     TWO_TENSORS,
     {{ELEMENTWISE("MulFunctor<float>", 22000)}}},
    {"aten::mul", "[[1024], " HIDDEN "]", TWO_TENSORS, {{ELEMENTWISE("MulFunctor<float>", 22000)}}},
};
static const struct operation fused_norm = {
    "aten::_fused_rms_norm",
    "[" HIDDEN ", [1024]]",
    TWO_TENSORS,
    {{TEMPLATE("at::native::rms_norm_kernel", "<c10::BFloat16, float>(int, float)", 25000)}}};

static const struct operation residual = {"aten::add",
                                          "[" HIDDEN ", " HIDDEN "]",
                                          TWO_TENSORS,
                                          {{ELEMENTWISE("CUDAFunctor_add<float>", 24000)}}};
static const struct operation silu = {"aten::silu",
                                      "[" WIDE "]",
                                      ONE_TENSOR,
                                      {{ELEMENTWISE("silu_kernel()::{lambda(float)#1}", 60000)}}};
static const struct operation embedding = {
    "aten::embedding",
    "[[8192, 1024], [2048]]",
    "[" HALF ", \"long int\"]",
    {{TEMPLATE("at::native::vectorized_gather_kernel", "<16, long>(char*, char*, long*)", 15000)}}};
static const struct operation argmax = {
    "aten::argmax", "[[2048, 8192]]", ONE_TENSOR, {{REDUCE("ArgMaxOps", 70000)}}};

static size_t enter(struct workload *run, const char *domain, const char *name)
{
    size_t range = range_open(run, MAIN, domain, name);

    thread_spend(run, MAIN, 3000);
    return range;
}

static void leave(struct workload *run, size_t range)
{
    thread_spend(run, MAIN, 1500);
    range_close(run, range);
    thread_spend(run, MAIN, 1000);
}

/* A module's range, and right after it that of its forward(). */
static size_t enter_module(struct workload *run, const char *class, int64_t instance,
                           const char *frame)
{
    size_t range = enter(run, "module", name_numbered(run, class, instance));

    enter(run, "python", frame);
    return range;
}

static void leave_module(struct workload *run, size_t range)
{
    leave(run, range + 1);
    leave(run, range);
}

static size_t enter_operator(struct workload *run, const char *name)
{
    size_t range = enter(run, "op", name);

    run->ranges[range].op_id = ++run->op_id;
    return range;
}

static void play_operation(struct workload *run, const struct operation *operation, enum api api)
{
    const struct kernel *kernel = &operation->kernels[run->variant.vendor];
    size_t range = enter_operator(run, operation->name);

    run->ranges[range].shape = operation->shape;
    run->ranges[range].types = operation->types;
    leave(run, enter_operator(run, "aten::empty"));
    launch_kernel(run, MAIN, api, kernel->name ? kernel : operation->kernels);
    leave(run, range);
}

static void play_transfer(struct workload *run, const char *name, enum work_kind kind)
{
    size_t range = enter_operator(run, name);

    launch_transfer(run, MAIN, kind, 16384);
    leave(run, range);
}

static void play_linear(struct workload *run, int64_t instance, const struct operation *product)
{
    size_t module =
        enter_module(run, "Linear_", instance, "torch/nn/modules/linear.py(124): forward");
    size_t range = enter_operator(run, "aten::linear");

    play_operation(run, product, API_DRIVER_LAUNCH);
    leave(run, range);
    leave_module(run, module);
}

static void play_norm(struct workload *run, int64_t instance)
{
    size_t module = enter_module(run, "RMSNorm_", instance, "model.py(21): forward");

    if (run->variant.fused)
        play_operation(run, &fused_norm, API_LAUNCH);
    else
        for (size_t i = 0; i < COUNT_OF(plain_norm); i++)
            play_operation(run, &plain_norm[i], API_LAUNCH);
    leave_module(run, module);
}

static void play_attention(struct workload *run, int64_t layer)
{
    size_t module = enter_module(run, "Attention_", layer, "model.py(44): forward");

    play_linear(run, LINEARS_PER_LAYER * layer, &linears[0]);
    play_transfer(run, "aten::zero_", WORK_FILL);
    play_operation(run, run->variant.fused ? &slow_attention : &attention, API_LAUNCH);
    play_linear(run, LINEARS_PER_LAYER * layer + 1, &linears[1]);
    leave_module(run, module);
}

static void play_mlp(struct workload *run, int64_t layer)
{
    size_t module = enter_module(run, "MLP_", layer, "model.py(63): forward");

    play_linear(run, LINEARS_PER_LAYER * layer + 2, &linears[2]);
    play_operation(run, &silu, API_LAUNCH);
    play_linear(run, LINEARS_PER_LAYER * layer + 3, &linears[3]);
    leave_module(run, module);
}

static void play_layer(struct workload *run, int64_t layer)
{
    size_t module = enter_module(run, "DecoderLayer_", layer, "model.py(80): forward");

    run->layer = layer + 1;
    play_norm(run, 2 * layer);
    play_attention(run, layer);
    play_operation(run, &residual, API_LAUNCH);
    play_norm(run, 2 * layer + 1);
    play_mlp(run, layer);
    play_operation(run, &residual, API_LAUNCH);
    run->layer = 0;
    leave_module(run, module);
}

static void play_model(struct workload *run)
{
    size_t module = enter_module(run, "Decoder_", 0, "model.py(102): forward");
    int64_t layers = run->variant.layers;

    play_operation(run, &embedding, API_LAUNCH);
    for (int64_t layer = 0; layer < layers; layer++)
        play_layer(run, layer);
    play_norm(run, 2 * layers);
    play_linear(run, LINEARS_PER_LAYER * layers, &logits);
    leave_module(run, module);
}

static void play_step(struct workload *run)
{
    size_t step, frame;

    /* The capture begins while the GPU is still busy with an earlier launch. */
    if (run->step == 0) {
        launch_kernel(run, MAIN, API_LAUNCH, argmax.kernels);
        call_forget(run);
    }

    step = enter(run, "annotation", name_numbered(run, "ProfilerStep#", run->step + 2));
    frame = enter(run, "python", "serve.py(37): predict");
    play_transfer(run, "aten::copy_", WORK_COPY_IN);
    play_model(run);
    play_operation(run, &argmax, API_LAUNCH);
    play_transfer(run, "aten::copy_", WORK_COPY_OUT);
    gpu_synchronize(run, MAIN);
    leave(run, frame);
    leave(run, step);
}

const struct scenario transformer_scenario = {
    processes, COUNT_OF(processes), threads, COUNT_OF(threads), play_step, .is_marked = true};
