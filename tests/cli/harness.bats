#!/usr/bin/env bats
# The tests themselves can fail: helpers.bash notices what bash and bats would let pass.

load helpers

# outcome BODY: "ok" or "not ok", for a test with that body. Its program prints "right" and exits 1.
outcome() {
    mkdir -p bin
    printf '#!/bin/sh\necho right; exit 1\n' >bin/program
    chmod +x bin/program
    printf 'load "%s"\n%s "inner" {\n%s\n}\n' "$BATS_TEST_DIRNAME/helpers" @test "$1" >inner.bats
    run env -i PATH="$PWD/bin:$PATH" "$BATS_ROOT/bin/bats" --tap inner.bats
    same "$status" "$(grep -c '^not ok' <<<"$output" || true)"
    sed -n 's/ 1 inner$//p' <<<"$output"
}

# shellcheck disable=SC2016 # The inner test expands these.
@test "a stage that fails after the right output fails the test" {
    same "$(outcome 'same "$(echo right | cat)" right')" ok
    same "$(outcome 'same "$(program)" right')" 'not ok'
    same "$(outcome 'same "$(program | cat)" "$(echo right)"')" 'not ok'
    same "$(outcome 'contains "$(program; echo more)" right')" 'not ok'
    same "$(outcome 'cmp <(program) <(echo right)')" 'not ok'
}

@test "a sanitizer's report fails the test, even one that expects a failure" {
    [ -n "${SANITIZED_LINK:-}" ] || skip 'it needs SANITIZE=address,undefined'
    cat >faulty.c <<'END'
#include <stdlib.h>
int main(int count, char **words)
{
    char *volatile block = malloc(4);
    volatile int largest = 2147483647;
    int result = words[1][0] == 'r' ? block[count + 2] : words[1][0] == 'o' ? largest + count : 0;

    if (words[1][0] != 'l')
        free(block);
    block = NULL;
    return result | 1;
}
END
    $SANITIZED_LINK -w -o faulty faulty.c
    same "$(outcome "run -1 '$PWD/faulty' sound")" ok
    for fault in read overflow leak; do
        same "$(outcome "run -1 '$PWD/faulty' $fault")" 'not ok'
    done
}
