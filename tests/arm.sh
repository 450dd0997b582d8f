#!/bin/bash
# usage: tests/arm.sh FOLDER [NAME...]
#
# Cross-compiles for aarch64 into FOLDER, and runs the tests, or those named, under qemu-user. It
# needs Debian's gcc-aarch64-linux-gnu, libc6-dev-arm64-cross and qemu-user beside what `make deps
# check` installs. The arm64 libraries are unpacked in FOLDER, so the machine's settings stay as
# they are.
set -euo pipefail

mkdir -p "${1:?usage: $0 FOLDER [NAME...]}"
folder=$(cd "$1" && pwd)
shift
cd "$(dirname "$0")/.."

fetch_libraries() (
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o Dir::State="$folder/apt" -o Dir::State::status=/dev/null -o Dir::Cache="$folder/apt")

    mkdir -p "$folder/apt/lists/partial"
    cd "$folder/apt"
    "${apt[@]}" update
    "${apt[@]}" download libyaml-dev libjsmn-dev zlib1g-dev libsqlite3-dev
    for package in *.deb; do
        dpkg-deb --extract "$package" unpacked
    done
    mv unpacked/usr "$folder/usr"
)

# Programs start their siblings by name, so a script takes each one's name and stands beside it.
wrap() {
    local path=$folder/emulated/$1
    local hidden=${path%/*}/.${path##*/}

    install -D "$folder/build/$1" "$hidden"
    cat >"$path" <<END
#!/bin/sh
exec '$(command -v qemu-aarch64)' -0 "\$0" '$hidden' "\$@"
END
    chmod +x "$path"
}

[ -d "$folder/usr" ] || fetch_libraries

helpers=("$folder"/build/tests/{abbreviated,prof-{synth,simulate,job}}
    "$folder"/build/tests/fuzz-{json,stream,trace,msop,yaml,rocprof,npu})

# Static programs start several times faster under emulation.
make BUILD="$folder/build" CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar WERROR=1 CFLAGS=-O1 \
    CPPFLAGS="-isystem $folder/usr/include" LDFLAGS="-static -L$folder/usr/lib/aarch64-linux-gnu" \
    all "${helpers[@]}"

for program in "$folder"/build/bin/* "${helpers[@]}"; do
    wrap "${program#"$folder/build/"}"
done
cp -R "$folder/build/share" "$folder/emulated"
ln -sfn ../build/obj "$folder/emulated/obj"

EMULATED=1 BUILD=$folder/emulated SUITES=cli bash tests/run.sh "$@"
