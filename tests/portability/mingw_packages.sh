#!/bin/sh
# Fills a prefix with what the scene and inspect libraries need, as static libraries for MinGW.
# Debian has only zlib ready built, so the rest come from its source packages.
set -eu
prefix=$1
[ ! -e "$prefix/complete" ] || exit 0
rm -rf "$prefix"
mkdir -p "$prefix/include" "$prefix/lib" "$prefix/work/lists/partial" "$prefix/work/parts"
cd "$prefix/work"

# apt gets lists of its own, so that the system's sources need not change.
# shellcheck disable=SC1091 # the system's file
release=$(. /etc/os-release && echo "$VERSION_CODENAME")
# shellcheck disable=SC2016 # apt's own variable
apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
  "Release: $release" 'Identifier: Packages' | sort -u >parts/sources.list
own_apt() {
  apt-get -qq -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$PWD/parts" \
    -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD" "$@"
}
own_apt update
own_apt source civetweb expat libzstd

# Takes the library's name, and then flags and sources.
archive() {
  library=$1
  shift
  x86_64-w64-mingw32-gcc-win32 -c -w "$@"
  x86_64-w64-mingw32-ar rcs "$prefix/lib/lib$library.a" ./*.o
  rm ./*.o
}

cp civetweb-*/include/civetweb.h expat-*/expat/lib/expat.h expat-*/expat/lib/expat_external.h \
  libzstd-*/lib/zstd*.h /usr/x86_64-w64-mingw32/include/zlib.h \
  /usr/x86_64-w64-mingw32/include/zconf.h "$prefix/include"
cp /usr/x86_64-w64-mingw32/lib/libz.a "$prefix/lib"
printf '#define %s\n' 'BYTEORDER 1234' 'XML_GE 1' 'XML_DTD 1' 'XML_NS 1' 'XML_CONTEXT_BYTES 1024' \
  >expat_config.h
archive expat -I. expat-*/expat/lib/xmlparse.c expat-*/expat/lib/xmlrole.c expat-*/expat/lib/xmltok.c
archive civetweb -I"$prefix/include" -DNO_SSL -DNO_CGI civetweb-*/src/civetweb.c
archive zstd -DZSTD_DISABLE_ASM -DZSTD_NO_INLINE -DZSTD_NO_TRACE libzstd-*/lib/common/*.c \
  libzstd-*/lib/compress/*.c libzstd-*/lib/decompress/*.c

cd "$prefix"
rm -r work
touch complete
