#!/bin/sh
# C's part of ./dev bindings. It also builds $MYRIAD_TREE/native, which other packages carry.
set -eu
. tools/common.sh

fail() {
  echo "$1" >&2
  exit 1
}

check_native_library() {
  native=$MYRIAD_TREE/native
  nm -D --defined-only --format=just-symbols "$native/libmyriad_native.so" | sort >"$MYRIAD_WORK/exported"
  cat include/myriad/*.h | tr '\n' ' ' | grep -oE 'MYR_API [^;(#]*myr_[a-z0-9_]+\(' |
    sed -E 's/.*(myr_[a-z0-9_]+)\($/\1/' | sort | diff - "$MYRIAD_WORK/exported" ||
    fail "The native library must export the public API, and no more"
  cp -R "$native" "$MYRIAD_WORK"
  ! ldd "$MYRIAD_WORK/native/libmyriad_native.so" | grep '=>' |
    grep -vE "lib(c|m|dl|pthread)\.so|$MYRIAD_WORK/native/" ||
    fail "The native library must need only the C library, and what is beside it"
}

check_libc_only() {
  sources=$(find src/scene src/replay -name '*.c' ! -path 'src/scene/tiled/*')
  # shellcheck disable=SC2086 # a list of words
  quietly "${CC:-cc}" -std=c11 -ffp-contract=off -DMYR_LIBC_ONLY -D_XOPEN_SOURCE=700 -Iinclude -Isrc \
    bindings/c/libc_only.c $sources \
    "$MYRIAD_TREE/libmyriad.a" -lm -pthread -o "$MYRIAD_WORK/libc_only"
  "$MYRIAD_WORK/libc_only" >"$MYRIAD_WORK/plain.rec"
  [ "$("$MYRIAD_TREE/myriad_reference" verify "$MYRIAD_WORK/plain.rec")" = 50 ] ||
    fail "A recording that was made without zstd must replay"
}

case $1 in
install) build "$MYRIAD_TREE" myriad_reference ;;
test)
  check_native_library
  check_libc_only
  ;;
run | resume) "$MYRIAD_TREE/myriad_reference" "$@" ;;
bench)
  figures=$("$MYRIAD_TREE/myriad_reference" bench)
  echo "c $figures"
  ;;
lint)
  need clang-tidy
  clang-tidy --quiet bindings/c/*.c -- -std=c11 -D_XOPEN_SOURCE=700 -Iinclude
  ;;
esac
