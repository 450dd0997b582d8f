#!/usr/bin/env bats
# The traces of JAX and TensorFlow: constructed traps, prof-synth's answers and real files.

load helpers
load trace

# process PID NAME; line PID TID NAME
process() {
    printf '{"ph":"M","pid":%s,"name":"process_name","args":{"name":"%s"}}\n' "$@"
}

line() {
    printf '{"ph":"M","pid":%s,"tid":%s,"name":"thread_name","args":{"name":"%s"}}\n' "$@"
}

# event PID TID NAME TS DUR [KEY=VALUE...]
event() {
    local pair args=
    for pair in "${@:6}"; do args+="${args:+,}\"${pair%%=*}\":\"${pair#*=}\""; done
    printf '{"ph":"X","pid":%s,"tid":%s,"name":"%s","ts":%s,"dur":%s,"args":{%s}}\n' "${@:1:5}" "$args"
}

# gpu, tpu: make the file t.json of the events on standard input.
gpu() {
    {
        process 1 /device:GPU:0 && line 1 7 'Stream #7(Compute)' && line 1 8 'XLA Ops'
        line 1 9 'TensorFlow Ops' && line 1 10 Steps && line 1 11 Novel
        process 701 'alice-box /host:CPU' && cat && echo '{}'
    } | document >t.json
}

tpu() {
    {
        process 3 /device:TPU:0 && process 11 /device:TPU:1 && process 701 /host:CPU
        for pid in 3 11; do
            line $pid 2 'XLA Modules' && line $pid 3 'XLA Ops' && line $pid 4 'Async XLA Ops'
        done
        cat
    } | document >t.json
}

@test "synthetic traces give their known operators and steps" {
    for format in xla-gpu xla-tpu; do
        prof-synth --scenario transformer --format $format --truth truth -o run.json
        trace-decode run.json | kern-steps | kern-attr --no-events >out
        ops='.table == "ranges" and .domain == "op" and .kernel_ns + .copy_ns > 0'
        pick "$ops" name kernels kernel_ns copy_ns <truth | sort >want
        [ -s want ]
        same "$(pick "$ops" name kernels kernel_ns copy_ns <out | sort)" "$(cat want)"
        same "$(rows steps name dur_ns kernels kernel_ns <out)" \
            "$(rows steps name dur_ns kernels kernel_ns <truth)"
    done
}

@test "only streams are work, and its arguments tell its kind, whatever its name" {
    {
        event 701 5 k.kd 0 1 correlation_id=1 'kernel_details=grid:1,1,1'
        event 701 6 hipMemcpyAsync 2 1 correlation_id=2 'memcpy_details=size:0' device_id=47645
        event 701 6 'cuGraphLaunch (CudaGraph:3)' 4 1 correlation_id=3
        event 1 7 k.kd 10 2 correlation_id=1 'kernel_details=regs:2191487992 grid:4,2,1 block:99999999999,1,1'
        event 1 7 k 12 3 correlation_id=2 'memcpy_details=kind_src:pinned size:64 dest:4'
        event 1 7 z 15 1e-06 correlation_id=3 'memset_details=kind:device num_bytes:8'
        for tid in 8 9 10; do event 1 $tid derived 10 5 'kernel_details=grid:1,1,1'; done
    } | gpu
    trace-decode --grid t.json >out
    same "$(pick .dur_ns kind name dur_ns tid call bytes grid block graph <out | tail -n +2)" \
        'kernel k 2000 5 - - [4,2,1] - -
memcpy k 3000 6 hipMemcpyAsync 64 - - -
memset z 0 6 cuGraphLaunch 8 - - true'
    same "$(records profile type unit <out)" 'xla -'
}

@test "work names its own operator and path, and later stages keep them" {
    k() { event 1 7 k "$1" 1 correlation_id=1 kernel_details= "${@:2}"; }
    {
        event 701 5 outer 0 9 && event 701 5 cuLaunchKernel 1 1 correlation_id=1
        k 10 'name=jit(f)/transpose(jvp(a/b))/dot_general[d=x/y]' tf_op=XlaModule:
        k 11 name=x hlo_module=jit_f hlo_op=transpose.1.0 tf_op=XlaModule:
        k 12 'level 0=tower/dense/mul_1:Mul'
        k 13 'tf_op=jit(f)/aten::mul.Tensor/attend/pallas_call:'
        k 14
    } | gpu
    trace-decode t.json | kern-attr --ops --path >out
    same "$(records kernel op range path <out)" \
        'dot_general dot_general jit(f);transpose(jvp(a/b));dot_general
transpose transpose jit_f;transpose
Mul Mul tower;dense;mul_1;Mul
attend attend jit(f);aten::mul.Tensor;attend
- outer outer'
    same "$(pick '.path == "jit(f)"' kernel_ns inclusive_kernel_ns <out)" '0 2000'
    same "$(trace-decode t.json | kern-attr -d annotation | rows ranges name kernel_ns)" 'outer 5000'
    contains "$(profpipe compare t.json t.json --by op --all)" dot_general
}

@test "a TPU's operations have their run's launch and their category's class" {
    {
        event 701 5 DoEnqueueProgram 1 1 run_id=4 device_ordinal=0
        event 701 6 DoEnqueueProgram 2 1 run_id=4 device_ordinal=1
        event 3 3 while.1 10 20 hlo_category=while
        event 3 3 copy-start.2 10 1e-06 hlo_category=copy-start
        event 3 3 fusion.3 10 5.0005 'hlo_category=convolution fusion' 'tf_op=jit(f)/dot_general:' device_offset_ps=1
        event 3 3 copy-done.2 16 4 hlo_category=copy-done bytes_accessed=99
        event 3 3 all-gather-done.1 20 1 hlo_category=async-done
        event 3 3 flash_attention.9 21 1 hlo_category=custom-call
        event 3 3 stray 50 1 'hlo_category=data formatting'
        event 3 4 copy-start.2 10 10 hlo_category=copy-start
        event 3 2 jit_f 10 20 run_id=4
        event 11 2 jit_f 10 20 run_id=4
        event 11 3 softmax.1 11 1 'hlo_category=loop fusion'
    } | tpu
    trace-decode t.json | kern-class >out
    same "$(pick '.class and .dur_ns' name device dur_ns tid class bytes <out)" 'copy-start 0 0 5 memcpy -
dot_general_fusion 0 5001 5 gemm -
copy-done 0 4000 5 memcpy -
all-gather-done 0 1000 5 collective -
flash_attention 0 1000 5 attention -
softmax 1 1000 6 fused -
stray 0 1000 - copy -'
    same "$(records profile unit <out)" TPU
    contains "$(profpipe summary t.json)" 'Devices: 2 × TPU'
    contains "$(trace-decode t.json | sed 's/,"name":"TPU"//' | fmt-table)" 'Devices: 2 × TPU'
    printf 'format: 1\nclasses: [{class: mine, stem: softmax}]\n' >rules.yaml
    kern-class --rules rules.yaml out >mine
    same "$(pick '.device == 1' class <mine) $(kern-class mine | pick '.device == 1' class)" 'mine fused'
}

# The launching thread is silent for 9 ms of a path of 30, while another one allocates.
@test "a launching thread's silence is not blamed on a range of another thread" {
    {
        event 701 5 cuLaunchKernel 0 5 correlation_id=1 && event 1 7 k 10 10 correlation_id=1 kernel_details=
        event 701 6 Allocate 100 5000
        event 701 5 cuLaunchKernel 9000 5 correlation_id=2
        event 1 7 k 9010 21000 correlation_id=2 kernel_details=
    } | gpu
    profpipe summary --format ndjson t.json >out
    same "$(rows verdict limit <out)" kernels
    contains "$(rows verdict host <out)" 'in no range of the thread on the path'
    contains "$(rows verdict caution <out)" 'cannot tell whether time in no range is a wait for another thread'
    contains "$(rows verdict advice <out)" "what all the host's threads do in its stalls"
    lacks "$(rows verdict host advice <out)" Allocate
}

@test "groups are steps where no range has a step_num" {
    for i in 0 1; do
        event 701 5 k $((i * 10)) 1 correlation_id=$i group_id=$i
        event 1 7 k $((50 + i * 10)) $((i + 1)) correlation_id=$i group_id=$i kernel_details=
    done | gpu
    same "$(trace-decode t.json | kern-steps | rows steps step kernel_ns | xargs)" '0 1000 1 2000'
    same "$(trace-decode t.json | cp-sweep | rows ranges name host_ns self_ns)" '(step) 2000 0'
}

@test "efficiency does not ask for PyTorch's options" {
    event 1 7 k 50 1 kernel_details= name=f/dot | gpu
    profpipe efficiency t.json >report
    contains "$(cat report)" XProf
    lacks "$(cat report)" record_shapes
}

# shellcheck disable=SC2016 # The names of frames start with a dollar.
@test "frames are as PyTorch's, and the profiler's own time and the user's names are left out" {
    {
        event 701 5 '$contextlib.py:130 __enter__' 0 5000
        event 701 5 '$profiler.py:91 start_trace' 0 5000
        event 701 5 '$a.py:3 long' 5000 2000
        event 701 5 '$builtins len' 5001 1
        event 701 5 'load /home/alice/x' 7000 1 source_stack=/opt/alice/a.py:3
        event 701 5 '$profiler.py:193 stop_trace' 8000 9000
    } | gpu
    trace-decode t.json >out
    same "$(records profile dur_ns python_frames <out)" '3000000 true'
    same "$(records frame ts_ns name <out)" '0 a.py(3): long'
    lacks "$(cat out)" alice
    same "$(trace-decode --python t.json | pick '.domain == "python"' name)" 'a.py(3): long
builtins len'
}

@test "a trace at the exporter's limit of events is cut short" {
    awk -v event="$(event 1 10 d 0 1)" 'BEGIN { for (i = 0; i < 1000000; i++) print event }' | gpu
    refuses "exporter's limit" trace-decode t.json
    same "$(trace-decode --partial t.json | records note incomplete)" true
}

@test "device lanes that are not understood are never called idle" {
    event 1 11 k 0 1 | gpu
    refuses "not understood, such as 'Novel' of /device:GPU:0" trace-decode t.json
    event 3 2 jit_f 0 1 run_id=1 | tpu
    refuses "lacks the GPU's streams or the TPU's XLA Ops" trace-decode t.json
    { event 1 11 k 0 1 && event 1 7 k 0 1 kernel_details=; } | gpu
    contains "$(trace-decode t.json | records note code)" unknown_device_events

    { line 0 7 'stream 7' && span new_kernel k 0 5 '' 0 7 && span cpu_op f 0 9; } | document >t.json
    profpipe summary t.json >out
    contains "$(cat out)" 'device lanes were not understood'
    lacks "$(tr N n <out)" 'no GPU work'
}

@test "a log folder stands for its trace, and what is not read has its remedy" {
    run=logs/plugins/profile/2026_01_02
    mkdir -p $run
    printf '\n\x10\x08\x01\x12\x09/host:CPU\x1a\x01\x00' >$run/host.xplane.pb
    refuses 'trace.json.gz beside it' prof-decode $run/host.xplane.pb
    gzip <$run/host.xplane.pb >packed
    refuses 'trace.json.gz beside it' prof-decode packed
    refuses 'has no trace.json.gz' prof-decode logs

    event 1 7 k 0 1 kernel_details= | gpu
    gzip <t.json | tee $run/perfetto_trace.json.gz >$run/host.trace.json.gz
    for folder in logs $run; do
        same "$(prof-decode "$folder" | records begin source)" $run/host.trace.json.gz
        same "$(profpipe summary "$folder" --format ndjson | rows classes kernel_ns)" 1000
    done

    printf 'NVR\0\2\0\0\0' >a.ncu-rep
    refuses 'Nsight Compute report' prof-decode a.ncu-rep
    echo '"ID","Process ID","Process Name","Host Name","Kernel Name","Context"' >a.csv
    refuses "Nsight Compute's table" prof-decode a.csv
}

# The TPU's sum is that of the JSON's own digits, each rounded in exact decimal arithmetic.
@test "real traces give the work that an independent reader finds" {
    needs_corpus
    while read -r name count dur_ns; do
        prof-decode "$CORPUS/xla/$name.trace.json.gz" | pick '.device != null and .kind != "call"' dur_ns >work
        same "$(wc -l <work) $(total <work)" "$count $dur_ns"
    done <<'END'
jax06_mi300 78 4475521
jax08_mi300 235 28137077
tf_v100 1556 30162105
jax_tpu_v6e 6013 315122705388
vllm_tpu 7828 127556434
END
}
