#!/usr/bin/env bats
# fmt-table's Markdown, CSV, JSON and NDJSON.
# shellcheck disable=SC2154,SC2016 # bats sets stderr, and backticks are data.

load helpers

setup() {
    common_setup
    framed one >in <<'END'
{"kind":"profile","type":"nsight"}
{"kind":"device","id":0,"name":"A"}
{"kind":"range","ts_ns":1,"dur_ns":2,"name":"r"}
{"kind":"note","level":"warning","text":"mind <b>"}
{"kind":"table","id":"first","columns":[{"name":"n"}]}
{"kind":"table","id":"t","title":"T","key":["name"],"sort":["gap_ns"],"columns":[{"name":"name"},{"name":"gap_ns","title":"Gap","unit":"ns","merge":"sum"},{"name":"fine","detail":true}]}
{"kind":"row","table":"t","name":"a,\"b\"","gap_ns":-1000,"fine":0.125}
{"kind":"row","table":"t","name":"x|y_z <_*`[&","gap_ns":5000}
END
}

named() {
    jq -cn '$ARGS.positional[] | {kind: "row", table: "t", name: .}' --args -- "$@"
}

@test "Markdown keeps names as text" {
    same "$(fmt-table --format markdown --table t in)" '## one

- Profile: nsight
- Device: A

> **Warning:** mind &lt;b&gt;

### T

| name | Gap |
| --- | ---: |
| x\|y_z &lt;\_\*\`\[&amp; | 5.000 µs |
| a,"b" | -1.000 µs |
| **Total** | **4.000 µs** |'
}

@test "CSV is one table, exact and whole, with the rest on standard error" {
    fmt-table --format csv in >out 2>err
    same "$(cat out)" $'name,gap_ns,fine\r\nx|y_z <_*`[&,5000,\r\n"a,""b""",-1000,0.125\r'
    contains "$(cat err)" "one: warning: mind <b>"
    contains "$(cat err)" "--table chooses another: first"
    same "$(fmt-table --format csv --top 1 --columns gap_ns=G,gap_ns% in 2>err)" $'gap_ns,gap_ns_share\r\n5000,1.25\r'
    contains "$(cat err)" "leaves out 1 row"
}

@test "CSV is the table that the options point to" {
    header() {
        fmt-table --format csv "$@" 2>err | first | tr -d '\r'
    }
    same "$(header --table t,first in)" name,gap_ns,fine
    same "$(header --sort n in)" n
    same "$(header --columns first.n in)" n

    { range a 0 9 && work kernel 1 5 && work memcpy 2 7; } >events
    kern-stats events >stats
    same "$(fmt-table --format csv --sort p99_ns --top 5 stats 2>err | cut -d , -f 1)" $'name\nk1'
    same "$(fmt-table --format csv stats stats 2>err | cut -d , -f 2)" $'name\nk1\nk1'
    same "$(fmt-table --format csv --sort bytes stats 2>err | cut -d , -f 1)" $'name\nk2'
    same "$(fmt-table --format csv --table kernels --columns name,p99_ns stats)" $'name,p99_ns\r\nk1,5\r'
    same "$(span-filter --window a events | cp-sweep | header)" domain,name,count,host_ns,self_ns
    same "$(cp-sweep events | cat - <(framed s <<<'{"kind":"table","id":"d","detail":true}') | header)" \
        source,domain,name,count,host_ns,self_ns
}

@test "no text in CSV becomes a formula" {
    named '=1+1' +1 -1 @a $'\tb' $'\rc' ' =d' $'e\nf' 'g;=1' '' >in
    same "$(fmt-table --format csv in)" "$(printf '%s\r\n' name "'=1+1" "'+1" "'-1" "'@a" \
        $'"\'\tb"' "'\\rc" "' =d" $'"e\nf"' '"g;=1"' '""')"
}

@test "CSV of several sources names them, and has the columns of all" {
    same "$({ named a | framed '=s' && framed t <<<'{"kind":"row","table":"t","n":1,"name":"b"}'; } |
        fmt-table --format csv)" $'source,name,n\r\n\'=s,a,\r\nt,b,1\r'
}

@test "JSON is one document with everything" {
    cat in in | fmt-table --format json >out
    same "$(jq -c '.sources | length, (.[0] | .source, .profile, .devices, .notes, [.tables[].id])' out)" '2
"one"
{"type":"nsight"}
[{"id":0,"name":"A"}]
[{"level":"warning","text":"mind <b>"}]
["first","t"]'
    same "$(jq -c '.sources[1].tables[1] | .columns[1], .rows[1]' out)" \
        '{"name":"gap_ns","title":"Gap","unit":"ns","merge":"sum"}
{"name":"a,\"b\"","gap_ns":-1000,"fine":0.125}'
    same "$(fmt-table --format json --top 1 in | jq '.sources[0].tables[1].omitted_rows')" 1
}

@test "large integers and strings of digits keep their form" {
    local members='"a":"9007199254740993","b":18446744073709551615,"c":"007","d":true'
    echo "{\"kind\":\"row\",\"table\":\"t\",$members}" >in
    contains "$(fmt-table --format json in)" "{$members}"
    contains "$(fmt-table --format csv in)" "9007199254740993,18446744073709551615,007,true"
}

@test "NDJSON is the stream without its events" {
    sed '/"kind":"range"/d; 1s/}/,"events":false}/' in >marked
    same "$(fmt-table --format ndjson --top 1 --sort x --columns y in)" "$(cat marked)"
    same "$(fmt-table --format ndjson --events in)" "$(cat in)"
    same "$(fmt-table --format ndjson --table t in)" "$(grep -v first marked)"
    same "$(named a | fmt-table --format ndjson)" "$(named a | framed 'standard input')"
    refuses "the input has first, t" fmt-table --format ndjson --table x in
}

@test "events can be listed in any format" {
    same "$(fmt-table --events --format csv in 2>err)" $'kind,ts_ns,dur_ns,name\r\nrange,1,2,r\r'
    same "$(fmt-table --events --table events --format json in | jq -c '.sources[0].tables[0].rows')" \
        '[{"kind":"range","ts_ns":1,"dur_ns":2,"name":"r"}]'
}

@test "the ending of -o sets the format, unless --format does" {
    for pair in txt:text md:markdown csv:csv json:json ndjson:ndjson other:text; do
        fmt-table -o "out.${pair%:*}" in 2>err
        fmt-table --format "${pair#*:}" in 2>err | cmp - "out.${pair%:*}"
    done
    refuses "the formats are text" fmt-table -o out.html in
    [ ! -e out.html ]
    fmt-table --format json -o out.html in
    cmp out.html out.json
}
