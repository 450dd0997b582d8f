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

# shellcheck disable=SC2016 # The stand-ins expand these.
@test "a package that would start a service is unpacked, and only its libraries are installed" {
    [ ! -x /usr/sbin/sshd ] || skip 'this machine has an ssh server of its own'
    [ ! -x /usr/bin/parcat ] || skip 'this machine has GNU parallel of its own'
    ln -s "$(command -v mktemp)" "$(command -v mkdir)" "$(command -v rm)" bin
    for program in bats jq sqlite3 git dpkg-shlibdeps script pgrep perl ssh; do
        stand_in $program true
    done
    stand_in id 'echo 0'
    stand_in apt-get "echo \"\$*\" >>'$PWD/apt.log'"'; [ "$1" != download ] || : >one.deb'
    stand_in apt-cache 'printf "  Depends: %s\n" libwrap0 libc6 sysstat'
    stand_in dpkg '[ "$2" = libc6 ]'
    stand_in dpkg-deb 'echo "$1 ${2##*/} $3" >>apt.log'
    packages none.h install check
    contains "$(grep download apt.log)" 'parallel openssh-server'
    same "$(grep -e ^install -e extract apt.log)" 'install -qq -y --no-install-recommends libwrap0
--extract one.deb build/packages'
}
