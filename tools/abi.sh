#!/bin/sh
# Holds the shared libraries to the baseline in abi/.
#
#   ./dev abi          fails on any difference, so that the baseline never falls behind
#   ./dev abi update   rewrites the baseline, if the API has only grown
set -eu
cd -P "$(dirname "$0")/.."
. tools/common.sh
export LC_ALL=C

if [ $# -gt 1 ] || [ "${1:-update}" != update ]; then
  echo "Usage: ./dev abi [update]" >&2
  exit 2
fi
libraries="libmyriad libmyriad_scene libmyriad_inspect"
lists="constants.txt functions.txt"
now=build-abi/abi

# Opaque structs, and what one library exports only for another, are no part of the ABI.
describe_library() {
  private=$(nm -D --defined-only "build-abi/$1.so" | sed -n 's/.* \(.*\)@@MYRIAD_PRIVATE.*/\1/p' | paste -s -d '|')
  printf '%s\n' '[suppress_function]' "symbol_name_regexp = ^($private)\$" 'drop = yes' >"$now/private"
  abidw --suppressions "$now/private" --headers-dir "$now/headers" --drop-private-types \
    --exported-interfaces-only --drop-undefined-syms --type-id-style hash \
    --no-corpus-path --no-comp-dir-path --no-show-locs --no-elf-needed --no-architecture "build-abi/$1.so"
}

# abidiff sees no macro, and no enum that is not an argument's or a field's type.
list_constants() {
  printf '#include "%s"\n' include/myriad/*.h >"$now/constants.c"
  names=$(gcc -E -dD -I. -Iinclude "$now/constants.c" | grep -oE '\bMYR_[A-Z0-9_]+' | grep -vE '^MYR_(API|VERSION_.*)$' | sort -u)
  {
    printf '#include <stdio.h>\nint main(void) {\n'
    for name in $names; do printf 'printf("%s %%.17g\\n", (double)%s);\n' "$name" "$name"; done
    echo '}'
  } >>"$now/constants.c"
  gcc -I. -Iinclude "$now/constants.c" -o "$now/constants"
  "$now/constants"
}

# Nor does it see a parameter lose its const. This reads the file that list_constants wrote.
list_functions() {
  gcc -I. -Iinclude -fsyntax-only -aux-info "$now/declared" "$now/constants.c"
  sed -n 's|^/\* [^*]*include/myriad/.* \*/ extern ||p' "$now/declared" | sort
}

# Those that start with `size`, and those that only the library makes: see base.h.
structs_that_may_grow() {
  sed -n '/^typedef struct myr_.* {$/{h;n;/^  uint32_t size[;,]/{g;p;};}' include/myriad/*.h | cut -d ' ' -f 3
  sed -n '/may grow as well/,/Every other struct/p' include/myriad/base.h | grep -oE 'myr_[a-z_]+'
}

# abidiff calls a renamed field harmless, but it breaks a program's source.
compare() { abidiff --harmless --leaf-changes-only --no-default-suppression "$@"; }

# Prints what abidiff reports, less new functions, new enumerators, and new fields past a struct's old end.
breaks_in() {
  status=0
  compare --no-added-syms "abi/$1.abi" "$now/$1.abi" >"$now/report" || status=$?
  [ $((status & 3)) -eq 0 ] || echo "abidiff failed on $1"
  awk -v growing=" $(structs_that_may_grow | xargs) " -f tools/abi_breaks.awk "$now/report"
}

need_to_build abigail-tools
# abidw knows a public header by its base name, which some private ones share. So they are renamed.
# Sources keep their folders, since abidiff reads only the first of those with the same path.
build build-abi myriad_inspect_shared -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_COMPILER=gcc \
  -DCMAKE_C_COMPILER_LAUNCHER= \
  -DCMAKE_C_FLAGS="-g '-fdebug-prefix-map=$PWD/=' '-fdebug-prefix-map=$PWD/include/myriad/=public_'"
mkdir -p "$now/headers"
for header in include/myriad/*.h; do
  touch "$now/headers/public_${header##*/}"
done
list_constants >"$now/constants.txt"
list_functions >"$now/functions.txt"
for library in $libraries; do
  describe_library "$library" >"$now/$library.abi"
done

breaks=$(
  for list in $lists; do sort "abi/$list" | comm -23 - "$now/$list" | sed 's/^/changed or removed: /'; done
  for library in $libraries; do breaks_in "$library"; done
)
if [ -n "$breaks" ]; then
  printf '%s\n' "$breaks" "These changes would break programs that were written against a release." >&2
  exit 1
fi

if [ $# -eq 1 ]; then
  cp "$now"/*.txt "$now"/*.abi abi/
  exit
fi
has_grown=
for list in $lists; do
  diff "abi/$list" "$now/$list" >&2 || has_grown=yes
done
for library in $libraries; do
  compare "abi/$library.abi" "$now/$library.abi" >&2 || has_grown=yes
done
if [ -n "$has_grown" ]; then
  echo "The API has grown. If that is meant: ./dev abi update" >&2
  exit 1
fi
echo "The ABI is as in abi/: $(wc -l <abi/functions.txt) functions, $(wc -l <abi/constants.txt) constants"
