#!/usr/bin/env bats
# The script behind `make deps`, on a PATH that holds only stand-ins.

load helpers

# stand_in NAME SCRIPT
stand_in() {
    printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
}

# shellcheck disable=SC2016 # The stand-ins expand these.
setup() {
    common_setup
    mkdir bin
    ln -s "$(command -v sed)" "$(command -v env)" bin
    stand_in cc 'read -r line; [ "$line" != "#include <$LACKING>" ]'
    stand_in apt-get 'echo "$*" >>apt.log'
    stand_in id 'echo 1000'
}

# packages HEADER ARGUMENT...: runs it as if that header were missing.
packages() {
    env -i PATH="$PWD/bin" LACKING="$1" /bin/sh "$ROOT/.ci/packages.sh" "${@:2}"
}

@test "a missing package is named, and not installed unasked" {
    refuses "missing packages: libjsmn-dev; install them, or run 'make deps'" \
        packages jsmn.h require build
    refuses "run 'make deps check'" packages cmocka.h require check
    packages none.h require build
    [ ! -e apt.log ]
}

@test "only what is missing is installed" {
    stand_in id 'echo 0'
    packages none.h install build
    [ ! -e apt.log ]
    packages yaml.h install build
    same "$(tail -1 apt.log)" "install -qq -y --no-install-recommends libyaml-dev"
}

@test "a user who is not root needs sudo" {
    refuses "zlib1g-dev; there is no sudo here" packages zlib.h install build
    stand_in sudo 'echo sudo >>apt.log; "$@"'
    packages zlib.h install build
    same "$(grep -c sudo apt.log)" 2
    rm bin/apt-get
    refuses "there is no apt-get here" packages zlib.h install build
}
