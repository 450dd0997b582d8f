#!/usr/bin/env bats
# msop-decode against the answers that prof-synth knows by construction.

load helpers

CHIPS=(910b 310p 950)

# generate LAYOUT [OPTION...]: makes the folder `op` and its `truth`, and decodes it into `out`.
generate() {
    rm -rf op
    prof-synth --scenario operator --blocks 5 --layout "$@" --truth truth -o op
    msop-decode op -o out
}

# The generator states no `op` for the simulator, whose duration is its timeline's span.
answers() {
    jq -c 'select(.table == "op" and .simulated | not)' "$1" |
        jq -c -n -f "$ROOT/tests/gen/operator-answers.jq" | sort
}

answers_match() {
    answers truth >wanted
    [ -s wanted ] && answers out | diff wanted -
}

# rows_match TABLE FIELD...
rows_match() {
    rows "$@" <truth | sort >wanted
    [ -s wanted ] && rows "$@" <out | sort | diff wanted -
}

# pipes_match [TOLERANCE]: the files hold six decimals. A pipe that was never busy has no row in
# the truth.
pipes_match() {
    jq -cn --slurpfile want truth --slurpfile got out --argjson tolerance "${1:-2e-6}" '
        def pipes: [foreach .[] as $row (0; if $row.table == "op" then . + 1 else . end;
            {launch: .} + $row | select(.kind == "row" and .table == "pipes" and .max > 0)
            | {key: [.launch, .core, (.pipe | ascii_upcase)], shares: [.min, .median, .max]})]
            | sort_by(.key);
        [($want | pipes), ($got | pipes)] | transpose[] | select(.[0].key != .[1].key
            or any(map(.shares) | transpose[]; (.[0] - .[1] | fabs) > $tolerance))' >differences &&
        same "$(cat differences)" ''
}

no_warnings() {
    same "$(pick '.kind == "note" and .level == "warning"' text <out)" ''
}

# launches_match LAYOUT COUNT, on every chip
launches_match() {
    for chip in "${CHIPS[@]}"; do
        generate "$1" --chip "$chip" --seed "$2"
        answers_match
        pipes_match
        no_warnings
        same "$(grep -c '^{"kind":"begin"' out)" "$2"
        msop-decode --list-launches op -o out
        rows_match launches device kernel launch dur_ns
    done
}

timeline_matches() {
    cp-sweep --no-events out -o swept
    mv swept out
    rows_match ranges name count host_ns
}

@test "one kernel, on every chip" {
    launches_match single 1
}

@test "vector, cube and mix kernels in one folder, on every chip" {
    launches_match kernels 4
}

@test "several devices, on every chip" {
    launches_match devices 8
}

@test "a collection with an aliased block, on every chip" {
    launches_match collection 1
}

@test "CSV files alone give the operator, its blocks and its pipes" {
    for chip in "${CHIPS[@]}"; do
        generate csv --chip "$chip"
        rows_match op name op_type dur_ns block_dim
        rows_match block_durations block dur_ns
        pipes_match 2e-5 # Busy times are rounded to the nanosecond, in a task of some 40 µs.
        no_warnings
    done
}

@test "stamped CSV files are found, with a row for each sub-core of each block" {
    generate kernels
    same "$(rows csv_files name <out | sort | uniq -c | xargs)" \
        "$(printf '4 %s\n' ArithmeticUtilization L2Cache Memory MemoryL0 MemoryUB OpBasicInfo \
            PipeUtilization ResourceConflictRatio | xargs)"
    same "$(pick '.table == "csv_files" and .name == "Memory"' rows <out | xargs)" '5 5 5 15'
    same "$(rows raw_pipeutilization row <out | wc -l)" 30
}

@test "an aliased block's rows are counted once" {
    generate collection
    same "$(rows csv_files rows <out | total)" $((7 * 15 + 1))
}

@test "block ids that wrap past 255 are recovered" {
    prof-synth --scenario operator --blocks 260 --truth truth -o op
    same "$(grep -ao '"core_no":"3"' op/visualize_data.bin | wc -l)" 2
    msop-decode op | grep -E '"table":"(op|block_durations|memory_paths|cache|roofline)"' >out
    answers_match
    rows_match block_durations block subcore dur_ns
}

@test "the simulator gives cycles by instruction, and a timeline that cp-sweep sums" {
    for chip in "${CHIPS[@]}"; do
        generate simulator --chip "$chip"
        answers_match
        no_warnings
        same "$(rows raw_instr_exe cycles <out | total)" \
            "$(rows source_instruction_figures cycles <truth | total)"
        same "$(records flow category <out | uniq -c | xargs)" '15 MTE2ToVECTOR'
        timeline_matches
    done
}

@test "without the simulator's merged files and one core's trace, the rest is used" {
    generate cores --blocks 22
    answers_match
    contains "$(records note text <out)" '1 of 22 cores'
    same "$(records flow category <out | uniq -c | xargs)" '63 MTE2ToVECTOR'
    timeline_matches
}

@test "the sample gives the answers that lie beside it, and says that it is synthetic" {
    cp "$DATA/synthetic-operator.truth.ndjson" truth
    msop-decode "$DATA/synthetic-operator" -o out
    answers_match
    pipes_match
    contains "$(rows verdict stored <out)" "$(rows verdict stored <truth)"
    contains "$(rows op name <out)" Synthetic
}

@test "the sample is what the generator makes now" {
    cp "$DATA/make.sh" .
    BUILD=$BUILD bash make.sh
    cmp synthetic-operator.truth.ndjson "$DATA/synthetic-operator.truth.ndjson"
    diff -r -x '*.gz' synthetic-operator "$DATA/synthetic-operator"
    cmp <(gunzip <synthetic-operator/visualize_data.bin.gz) \
        <(gunzip <"$DATA/synthetic-operator/visualize_data.bin.gz")
}
