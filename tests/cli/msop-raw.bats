#!/usr/bin/env bats
# msop-decode: the CSV files as tables.

load helpers
load msop

@test "a stamped file has its columns by name, and NA and N/A are absent" {
    mkdir p
    printf 'block_id,aic_time(us),hit_rate(%%),\n0,1.500000,NA,\nNA,N/A,NA,\n' >p/L2Cache_20261118104353997.csv
    msop-decode --feature raw p >out
    same "$(rows raw_l2cache row block_id aic_time_us hit_rate_pct <out | paste -sd,)" "1 0 1.5 -,2 - - -"
    same "$(rows csv_files name id columns rows <out)" "L2Cache raw_l2cache 3 2"
}

@test "a heading can be anything, and stays as the title" {
    mkdir p
    printf '%s\n' 'kind,table,a,a,a_2,"say ""x"" \",μ,row,ts_ns,pid,name' 1,2,3,4,5,6,7,8,x,y,9 >p/Memory.csv
    printf 'Op Name\nadd\n' >p/OpBasicInfo.csv
    msop-decode --feature raw p >out
    same "$(rows raw_memory kind_2 table_2 a a_2 a_2_2 say_x unnamed row_2 <out)" "1 2 3 4 5 6 7 8"
    same "$(fmt-table --table raw_memory --format csv out | tr -d '\r' | sed -n '$s/.*,8,//p')" x,y,9
    same "$(jq -r 'select(.kind == "table" and .id == "raw_memory") | .columns[6].title' out)" "say \"x\" \\"
}

@test "the simulator's cores make one table, and share a limit on its rows" {
    mkdir -p p/simulator/core{0,1}.veccore0
    printf 'instr,cycles\nA,1\nB,2\nC,3\nD,4\n' >p/simulator/core0.veccore0/core0.veccore0_instr_exe.csv
    printf 'cycles,instr\n5,E\n' >p/simulator/core1.veccore0/core1.veccore0_instr_exe.csv
    msop-decode --feature raw --max-raw-rows 3 p >out
    same "$(rows raw_instr_exe core instr cycles <out | paste -sd,)" \
        "core0.veccore0 A 1,core0.veccore0 B 2,core1.veccore0 E 5"
    contains "$(<out)" "instr_exe: kept 3 of 5 rows"
}

@test "the roofline run's files stand in only where raw_data has none" {
    mkdir -p c/roofline c/raw_data
    printf 'a,\n1,\n' >c/roofline/Memory.csv
    manifest c
    same "$(msop-decode --feature raw c | rows raw_memory a)" 1
    printf 'a,\n2,\n' >c/raw_data/Memory.csv
    manifest c
    same "$(msop-decode --feature raw c | rows raw_memory a)" 2
}

@test "in a v1 collection too, the roofline run's files stand in" {
    mkdir -p c/roofline
    printf 'a,\n1,\n' >c/roofline/Memory.csv
    manifest c
    jq '{schema: "msopprof-collection/v1", runs: .blocks}' c/collection_manifest.json >old
    mv old c/collection_manifest.json
    same "$(msop-decode --feature raw c | rows raw_memory a)" 1
}

@test "the reference collection's rows are all there" {
    make_reference_collection c 24
    same "$(msop-decode --feature raw c | rows raw_pipeutilization row | wc -l)" "$(jq .csv_rows c/truth.json)"
}
