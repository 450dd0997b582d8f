#!/usr/bin/env bats
# msop-decode: on-chip memory.

load helpers
load msop

# decode FILE...
decode() {
    frame 5 '{"name":"k"}' >v.bin
    msop-decode --feature onchip "${@/#/--memory-info=}" v.bin
}

@test "the compiler's shape has bits, copies, and a peak that counts shared addresses once" {
    jq -n '{Record: [{scope: "ub", status: "success", error_info: "", memory_info_array: [
        {buffer: "%a = memref.alloc()", extent: 800, offset: [0, 256], life_time_in_ir: [1, 5], is_tmpbuf: true},
        {buffer: "b", extent: 800, offset: [50], life_time_in_ir: [5, 8]},
        {buffer: "c", extent: 1600, offset: [0], life_time_in_ir: [9, 9]}]}]}' >m.json
    decode m.json >out
    same "$(rows onchip_scopes scope buffers peak_bytes peak_at extent_bytes <out)" "ub 3 250 5 356"
    same "$(rows onchip_buffers name copy bytes address first last temporary <out | paste -sd,)" \
        "%a 0 100 0x0 1 5 true,%a 1 100 0x100 1 5 true,b 0 100 0x32 5 8 -,c 0 200 0x0 9 9 -"
    lacks "$(records note text <out)" 'lay out'
}

@test "peaks agree with a count of every byte" {
    jq -n '[foreach range(300) as $i (7; . * 16807 % 65521; {scope: "s\($i % 30)", offset: (. % 61),
        size: (. % 17), start: (. % 13), end: (. % 13 + . % 5)})]' >m.json
    same "$(decode m.json | rows onchip_scopes scope peak_bytes | sort)" "$(jq -r 'group_by(.scope)[]
        | "\(.[0].scope) \([range(18) as $t | [.[] | select(.start <= $t and $t <= .end)
        | range(.offset; .offset + .size)] | unique | length] | max)"' m.json | sort)"
}

@test "an overflow is a warning under either key, in each of several files" {
    echo '{"Record":[{"scope":"ub","status":"fail","error_info":"ub overflow","memory_info_array":[
        {"extent":80,"offset":[],"life_time_in_ir":[0,1]},{"extent":80,"life_time_in_ir":[1,2]}]}]}' >aiv.json
    echo '{"Record":[{"scope":"cc","status":"fail","err_msg":"cc overflow"}]}' >aic.json
    decode aiv.json aic.json >out
    contains "$(<out)" "aiv.json: the compiler could not lay out ub: ub overflow"
    contains "$(<out)" "aic.json: the compiler could not lay out cc: cc overflow"
    same "$(rows onchip_scopes file peak_bytes <out | paste -sd,)" "aiv.json 20,aic.json -"
}

@test "the flat shape has banks, and a buffer that makes no sense is counted" {
    echo '{"scope":"UB","bank_count":48,"items":[{"name":"x","lifetime":[1,2],"size_bytes":"64",
        "address":"0x40","banks":[2,3],"groups":[0]},{"start":5,"end":1,"size":8}]}' >m.json
    decode m.json >out
    same "$(rows onchip_buffers scope name offset bytes banks groups <out)" "UB x 64 64 2 3 0"
    same "$(rows onchip_scopes bank_count <out)" 48
    contains "$(<out)" "m.json: left out 1 value"
}

@test "JSON of neither shape is refused" {
    echo '{"traceEvents":[{"size":3}]}' >m.json
    refuses 'm.json: has neither a "Record" list nor' decode m.json
}

@test "the vendor's fixture" {
    needs_corpus
    msop-decode "$CORPUS/ascend/fixture-misc" >out
    same "$(rows onchip_buffers scope bytes offset first last <out | paste -sd,)" \
        "cc 128 0 1000 2000,cc 128 1024 1000 2000"
    lacks "$(<out)" "could not lay out"
    lacks "$(<out)" cache_sets
}

@test "the reference collection's peaks, in both shapes" {
    make_reference_collection c 2
    want=$(jq -r '.onchip_peak_bytes | to_entries[] | "\(.key) \(.value)"' c/truth.json)
    same "$(msop-decode --feature onchip c | rows onchip_scopes scope peak_bytes)" "$want"
    same "$(decode c/11_onchip_memory/memory_info_flat.json | rows onchip_scopes scope peak_bytes)" "$want"
}
