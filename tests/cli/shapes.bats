#!/usr/bin/env bats
# Inputs that are large enough in one way to leave the paths that ordinary ones take.

load helpers

# long_rows TABLE COUNT MEMBER: rows whose names fill 1 KiB each. MEMBER is scattered below COUNT.
long_rows() {
    awk -v table="$1" -v count="$2" -v member="$3" 'BEGIN {
        printf "{\"kind\":\"table\",\"id\":\"%s\",\"key\":[\"domain\",\"name\"],\"sort\":[\"%s\"]," \
            "\"columns\":[{\"name\":\"name\"},{\"name\":\"%s\",\"merge\":\"sum\"}]}\n", table, member, member
        for (i = 0; i < count; i++)
            printf "{\"kind\":\"row\",\"table\":\"%s\",\"domain\":\"default\",\"name\":\"%01024d\"," \
                "\"%s\":%d}\n", table, i, member, i * 7 % count
    }'
}

@test "rows that wait in a temporary file are joined in any order, and the rest follow" {
    {
        long_rows ranges 10000 calls
        range "$(printf %01024d 9000)" 0 10
        range "$(printf %01024d 2)" 10 30
    } >in
    cp-sweep --no-events in | rows ranges name calls host_ns | awk '{ print $1 + 0, $2, $3 }' >got
    same "$(head -5 got)" $'9000 3000 10\n2 14 20\n0 0 -\n1 7 -\n3 21 -'
    same "$(wc -l <got)" 10000
    sed -n 2p in >twin
    cat twin >>in
    refuses 'two rows with one key' cp-sweep --no-events -o out in
}

@test "fmt-table finds the leaders among rows whose text waits in a temporary file" {
    long_rows long 20000 calls >in
    same "$(fmt-table -q --format csv --top 3 --columns name,calls in 2>/dev/null |
        awk -F, 'NR > 1 { print $1 + 0, $2 + 0 }')" $'2857 19999\n5714 19998\n8571 19997'
    contains "$(fmt-table --top 3 in | grep Total)" 199,990,000
    fmt-table --format ndjson in | sed '1d;$d' | cmp - in
}

@test "fmt-table keeps the order of ties among many rows, and whole numbers of any size" {
    seq 2000 | awk '{ printf "{\"kind\":\"row\",\"n\":%d,\"rest\":%d}\n", $1, $1 % 500 }' >in
    same "$(fmt-table --format csv --sort rest --top 5 --columns n in 2>/dev/null | tr -d '\r' | xargs)" \
        'n 499 999 1499 1999 498'
    printf '{"kind":"row","n":%s}\n' 0 -1 2147483647 2147483648 >in
    same "$(fmt-table --format csv in | tr -d '\r' | xargs)" 'n 0 -1 2147483647 2147483648'
}

@test "trace-diff follows a profile's frames to the stacks that kern-attr would tag" {
    awk -v shape=deep-frames -v kernels=3 -f "$BATS_TEST_DIRNAME/../bench/shapes.awk" >trace.json
    profpipe annotate --python --shapes --grid trace.json -o stream
    profpipe annotate --python --no-frames trace.json -o bare
    lacks "$(grep '"kernel"' bare)" '"stack"'

    trace-diff --by stack trace.json stream | rows groups stack >got
    seq -f 'model/layers/decoder.py(%g): forward' 0 9999 | paste -sd';' | cmp - got
}
