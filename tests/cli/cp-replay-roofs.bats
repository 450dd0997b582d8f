#!/usr/bin/env bats
# The device does 1,000 operations in a nanosecond. A product of [n,1000] by [1000,1000] has
# 2e6 x n operations, and so takes 2 x n microseconds at the roof.

load helpers
load path

setup() {
    common_setup
    cat >toy.yaml <<'END'
format: 1
devices:
  - {name: toy, match: ^Toy$, matrix_tflops: {bf16: 1}, bandwidth_gb_s: 100000}
END
}

# product ROWS LAUNCH START END [STREAM]
product() {
    span range aten::mm "$2" $(($2 + 5)) 1 \
        "\"domain\":\"op\",\"shape\":\"[[$1,1000],[1000,1000]]\",\"types\":\"c10::BFloat16,c10::BFloat16\""
    launched "sgemm_$1" "$2" "$3" "$4" "${5:-7}"
}

# step END: makes one step of the work on standard input, into the file `in`.
step() {
    {
        echo '{"kind":"device","id":0,"name":"Toy"}'
        cat
        span range 'ProfilerStep#1' 0 "$1"
        runtime sync_device 30 "$1"
    } | span-sort >in
}

verdict() {
    profpipe "$1" in --peaks toy.yaml --format ndjson | rows verdict "$2"
}

@test "the gain at the roof is that of the step, in summary and in efficiency" {
    # 6,000 us where 1,500 would do, and then 3,980 us where 3,000 would.
    { product 750 0 10 6010 && product 1500 10 6010 9990; } | step 10000
    for recipe in summary efficiency; do
        contains "$(verdict $recipe tune)" \
            'aten::mm [750,1000]×[1000,1000] runs at 25.0% of peak arithmetic; at the roof the step would be 45.0% shorter (4.500 ms).'
        contains "$(verdict $recipe mfu)" 'The step achieves 45.0% of peak arithmetic'
    done
    contains "$(verdict efficiency tune)" 'With every known roof reached, it would be 54.8% shorter.'
}

@test "an operator far from its roof is not the one to tune if it is off the critical path" {
    { product 4000 0 10 9990 && product 50 10 20 5020 8; } | step 10000
    same "$(profpipe efficiency in --peaks toy.yaml --format ndjson | rows costs tensors | first)" \
        '[50,1000]×[1000,1000]'
    contains "$(verdict efficiency tune)" '[4000,1000]×[1000,1000] runs at 80.2% of peak arithmetic'
}

@test "a rate above the peak promises nothing" {
    product 9000 0 10 9990 | step 10000
    contains "$(verdict efficiency tune)" 'No single operator with a known roof would shorten the step much'
    same "$(verdict summary tune)" -
}

@test "the operator to tune is not all there is where much time has no roof" {
    { product 750 0 10 6010 && launched other 10 6010 10010; } | step 10020
    contains "$(verdict summary tune)" 'More may be gained in the 40.0% of kernel time that has no known roof.'
    { echo '{"kind":"profile","lacks":["shapes"]}' && launched other 0 10 4010 && product 750 10 4010 10010; } | step 10020
    contains "$(verdict summary tune)" 'More may be gained in the 40.0% of kernel time that has no known roof.'
    product 750 0 10 6010 | step 6020
    lacks "$(verdict summary tune)" 'More may be gained'
}

@test "a share that is only a limit is worded as one, and an upper limit adds nothing to MFU" {
    # 1,000 queries see 500,500 keys in 10 heads, in two products of depth 50: 1,001 us at the roof.
    local tensor='[1000,10,50]' bf16=c10::BFloat16
    {
        span range 'execute_1000_context_1(sq1000sk1000sqsq1000000sqsk1000000)_generation_0(sq0sk0sqsq0sqsk0)' 0 4014
        span range vllm::unified_attention 1 6 1 \
            "\"domain\":\"op\",\"shape\":\"[$tensor,$tensor,$tensor]\",\"types\":\"$bf16,$bf16,$bf16\""
        launched attend 1 10 4014
    } | step 4014
    contains "$(verdict summary tune)" 'no more than 25.0% of peak arithmetic; at the roof the step would be at least 74.8% shorter'
    same "$(verdict summary mfu)" -
    {
        span range triton_poi_0 1 6 1 '"domain":"op","shape":"[[25000000000],[]]","types":"float,Scalar","values":",25000000000"'
        launched triton_poi_0 1 10 4010
    } | step 4010
    contains "$(verdict summary tune)" 'no less than 25.0% of peak bandwidth; at the roof the step would be at most 74.8% shorter'
}

@test "an unknown device gets neither finding" {
    product 750 0 10 6010 | step 6020
    same "$(profpipe summary in --format ndjson | rows verdict tune mfu)" '- -'
}

@test "under a selection, the costs of a summary are those of the selection" {
    { product 750 0 10 6010 && product 1500 10 6010 9990; } | step 10000
    same "$(profpipe summary in --peaks toy.yaml --from 8us --format ndjson | rows costs kernel_ns)" 3980000
}
