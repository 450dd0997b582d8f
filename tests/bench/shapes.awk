# usage: awk -v shape=NAME -v kernels=N -f shapes.awk
#
# Writes a PyTorch trace in which an operator launches each kernel. The shape `ordinary` has one
# thread, 40 names, and steps of 250 kernels under 8 Python frames. Each other differs in one way.

function range(category, name, start, length_us, thread) {
    printf "{\"ph\":\"X\",\"cat\":\"%s\",\"name\":\"%s\",\"pid\":7,\"tid\":%d,\"ts\":%d,\"dur\":%d},\n",
        category, name, thread, start, length_us
}

# About 120 bytes. Half of them fit a rule of kern-class, and the rest are tried against all.
function kernel_name(number) {
    return sprintf(number % 2 ? \
        "void at::native::vectorized_elementwise_kernel<4, at::native::Functor%d<float>, " \
        "std::array<char*, 3ul> >(int, float)" : \
        "void simulation::(anonymous namespace)::advance_%d<float, 128, true>(float const*, " \
        "float*, simulation::Grid, int)", number)
}

function operator_name(number) {
    return shape == "range-names" ? \
        sprintf("serving::handle_request id=%09d model=llama-70b-instruct", number) : \
        "aten::operator" number % 40
}

function launch(number, start, thread) {
    range("cpu_op", operator_name(number), start, 8, thread)
    printf "{\"ph\":\"X\",\"cat\":\"cuda_runtime\",\"name\":\"cudaLaunchKernel\",\"pid\":7," \
        "\"tid\":%d,\"ts\":%d,\"dur\":4,\"args\":{\"correlation\":%d}},\n", thread, start + 1, number + 1
    printf "{\"ph\":\"X\",\"cat\":\"kernel\",\"name\":\"%s\",\"pid\":0,\"tid\":7,\"ts\":%d," \
        "\"dur\":%d.%03d,\"args\":{\"device\":0,\"stream\":7,\"correlation\":%d}},\n",
        kernel_name(shape == "kernel-names" ? number : number % 40), start + 6, 1 + number % 7,
        number % 997, number + 1
}

# Ranges around `count` launches from `now` on, each inside the one before.
function enclose(category, name, depth, count,    level) {
    for (level = 0; level < depth; level++)
        range(category, sprintf(name, level), now + level, 10 * count + 2 * (depth - level), 1)
    now += depth
}

BEGIN {
    per_step = shape == "huge-step" ? kernels : shape == "tiny-steps" ? 1 : 250
    frames = shape == "deep-frames" ? 10000 : shape == "tiny-steps" ? 0 : 8
    operators = shape == "deep-ranges" ? 10000 : 0
    threads = shape == "threads" ? 10000 : 1
    if (shape ~ /^deep/)
        per_step = 50000

    print "{\"schemaVersion\":1,\"deviceProperties\":[{\"id\":0,\"name\":\"GPU\"}],\"traceEvents\":["
    for (done = 0; done < kernels; done += count) {
        count = kernels - done < per_step ? kernels - done : per_step
        range("user_annotation", "ProfilerStep#" steps++, now++,
              10 * count + 2 * (frames + operators) + 2, 1)
        enclose("python_function", "model/layers/decoder.py(%d): forward", frames, count)
        enclose("cpu_op", "aten::level%d", operators, count)
        for (i = 0; i < count; i++)
            launch(done + i, now + 10 * i, 1 + (done + i) % threads)
        now += 10 * count + frames + operators + 2
    }
    print "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":7,\"args\":{\"name\":\"python\"}}]}"
}
