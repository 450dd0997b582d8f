#!/usr/bin/env bats

load helpers

@test "every program has help, a version, and a page that lists its options" {
    for folder in "$ROOT"/cmd/*/; do
        program=$(basename "$folder")
        contains "$("$program" --version)" "$program (profpipe) "
        "$program" --help >help
        same "$(awk 'length > 80' help)" ""
        page=$(cat "$ROOT/man/$program.1")
        while read -r option; do
            [ "$option" = help ] || contains "$page" "Fl -$option"
        done < <(sed -n 's/^  \(-., \|    \)--\([a-z-]*\).*/\2/p' help)
        refuses 'unknown option --nonsense' "$program" --nonsense
    done
}

@test "the README shows what the demo prints" {
    cd "$ROOT"
    nvtx-extract tests/data/synthetic-training.sqlite.gz | cp-sweep | kern-attr |
        fmt-table --top 6 >"$TMPDIR/demo"
    contains "$(cat README.md)" "$(sed 's/^./    &/' "$TMPDIR/demo")"
}
