#!/usr/bin/env bats
# rank-skew, on constructed ranks, on simulated jobs whose truth is known, and on real ones.
# shellcheck disable=SC2154 # bats sets stderr.

load helpers

# rank NUMBER WORLD OFFSET_US [MEMBERS] -- START:END...: all-reduces of 1 MB in one group, at those
# microseconds of the true clock. MEMBERS replaces their description.
rank() {
    local number=$1 world=$2 offset=$3 call
    local members="\"collective\":\"allreduce\",\"bytes\":1000000,\"group\":\"0\",\"group_size\":$world"
    shift 3
    [ "$1" = -- ] || { members=$1 && shift; }
    shift
    {
        echo "{\"kind\":\"profile\",\"origin_ns\":\"$((5000000000 + offset * 1000))\",\"rank\":$number,\"world_size\":$world}"
        for call; do
            echo "{\"kind\":\"kernel\",\"ts_ns\":${call%:*}000,\"dur_ns\":$((${call#*:} - ${call%:*}))000,\"device\":0,\"stream\":7,\"name\":\"ncclDevKernel_SendRecv\",\"class\":\"collective\",$members}"
        done
    } | framed "rank$number"
}

# in_group NAME SIZE: the MEMBERS of an all-reduce.
in_group() {
    echo "\"collective\":\"allreduce\",\"group\":\"$1\",\"group_size\":$2"
}

# Each transfer takes 100 us. Rank 2 comes last to the first two, and rank 0 to the third.
three_ranks() {
    rank 0 3 0 "$@" -- 1000:1500 3000:3700 9000:9100
    rank 1 3 7000 "$@" -- 1200:1500 3100:3700 8900:9100
    rank 2 3 -300000 "$@" -- 1400:1500 3600:3700 8800:9100
}

# simulate OPTION...: the files `truth`, `job` and, after the stages that explain a straggler, `paths`.
simulate() {
    echo "prof-job $*"
    rm -f job
    prof-job "$@" -o job >truth
    kern-steps job | kern-class | cp-replay | cp-walk --no-tags >paths
}

without_rank() {
    sed "/^{\"kind\":\"begin\".*\"source\":\"rank$1\"/,/^{\"kind\":\"end\"/d" paths
}

# near GOT WANT PERCENT
near() {
    (($1 * 100 >= $2 * (100 - $3) && $1 * 100 <= $2 * (100 + $3))) && return
    echo "$1 is not within $3% of $2" >&2
    return 1
}

SHAPES=('--data 4' '--tensor 4 --data 1' '--tensor 2 --data 3 --overlap'
    '--tensor 2 --data 2 --stages 2 --batches 3 --uneven 30' '--data 3 --stages 3 --uneven 30')

@test "each call is parted into transfer and waiting, whatever the clocks say" {
    three_ranks | rank-skew >out
    same "$(rows rank_waits rank calls arrived_last wait_ns transfer_ns waited_for_ns \
        clock_offset_ns <out | sort)" "0 3 1 1000000 300000 150000 0
1 3 0 800000 300000 0 7000000
2 3 2 200000 300000 850000 -300000000"
}

@test "bus bandwidth follows nccl-tests, over the transfer alone" {
    local pair
    for pair in allreduce:13333 allgather:6666 reduce_scatter:6666 all_to_all:6666 broadcast:10000; do
        three_ranks "\"collective\":\"${pair%:*}\",\"bytes\":1000000,\"group\":\"0\",\"group_size\":3" |
            rank-skew >out
        same "$(rows collective_rates bytes ranks calls transfer_ns <out)" '1000000 3 3 300000'
        same "$(jq '.bus_gb_per_s // empty | . * 1000 + 0.001 | floor' out)" "${pair#*:}"
    done
}

@test "a call that one rank lacks is unmatched, and sends have a column of their own" {
    {
        rank 0 2 0 -- 1000:1500 3000:3700 9000:9100 9500:9900 12000:12300
        rank 1 2 50 -- 3600:3700 8800:9100 9800:9900 12200:12300 |
            sed '$i{"kind":"kernel","ts_ns":13000000,"dur_ns":77,"device":0,"stream":9,"name":"k","class":"collective","collective":"send"}'
    } | rank-skew >out
    same "$(rows rank_waits rank calls wait_ns unmatched_ns point_to_point_ns <out | sort)" \
        "0 4 1100000 500000 -
1 4 200000 - 77"
}

@test "an exchange on all of three ranks is an all-to-all, and on two it names no straggler" {
    three_ranks '"pid":1' | rank-skew >out
    same "$(rows collective_rates collective ranks calls <out)" 'exchange 3 3'
    lacks "$(rows fleet straggler <out)" pipeline
    {
        rank 0 2 0 '"pid":1' -- 1000:1500 3000:3700 8000:9100
        rank 1 2 0 '"pid":1' -- 1400:1500 3600:3700 9000:9100
    } | rank-skew >out
    same "$(rows rank_waits rank wait_ns <out | sort)" $'0 2000000\n1 0'
    contains "$(rows fleet straggler_rank straggler <out)" '- None is named. These ranks send'
}

@test "a repeated rank or another world size is not one job" {
    local other
    for other in '0 2' '1 4'; do
        {
            rank 0 2 0 -- 1000:1500 3000:3700 9000:9100
            rank "${other% *}" "${other#* }" 9 -- 1400:1500 3600:3700 8800:9100
        } | rank-skew >out
        same "$(rows fleet straggler <out)" 'None is named, as these are not one job.'
        same "$(rows rank_waits rank <out)" ''
    done
}

@test "a source without collectives is left out, with a warning" {
    { three_ranks && framed idle </dev/null; } | rank-skew >out 2>errors
    contains "$(cat out errors)" 'idle has no collectives, and is left out'
    same "$(rows rank_waits rank <out | sort | xargs)" '0 1 2'
}

@test "--each passes the events on, adds a rank's rates and records, and replaces its own results" {
    rank 1 3 7000 -- 1200:1500 3100:3700 8900:9100 >in
    rank-skew --each in >out
    same "$(grep '"kind":"kernel"' out)" "$(grep '"kind":"kernel"' in)"
    same "$(rows collectives collective bytes ranks calls ns <out)" 'allreduce 1000000 3 3 1100000'
    same "$(records rank source rank world_size origin_ns start_ns <out)" 'rank1 1 3 5007000000 1200000'
    same "$(records collectives group group_size sort operations calls <out)" \
        '0 3 collective ["allreduce"] [0,1000000,1500000,300000,0,1000000,2200000,600000,0,1000000,5400000,200000]'
    rank-skew --each out | cmp - out
}

@test "--align takes each clock's offset from its origin" {
    three_ranks | rank-skew --align >out
    same "$(records profile rank origin_ns clock_offset_ns <out)" "0 5000000000 0
1 5000000000 7000000
2 5000000000 -300000000"
    same "$(grep -c '"kind":"kernel"' out)" 9
}

@test "the order of the sources changes nothing, and -o gets the same bytes" {
    three_ranks | csplit -sz -f part - '/"kind":"begin"/' '{*}'
    rank-skew part00 part01 part02 >out
    rank-skew -q -o other part02 part00 part01
    cmp out other
}

@test "a stream that is cut short needs --partial" {
    three_ranks | sed '$d' >short
    refuses --partial rank-skew -o out short
    [ ! -e out ]
    rank-skew --partial short >out
    same "$(rows rank_waits calls <out | xargs)" '3 3 3'
}

@test "bad options, kernels and records are refused" {
    three_ranks >in
    refuses 'cannot be combined' rank-skew --each --align in
    work kernel 1 5 | framed >unclassed
    refuses 'put kern-class earlier' rank-skew unclassed
    rank 0 2 0 -- 400000000000000:400000000000001 >far
    refuses 'over nine years' rank-skew far
    rank-skew --each in | grep -v '"kind":"kernel"' | sed '/"kind":"begin"/s/}$/,"events":false}/' >saved
    same "$(rank-skew saved)" "$(rank-skew in)"
    grep -v '"kind":"rank"' saved >orphans
    refuses 'make this report again' rank-skew orphans
    sed 's/"calls":\[0,/"calls":[5,/' saved >damaged
    refuses 'is damaged' rank-skew damaged
}

@test "waits, last arrivals, clocks and bandwidth equal the truth" {
    local seed=0 shape flaws
    for shape in "${SHAPES[@]}"; do
        for flaws in '' '--ragged 80 --lost 20 --late-start 30ms' '--no-marks --slow-rank 1'; do
            # shellcheck disable=SC2086 # They are lists of options.
            simulate --seed $((++seed)) $shape $flaws --clocks 2s --scatter 0ns
            rank-skew paths >out
            same "$(rows rank_waits rank calls arrived_last wait_ns transfer_ns clock_offset_ns <out |
                sort -n)" "$(jq -r '.ranks[] | map(tostring) | join(" ")' truth)"
            same "$(jq '.bus_gb_per_s // empty | round' out | sort -u)" "$(jq .bus_gb_per_s truth)"
        done
    done
}

@test "groups are found without their names, under clocks that drift" {
    local seed
    for seed in 1 2 3; do
        simulate --seed "$seed" --tensor 2 --data 2 --stages 2 --jitter 10 --no-groups --clocks 2s \
            --drift 50
        same "$(rank-skew paths | rows rank_waits rank calls | sort -n)" \
            "$(jq -r '.ranks[] | "\(.rank) \(.calls)"' truth)"
    done
}

@test "a planted straggler is named, with its cause and what the job gains without it" {
    local seed=0 shape cause job gain
    for shape in "${SHAPES[@]:0:3}"; do
        for cause in 'gemm 40 Its gemm kernels' "loader 400 Its host is in 'loader'"; do
            seed=$((seed + 1))
            read -ra job <<<"--seed $seed $shape --clocks 2s --drift 30 --late-start 30ms"
            ((seed % 3)) || job+=(--no-groups)
            read -r what percent sentence <<<"$cause"
            simulate "${job[@]}" --slow-rank $((seed % 4)) --slow "$what" --slow-by "$percent"
            gain=$(($(jq .step_ns truth) - $(prof-job "${job[@]}" | jq .step_ns)))
            rank-skew paths >out
            contains "$(rows fleet straggler_rank why_late <out)" "$((seed % 4)) $sentence"
            near "$(rows fleet straggler_cost_ns <out)" "$gain" 15
        done
    done
}

@test "a straggler in a pipeline is named even if the wait falls in another stage" {
    simulate --data 4 --stages 2 --batches 3 --slow-rank 3 --slow loader --slow-by 400
    rank-skew paths >out
    contains "$(rows fleet straggler_rank why_late <out)" "3 Its host is in 'loader'"
    contains "$(rows fleet straggler_cost <out)" 'at most'
}

@test "a slow loader that only shortens a stage's wait is no straggler" {
    simulate --data 4 --stages 2 --jitter 1 --slow-rank 6 --slow loader --slow-by 400
    same "$(jq .step_ns truth)" "$(prof-job --data 4 --stages 2 --jitter 1 | jq .step_ns)"
    same "$(rank-skew paths | rows fleet straggler_rank)" -
}

@test "groups, stages, missing ranks and flawed recordings give no false straggler" {
    local seed=0 shape flaws
    for shape in "${SHAPES[@]}" '--data 1 --stages 4 --uneven 30'; do
        for flaws in '' '--ragged 80 --lost 20' '--late-start 40ms --no-marks' \
            '--no-groups --drift 30' '--no-groups --jitter 1 --stall-rank 2'; do
            # shellcheck disable=SC2086 # They are lists of options.
            simulate --seed $((++seed)) $shape $flaws --clocks 2s
            same "$({ rank-skew paths && without_rank $((seed % 4)) | rank-skew; } |
                rows fleet straggler_rank | xargs)" '- -'
        done
    done
}

@test "no rank takes the blame for a straggler that is missing" {
    local shape
    for shape in "${SHAPES[@]}"; do
        # shellcheck disable=SC2086 # It is a list of options.
        simulate $shape --slow-rank 1
        same "$(without_rank 1 | rank-skew | rows fleet straggler_rank)" -
    done
}

@test "a job that lacks ranks is never cleared" {
    simulate --data 8 --slow-rank 5
    contains "$(without_rank 5 | rank-skew | rows fleet straggler)" \
        'The job has 8 ranks and only 7 were given, so the straggler may be among the others.'
    simulate --tensor 2 --data 4 --slow-rank 5 --traces traces
    lacks "$(without_rank 5 | rank-skew | rows fleet straggler)" 'The longest wait'
    profpipe summary --format ndjson traces/rank[05].json >out
    [[ $(rows fleet straggler <out) == 'None is named. Rank 5 spends '*'may be among the others.' ]]
}

@test "the wait for a missing rank is not blamed on the network" {
    local rates='.kind == "table" and .id == "collective_rates"'
    simulate --data 4 --slow-rank 1 --slow loader --slow-by 4000 --traces traces
    profpipe summary --format ndjson traces >whole
    profpipe summary --format ndjson traces/rank[023].json >part
    same "$(pick "$rates" title <whole)" 'Collectives, without the waiting'
    same "$(pick "$rates" title <part)" 'Collectives, with any wait for missing ranks'
    contains "$(rows fleet typical <part)" 'A missing rank that comes late would look the same'
    same "$(rows fleet typical <whole | sed 's/.*; //')" '3 of the 4 ranks have this limit.'
}

@test "a stall that does not recur is mentioned and set aside" {
    simulate --stall-rank 2
    contains "$(rank-skew paths | rows fleet straggler)" 'for rank 2, does not recur'
    simulate --jitter 0 --stall-rank 2 --slow-rank 2 --slow loader --slow-by 400
    contains "$(rank-skew paths | rows fleet why_late)" "'loader' for 4.001 ms a step"
}

@test "groups that end a little apart give no false straggler" {
    local rank end
    for rank in 0 1 2 3; do
        end=$((rank % 2 ? 14400 : 14000))
        {
            rank "$rank" 4 0 "$(in_group "t$((rank / 2))" 2)" -- \
                $((rank % 2 ? 1500 : 500)):1800 $((rank % 2 ? 3000 : 4000)):4300 7000:7300 | sed '$d'
            rank "$rank" 4 0 "$(in_group "d$((rank % 2))" 2)" -- $((end - 4000)):$end | tail -n 2
        }
    done >in
    same "$(rank-skew in | rows fleet straggler_rank)" -
}

@test "the one step that is left beside a stall names no rank that is within the scatter" {
    local rank starts=(21000 21300 21600 21900 22200 22500 22800 23700)
    for rank in {0..7}; do
        rank "$rank" 8 0 "$(in_group 0 8)" -- 900:1000 $((rank == 2 ? 17000 : 5000)):17100 "${starts[rank]}:23800" |
            awk '/"kind":"kernel"/ { sub(/}$/, ",\"step\":" step++ "}") } 1'
    done | rank-skew >out
    contains "$(rows fleet straggler_rank straggler <out)" '- None stands out'
    contains "$(rows fleet straggler <out)" 'for rank 2, does not recur'
}

@test "a pipeline's first step shows no lone wait for a rank that was held up itself" {
    simulate --data 4 --stages 2 --batches 4 --uneven 30 --slow-rank 1 --slow-by 100
    rank-skew paths >out
    same "$(rows fleet straggler_rank <out)" 1
    lacks "$(rows fleet straggler <out)" 'does not recur'
}

# typical_gemm STEP:NS...: the time of a step's GEMMs in the record of a rank. A STEP of - is none.
typical_gemm() {
    local pair ts=0
    {
        rank 0 2 0 -- 1:2 | sed '$d'
        for pair; do
            echo "{\"kind\":\"kernel\",\"ts_ns\":$((ts += 10000)),\"dur_ns\":${pair#*:},\"device\":0,\"name\":\"k\",\"class\":\"gemm\",\"step\":${pair%:*}}"
        done | sed 's/,"step":-//'
        echo '{"kind":"end"}'
    } | rank-skew --each | jq '.activities[]?.ns'
}

@test "a typical step lacks a lone stall and work outside steps, but has a pause that recurs" {
    same "$(typical_gemm 0:100 1:100 2:900 3:100 4:100 5:100)" 100
    same "$(typical_gemm 0:100 1:100 2:900 3:100 4:900 5:100)" 500
    same "$(typical_gemm -:70 0:100 -:40)" 100
}

@test "all-to-alls of over eight sizes share a row" {
    local sizes
    for sizes in 8 9; do
        # shellcheck disable=SC2046 # It is a list of calls.
        rank 0 2 0 '"collective":"all_to_all","group_size":2' -- $(seq -f '%g000' "$sizes" | sed 's/\(.*\)0$/&:\11/') |
            awk '/"kind":"kernel"/ { sub(/}$/, ",\"bytes\":" 2000 * ++n "}") } 1' | rank-skew --each >"out$sizes"
    done
    same "$(rows collectives bytes <out8 | sort -n | xargs)" "$(seq 2000 2000 16000 | xargs)"
    same "$(rows collectives bytes calls ns bus_bytes <out9)" '- 9 9000 45000'
}

@test "traces give the waits of the streams, and table-merge names the same rank, also in stages" {
    local rank
    simulate --tensor 2 --data 2 --slow-rank 2 --clocks 1s --traces traces
    for rank in 0 1 2 3; do
        profpipe summary "traces/rank$rank.json" -o "$rank.ndjson"
    done
    table-merge 0.ndjson 2.ndjson >even
    table-merge 1.ndjson 3.ndjson >odd
    rank-skew paths >wanted
    rank-skew ./?.ndjson >saved
    table-merge ./?.ndjson >merged
    table-merge odd even >staged
    for result in saved merged staged; do
        contains "$(rows fleet straggler_rank why_late <"$result")" '2 Its gemm kernels'
        same "$(rows rank_waits rank calls wait_ns clock_offset_ns <"$result" | sort)" \
            "$(rows rank_waits rank calls wait_ns clock_offset_ns <wanted | sort)"
    done
}

# The waits by their definition, where the kernels on standard input pair in order. KEY names a rank.
waits_in_order() {
    jq -rs "map(select(.class == \"collective\" and .kind == \"kernel\")) | group_by($1)"'
        | map(sort_by(.ts_ns) | map(.dur_ns)) | (transpose | map(min) | add) as $transfer
        | to_entries[] | "\(.key) \((.value | add) - $transfer)"'
}

@test "corpus: the ranks of DLRM wait for rank 7" {
    needs_corpus
    local rank
    for rank in {0..7}; do
        prof-decode "$CORPUS/kineto/dlrm_8rank/worker$rank.pt.trace.json.gz" | kern-steps | kern-class |
            tee -a in | jq -c "select(.kind == \"kernel\") | .rank = $rank"
    done >kernels
    rank-skew in >out
    same "$(rows fleet straggler_rank <out)" 7
    same "$(rows rank_waits rank wait_ns <out | sort)" "$(waits_in_order .rank <kernels)"
}

@test "corpus: the two GPUs of one Nsight profile are matched" {
    needs_corpus
    prof-decode "$CORPUS/nsight/triton_2gpu_window.sqlite.gz" | kern-class >in
    same "$(rank-skew --each in | rows rank_waits device wait_ns | sort)" \
        "$(grep -F '"class":"collective"' in | waits_in_order .device)"
}
