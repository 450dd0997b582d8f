#!/bin/sh
# usage: deb.sh TREE VERSION FOLDER
#
# Makes a Debian package in FOLDER from TREE, which `make install PREFIX=/usr` has filled, and which
# this changes. It needs no root. MAINTAINER names whoever hands the package out.
set -eu
umask 022

version=$2
folder=$(cd "$3" && pwd)
cd "$1"

strip usr/bin/*
gzip -9 --no-name usr/share/man/*/*

# dpkg-shlibdeps works only in what looks like a source package.
mkdir debian DEBIAN
: >debian/control
depends=$(dpkg-shlibdeps -O "$PWD"/usr/bin/*)
rm -r debian

architecture=$(dpkg --print-architecture)
find usr -type f -exec md5sum {} + | LC_ALL=C sort -k 2 >DEBIAN/md5sums
cat >DEBIAN/control <<END
Package: profpipe
Version: $version
Architecture: $architecture
Maintainer: ${MAINTAINER:-profpipe}
Installed-Size: $(du -sk --apparent-size usr | cut -f 1)
Depends: ${depends#*=}
Suggests: bash-completion
Section: devel
Priority: optional
Description: turn GPU and NPU profiles into answers
 Small programs, joined by pipes of newline-delimited JSON, that read the
 profiles of Nsight Systems, PyTorch, JAX, ROCm and Ascend.
END

# A set-group-ID bit that folders inherit is one that dpkg-deb refuses.
find . -type d -exec chmod 00755 {} +
package=$folder/profpipe_${version}_$architecture.deb
dpkg-deb --root-owner-group --build . "$package.part" >/dev/null
mv "$package.part" "$package"
echo "$package"
