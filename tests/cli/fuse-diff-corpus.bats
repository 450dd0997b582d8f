#!/usr/bin/env bats

load helpers

# annotated NAME: the path of a trace's stream, which is made once.
annotated() {
    local path=$BATS_FILE_TMPDIR/$1
    [ -e "$path" ] || profpipe annotate "$CORPUS/kineto/$1.json.gz" | grep -v '^{"kind":"range"' >"$path"
    echo "$path"
}

findings() {
    pick '.table == "fusions" or .table == "differences"' type "$@" sites
}

# finds BASELINE CANDIDATE WANTED: and the mirror image. Leaves the report in `report`.
finds() {
    needs_corpus
    local a b
    a=$(annotated "$1") b=$(annotated "$2")
    fuse-diff "$a" "$b" >report
    same "$(findings a_kernels b_kernels <report)" "$3"
    same "$(fuse-diff "$b" "$a" | findings b_kernels a_kernels)" "$3"
}

@test "Inductor fuses both norms and the gated activation" {
    finds qwen_mi300 compiled_mi300 "fusion 9 1 1
fusion 8 1 1
fusion 2 1 1
extra 14 0 1
extra 1 0 1"
    same "$(rows fusions fused_by basis a_groups <report | sort -u)" "b name 24"
    contains "$(records note text <report)" "different models"
}

@test "SGLang fuses the norms, RoPE and the activation, and merges multiplies" {
    finds qwen_mi300 sglang_prefill_mi300 "fusion 9 1 2
fusion 10 1 1
merged GEMM 3 1 1
merged GEMM 2 1 1
fusion 2 1 1
extra 0 4 1
extra 4 0 1
extra 0 1 1
extra 1 0 1"
    same "$(rows fusions fused_by a_groups b_groups <report | sort -u)" "b 24 36"
    contains "$(rows fusions a_kernels b_sequence <report)" "10 rotary_embedding_kernel"
}

@test "one model on two vendors' GPUs shows no fusion" {
    finds bert_h100 bert_mi300 ""
    same "$(rows compared typical_kernels groups <report)" $'12 4\n12 4'
    finds timesformer_h100 timesformer_mi300 ""
    same "$(rows compared typical_kernels groups <report)" $'36 12\n36 12'
    finds qwen_h100 qwen_mi300 "extra 0 1 1"
    same "$(rows differences sequence groups <report)" "fill 24"
    same "$(records note text <report)" ""
}

@test "decoding splits attention" {
    finds sglang_prefill_mi300 sglang_decode_graph_mi300 "split 1 2 1"
}

@test "all-reduces and quantisation are extra work" {
    needs_corpus
    fuse-diff "$(annotated vllm_mixed_piecewise_amd)" "$(annotated vllm_prefill_b200)" >report
    same "$(rows fusions type <report)" ""
    same "$(pick '.table == "alignment" and .type == "extra"' b_class <report | grep -E 'collective|quant' | sort | xargs)" \
        "collective collective quant quant"
}

@test "a trace does not differ from itself" {
    for name in qwen_mi300 compiled_mi300 vllm_decode_graph_amd multirank_rank0 gpuonly_mi210; do
        finds "$name" "$name" ""
    done
}

@test "two ranks of one job show no fusion" {
    needs_corpus
    same "$(fuse-diff "$(annotated multirank_rank0)" "$(annotated multirank_rank1)" | rows fusions type)" ""
}
