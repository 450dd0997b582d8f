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

@test "every option of a recipe is in a page that its help names" {
    for recipe in "$ROOT"/pipelines/*.yaml; do
        profpipe "$(basename "$recipe" .yaml)" --help >help
        same "$(awk 'length > 80' help)" ""
        pages=$(grep -o '[a-z-]*(1)' help | sed "s|\(.*\)(1)|$ROOT/man/\1.1|" |
            xargs -d '\n' cat "$ROOT/man/profpipe.1")
        while read -r option; do
            [ "$option" = help ] || grep -qE -- "(Fl|,) -$option( |\$)" <<<"$pages" ||
                same "$(basename "$recipe") --$option" "in a page"
        done < <(sed -n 's/^  \(-., \|    \)--\([a-z-]*\).*/\2/p' help)
    done
}

@test "the README and the tour name every page" {
    for page in "$ROOT"/man/*.[1-7]; do
        page=${page##*/}
        contains "$(cat "$ROOT/README.md")" "(man/$page)"
        [ "$page" = profpipe.7 ] || contains "$(cat "$ROOT/man/profpipe.7")" "Xr ${page%.*} ${page##*.}"
    done
}
