# Tiny msOpProf files, for tests:
#
#     { frame 5 '{"name":"add"}' && source_frame a.asc 'int x;'; } >visualize_data.bin

# bytes VALUE...
bytes() {
    # shellcheck disable=SC2059 # The format is made of octal escapes.
    printf "$(printf '\\%03o' "$@")"
}

# frame_header TYPE CONTENT_SIZE [VERSION]
frame_header() {
    local padding=$((-$2 & 3))
    local size=$(($2 + padding))

    bytes $((size & 255)) $((size >> 8 & 255)) $((size >> 16 & 255)) $((size >> 24 & 255)) \
        $((size >> 32 & 255)) 0 0 0 "$1" "$padding" "${3:-90}" 90
}

# padded TEXT MULTIPLE
padded() {
    local LC_ALL=C

    printf %s "$1"
    head -c $((-${#1} & ($2 - 1))) /dev/zero
}

# frame TYPE JSON [VERSION]
frame() {
    local LC_ALL=C

    frame_header "$1" ${#2} "${3:-}"
    padded "$2" 4
}

# source_frame PATH TEXT
source_frame() {
    local LC_ALL=C

    frame_header 1 ${#2}
    padded "$1" 4096
    padded "$2" 4
}

# manifest FOLDER: declares each subfolder as the block of that name, with the files in it.
manifest() {
    (
        cd "$1" || exit
        find . -mindepth 2 -type f -printf '%P\n' | sort | jq -Rn '
            def named($name): map(select(endswith("/" + $name)))[0];
            {schema: "msopprof-collection/v2", blocks: ([inputs] | group_by(split("/")[0]) | map({
                key: (.[0] | split("/")[0]),
                value: {status: "ok", artifacts: {
                    visualize_data: named("visualize_data.bin"), trace: named("trace.json"),
                    memory_info: named("memory_info.json"),
                    csv: (map(select(endswith(".csv")) | {key: split("/")[-1], value: .}) | from_entries)
                }}}) | from_entries)}' >collection_manifest.json
    )
}

# make_reference_collection FOLDER BLOCKS: an independent generator's, with its truth.json.
make_reference_collection() {
    local generator=$CORPUS/../tools/ascend_make.py

    if [ ! -f "$generator" ] || ! command -v python3 >/dev/null; then
        skip "no reference generator beside the corpus"
    fi
    python3 -B "$generator" "$1" "$2"
}
