#!/usr/bin/env bats

load helpers

# With 1.50 as 1.5, whichever version of jq reads it next.
respelled() {
    jq '(.. | numbers) += 0'
}

row() {
    printf '{"kind":"row","table":"%s",%s}\n' "$1" "$2"
}

# sides LABEL VENDOR LABEL VENDOR
sides() {
    row sides '"side":"a","label":"'"$1"'","vendor":"'"$2"'","gpu":"First","phase":"all","kernels":7,"kernel_ns":2500001,"layers":2,"compute_capability":"9.0","memory_bytes":1610612736,"sms":132,"warp_size":32'
    row sides '"side":"b","label":"'"$3"'","vendor":"'"$4"'","phase":"all","kernels":9,"kernel_ns":4000000,"layers":1'
}

# comparison SIDES...
comparison() {
    {
        sides "$@"
        row operations '"name":"gemm","a_count":4,"b_count":8,"a_ns":1005000,"b_ns":3000000,"status":"slower","a_kernel":"k<1, 2>","b_kernel":"Cijk","a_stem":"k","a_op":"aten::mm"'
        row operations '"name":"norm","a_count":3,"b_count":0,"a_ns":4000,"b_ns":0,"status":"a_only","a_kernel":"=1+1"'
        row kernels '"operation":"gemm","side":"a","name":"k<1, 2>","count":4,"ns":1005000'
        row kernels '"operation":"gemm","side":"b","name":"Cijk","count":8,"ns":3000000'
        row stacks '"operation":"gemm","side":"a","stack":"main;f\\;g"'
        row layers '"layer":0,"a_count":2,"b_count":3,"a_ns":2000000,"b_ns":1000000,"status":"faster"'
        row layers '"layer":"(no layer)","a_count":1,"b_count":1,"a_ns":1,"b_ns":1,"status":"similar"'
        row layers '"layer":1,"a_count":2,"b_count":0,"a_ns":500000,"b_ns":0,"status":"a_only"'
    } | framed
}

fusion() {
    {
        sides AMD AMD NVIDIA NVIDIA
        row compared '"side":"a","kernels":60,"steps":2,"groups":8,"matched":8'
        row compared '"side":"b","kernels":12,"steps":1,"groups":4,"matched":3'
        row launches '"class":"elementwise","a_count":24,"b_count":4'
        row launches '"class":"reduce","a_count":8,"b_count":0'
        row opportunities '"class":"elementwise","fused_by":"b","a_count":24,"b_count":4,"a_ns":1234500,"b_ns":100000,"groups":6,"total_groups":8'
        row fusions '"finding":1,"type":"fusion","fused_by":"b","a_kernels":2,"b_kernels":1,"evidence":"why","a_groups":6,"a_occurrences":12,"b_occurrences":8'
        for _ in 1 2; do
            row alignment '"finding":1,"a_class":"reduce","b_class":"norm"'
            row alignment '"finding":1,"a_class":"elementwise"'
        done
    } | framed
}

csv() {
    fmt-compare "$@" | tr -d '\r'
}

@test "operations: trace1 is the candidate" {
    same "$(comparison Old NVIDIA New NVIDIA | csv)" \
        "operation,new_count,old_count,new_avg_us,old_avg_us,new_total_ms,old_total_ms,ratio,gap_ms,status,new_kernel,old_kernel,new_cpu_op,old_cpu_op
gemm,8,4,375.00,251.25,3.00,1.01,1.493,2.00,slower,Cijk,\"k<1, 2>\",,aten::mm
norm,0,3,,1.33,0.00,0.00,,0.00,trace2_only,,'=1+1,,"
    same "$(comparison a AMD b AMD | fmt-compare | grep -c $'\r$')" 3
}

@test "operations: against NVIDIA, trace1 is AMD in either order" {
    same "$(comparison AMD AMD NVIDIA NVIDIA | csv | cut -d, -f1-10)" \
        "operation,amd_count,nvidia_count,amd_avg_us,nvidia_avg_us,amd_total_ms,nvidia_total_ms,ratio,gap_ms,status
gemm,4,8,251.25,375.00,1.01,3.00,0.670,-2.00,faster
norm,3,0,1.33,,0.00,0.00,,0.00,trace1_only"
    contains "$(comparison NVIDIA NVIDIA AMD AMD | csv)" $'nvidia_cpu_op\ngemm,8,4,'
}

@test "layers" {
    same "$(comparison old AMD new AMD | csv --layers)" \
        "layer,new_kernels,old_kernels,new_total_ms,old_total_ms,ratio,gap_ms,status,in_both
0,3,2,1.00,2.00,0.500,-1.00,faster,true
1,0,2,0.00,0.50,0.000,-0.50,trace2_only,false"
}

@test "labels make neither formulas, nor more columns, nor two of one name" {
    contains "$(comparison '@SUM(1)' AMD 'x,\"y' AMD | csv --layers)" "layer,\"x,\"\"y_kernels\",'@sum(1)_kernels,"
    contains "$(comparison run AMD RUN AMD | csv --layers)" layer,trace1_kernels,trace2_kernels,
}

@test "figures are exact beyond a double's reach" {
    {
        sides x AMD y AMD
        row operations '"name":"n","a_count":1,"b_count":3,"a_ns":1,"b_ns":"3000000000000004999","status":"slower"'
    } | framed >big
    same "$(csv big | tail -1 | cut -d, -f4,6,8)" 1000000000000001.67,3000000000000.00,1000000000000001666.333
}

@test "the JSON of a comparison" {
    comparison AMD AMD NVIDIA NVIDIA | fmt-compare -o spelled.json
    comparison AMD AMD NVIDIA NVIDIA | fmt-compare -o spelled.json.gz
    gunzip <spelled.json.gz | cmp - spelled.json
    respelled <spelled.json >out.json
    same "$(jq -c keys_unsorted out.json)" '["metadata","operations","layers"]'
    same "$(jq -c .metadata out.json)" '{"phase":"all","trace1_platform":"AMD","trace1_gpu":"First","trace1_device":{"compute_capability":"9.0","total_memory_gb":1.5,"sm_count":132,"warp_size":32},"trace1_kernels":7,"trace1_total_ms":2.500001,"trace1_layers":2,"trace2_platform":"NVIDIA","trace2_gpu":null,"trace2_device":{"compute_capability":null,"total_memory_gb":null,"sm_count":null,"warp_size":null},"trace2_kernels":9,"trace2_total_ms":4,"trace2_layers":1}'
    same "$(jq -c '.operations[0] | with_entries(select(.key | startswith("trace2") | not))' out.json)" \
        '{"operation":"gemm","trace1_count":4,"trace1_avg_us":251.25,"trace1_total_ms":1.005,"ratio":0.67,"gap_ms":-1.995,"status":"faster","trace1_kernel":"k<1, 2>","trace1_cpu_op":"aten::mm","trace1_pattern":"k","trace1_kernels":[{"name":"k<1, 2>","total_us":1005,"count":4,"avg_us":251.25}],"trace1_python_stacks":[["main","f;g"]]}'
    same "$(jq -c '.operations[1] | [.ratio, .trace2_avg_us, .trace2_kernels, .trace1_kernel]' out.json)" '[null,null,[],"=1+1"]'
    same "$(jq -c '.layers[1]' out.json)" \
        '{"layer":1,"trace1_kernels":2,"trace2_kernels":0,"trace1_total_ms":0.5,"trace2_total_ms":0,"ratio":null,"gap_ms":0.5,"status":"trace1_only","in_both":false}'
}

@test "fusion: ratios are per group and per step" {
    same "$(fusion | csv)" \
        "kernel_type,amd_count,nvidia_count,amd_time_ms,nvidia_time_ms,time_ratio,launch_ratio,fused_by,groups_affected,total_groups
elementwise,24,4,1.235,0.100,6.173,3.000,NVIDIA,6,8"
    same "$(fusion | fmt-compare --format json | respelled | jq -c 'to_entries[] | [.key, .value]')" \
        '["metadata",{"trace1_gpu":"First","trace1_total_kernels":60,"trace1_correlation_groups":8,"trace2_gpu":null,"trace2_total_kernels":12,"trace2_correlation_groups":4,"matched_groups":3}]
["global_counts",{"elementwise":{"trace1_count":24,"trace2_count":4,"ratio":3},"reduce":{"trace1_count":8,"trace2_count":0,"ratio":null}}]
["fusion_opportunities",[{"kernel_type":"elementwise","trace1_total":24,"trace2_total":4,"trace1_time_ms":1.2345,"trace2_time_ms":0.1,"time_ratio":6.1725,"ratio":3,"fused_by":"NVIDIA","groups_affected":6,"total_groups":8,"trace1_avg_per_group":3,"trace2_avg_per_group":1}]]
["fusion_mappings",[{"fused_kernel_type":"norm","unfused_sequence":["reduce","elementwise"],"evidence":"fusion by NVIDIA; why","pattern_count":12,"pattern_confidence":0.75,"fused_count":8}]]'
}

@test "notes go to standard error" {
    fusion | sed '1a{"kind":"note","level":"warning","text":"mind this"}' >report
    run -0 --separate-stderr fmt-compare report
    # shellcheck disable=SC2154 # bats sets it.
    same "$stderr" "fmt-compare: warning: mind this"
    lacks "$output" mind
    fusion | sed '1a{"kind":"finding","topic":"cost","text":"It is dear."}' >report
    run -0 --separate-stderr fmt-compare report
    same "$stderr" "fmt-compare: note: It is dear."
}

@test "input that is cut, doubled or no comparison gives no output" {
    comparison x AMD y AMD >whole
    head -n -1 whole >short
    refuses short fmt-compare short
    same "$output" ""
    refuses short fmt-compare -o out.csv short
    [ ! -e out.csv ]
    refuses 'a second source' fmt-compare <(cat whole whole)
    refuses 'not a comparison' fmt-compare <(range a 0 1 | framed)
    refuses "no row for side a" fmt-compare <(grep -v First whole)
    refuses "table 'operations', row 2: \"many\" is no count" fmt-compare <(sed 's/"a_count":3/"a_count":"many"/' whole)
    same "$output" ""
    refuses '--layers needs' fmt-compare --layers <(fusion)
}

@test "BERT's attention is three times slower on AMD, whichever comes first" {
    needs_corpus
    for pair in "h100 mi300" "mi300 h100"; do
        trace-diff "$CORPUS/kineto/bert_${pair% *}.json.gz" "$CORPUS/kineto/bert_${pair#* }.json.gz" >report
        contains "$(csv report)" $'\nattention,4,4,28.41,9.35,0.11,0.04,3.038,0.08,slower,attn_fwd,'
    done
    same "$(fmt-compare --format json report | jq -c '[.metadata.trace1_total_ms, .metadata.trace2_total_ms, (.layers | length)]')" \
        '[0.388344,0.307197,4]'
}

@test "a gap agrees with its status where the numbers of steps differ" {
    {
        row sides '"side":"a","label":"old","steps":4'
        row sides '"side":"b","label":"new","steps":2'
        row operations '"name":"gemm","a_count":4,"b_count":2,"a_ns":24000000,"b_ns":18000000,"status":"slower"'
        row layers '"layer":0,"a_count":4,"b_count":2,"a_ns":24000000,"b_ns":18000000,"status":"slower"'
    } | framed >report
    same "$(csv report | sed 1d)" "gemm,2,4,9000.00,6000.00,18.00,24.00,1.500,6.00,slower,,,,"
    same "$(csv --layers report | sed 1d)" "0,2,4,18.00,24.00,1.500,6.00,slower,true"
}
