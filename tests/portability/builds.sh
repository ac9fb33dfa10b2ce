#!/bin/sh
# Makes the build that is named, and checks it on the worlds that tools/portability.sh has saved.
set -eu
cd "$(dirname "$0")/../.."
. tools/common.sh
. tests/portability/expectations.sh

name=$1
tree=build-portability/$name
native=build-portability/x86-gcc-O3
amalgamation=build-portability/amalgamation
golden=tests/portability/golden.txt
program=$tree/check_worlds
warnings="-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror"

fail() {
  echo "$name: $*" >&2
  exit 1
}

# Takes the compiler, its flags, the number of jobs, and options for CMake.
build_with_cmake() {
  compiler=$1 flags=$2 parallel=$3
  shift 3
  quietly cmake -S tests/portability -B "$tree" -DCMAKE_BUILD_TYPE=None -DMYRIAD_WERROR=ON \
    -DCMAKE_C_COMPILER="$compiler" -DCMAKE_C_FLAGS="$flags" "$@"
  quietly cmake --build "$tree" --parallel "$parallel"
}

# Takes the compiler, the flags that a user gives myriad.c, and those for the rest of the program.
# The samples' rules are the game's code, so they need a flag of their own. myriad.h's guards keep
# the other headers out.
# shellcheck disable=SC2086 # lists of words
build_amalgamation() {
  compiler=$1 flags=$2 program_flags=$3
  mkdir -p "$tree"
  quietly $compiler $flags -c "$amalgamation/myriad.c" -o "$tree/myriad.o"
  [ -z "$output" ] || fail "myriad.c did not compile silently: $output"
  quietly $compiler -ffp-contract=off -include "$amalgamation/myriad.h" -I. -Iinclude \
    tests/portability/check_worlds.c tests/portability/failures.c tests/portability/files.c \
    tests/portability/baking.c tests/portability/script.c samples/*.c samples/*/*.c \
    "$tree/myriad.o" -lm $program_flags -o "$program"
}

# Takes the instruction set, the threads, and what the program runs under, if anything.
run() {
  simd=$1 threads=$2
  shift 2
  "$@" "$program" "$golden" build-portability/worlds "$simd" "$threads"
}

check() {
  run "$@" >"$tree/hash" 2>"$tree/log" || fail "with $1 on $2 threads:
$(cat "$tree/log")"
  hash=$(tr -d '\r' <"$tree/hash")
  [ -n "$hash" ] || fail "with $1, it gave no hash"
  echo "$name-$1 $hash"
}

has_avx2() {
  grep -qw avx2 /proc/cpuinfo
}

check_x86() {
  check scalar 1
  check sse2 2
  if has_avx2; then check avx2 3; else check avx2 3 qemu-x86_64 -cpu max; fi
}

# Wine gets a folder of its own, and no way to open a window, fetch .NET or add to the user's menus.
set_up_wine() {
  unset DISPLAY WAYLAND_DISPLAY
  export WINEPREFIX="$PWD/$tree/wine" WINEDEBUG=-all
  export WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=
  trap 'wineserver -k || true; wineserver -w' EXIT
  trap 'exit 1' HUP INT TERM
}

check_windows() {
  program=$program.exe
  set_up_wine
  check scalar 1 wine
  check sse2 2 wine
  if has_avx2; then check avx2 3 wine; else echo "$name-avx2 is skipped: this CPU lacks it" >&2; fi
}

# Node 18 may need the first flag. Without the second, Node 20 can free WASI in a call to it.
in_node() {
  node --experimental-wasi-unstable-preview1 --no-turbo-fast-api-calls \
    tests/portability/run_wasi.mjs "$@"
}

# Compiling takes most of the time. So most builds use the amalgamation, which is quicker, and the
# cross builds stop at -O1.
case $name in
--list) # the slowest first, so that the cores finish together
  printf '%s\n' windows-mingw-tools windows-mingw x86-amalgamation-cc x86-clang-O3 aarch64-gcc \
    wasm-clang x86-gcc-O0 x86-clang-O0 x86-gcc-O3
  ;;
--native) # x86-gcc-O3, which alone reads scenes, and saves the worlds for the rest
  tree=$native
  build_with_cmake gcc -O3 "$jobs" -DMYRIAD_SCENE=ON
  ;;
x86-gcc-O3) check_x86 ;;
x86-gcc-O0)
  build_amalgamation gcc "-std=c11 -O0 $warnings" -pthread
  check_x86
  expect_refused_flags gcc fast-math -ffast-math -Ofast -funsafe-math-optimizations \
    -ffinite-math-only -freciprocal-math -fno-signed-zeros
  expect_refused_flags gcc x87 -mfpmath=387 -mfpmath=both
  expect_refused_flags gcc single-precision -fsingle-precision-constant
  expect_refused_flags gcc C11 -std=gnu99 -xc++
  ;;
x86-clang-O3) # Clang defines no macro for the unsafe flag, so a pragma must undo it
  build_amalgamation clang "-std=c17 -O3 -funsafe-math-optimizations $warnings" "-O3 -pthread"
  check_x86
  ;;
x86-clang-O0)
  build_amalgamation clang "-std=c11 -O0 $warnings" -pthread
  check_x86
  quietly clang -mfma -c "$amalgamation/myriad.c" -o "$tree/fma.o" # Clang fuses even at -O0
  expect_no_fused_instruction objdump "$tree/fma.o"
  expect_refused_flags clang fast-math -ffast-math -Ofast -ffinite-math-only -ffp-model=fast
  expect_refusal_to_run_fused
  ;;
x86-amalgamation-cc)
  build_amalgamation cc -O2 -pthread
  check_x86
  expect_only_public_symbols
  expect_no_need_of_avx
  ;;
aarch64-gcc) # the second flag is the part of -O2 that fuses
  build_amalgamation aarch64-linux-gnu-gcc "-O1 -fexpensive-optimizations $warnings" "-static -pthread"
  check neon 2 qemu-aarch64
  expect_no_fused_instruction aarch64-linux-gnu-objdump "$tree/myriad.o"
  ;;
wasm-clang)
  build_amalgamation "clang --target=wasm32-wasi -msimd128" "-O1 $warnings" \
    -Wl,--stack-first,-z,stack-size=1048576
  check scalar 1 in_node
  check wasm 1 in_node
  ;;
windows-mingw)
  build_with_cmake x86_64-w64-mingw32-gcc-win32 -O1 1 -DCMAKE_SYSTEM_NAME=Windows \
    -DBUILD_SHARED_LIBS=ON
  check_windows
  # shellcheck disable=SC2086 # a list of words
  quietly x86_64-w64-mingw32-gcc-win32 $warnings -fsyntax-only "$amalgamation/myriad.c"
  ;;
windows-mingw-tools) # its hash is of another run than the rest, so it prints none
  packages=$PWD/build-portability/mingw-packages
  quietly sh tests/portability/mingw_packages.sh "$packages"
  build_with_cmake x86_64-w64-mingw32-gcc-win32 -O0 1 -DCMAKE_SYSTEM_NAME=Windows \
    -DBUILD_SHARED_LIBS=ON -DMYRIAD_INSPECT=ON -DCMAKE_PREFIX_PATH="$packages"
  cp /usr/x86_64-w64-mingw32/lib/libwinpthread-1.dll "$tree" # for civetweb's clock_gettime
  set_up_wine
  scene=samples/siege/siege.scene.json
  wanted=$("$native/check_tools" "$scene" "$tree/native.rec")
  hash=$(node tests/portability/visit_inspector.mjs wine "$tree/check_tools.exe" "$scene" "$tree/windows.rec")
  [ "$hash" = "$wanted" ] || fail "the DLLs gave the hash $hash, and not $wanted"
  echo "$name: the three DLLs ran, recorded, replayed and served a scene" >&2
  ;;
*) fail "there is no such build" ;;
esac
