#!/usr/bin/env bats
# Files as people save and name them give the clean result, or a message that says what to do.
# shellcheck disable=SC2086,SC2154 # Commands are split into words; bats sets $stderr.

load helpers
load msop

READERS=(nvtx-extract {trace,msop,prof}-decode cp-sweep fmt-table table-merge 'profpipe summary')

setup() {
    common_setup
    prof-synth --steps 1 -o trace.json
    mv trace.json trace
    prof-synth --steps 1 -o run.sqlite
    gunzip <"$DATA/synthetic-operator/visualize_data.bin.gz" >frames
    trace-decode -o stream trace
}

# metrics TEXT: a folder whose CSV of pipes has that header and rows.
metrics() {
    rm -rf folder
    mkdir folder
    printf 'Op Name,Op Type,Task Duration(us),Block Dim,\nadd,vector,7.98,2,\n' >folder/OpBasicInfo.csv
    printf %b "$1" >folder/PipeUtilization.csv
}

@test "a name may hold spaces, a newline, a leading dash, and what a URI or a shell would read" {
    for file in trace run.sqlite frames stream; do
        wanted=$(profpipe summary --format ndjson $file | grep '^{"kind":"row"' | grep -v "\"$file\"")
        [ -n "$wanted" ]
        # shellcheck disable=SC2016 # It must stay as it is.
        for name in $'-a b\n?mode=rw#%41%' 'file:$(x)*;"'\'; do
            cp -- $file "$name"
            profpipe summary --format ndjson -o "./$name.out" -- "$name"
            same "$(grep -Fx "$wanted" -- "$name.out")" "$wanted"
        done
    done
}

@test "any number of blank lines and a byte order mark hide no format" {
    for file in trace stream; do
        { printf '\xef\xbb\xbf' && printf '\r\n%.0s' {1..600} && head -c -1 $file; } >saved
        same "$(prof-decode <saved | tr -d '\r' | grep -v begin)" "$(prof-decode <$file | grep -v begin)"
    done
    printf '\xef\xbb\xbf\r\n\r\n' >blank
    refuses 'blank: is empty' prof-decode blank
}

@test "gzip members, joined anywhere, are one file" {
    for file in run.sqlite frames; do
        { head -c 7 $file | gzip -1 && tail -c +8 $file | gzip -1; } | prof-decode | cmp - <(prof-decode <$file)
    done
}

@test "an archive, another compression, a protobuf, a pointer and UTF-16 get their command" {
    printf 'PK\3\4\24\0' >zip
    tar -cf tar trace
    gzip -1 <tar >tgz
    printf '\x28\xb5\x2f\xfd\4\0' >zstd
    printf '\n\6\x40\1\x50\2\x68\3\n\2\x50\2' >protobuf
    printf 'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n' >pointer
    iconv -t UTF-16 trace >wide
    for reader in "${READERS[@]}"; do
        refuses 'zip: is a zip archive' $reader zip
        contains "$stderr" unzip
        refuses "'tar xf'" $reader tar
        refuses "'tar xf'" $reader tgz
        refuses "'zstd -dc'" $reader zstd
        refuses "'traceconv json'" $reader protobuf
        refuses "'git lfs pull'" $reader pointer
        refuses "'iconv -f UTF-16 -t UTF-8'" $reader wide
    done
    refuses "'iconv -f UTF-16LE -t UTF-8'" prof-decode <(head -c 999 trace | iconv -t UTF-16LE)
    refuses "'iconv -f UTF-32 -t UTF-8'" prof-decode <(head -c 999 trace | iconv -t UTF-32)
}

@test "the wrong program for a format names the right one" {
    for pair in trace:trace-decode run.sqlite:nvtx-extract frames:msop-decode; do
        for reader in nvtx-extract {trace,msop}-decode cp-sweep fmt-table; do
            [ "$reader" = "${pair#*:}" ] || refuses "with ${pair#*:}" "$reader" "${pair%:*}"
        done
        refuses 'not a recipe' profpipe "./${pair%:*}"
        refuses 'check the order of the arguments' kern-class --rules "${pair%:*}" stream
    done
    for reader in nvtx-extract {trace,msop}-decode; do
        refuses 'is a profpipe stream' "$reader" stream
    done
}

@test "a vendor's table in place of a profile names the file to give" {
    echo 'Time (%),Total Time (ns),Instances,Avg (ns),Name' >kernels.csv
    printf '\xef\xbb\xbfStep Id;Name;Accelerator Core;Start Time(us);Duration(us)\r\n' >details.csv
    for reader in prof-decode nvtx-extract trace-decode; do
        refuses 'name the .nsys-rep or .sqlite file' $reader kernels.csv
        refuses 'name the trace_view.json beside it' $reader details.csv
    done
}

@test "a file of no known format is an Nsight report if its name says so" {
    for name in new.nsys-rep old.qdrep; do
        echo 'a later format' >$name
        refuses 'is an Nsight Systems report, not a JSON trace' trace-decode $name
    done
}

@test "a report in place of a stream says how to make one" {
    for format in text markdown json; do
        profpipe summary trace --format $format >report
        refuses '--format ndjson' table-merge report
        refuses '--format ndjson' profpipe summary report
    done
    jq . stream >pretty
    jq -s . stream >array
    refuses "jq -c" prof-decode pretty
    refuses "jq -c '.[]'" prof-decode array
}

@test "a spreadsheet's decimal commas are read, also between quotes, and its thousands are refused" {
    metrics 'block_id,sub_block_id,aiv_time(us),aiv_total_cycles,\n0,vector0,1.25,2250,\n'
    wanted=$(msop-decode folder --feature raw)
    contains "$wanted" 2250
    for saved in 'block_id;sub_block_id;aiv_time(us);aiv_total_cycles\r\n0;vector0;1,25;2250\r\n;;;\r\n' \
        '"block_id","sub_block_id","aiv_time(us)","aiv_total_cycles"\n"0","vector0","1,25","2250"'; do
        metrics "$saved"
        same "$(msop-decode folder --feature raw)" "$wanted"
    done
    metrics 'block_id;sub_block_id;aiv_time(us);aiv_total_cycles\n0;vector0;1,25;2.250.000\n'
    refuses "line 2: '2.250.000' has thousands separators" msop-decode folder
    metrics 'block_id,sub_block_id,aiv_time(us),aiv_total_cycles\n0,vector0,1.25,"2,250"\n'
    refuses 'one decimal mark and no thousands separators' msop-decode folder
}

@test "a file inside a result that Git LFS has not fetched is named" {
    for file in visualize_data.bin PipeUtilization.csv; do
        metrics ''
        rm folder/PipeUtilization.csv
        echo 'version https://git-lfs.github.com/spec/v1' >folder/$file
        refuses "$file: is a Git LFS pointer" msop-decode folder
    done
}

@test "a CSV file's header may be in any letter case, and an impossible share is left out" {
    metrics 'block_id,sub_block_id,aiv_vec_ratio,aiv_mte2_ratio\n0,vector0,0.25,0.5\n'
    wanted=$(msop-decode folder | grep '"table":"verdict"')
    contains "$wanted" 25.0%
    metrics 'BLOCK_ID,SUB_BLOCK_ID,AIV_VEC_RATIO,AIV_MTE2_RATIO\n0,vector0,0.25,0.5\n'
    same "$(msop-decode folder | grep '"table":"verdict"')" "$wanted"
    metrics 'block_id,sub_block_id,aiv_vec_ratio,aiv_mte2_ratio,aiv_mte3_ratio\n0,vector0,25,-1,0.5\n'
    contains "$(msop-decode folder | records note text)" 'compute figures: left out 2 values'
}

@test "headers in upper case give the same rows, in one file or in all" {
    for layout in single simulator; do
        prof-synth --scenario operator --layout $layout --blocks 2 -o $layout
        find $layout -name visualize_data.bin -delete
        msop-decode $layout | grep '^{"kind":"row"' >wanted
        for file in $(find $layout -name '*.csv' | sort); do
            sed -i '1y/abcdefghijklmnopqrstuvwxyz/ABCDEFGHIJKLMNOPQRSTUVWXYZ/' "$file"
            msop-decode $layout | grep '^{"kind":"row"' | cmp - wanted
        done
    done
}

@test "headings in words and ids with a point are read, and a row of totals is refused" {
    metrics 'block_id,sub_block_id,aiv_time(us),aiv_vec_ratio\n10,vector0,1.5,0.25\n'
    wanted=$(msop-decode folder)
    contains "$wanted" '"block":10,'
    metrics 'Block Id,Sub Block Id,Aiv Time(Us),Aiv Vec Ratio\n10.0,vector0,1.5,0.25\n'
    same "$(msop-decode folder)" "$wanted"
    for label in Total ''; do
        metrics "block_id,sub_block_id,aiv_time(us)\n0,vector0,1.5\n$label,,1.5\n"
        refuses 'row 2 below the header names no block' msop-decode folder
    done
    printf 'instr,addr,pipe,cycles\nVADD,4,VECTOR,7\nTotal,4,,7\n' >instr_exe.csv
    refuses 'row 2 below the header names no pipe' msop-decode instr_exe.csv
}

@test "a known CSV file without a known column is named" {
    metrics 'block_id,sub_block_id,Vektor,Laden\n0,vector0,0.25,0.5\n'
    contains "$(msop-decode folder | pick '.level == "warning"' text)" \
        'folder/PipeUtilization.csv is used only as raw data'
    rm folder/OpBasicInfo.csv
    refuses 'folder/PipeUtilization.csv: has no column of figures' msop-decode folder
}

@test "the folder or the table of another profiler is refused" {
    mkdir -p npu/core0.logs npu/traffic_simulator monitor
    printf 'Component,Timestamp(us),Total Allocated(MB)\nAPP,1,2\n' >npu/memory_record.csv
    cp trace npu/trace_view.json
    cp trace npu/traffic_simulator/trace.json
    refuses "such as torch_npu's trace_view.json" msop-decode npu
    refuses 'name the trace or export itself' msop-decode npu/memory_record.csv
    printf 'time,used\n1,2\n' >monitor/memory.csv
    refuses 'name the trace or export itself' msop-decode --feature roofline monitor
}

@test "a file in a result that is empty, a broken link or there twice is named in a warning" {
    metrics 'block_id,sub_block_id,aiv_vec_ratio\n0,vector0,0.25\n'
    wanted=$(msop-decode folder --feature raw,details | grep '^{"kind":"row"')
    gzip -k folder/PipeUtilization.csv
    : >folder/visualize_data.bin
    ln -s absent folder/Memory.csv
    msop-decode folder --feature raw,details >out
    same "$(grep '^{"kind":"row"' out)" "$wanted"
    same "$(pick '.level == "warning"' text <out | cut -d ' ' -f 1)" \
        "$(printf 'folder/%s\n' Memory.csv PipeUtilization.csv.gz visualize_data.bin)"
    metrics 'block_id,sub_block_id,aiv_vec_ratio\n'
    contains "$(msop-decode folder | records note text)" 'PipeUtilization.csv has no rows'
}

@test "a linked launch is found, and once" {
    mkdir -p result/add/0 elsewhere
    cp frames result/add/0/visualize_data.bin
    cp frames elsewhere/visualize_data.bin
    ln -s ../../elsewhere result/add/1
    ln -s .. result/add/up
    ln -s add result/latest
    same "$(msop-decode result | records begin source)" $'result/add/0\nresult/add/1'
}

@test "an output named .gz is compressed, and the ending before that chooses the format" {
    for job in 'trace-decode trace' 'prof-decode stream run.sqlite' 'fmt-html stream'; do
        $job -o out.gz
        gunzip <out.gz | cmp - <($job)
    done
    profpipe summary trace -o out.ndjson.gz
    gunzip <out.ndjson.gz | cmp - <(profpipe summary trace --format ndjson)
    fmt-table out.ndjson.gz --table gpu -o out.CSV.gz
    gunzip <out.CSV.gz | cmp - <(fmt-table out.ndjson.gz --table gpu --format csv)
    refuses 'dropped the events of trace; show a saved report with fmt-table' profpipe summary out.ndjson.gz
}
