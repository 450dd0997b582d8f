#!/usr/bin/env bats
# Input past a stated limit is refused soon and in little memory, even if it never ends.
# shellcheck disable=SC2086,SC2154 # Commands are split into words; bats sets $stderr.

load helpers
load msop
load nsight

# bounded COMMAND...: the sanitizers reserve terabytes, so under them only time is limited.
bounded() (
    if bash -c 'ulimit -v 800000 && span-sort --version || false' >/dev/null 2>&1; then
        ulimit -v 800000
    fi
    exec timeout 60 "$@"
)

# endless START CHARACTER: it ends only when its reader has gone.
endless() {
    printf %s "$1"
    tr '\0' "$2" </dev/zero 2>/dev/null || true
}

@test "a stream's line and its nesting" {
    refuses 'longer than the limit of 64 MiB' bounded cp-sweep <(endless '{"kind":"range","name":"' a)
    refuses 'nest' bounded fmt-table <(endless '{"kind":"novelty","a":' '[' | head -c 20M && echo)
}

@test "a trace's strings, numbers and nesting, in an event or beside the events" {
    for start in '{"traceEvents":[{"name":' '{"other":'; do
        refuses '64 MiB' bounded trace-decode <(endless "$start\"" a)
        refuses '64 MiB' bounded trace-decode <(endless "$start" 1)
        refuses 'nest' bounded trace-decode <(endless "$start" '[')
    done
}

@test "an operator's frames, their nesting, and its CSV files" {
    refuses '256 MiB' bounded msop-decode <(frame_header 5 $((1 << 32)) && endless '{' ' ')
    frame 5 "{\"a\":$(printf '[%.0s' {1..1000})" >deep
    refuses 'nest' bounded msop-decode deep
    mkdir folder
    seq -s , 1000 >folder/Memory.csv
    refuses '900' bounded msop-decode folder
}

@test "YAML's size, nesting and aliases" {
    refuses 'larger than 1 MiB' bounded profpipe /dev/zero
    printf 'a: %500000s' '' | tr ' ' '[' | sed 's/^a:\[/a: /' >deep.yaml
    refuses 'lists and maps nest more than 32' bounded profpipe deep.yaml
    { echo 'a0: &a0 x' && for i in {1..40}; do echo "a$i: &a$i [*a$((i - 1)), *a$((i - 1))]"; done; } >wide.yaml
    refuses 'aliases expand this to more than 4 MiB' bounded profpipe wide.yaml
    refuses 'aliases expand this' bounded kern-class --rules wide.yaml /dev/null
    { echo 'a0: &a0 x' && for i in {1..40}; do echo "a$i: &a$i [*a$((i - 1))]"; done; } >chain.yaml
    refuses 'nest more than 32' bounded profpipe chain.yaml
}

@test "a pattern's repeats and nesting" {
    range 'a]+ 123' 0 1 >in
    for pattern in 'a+++++++++++++++++++++++++++++' '((a{99}){99}){99}' '[]a[:digit:]]{1,9999}' \
        "$(printf '(%.0s' {1..50000})"; do
        run -2 bounded span-filter --match "$pattern" in
        [ ${#pattern} -gt 100 ] || contains "$output" 'past the limit'
    done
    for pattern in '^a[]+++++++++++++++++[:space:]]{3}[0-9]{1,1000}$' "$(seq -s '|' 100 1500)"; do
        same "$(span-filter --match "$pattern" in | records range name)" 'a]+ 123'
    done
}

@test "no SQL in an export is run" {
    forever='WITH RECURSIVE n(start) AS (SELECT 1 UNION ALL SELECT start + 1 FROM n)'
    echo "CREATE VIEW NVTX_EVENTS AS $forever SELECT start, 76 AS eventType FROM n;" | make_export view
    refuses 'NVTX_EVENTS is a view' bounded nvtx-extract view

    echo "CREATE TABLE NVTX_EVENTS (start, eventType, text AS (hex(zeroblob(400000000))));" | make_export computed
    refuses 'has a generated column' bounded nvtx-extract computed

    nsight_range a 1 5 | make_export plain
    cp plain baited
    sqlite3 baited "CREATE VIEW bait AS $forever SELECT start FROM n;
        CREATE TRIGGER more AFTER INSERT ON NVTX_EVENTS BEGIN SELECT count(*) FROM bait; END;"
    same "$(bounded nvtx-extract <baited)" "$(nvtx-extract <plain)"
}

@test "an export's texts, and the work that it takes to read" {
    nsight_range a 1 5 'text=hex(zeroblob(5000000))' | make_export long
    refuses 'longer than the limit of 8 MiB' bounded nvtx-extract long

    # Each page of three names the next as all of its 601 children, and the fourth has a row.
    { nsight_range a 1 5 && echo 'CREATE TABLE b (x); CREATE TABLE c (x);
        CREATE TABLE d AS SELECT * FROM NVTX_EVENTS;'; } | make_export tangled
    mapfile -t pages < <(sqlite3 tangled "SELECT rootpage FROM sqlite_master
        WHERE name IN ('NVTX_EVENTS', 'b', 'c', 'd') ORDER BY rowid")
    for i in 0 1 2; do
        # shellcheck disable=SC2046 # One word for each byte.
        bytes 5 0 0 2 88 4 188 0 0 0 0 "${pages[i + 1]}" $(printf '4 188 %.0s' {1..600}) 0 0 0 "${pages[i + 1]}" 1 |
            dd of=tangled bs=4096 seek=$((pages[i] - 1)) conv=notrunc status=none
    done
    refuses 'far more work to read than its size explains' bounded nvtx-extract tangled
}

@test "an export whose strings have lost their key is still read quickly" {
    { nsight_table NVTX_EVENTS && echo "DROP TABLE StringIds; CREATE TABLE StringIds (id, value);
        INSERT INTO StringIds SELECT value, 'name ' || value FROM generate_series(1, 20000);
        INSERT INTO NVTX_EVENTS (start, end, eventType, globalTid, textId)
            SELECT value, value, 59, 1, value FROM generate_series(1, 20000);"; } | make_export keyless
    same "$(bounded nvtx-extract keyless | grep -c '"ts_ns":\([0-9]*\),.*"name":"name \1"')" 20000
}

@test "a sum that would overflow is an error in every program that adds" {
    long=3900000000000000000
    for thread in 1 2 3; do
        range 'ProfilerStep#1' 0 $long $thread default '"payload":1'
    done >events
    for thread in 1 2 3; do
        work kernel $thread $long $thread
    done >>events
    sed 's/"k[123]"/"k"/' events | framed >huge
    for reader in cp-sweep kern-{attr,class,layers,stats,steps} 'io-rate --match Step' \
        'span-filter --to 1s' 'profpipe summary' {trace,fuse}'-diff huge'; do
        echo "$reader"
        refuses '64 bits' $reader huge
    done
    same "$(gpu-idle huge | rows gpu busy_ns)" $((long + 2))
    { range a 0 $long | framed one && range a 0 $long | framed two && range a 0 $long | framed three; } |
        cp-sweep >tables
    refuses '64 bits' table-merge tables
}
