# shellcheck shell=sh disable=SC2154 # builds.sh sets the variables, and sources this
# What a build must refuse or must not contain, whatever the samples happen to reach.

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
  for flag in "$@"; do
    expect_refusal "$words" "$compiler" "$flag" -Wfatal-errors -fsyntax-only "$amalgamation/myriad.c"
  done
}

# Takes objdump, and an object file.
expect_no_fused_instruction() {
  "$1" -d "$2" >"$tree/disassembly.txt"
  ! grep -m 10 -E '[[:space:]](vfn?m(add|sub)|fn?m(add|sub)[[:space:]]|fc?ml[as][[:space:]])' \
    "$tree/disassembly.txt" >&2 || fail "these instructions fuse a multiply and an add"
}

# Only the file that makes the test is built with the flag, and it displaces the library's own.
expect_refusal_to_run_fused() {
  program=$tree/fused
  quietly clang -O2 -mfma -ffp-contract=fast -Iinclude -Isrc src/base/simd/simd.c \
    tests/portability/check_worlds.c "$native/libgolden_support.a" "$native/libmyriad_samples.a" \
    "$native/myriad/libmyriad.a" -lm -pthread -o "$program"
  expect_refusal -ffp-contract=off run sse2 1 qemu-x86_64 -cpu max
}

# A CPU from before AVX must be refused it, and meet none of it otherwise. Emulation is slow, so the
# larger samples are left out.
expect_no_need_of_avx() {
  grep -vE '^(horde|siege|onslaught|battle|market) ' "$golden" >"$tree/golden.txt"
  golden=$tree/golden.txt
  expect_refusal 'cannot run avx2' run avx2 1 qemu-x86_64 -cpu core2duo
  quietly run sse2 1 qemu-x86_64 -cpu core2duo
}

expect_only_public_symbols() {
  tr '\n' ' ' <"$amalgamation/myriad.h" | grep -oE 'MYR_API [a-z][^(;#]*\(' |
    sed -E 's/.*[ *]//; s/\($//' | sort >"$tree/public.txt"
  nm -g --defined-only "$tree/myriad.o" | awk '{ print $3 }' | sort | diff "$tree/public.txt" - >&2 ||
    fail "myriad.c should export what myriad.h declares, and nothing else"
}
