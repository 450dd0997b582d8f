#!/bin/sh
# usage: packages.sh require|install GROUP...
#
# Finds the Debian or Ubuntu packages that the groups below lack. It looks for the header or the
# program itself, so one that came from elsewhere counts. `require` names what is missing and fails;
# `install` installs it, through sudo unless run by root.
set -eu

action=$1
shift
missing=

program() {
    command -v "$1" >/dev/null 2>&1 || missing="$missing $2"
}

header() {
    # shellcheck disable=SC2086 # Both variables may hold several words.
    echo "#include <$1>" | ${CC:-cc} ${CPPFLAGS:-} -E -x c - >/dev/null 2>&1 ||
        missing="$missing $2"
}

for group; do
    case $group in
    build)
        compiler=${CC:-cc}
        program "${compiler%% *}" gcc
        header stdio.h libc6-dev
        header yaml.h libyaml-dev
        header jsmn.h libjsmn-dev
        header zlib.h zlib1g-dev
        header sqlite3.h libsqlite3-dev
        ;;
    check)
        header cmocka.h libcmocka-dev
        program bats bats
        program jq jq
        program sqlite3 sqlite3
        program git git
        # The test of `make deb` is skipped where there is no dpkg.
        ! command -v dpkg >/dev/null 2>&1 || program dpkg-shlibdeps dpkg-dev
        program script bsdutils
        program pgrep procps
        # moreutils has another program called parallel.
        program parcat parallel
        program ssh openssh-client
        ;;
    deb)
        program dpkg-shlibdeps dpkg-dev
        ;;
    lint)
        header cmocka.h libcmocka-dev
        program clang-format clang-format
        program clang-tidy clang-tidy
        program shellcheck shellcheck
        program mandoc mandoc
        ;;
    browser)
        program node nodejs
        program npm npm
        program chromium 'chromium fonts-dejavu-core'
        ;;
    fuzz)
        program jq jq
        program clang clang
        # The sanitizers' headers come in one package with libFuzzer.
        CC=clang header sanitizer/asan_interface.h libclang-rt-dev
        ;;
    bench)
        program jq jq
        program sqlite3 sqlite3
        program /usr/bin/time time
        ;;
    esac
done

[ -n "$missing" ] || exit 0

if [ "$action" = require ]; then
    goal=$(echo " $*" | sed 's/ build//')
    echo "missing packages:$missing; install them, or run 'make deps$goal'" >&2
    exit 2
fi

if ! command -v apt-get >/dev/null 2>&1; then
    echo "missing packages:$missing; there is no apt-get here, so install their equivalents" >&2
    exit 2
fi

sudo=
[ "$(id -u)" -eq 0 ] || sudo=sudo

if [ -n "$sudo" ] && ! command -v sudo >/dev/null 2>&1; then
    echo "missing packages:$missing; there is no sudo here, so install them as root" >&2
    exit 2
fi

echo "installing:$missing"
$sudo apt-get update -qq
# shellcheck disable=SC2086 # One word for each package.
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing
