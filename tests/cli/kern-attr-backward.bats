#!/usr/bin/env bats
# Inclusive time and paths, where an autograd thread runs the backward pass for another thread.

load helpers

NODE='autograd::engine::evaluate_function: X'

# inclusive [OPTION...]: the rows that include any kernel.
inclusive() {
    kern-attr "$@" | pick '.kind == "row" and .inclusive_kernel_ns > 0' name kernel_ns inclusive_kernel_ns
}

paths() {
    cp-sweep --path "$@" | kern-attr --path | pick '.kind == "row" and .kernel_ns > 0' path count kernel_ns
}

# with MEMBERS: the records on standard input, with those members of jq's.
with() {
    jq -c ". + {$1}"
}

@test "the caller's ranges include the backward pass, and keep their own time" {
    for node in "$NODE" ReluBackward1 torch::autograd::AccumulateGrad; do
        {
            range step 0 100 && work kernel 5 1 && range call 10 50
            range "$node" 15 30 2 && range mm 16 29 2 && work kernel 20 2 2 && work memcpy 21 8 2
            work kernel 60 4
        } >in
        same "$(inclusive in)" "step 5 7"$'\n'"call 0 2"$'\n'"$node 0 2"$'\nmm 2 2'
        same "$(paths in)" "step 1 5"$'\n'"step;call;$node;mm 1 2"
        same "$(kern-attr in | rows ranges inclusive_copy_ns | xargs)" '8 8 8 8'
    done
}

@test "a name that both threads have open counts the work once" {
    {
        range layer 0 100 && work kernel 5 1
        range "$NODE" 10 50 2 && range layer 11 40 2 && range layer 12 30 2 && work kernel 20 2 2
    } >in
    same "$(inclusive in)" $'layer 3 3\n'"$NODE 0 2"
}

@test "a node that the caller runs itself meanwhile includes nothing of the autograd thread" {
    {
        range step 0 100 && work kernel 5 1
        range torch::autograd::AccumulateGrad 8 40 && range add 9 39
        range "$NODE" 10 30 2 && work kernel 20 2 2
    } >in
    same "$(inclusive in)" $'step 1 3\n'"$NODE 2 2"
    same "$(paths in)" $'step 1 1\n'"step;$NODE 1 2"
}

@test "an autograd thread with no ranges is known by its name, its caller's range or its kernels" {
    bare() {
        range "$1" 0 100 && work kernel 5 1
        work memset 19 8 2 && work kernel 20 2 2 && work kernel 30 4 2 | with "name: \"$2\""
    }
    { echo '{"kind":"thread","pid":1,"tid":2,"name":"pt_autograd_0"}' && bare step k; } >named
    bare step relu_backward_kernel >by_kernel
    bare 'Backward pass' k >by_range
    for file in named by_kernel by_range; do
        same "$(kern-attr $file | rows ranges kernel_ns inclusive_kernel_ns inclusive_copy_ns)" $'1 7 8\n6 6 8'
        same "$(inclusive --any-thread $file | cut -d ' ' -f 2- | grep -o '7 7$')" '7 7'
    done
    same "$(paths by_kernel)" $'step 1 1\nstep;(no range) - 6'
    same "$(bare step k | inclusive)" $'step 1 1\n(no range) 6 6'
}

@test "a loader and another process neither take in the backward pass nor add to it" {
    for call in call backward; do
        {
            range loader 0 200 3 && range other 0 200 9 | with 'pid: 9'
            range step 1 100 && work kernel 2 1 && work kernel 3 16 3 && work kernel 4 64 9 9
            work kernel 5 128 4 && range $call 10 50 && range batch 11 60 3
            range "$NODE" 15 20 2 && work kernel 16 2 2
            work kernel 21 32 3 && work kernel 22 256 4
            range "$NODE" 25 30 2 && work kernel 26 4 2
        } >in
        same "$(inclusive in)" "loader 16 48
other 64 64
step 1 7
$call 0 6
batch 32 32
$NODE 6 6
(no range) 384 384"
    done
}

@test "a loader's range gets nothing even if the caller has none" {
    { range loader 0 100 3 && work kernel 2 1 && range "$NODE" 15 20 2 && work kernel 16 2 2; } >in
    same "$(inclusive in)" "$NODE 2 2"$'\n(no range) 1 1'
}

@test "workers that train side by side each include their own backward pass" {
    for other in 'device: 1' 'stream: 8'; do
        {
            range a 0 100 2 && range b 0 100 3 && work kernel 1 1 2 && work kernel 2 2 3 | with "$other"
            range "$NODE" 10 20 4 && work kernel 11 4 4
            range "$NODE" 30 40 5 && work kernel 31 8 5 | with "$other"
        } >in
        same "$(inclusive in)" $'a 1 5\nb 2 10\n'"$NODE 12 12"
        same "$(kern-attr --path in | rows ranges path inclusive_kernel_ns | grep -v ' 0$' | sort)" \
            "a 5"$'\n'"a;$NODE 4"$'\nb 10\n'"b;$NODE 8"
    done
}

@test "corpus: a step's inclusive time is that of kern-steps, with or without the nodes' ranges" {
    needs_corpus
    for name in old2021_resnet50_v100 old2021_array_resnet50 epoch_ns_v100 multirank_rank0 resnet_ddp_mi300; do
        trace-decode "$CORPUS/kineto/$name.json.gz" >events
        wanted=$(kern-steps --no-events events | rows steps name kernel_ns)
        contains "$wanted" ProfilerStep
        grep -v '"kind":"thread"\|"domain":"op"' events >bare
        for file in events bare; do
            same "$(kern-attr --no-events $file | rows ranges name inclusive_kernel_ns | grep ^ProfilerStep)" "$wanted"
        done
    done
}
