# An msOpProf result, to a page.
# shellcheck shell=bash disable=SC2154 # The settings are run.sh's.

bench_ascend() {
    local blocks=$((scale * ((kernels * 960 + 999999) / 1000000)))

    prof-synth --scenario operator --layout collection --blocks "$blocks" --truth truth -o op
    echo "ascend: a collection of $blocks blocks, $(megabytes op), synthetic"
    verify_truth 'msop-decode op' operator_figures
    echo '  checked against the generator: blocks, memory paths, cache and roofline'
    enter_ascend
}

operator_figures() {
    rows | jq -c -n -f "$generator/operator-answers.jq"
}

adopt_ascend() {
    local file

    ln -s "$1" op
    echo "ascend: $1, $(megabytes op)"
    find op/ -name visualize_data.bin | while read -r file; do
        basic_frame "$file"
    done | jq -c '[.name, (.duration | tonumber * 1000 | round), (.block_dim | tonumber)]' |
        sort -u >recorded 2>/dev/null || : >recorded
    if [ -s recorded ]; then
        msop-decode op | rows | jq -c 'select(.table == "op") | [.name, .dur_ns, .block_dim]' |
            sort -u >got
        # A collection has a replay in each folder, of which the report shows one.
        [[ -s got && -z $(comm -13 recorded got) ]] || fail 'wrong answers from: msop-decode op'
        echo "  checked against jq: each launch's name, duration and blocks, but no other figure"
    else
        echo '  not checked: no visualize_data.bin begins with the basic figures of a launch'
    fi
    enter_ascend
}

# basic_frame FILE: prints the JSON of its first frame, if that is the one of type 5.
basic_frame() {
    local size type

    size=$(od -An -tu8 -N8 "$1")
    type=$(od -An -tu1 -j8 -N1 "$1" 2>/dev/null) || return 0
    ((type != 5)) || head -c $((12 + size)) "$1" | tail -c +13 | tr -d '\0'
}

enter_ascend() {
    baseline 'cat FILES | gzip' 'find op/ -type f -exec cat {} + | gzip'
    measure 'msop-decode op | fmt-html -o report.html' 0.75
    measure 'profpipe summary op'
}
