# Streams for the tests of trace-diff and compare.

# kernel CLASS LAUNCH DURATION [MEMBERS]: it runs when it is launched. Later members override.
kernel() {
    jq -nc --arg class "$1" --argjson at "$2" --argjson ns "$3" --argjson more "{${4:-}}" \
        '{kind: "kernel", ts_ns: $at, dur_ns: $ns, launch_ns: $at, pid: 1, tid: 1, device: 0,
          name: ($class + "_kernel"), class: $class} + $more | del(..|nulls)'
}

# steps WALL STEP...: a step for each word such as gemm=100,norm=20, with the table of steps.
steps() {
    local wall=$1 step=0 at word pair
    shift
    for word; do
        at=$((step * wall))
        for pair in ${word//,/ }; do
            printf '{"kind":"kernel","ts_ns":%s,"dur_ns":%s,"launch_ns":%s,"pid":1,"tid":1,"device":0,' \
                "$at" "${pair#*=}" "$((step * wall))"
            printf '"name":"%s_kernel","class":"%s","step":%s%s}\n' "${pair%=*}" "${pair%=*}" "$step" \
                "${PHASE:+,\"phase\":\"$PHASE\"}"
            at=$((at + ${pair#*=}))
        done
        printf '{"kind":"row","table":"steps","step":%s,"dur_ns":%s%s}\n' "$step" "$wall" \
            "${TOKENS:+,\"tokens\":$TOKENS}"
        step=$((step + 1))
    done
}

# gpu VENDOR NAME
gpu() {
    printf '{"kind":"device","id":0,"vendor":"%s","name":"%s"}\n' "$1" "$2"
}

# says FIELD: that sentence of the verdict in the file `out`.
says() {
    rows verdict "$1" <out
}

notes() {
    records note text <out
}

# trace DURATION: a PyTorch trace with one step, in which aten::mm launches one kernel of that many µs.
trace() {
    cat <<END
{"traceEvents":[
{"ph":"X","cat":"user_annotation","name":"ProfilerStep#1","pid":1,"tid":1,"ts":0,"dur":1000},
{"ph":"X","cat":"cpu_op","name":"aten::mm","pid":1,"tid":1,"ts":10,"dur":20,
 "args":{"Input Dims":[[1000,100],[100,500]],"Input type":["float","float"]}},
{"ph":"X","cat":"cuda_runtime","name":"cudaLaunchKernel","pid":1,"tid":1,"ts":15,"dur":2,"args":{"correlation":1}},
{"ph":"X","cat":"kernel","name":"my_sgemm","pid":0,"tid":7,"ts":40,"dur":$1,
 "args":{"device":0,"stream":7,"correlation":1,"grid":[8,1,1],"block":[128,1,1]}}]}
END
}
