#!/usr/bin/env bats
# What a user receives: a clone, the tarball and the Debian package, and what they install.

load helpers

# Neither the settings of the make that runs the tests, nor its programs, nor the user's git.
plainly() {
    env -i PATH="$PLAIN_PATH" HOME="$BATS_FILE_TMPDIR" LC_ALL=C.UTF-8 \
        DPKG_DEB_COMPRESSOR_TYPE=none "$@"
}

# make_in FOLDER ARGUMENT...: it keeps the programs that are there, whatever flags they were built with.
make_in() {
    plainly make -s -o FORCE -o build/flags MAKE='make -o FORCE -o build/flags' -C "$@"
}

# The working tree is committed to a repository of its own, so that uncommitted work is tested too.
# Compiling it again would take too long: the clone and the tarball are shown to hold every file that
# the programs under test were built from, and get a copy of those.
setup_file() {
    export PLAIN_PATH=$PATH CLONE="$BATS_FILE_TMPDIR/a clone" UNPACKED="$BATS_FILE_TMPDIR/a tarball"
    local origin=$BATS_FILE_TMPDIR/origin.git
    local git=(plainly git --git-dir "$origin" --work-tree "$ROOT" -C "$ROOT")

    plainly git init -q --bare "$origin"
    "${git[@]}" add -A
    "${git[@]}" -c user.name=test -c user.email= commit -q -m test
    plainly git clone -q "file://$origin" "$CLONE"
    make_in "$CLONE" dist
    mkdir "$UNPACKED"
    tar -xzf "$CLONE/build/profpipe-$(version).tar.gz" -C "$UNPACKED" --strip-components 1
    diff -r -x .git -x build "$CLONE" "$UNPACKED"
    for part in Makefile cmd common man pipelines; do
        diff -r -x '.*' -x '*~' "$ROOT/$part" "$UNPACKED/$part"
    done
    mkdir "$UNPACKED/build"
    cp -R "$BUILD/bin" "$UNPACKED/build"
    cp -Rl "$UNPACKED/build/bin" "$CLONE/build"
}

version() {
    "$BUILD/bin/profpipe" --version | cut -d ' ' -f 3
}

# summarises PREFIX: with nothing else to lean on. Without its rules it would find no steps.
summarises() {
    cp "$DATA/synthetic-baseline.json.gz" run.json.gz
    env -i PATH=/nonexistent "$1/bin/profpipe" summary run.json.gz -o summary.ndjson &&
        same "$(rows steps name kernel_ns <summary.ndjson)" \
            "$(rows steps name kernel_ns <"$DATA/synthetic-baseline.truth.ndjson")"
}

# offers WORD...: what bash would offer for the last word.
offers() {
    local COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMPREPLY

    _profpipe "$1" "${COMP_WORDS[-1]#=}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}

@test "the tarball installs everything, under any name and umask, and the tree can be moved" {
    umask 077
    make_in "$UNPACKED" install DESTDIR="$PWD/it's  \"staged\"" PREFIX='/opt/my tools'
    mv "it's  \"staged\"/opt/my tools" moved
    same "$(ls moved/bin)" "$(ls "$ROOT/cmd")"
    same "$(ls moved/share/bash-completion/completions)" "$(ls "$ROOT/cmd")"
    diff -r "$ROOT/pipelines" moved/share/profpipe
    for page in "$ROOT"/man/*.[1-7]; do
        cmp "$page" "moved/share/man/man${page##*.}/${page##*/}"
    done
    same "$(find -L moved ! -perm -004)" ""
    summarises moved
    [ ! -e "$UNPACKED/build/obj" ]
}

@test "a clone installs, and uninstall removes that and no more" {
    # shellcheck disable=SC2088 # As from a shell that leaves the tilde to make.
    make_in "$CLONE" install PREFIX='~/a prefix'
    prefix="$BATS_FILE_TMPDIR/a prefix"
    summarises "$prefix"
    touch "$prefix"/{bin/other,share/profpipe/mine.yaml}
    make_in "$CLONE" uninstall PREFIX="$prefix"
    same "$(cd "$prefix" && find . ! -type d | sort)" $'./bin/other\n./share/profpipe/mine.yaml'
    rm "$prefix/share/profpipe/mine.yaml"
    make_in "$CLONE" uninstall DESTDIR="$BATS_FILE_TMPDIR" PREFIX='/a prefix'
    [ ! -e "$prefix/share/profpipe" ]
    same "$(plainly git -C "$CLONE" status --porcelain)" ""
}

@test "the Debian package names the libraries that it needs, and its contents run" {
    needs_native
    command -v dpkg >/dev/null || skip "there is no dpkg here"
    umask 077
    deb=$(make_in "$UNPACKED" deb)
    same "${deb##*/}" "profpipe_$(version)_$(dpkg --print-architecture).deb"
    for library in libc6 libsqlite3-0 libyaml-0-2 zlib1g; do
        contains "$(dpkg-deb --field "$deb" Depends)" "$library"
    done
    same "$(dpkg-deb --contents "$deb" | cut -d ' ' -f 1,2 | sort -u)" \
        "$(printf '%s root/root\n' -rw-r--r-- -rwxr-xr-x drwxr-xr-x lrwxrwxrwx)"
    dpkg-deb --raw-extract "$deb" root
    (cd root && md5sum --check --quiet DEBIAN/md5sums)
    zcmp root/usr/share/man/man7/profpipe.7.gz "$ROOT/man/profpipe.7"
    summarises root/usr
}

@test "completion offers the options, choices and recipes of the moment" {
    # shellcheck source=cmd/profpipe/completion.bash
    source "$BUILD/share/bash-completion/completions/profpipe"
    contains "$(complete -p kern-class)" '-o default -F _profpipe'
    same "$(offers fmt-table --col)" '--columns --color'
    same "$(offers fmt-table --color a)" 'auto always'
    same "$(offers fmt-table --color =)" 'auto always never'
    same "$(offers fmt-table --color = n)" never
    same "$(offers fmt-table -o -)$(offers fmt-table -- -)$(offers fmt-table --wide '')" ''
    same "$(offers profpipe -n su)" summary

    cat >sum-up.yaml <<'END'
format: 1
summary: Mine.
options: [{name: unit, letter: u, type: choice, choices: [ns, us], help: how to count}]
stages: [[cat]]
END
    export PROFPIPE_RECIPES=$PWD
    same "$(offers profpipe su)" 'sum-up summary'
    same "$(offers profpipe sum-up -)" '--unit --dry-run --help --version'
    same "$(offers profpipe ./sum-up.yaml -u '')" 'ns us'
    same "$(offers profpipe summary run.json --format h)" html
    same "$(offers profpipe summary '')" ''
    run -0 offers profpipe nonsense --u
    same "$output" ''
}
