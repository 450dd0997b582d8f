#!/usr/bin/env bats
# What -o may replace.

load helpers

setup() {
    common_setup
    cp "$DATA/synthetic-baseline.json.gz" a.json.gz
    cp "$DATA/synthetic-candidate.json.gz" b.json.gz
    range a 0 10 | framed >stream
}

# spares FILE COMMAND...
spares() {
    cp "$1" "$TMPDIR/before"
    refuses 'which an output never replaces' "${@:2}"
    cmp "$1" "$TMPDIR/before"
    same "$(find . -name '.profpipe*')" ''
}

@test "no program or recipe replaces a profile" {
    for program in prof-decode trace-decode 'profpipe summary' 'profpipe report' \
        'profpipe annotate' 'trace-diff b.json.gz' 'fuse-diff b.json.gz' 'profpipe compare b.json.gz'; do
        # shellcheck disable=SC2086 # Some have several words.
        spares a.json.gz $program -o a.json.gz b.json.gz
    done
    for program in cp-sweep table-merge fmt-table fmt-html fmt-trace; do
        spares a.json.gz "$program" -o a.json.gz stream
    done
    ln -s a.json.gz link
    spares a.json.gz fmt-table -o link stream
}

@test "every sort of profile is known by its content" {
    gunzip <a.json.gz >trace
    { printf '\xef\xbb\xbf{"notes":"%9000s",' '' && tail -c +2 trace; } >late-marks
    iconv -f UTF-8 -t UTF-16 trace >wide
    head -c 3000 a.json.gz >cut-short
    gunzip <"$DATA/synthetic-polars.sqlite.gz" >database
    tar cf archive trace
    printf '"ID","Kernel Name"\n0,k\n' >counters.csv
    echo '{"allocations":[]}' >memory.json
    for file in trace late-marks wide cut-short database archive counters.csv memory.json; do
        spares $file fmt-table -o $file stream
    done

    cp -R "$DATA/synthetic-operator" op
    for file in op/*; do
        spares "$file" profpipe summary op -o "$file"
    done
}

@test "every file that a real profiler wrote is spared" {
    needs_corpus
    while read -r file; do
        install -m 644 "$file" copy
        spares copy fmt-table -o copy stream
    done < <(find "$CORPUS" -type f \( -name '*.gz' -o -name '*.bin' -o -name '*.json' -o -name '*.csv' \) \
        -not -path '*/peer/*')
}

@test "a profile that appears while the output is being written is spared" {
    mkfifo pipe
    { fmt-table -o run.sqlite pipe || echo $? >code; } 2>message &
    exec 7>pipe
    gunzip <"$DATA/synthetic-polars.sqlite.gz" | tee run.sqlite >before
    cat stream >&7
    exec 7>&-
    wait $!
    same "$(cat code)" 2
    contains "$(cat message)" 'run.sqlite: is an SQLite database'
    cmp run.sqlite before
}

@test "our own outputs, and other text, are replaced" {
    for ending in txt md csv json html ndjson json.gz; do
        for _ in 1 2; do
            profpipe summary a.json.gz --table classes -o "summary.$ending"
            profpipe compare a.json.gz b.json.gz -o "compare.$ending"
            profpipe summary "$DATA/synthetic-operator" --table raw_memory -o "operator.$ending"
        done
    done
    fmt-trace stream -o view.json.gz
    : >empty
    echo '{"earlier": true}' >earlier.json
    for file in view.json.gz empty earlier.json; do
        fmt-trace stream -o $file
        same "$(trace-decode $file | records range name)" a
    done
}
