# Bash completion for profpipe's programs and recipes. It reads their --help, so it keeps no list of
# options, and knows a user's own recipes too. Where it offers nothing, bash offers file names.
# shellcheck shell=bash

# _profpipe_options COMMAND...: prints "LETTER NAME [PLACEHOLDER]" for each option, as in
# "-o --output FILE". LETTER is a dot where there is none.
_profpipe_options() {
    "$@" --help 2>/dev/null </dev/null |
        sed -nE 's/^      --/  ., --/; s/^  (-.|\.), (--[a-z0-9-]+( [^ ]+)?).*/\1 \2/p'
}

# Adds the words that start with $current. Unlike `compgen -W`, it expands nothing in them.
_profpipe_offer() {
    local word

    for word; do
        [[ $word != "$current"* ]] || COMPREPLY+=("$word")
    done
}

_profpipe() {
    local command=("${1/#\~/$HOME}") current=$2 previous=$3
    local word letter name placeholder names=() choices

    COMPREPLY=()
    # Bash makes three words of --name=value.
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $word != -- ]] || return 0
        if [[ ${command[-1]##*/} == profpipe && $word != -* ]]; then
            command+=("${word/#\~/$HOME}")
        fi
    done

    while read -r letter name placeholder; do
        names+=("$name")
        if [[ $placeholder && ($previous == "$name" || $previous == "${letter#.}") ]]; then
            IFS='|' read -ra choices <<<"$placeholder"
            ((${#choices[@]} == 1)) || _profpipe_offer "${choices[@]}"
            return 0
        fi
    done < <(_profpipe_options "${command[@]}")

    if [[ $current == -* ]]; then
        _profpipe_offer "${names[@]}" --version
    elif [[ ${command[-1]##*/} == profpipe ]]; then
        mapfile -t names < <("${command[@]}" list 2>/dev/null)
        _profpipe_offer list "${names[@]%%  *}"
    fi
}
