#!/usr/bin/env bats

load helpers

kept() {
    span-filter "$@" | pick '.kind != "row" and .ts_ns' name | xargs -d '\n'
}

mixed() {
    range Scan 0 10 1 polars
    range 'f(int, int)' 1 9 1 cudf
    work kernel 2 5
    echo '{"kind":"mark","ts_ns":3,"pid":1,"tid":1,"domain":"cudf","name":"tick"}'
    range Join 20 30 2 polars
    work memcpy 25 7 2 8
}

queries() {
    range before 0 50 2
    work kernel 10 1 2
    range straddler 60 120 2
    work kernel 70 2 2
    work kernel 80 4 3
    range touching 90 100 3
    range 'Query 1' 100 200 1 driver
    work kernel 100 8 3
    echo '{"kind":"kernel","ts_ns":150,"dur_ns":256,"name":"orphan"}'
    range overrun 190 260 2
    work kernel 200 16 3
    work kernel 250 32 2
    work kernel 260 64 2
    range 'Query 2' 300 400 1 driver
    work kernel 399 128 1
}

@test "domains and names select ranges and marks, and leave GPU work alone" {
    same "$(mixed | kept --domain polars)" 'Scan k2 Join k25'
    same "$(mixed | kept --name 'Join, f(int, int)')" 'f(int, int) k2 Join k25'
    same "$(mixed | kept --name Join --match '^ti')" 'k2 tick Join k25'
    same "$(mixed | kept -i --match 'scan|join' --exclude Join)" 'Scan k2 k25'
    same "$(mixed | kept --exclude-match n)" 'k2 tick k25'
}

@test "process, thread, device and kind" {
    same "$(mixed | kept --pid 8)" k25
    same "$(mixed | kept --tid 2)" 'Join k25'
    same "$(mixed | kept --device 1 --kind kernel,mark)" tick
}

@test "a window keeps a range that straddles it whole, with the work that it launched" {
    same "$(queries | kept --window 'Query 1')" 'straddler k70 Query 1 k100 overrun k250'
    same "$(queries | span-filter --window 'Query 1' | cp-sweep | kern-attr |
        rows ranges name host_ns kernel_ns)" 'straddler 60 2
Query 1 100 0
overrun 70 32
(no range) - 8'
}

@test "a range that is not selected keeps no work outside the window" {
    same "$(queries | kept --window 'Query 1' --name overrun)" 'k100 overrun k250'
}

@test "reports the windows, their wall time and what was left out" {
    queries | span-filter --window '^Query' >out
    same "$(rows selection windows window_wall_ns ranges range_wall_ns gpu_ns dropped_gpu_ns <out)" \
        '2 300 4 340 170 341'
    same "$(rows windows name ts_ns dur_ns <out)" $'Query 1 100 100\nQuery 2 300 100'
    contains "$(records note text <out)" '1 GPU operation with no launch record'
}

@test "--from and --to act as a window, and place work without a launch by its start" {
    same "$(queries | kept --from 110ns --to 0.19us)" 'straddler k70 Query 1 orphan'
    same "$(queries | kept --from 300ns)" 'Query 2 k399'
}

@test "a tiny --memory gives the same bytes" {
    gzip -dc "$DATA/synthetic-polars.sqlite.gz" | nvtx-extract >in
    span-filter --window 'Iteration 1' in >large
    span-filter --window 'Iteration 1' --memory 1K in | cmp - large
    [ "$(records kernel name <large | wc -l)" -gt 0 ]
}

@test "what matches nothing is said" {
    queries >in
    refuses 'no domain is named x; the profile has default, driver' span-filter --domain x in
    refuses "no range's name matches /Query 9/" span-filter --window 'Query 9' in
    refuses "no range's name matches /Query/" span-filter --window Query --window-domain default in
    contains "$(span-filter --name absent in | records note text)" 'kept none of the 6 ranges'
}

@test "a table that was measured before the filter gets a warning" {
    queries >in
    contains "$(cp-sweep in | span-filter --domain default | records note text)" \
        "the table 'ranges' was measured before span-filter"
    lacks "$(span-filter --window Query in | span-filter | records note text)" measured
}

@test "a domain with no ranges is known all the same" {
    echo '{"kind":"domain","name":"quiet"}' >in
    same "$(span-filter --domain quiet in | rows selection ranges)" 0
}

@test "mistakes in options" {
    refuses "--match: bad pattern 'read('" span-filter --match 'read('
    refuses '--from takes a time such as' span-filter --from 5
    refuses '--from must be earlier' span-filter --from 2s --to 1s
    refuses "not 'row'" span-filter --kind row
}
