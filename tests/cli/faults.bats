#!/usr/bin/env bats
# Whatever goes wrong around a program, it does not end well with a wrong report, harm an earlier
# output, or leave a process. Only SIGKILL may leave a temporary file.
# shellcheck disable=SC2016,SC2086,SC2154 # Jobs are split into words; bats sets $stderr.

load helpers
load msop

# Each job takes -o, and its last word is an input.
DECODERS=('nvtx-extract in/run.sqlite' 'trace-decode --threads 3 in/trace.json'
    'rocprof-decode in/rocpd.db'
    'npu-decode in/npu.db' 'msop-decode in/frames.bin' 'prof-decode in/trace.json.gz')
READERS=({cp-{sweep,walk,replay},gpu-idle,io-rate,mem-peak,kern-{attr,class,cost,layers,stats,steps},span-{filter,sort}}' in/stream'
    {prof-verdict,rank-skew,table-merge,fmt-{html,table,trace},'kern-capture in/capture'}' in/stream'
    {trace,fuse}'-diff in/stream in/stream' 'op-diff in/launch in/launch' 'fmt-compare in/diff'
    'job-diff in/job.ndjson in/job.ndjson')
RECIPES=('profpipe summary in/trace.json.gz' 'profpipe report --format html in/trace.json.gz'
    'profpipe compare in/stream in/trace.json.gz')
JOBS=("${DECODERS[@]}" "${READERS[@]}" "${RECIPES[@]}")
FOLDER_JOB='profpipe msop-report --input in/frames.bin'

setup_file() {
    PATH=$BUILD/bin:$BUILD/tests:$PATH
    mkdir "$BATS_FILE_TMPDIR/in"
    cd "$BATS_FILE_TMPDIR/in" || return
    prof-synth --scenario transformer --steps 2 --layers 2 -o run.sqlite
    prof-synth --scenario transformer --steps 2 --layers 2 -o trace.json
    prof-synth --scenario transformer --steps 2 --layers 2 --format npu -o npu.db
    gzip -k trace.json run.sqlite
    profpipe annotate trace.json | grep -v '"level":"warning"' | gpu-idle | kern-stats | cp-sweep |
        kern-attr -o stream
    least_capture >capture
    prof-job --data 2 --steps 2 --layers 1 --traces job >/dev/null
    profpipe summary "$PWD/job" -o job.ndjson
    trace-diff -o diff stream stream
    gunzip <"$DATA/synthetic-operator/visualize_data.bin.gz" >frames.bin
    msop-decode -o launch frames.bin

    prof-synth --steps 1 --format rocpd -o rocpd.db
    # These are too large for the least --memory, and the frame for any.
    prof-synth --steps 180 -o large.sqlite
    prof-synth --steps 60 -o large.json
    nvtx-extract -o large.stream large.sqlite
    { frame_header 5 $((1 << 20)) && printf "%-$((1 << 20))s" '{"name":"add"}'; } >large.bin
}

setup() {
    common_setup
    ln -s "$BATS_FILE_TMPDIR/in" in
    $FOLDER_JOB -o folder >/dev/null
    mark_as_earlier
}

# Only a report's own files are replaced, so they keep their content and gain a last line.
mark_as_earlier() {
    echo earlier >out
    printf '\nearlier\n' | tee -a folder/report.html >>folder/report_index.json
}

teardown() {
    [ -z "${leader:-}" ] || kill -KILL -- "-$leader" 2>/dev/null || true
    no_failure_was_missed
}

# limited 'ULIMIT-OPTIONS' COMMAND...
limited() (
    ulimit $1 && exec "${@:2}"
)

# writing_to FILE COMMAND...
writing_to() {
    "${@:2}" >"$1"
}

earlier_is_whole() {
    same "$(<out) $(tail -qn1 folder/report.html folder/report_index.json | xargs)" 'earlier earlier earlier'
}

no_trace_is_left() {
    local left
    left=$(compgen -G '.profpipe*' || compgen -G 'folder/.profpipe*' || compgen -G "$TMPDIR/.profpipe*") || true
    earlier_is_whole && same "$left" ''
}

target_of() {
    [ "$1" = "$FOLDER_JOB" ] && echo folder || echo out
}

# failing_allocation NUMBER COMMAND...
failing_allocation() {
    FAILING_ALLOCATION=$1 LD_PRELOAD=$BUILD/tests/failing-malloc.so "${@:2}"
}

# survives_allocations TRIES PERCENT JOB: each try fails one of that last part of its allocations.
survives_allocations() {
    local count span try number code target=out page=
    [ "$3" != "$FOLDER_JOB" ] || target=folder page=/report.html

    failing_allocation 0 $3 -o "want-$target" >/dev/null 2>messages
    count=$(sort -n messages | tail -n 1) count=${count% allocations} span=$((count * $2 / 100))
    for ((try = 0; try < $1; try++)); do
        number=$((count - (try * span + RANDOM % span) / $1)) code=0
        echo "$3: allocation $number"
        failing_allocation $number $3 -o $target >/dev/null 2>messages || code=$?
        if [ $code -eq 0 ]; then
            cmp "want-$target$page" $target$page
            mark_as_earlier
        else
            same $code 2
            contains "$(<messages)" memory
        fi
        no_trace_is_left
    done
}

has_ended() {
    ! pgrep -s "$leader" -r D,R,S,T >/dev/null
}

# hold JOB: starts it in a session of its own, with a FIFO for its input, and feeds it all but the
# last bytes through descriptor 7. So it cannot end until `release`.
hold() {
    input=${1##* }
    rm -f fifo
    mkfifo fifo
    setsid env --default-signal ${1% *} fifo -o "$(target_of "$1")" >/dev/null 2>messages 3>&- &
    leader=$!
    exec 7>fifo
    head -c -20 "$input" >&7
}

release() {
    tail -c 20 "$input" >&7 2>/dev/null || true
    exec 7>&-
}

# ends_with STATUS: the job that is held does, and all its processes go.
ends_with() {
    local status=0
    wait "$leader" || status=$?
    eventually has_ended || return
    leader=
    exec 7>&-
    same "$status" "$1"
}

# kill_stage PATTERN [SIGNAL]: the oldest, since a child has the same name until it executes.
kill_stage() {
    eventually pgrep -o -s "$leader" -f "^$1( |\$)" >pid && kill -"${2:-KILL}" "$(<pid)"
}

# stages_of JOB: the programs of a recipe.
stages_of() {
    $1 -o "$(target_of "$1")" -n | sed "s/'[^']*'//g" | tr '|(' '\n' |
        awk 'NF && !seen[$1]++ { print $1 }'
}

@test "the jobs here cover every program" {
    same "$(printf '%s\n' "${JOBS[@]%% *}" fmt-msop | sort -u)" "$(ls "$BUILD/bin")"
}

@test "a full disk is a failure, on standard output and under -o" {
    for job in "${JOBS[@]}"; do
        refuses 'no space left' writing_to /dev/full $job
    done
    for job in "${JOBS[@]}" "$FOLDER_JOB"; do
        run -2 limited '-f 0' $job -o "$(target_of "$job")"
        contains "$output" 'too large'
        no_trace_is_left
    done
}

@test "-o writes through a dangling link, or fails and keeps it" {
    ln -s ../second folder/first
    ln -s "$PWD/end" second
    ln -s absent/end astray
    ln -s loop loop
    refuses 'no such file' span-sort -o folder/first absent
    [ ! -e end ]
    span-sort -o folder/first in/stream
    cmp end <(span-sort in/stream)
    refuses 'astray: cannot write: no such file' span-sort -o astray in/stream
    refuses 'loop: cannot write: too many levels' span-sort -o loop in/stream
    same "$(stat -c %F folder/first second astray loop | uniq)" 'symbolic link'
}

@test "a full or missing TMPDIR is a failure that names it" {
    spills=({nvtx-extract' in/large.sqlite',trace-decode' --threads 3 in/large.json'}' --memory 64K'
        {span-sort,'span-filter --window .',gpu-idle,cp-{walk,replay},'kern-steps --step .',kern-layers,'kern-capture in/capture','kern-stats --by ts_ns'}' --memory 64K in/large.stream'
        'profpipe '{summary,report,'compare in/stream'}' --memory 64K in/large.json'
        'nvtx-extract in/run.sqlite.gz' 'msop-decode in/large.bin')
    for job in "${spills[@]}"; do
        echo "$job"
        TMPDIR=absent refuses 'absent: cannot create a temporary file' $job -o out
        refuses "$TMPDIR: cannot write a temporary file" limited '-f 1' $job -o /dev/null
        no_trace_is_left
    done
    TMPDIR=absent refuses absent profpipe msop-report -i in/large.bin -o folder
    no_trace_is_left
}

@test "a small profile needs no temporary file" {
    for job in {summary,report,efficiency,annotate,'compare in/trace.json','fusion in/trace.json'}' in/trace.json.gz' \
        {summary,report}' in/run.sqlite'; do
        echo "$job"
        profpipe $job -o usual
        TMPDIR=absent profpipe $job -o out
        cmp usual out
    done
    profpipe msop-report -i "$DATA/synthetic-operator" -o expected
    TMPDIR=absent profpipe msop-report -i "$DATA/synthetic-operator" -o folder
    cmp {expected,folder}/report_payload.json
    { frame_header 2 40 && printf %-40s '[{"ph":"X","name":"a","ts":1,"dur":2}]'; } >timeline.bin
    TMPDIR=absent msop-decode timeline.bin >out
    contains "$(cat out)" '"slices":1,"busy_ns":2000'
}

@test "inputs may be read-only, in a read-only folder, and a read-only output is kept" {
    unprivileged=()
    if [ "$(id -u)" -eq 0 ]; then
        unprivileged=(setpriv --bounding-set -dac_override)
        "${unprivileged[@]}" true || skip "root cannot give up the right to write anywhere"
    fi
    rm in
    cp -R "$BATS_FILE_TMPDIR/in" "$DATA/synthetic-operator" .
    mv synthetic-operator in/operator
    chmod -R a-w in out folder
    failed=
    for job in "${DECODERS[@]}" 'table-merge in/stream' "${RECIPES[@]}" \
        'profpipe msop-report -o new -i in/operator'; do
        "${unprivileged[@]}" $job >/dev/null || failed+="$job;"
    done
    run "${unprivileged[@]}" sh -c 'cp-sweep in/stream -o out; $0 -o folder' "$FOLDER_JOB"
    chmod -R u+w in folder
    same "$failed" ''
    same "$output" $'cp-sweep: out: cannot write: permission denied\nfmt-msop: folder: cannot write: permission denied'
    diff -r --exclude operator in "$BATS_FILE_TMPDIR/in"
    diff -r in/operator "$DATA/synthetic-operator"
    no_trace_is_left
}

@test "one failed allocation, even within a library, is a failure or makes no difference" {
    needs_native
    ASAN_OPTIONS+=:verify_asan_link_order=0:detect_leaks=0
    RANDOM=1
    trace-decode -o bare in/trace.json
    for job in "${JOBS[@]}" "$FOLDER_JOB"; do
        survives_allocations 2 100 "$job"
    done
    # SQLite and regexec() can make it look like an absent column, or like no match.
    survives_allocations 12 100 'nvtx-extract --threads 1 in/run.sqlite'
    survives_allocations 8 25 'kern-steps bare'
}

@test "a limit on memory is a failure" {
    limited '-v 30000' span-sort --version >/dev/null 2>&1 || skip 'the sanitizers need more room'
    for job in span-sort 'profpipe summary' 'profpipe compare in/stream' table-merge; do
        refuses 'out of memory' limited '-v 30000' $job -o out <(
            printf '{"kind":"begin","format":1,"source":"'
            head -c 40M /dev/zero | tr '\0' a || true # The job stops reading.
        )
        no_trace_is_left
    done
}

@test "a reader that has gone, as head does, ends every job quietly" {
    mkfifo pipe
    # shellcheck disable=SC2094 # The only reader is closed at once.
    exec 7<>pipe 8>pipe 7<&-
    for job in "${JOBS[@]}" "$FOLDER_JOB -o folder"; do
        code=0
        $job >&8 2>messages || code=$?
        same "$job: $code $(<messages)" "$job: 141 "
        no_trace_is_left
    done
}

@test "Ctrl-C ends every job quietly, and all its processes" {
    for job in "${JOBS[@]}" 'trace-decode --threads 3 in/large.json' "$FOLDER_JOB"; do
        echo "$job"
        hold "$job"
        kill -INT -- "-$leader"
        ends_with 130
        same "$(<messages)" ''
        no_trace_is_left
    done
}

@test "a crash, and the signals of timers and batch systems, leave no temporary file either" {
    ulimit -c 0
    for signal in HUP TERM ALRM USR1 USR2 XCPU ABRT; do
        hold 'span-sort in/stream'
        kill -"$signal" "$leader"
        ends_with $((128 + $(kill -l $signal)))
        no_trace_is_left
    done
}

@test "process 1 of a container ends on a signal too, though the system would spare it" {
    needs_native
    unshare --pid --fork true 2>/dev/null || skip 'no process namespace can be made here'
    hold 'unshare --pid --fork span-sort in/stream'
    eventually compgen -G '.profpipe*'
    kill_stage span-sort TERM
    release
    ends_with 143
    no_trace_is_left
}

@test "SIGKILL of each stage in turn is a failure that names it" {
    needs_native
    for job in "${RECIPES[@]}" "$FOLDER_JOB"; do
        case $job in
        *summary* | *compare*) nested=trace-decode ;;
        *) nested= ;;
        esac
        for stage in $(stages_of "$job") $nested; do
            echo "$job: $stage"
            hold "$job"
            kill_stage "$stage"
            release
            ends_with 2
            grep -E "$stage.* signal 9|$stage failed \(signal 9" messages
            earlier_is_whole
        done
    done
}

@test "SIGKILL of the runner ends all its processes, and they tidy up" {
    [ "$(uname)" = Linux ] || skip 'only Linux tells a process that its parent has died'
    for job in "${RECIPES[@]}" "$FOLDER_JOB"; do
        hold "$job"
        kill -KILL "$leader"
        ends_with 137
        no_trace_is_left
    done
}
