# Turns the timings of race.bash into tables. Times are those of an entry's fastest run, and memory
# is the most that any of its runs took.
BEGIN {
    FS = "\t"
    memory_limit_mib = 300
    growth_limit = 1.3
}

{
    i = $1
    if (i >= entries) entries = i + 1
    role[i] = $2; title[i] = $3; detail[i] = $4
    if (!(i in wall) || $5 / 1e6 < wall[i]) { wall[i] = $5 / 1e6; cpu[i] = $6 + $7 }
    if ($8 / 1024 > mib[i]) mib[i] = $8 / 1024
    if ($2 == "baseline") baseline = i
    if ($2 != "large") entry_of[$3] = i
}

function heading(ratio) {
    printf "%8s %8s %9s %9s %6s\n", "wall s", "CPU s", "peak MiB", ratio, "limit"
}

function row(i, ratio, limit, ours,    missed) {
    if (limit != "" && ratio > limit + 0) missed = "  (MISSED)"
    if (ours && mib[i] > memory_limit_mib) missed = missed "  (OVER " memory_limit_mib " MiB)"
    printf "%8.2f %8.2f %9.0f %9.2f %6s  %s%s\n", wall[i], cpu[i], mib[i], ratio, limit, title[i],
        missed
}

function pipeline(i,    count, words, w) {
    count = split(detail[i], words, ",")
    row(i, wall[i] / wall[baseline], words[1], 1)
    for (w = 2; w <= count; w++)
        if (words[w] in entry_of)
            printf "%48s%.2f x the speed of %s\n", "", wall[entry_of[words[w]]] / wall[i], words[w]
}

END {
    heading("ratio")
    for (i = 0; i < entries; i++) {
        if (role[i] == "pipeline") pipeline(i)
        else if (role[i] ~ /baseline|peer/) row(i, wall[i] / wall[baseline], "", 0)
    }
    for (i = 0; i < entries; i++) {
        if (role[i] != "large") continue
        if (!large++) {
            print "at " scale " x the size, with the time per event against that above:"
            heading("per event")
        }
        row(i, wall[i] / scale / wall[entry_of[title[i]]], growth_limit, 1)
    }
}
