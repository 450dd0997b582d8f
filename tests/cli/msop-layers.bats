#!/usr/bin/env bats
# The folders of msop-decode depend only on those before them, and no files depend on each other.

load helpers

# "USER USED" for each include, without the endings. Those from common/ are left out.
includes() {
    local file header

    cd "$ROOT/cmd/msop-decode" || return
    for file in main.c */*.[ch]; do
        while read -r header; do
            header=$(dirname "$file")/$header
            [ ! -e "$header" ] || echo "${file%.?} $(realpath --relative-to=. "${header%.h}")"
        done < <(sed -n 's/^#include "\(.*\)"/\1/p' "$file")
    done
}

# symbols OPTION: "SYMBOL FILE" for each symbol that nm lists with the option.
symbols() {
    local file

    cd "$ROOT/cmd/msop-decode" || return
    for file in main.c */*.c; do
        nm -gP "$1" "$BUILD/obj/cmd/msop-decode/${file%.c}.o" | awk -v file="${file%.c}" '{print $1, file}'
    done | LC_ALL=C sort
}

calls() {
    LC_ALL=C join -o 1.2,2.2 <(symbols -u) <(symbols --defined-only)
}

upward() {
    awk 'BEGIN { rank["read"] = 1; rank["tables"] = 2; rank["conclusions"] = 3; rank["main"] = 4 }
        { split($1, user, "/"); split($2, used, "/") }
        !rank[user[1]] || rank[user[1]] < rank[used[1]]'
}

@test "no include or call leads to a later folder, or around a circle" {
    (includes) >included
    calls >called
    contains "$(<included)" 'conclusions/verdict tables/summary'
    contains "$(<called)" 'tables/summary read/operation'
    same "$(cat included called | upward)" ''
    cat included called | tsort >order
}

@test "the readers write no records" {
    (symbols -u) | grep -E '^(writer|table|rows)_' >writing
    contains "$(<writing)" 'rows_next tables/summary'
    lacks "$(<writing)" ' read/'
}
