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

@test "the README shows what its commands print" {
    cd "$ROOT"
    count=0
    while read -r command; do
        shown=$(echo "\$ $command" && bash -o pipefail -c "$command")
        contains "$(sed 's/^    //' README.md)" "$shown"
        count=$((count + 1))
    done < <(sed -n 's/^    \$ //p' README.md)
    [ $count -ge 2 ]
}
