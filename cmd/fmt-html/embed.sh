#!/bin/sh
# usage: embed.sh FILE...
#
# Writes a C file that holds the style sheets and the scripts as markup, in the order given.
set -eu

if grep -n -i -e '</script' -e '</style' -e '<!--' "$@" >&2; then
    echo 'embed.sh: that text would end its element early; split the string' >&2
    exit 2
fi

echo 'const unsigned char page_assets[] = {'
for file; do
    case $file in
    *.css) echo '<style>' && cat "$file" && echo '</style>' ;;
    *.js) echo '<script>"use strict";' && cat "$file" && echo '</script>' ;;
    esac
done | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'
echo '0};'
