# Gives each launch the "External id" of its innermost operator, as PyTorch does and the generator
# does not. Reads the generator's events, one to a line: one thread, with all operators first, and
# operators and launches each in order of time.
function number(key) {
    match($0, "\"" key "\":[0-9.]+")
    return substr($0, RSTART + length(key) + 3, RLENGTH - length(key) - 3)
}

/"cat":"cpu_op"/ {
    start[++count] = number("ts") + 0
    end[count] = start[count] + number("dur")
    id[count] = number("External id")
}

/"cat":"cuda_(runtime|driver)"/ {
    now = number("ts") + 0
    while (begun < count && start[begun + 1] <= now) stack[++depth] = ++begun
    while (depth && end[stack[depth]] <= now) depth--
    # Not sub(), since mawk keeps every distinct replacement in a list.
    if (depth && match($0, /"args":[{]/))
        $0 = substr($0, 1, RSTART + 7) "\"External id\":" id[stack[depth]] "," substr($0, RSTART + 8)
}

{ print }
