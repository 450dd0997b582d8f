# Shared by the tests of profpipe-fleet(7).

# example SECTION: runs the commands that this section of the manual shows.
example() {
    local commands
    commands=$(sed -n "/^\.Sh $1\$/,/^\.Ed/p" "$ROOT/man/profpipe-fleet.7" |
        sed -e '1,/^\.Bd/d' -e '$d' -e 's/\\e/\\/g' -e "s|/usr/local|\"\$BUILD\"|")
    [ -n "$commands" ] && BUILD=$BUILD bash -c "$commands"
}
