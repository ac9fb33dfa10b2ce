#!/bin/sh
# Makes the build that is named, and checks it on the worlds that tools/portability.sh has saved.
set -eu
cd "$(dirname "$0")/../.."
. tools/common.sh

name=$1
tree=build-portability/$name
amalgamation=build-portability/amalgamation
program=$tree/check_worlds
warnings="-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror"

fail() {
  echo "$name: $*" >&2
  exit 1
}

# Takes the compiler, its flags, and options for CMake.
build_with_cmake() {
  compiler=$1 flags=$2
  shift 2
  quietly cmake -S tests/portability -B "$tree" -DCMAKE_BUILD_TYPE=None -DMYRIAD_WERROR=ON \
    -DCMAKE_C_COMPILER="$compiler" -DCMAKE_C_FLAGS="$flags" "$@"
  quietly cmake --build "$tree"
}

# Takes the compiler, and the flags that a user gives myriad.c. The samples' rules are the game's
# code, so they need a flag of their own. myriad.h's guards keep the other headers out.
# shellcheck disable=SC2086 # lists of words
build_amalgamation() {
  compiler=$1 flags=$2
  mkdir -p "$tree"
  quietly $compiler $flags -c "$amalgamation/myriad.c" -o "$tree/myriad.o"
  [ -z "$output" ] || fail "myriad.c did not compile silently: $output"
  quietly $compiler -ffp-contract=off -include "$amalgamation/myriad.h" -I. -Iinclude -static \
    tests/portability/check_worlds.c tests/portability/failures.c tests/portability/files.c \
    tests/portability/script.c samples/*.c samples/*/*.c "$tree/myriad.o" -lm -pthread -o "$program"
}

# Takes the instruction set, the threads, and what the program runs under, if anything.
run() {
  simd=$1 threads=$2
  shift 2
  "$@" "$program" tests/portability/golden.txt build-portability/worlds "$simd" "$threads"
}

check() {
  hash=$(run "$@" 2>"$tree/log") || fail "with $1 on $2 threads:
$(cat "$tree/log")"
  echo "$name-$1 $hash" | tr -d '\r'
}

check_x86() {
  check scalar 1 "$@"
  check sse2 2 "$@"
  check avx2 3 "$@"
}

# Takes words of the refusal, and the command that must give it.
expect_refusal() {
  words=$1
  shift
  if "$@" >/dev/null 2>"$tree/log" || ! grep -qF -e "$words" "$tree/log"; then
    fail "'$*' should have failed with '$words'"
  fi
}

# Takes the compiler, words of the refusal, and the flags that must each bring it.
expect_refused_flags() {
  compiler=$1 words=$2
  shift 2
  for flags in "$@"; do
    # shellcheck disable=SC2086 # a list of words
    expect_refusal "$words" "$compiler" $flags -Wfatal-errors -fsyntax-only "$amalgamation/myriad.c"
  done
}

# This also covers the code that no sample reaches. Takes objdump.
expect_no_fused_instruction() {
  "$1" -d "$tree/myriad.o" >"$tree/myriad.txt"
  ! grep -E '[[:space:]](vfn?m(add|sub)|fn?m(add|sub)[[:space:]]|fc?ml[as][[:space:]])' \
    "$tree/myriad.txt" >&2 || fail "these instructions fuse a multiply and an add"
}

expect_only_public_symbols() {
  tr '\n' ' ' <"$amalgamation/myriad.h" | grep -oE 'MYR_API [a-z][^(;#]*\(' |
    sed -E 's/.*[ *]//; s/\($//' | sort >"$tree/public.txt"
  nm -g --defined-only "$tree/myriad.o" | awk '{ print $3 }' | sort | diff "$tree/public.txt" - >&2 ||
    fail "myriad.c should export what myriad.h declares, and nothing else"
}

expect_use_from_cpp() {
  printf '#include "myriad.h"\nint main() { return !myr_version(); }\n' >"$tree/game.cpp"
  # shellcheck disable=SC2086 # a list of words
  quietly g++ -std=c++11 $warnings -I"$amalgamation" "$tree/game.cpp" "$tree/myriad.o" -pthread \
    -o "$tree/game"
  "$tree/game"
}

# Only the file that makes the test is built with the flag.
expect_refusal_to_run_fused() {
  program=$tree/fused
  quietly clang -O2 -mfma -ffp-contract=fast -Iinclude -Isrc src/base/simd.c \
    "$tree/CMakeFiles/check_worlds.dir/check_worlds.c.o" "$tree/libgolden_support.a" \
    "$tree/libmyriad_samples.a" "$tree/myriad/libmyriad.a" -lm -pthread -o "$program"
  expect_refusal -ffp-contract=off run sse2 1
}

# Takes the compiler and its flags, for a platform that runs only the CMake build.
expect_amalgamation_to_compile() {
  # shellcheck disable=SC2086 # a list of words
  quietly "$@" $warnings -fsyntax-only "$amalgamation/myriad.c"
}

case $name in
--list) # the slowest first, so that the cores finish together
  printf '%s\n' windows-mingw aarch64-gcc aarch64-amalgamation-gcc x86-amalgamation-cc \
    x86-amalgamation-gcc-fma x86-gcc-O3 x86-gcc-O0 x86-clang-O3 x86-clang-O0 wasm-clang \
    x86-amalgamation-clang-fma
  ;;
x86-gcc-O0 | x86-gcc-O3 | x86-clang-O0 | x86-clang-O3)
  compiler=${name#x86-}
  build_with_cmake "${compiler%-*}" "-${name##*-}"
  check_x86
  [ "$name" != x86-clang-O3 ] || expect_refusal_to_run_fused
  ;;
aarch64-gcc)
  build_with_cmake aarch64-linux-gnu-gcc -O2 -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_EXE_LINKER_FLAGS=-static
  check neon 2 qemu-aarch64
  ;;
wasm-clang)
  build_with_cmake clang '--target=wasm32-wasi -msimd128 -O2' -DCMAKE_SYSTEM_NAME=Generic \
    -DCMAKE_HAVE_LIBC_PTHREAD=ON -DCMAKE_EXE_LINKER_FLAGS=-Wl,--stack-first,-z,stack-size=1048576
  # Node 18 may need the first flag. Without the second, Node 20 can free WASI in a call to it.
  set -- node --experimental-wasi-unstable-preview1 --no-turbo-fast-api-calls
  check scalar 1 "$@" tests/portability/run_wasi.mjs
  check wasm 1 "$@" tests/portability/run_wasi.mjs
  expect_amalgamation_to_compile clang --target=wasm32-wasi -msimd128
  ;;
windows-mingw)
  build_with_cmake x86_64-w64-mingw32-gcc-win32 -O2 -DCMAKE_SYSTEM_NAME=Windows
  program=$program.exe
  # Without these two libraries, Wine does not offer to download .NET and a browser.
  export WINEPREFIX="$PWD/$tree/wine" WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml=
  check_x86 wine
  expect_amalgamation_to_compile x86_64-w64-mingw32-gcc-win32
  ;;
x86-amalgamation-cc)
  build_amalgamation cc -O2
  check_x86
  expect_only_public_symbols
  expect_use_from_cpp
  # A CPU from before AVX must be refused it, and meet none of it otherwise.
  expect_refusal 'cannot run avx2' run avx2 1 qemu-x86_64 -cpu core2duo
  name=$name-core2
  check sse2 1 qemu-x86_64 -cpu core2duo
  ;;
x86-amalgamation-gcc-fma)
  build_amalgamation gcc "-std=gnu11 -O3 -march=native -mfma $warnings"
  check_x86
  expect_no_fused_instruction objdump
  expect_refused_flags gcc fast-math -ffast-math -Ofast -funsafe-math-optimizations \
    -ffinite-math-only -freciprocal-math -fno-signed-zeros
  expect_refused_flags gcc x87 -mfpmath=387 -mfpmath=both
  expect_refused_flags gcc single-precision -fsingle-precision-constant
  expect_refused_flags gcc C11 -std=gnu99 -xc++
  ;;
x86-amalgamation-clang-fma) # Clang defines no macro for the unsafe flag, so a pragma undoes it
  build_amalgamation clang "-std=c17 -O2 -march=native -mfma -funsafe-math-optimizations $warnings"
  check_x86
  expect_no_fused_instruction objdump
  expect_refused_flags clang fast-math -ffast-math -Ofast -ffinite-math-only -ffp-model=fast
  ;;
aarch64-amalgamation-gcc)
  build_amalgamation aarch64-linux-gnu-gcc "-O2 $warnings"
  check neon 2 qemu-aarch64
  expect_no_fused_instruction aarch64-linux-gnu-objdump
  ;;
*) fail "there is no such build" ;;
esac
