#!/bin/sh
# Runs the libFuzzer targets in tests/fuzz/ under ASan and UBSan. See docs/fuzzing.md.
set -eu
cd -P "$(dirname "$0")/.."
. tools/common.sh

# Each target, its runs in the short check, and its longest input in bytes.
targets='json 4000 2048
expression 1000 1024
brain 200 8192
cooked 200 12288
scene 100 4096
map 400 4096
bake 300 1024
level 1000 16384
table 1000 1024
save 100 131072
recording 40 262144
inspector 40 2048'
names=$(echo "$targets" | cut -d ' ' -f 1 | xargs)

usage() {
  cat >&2 <<END
Usage: ./dev fuzz                   a short run of every target, with a fixed seed
       ./dev fuzz NAME|all SECONDS  a long run, which goes on from the last one's corpus

Targets: $names
END
  exit 2
}

# Takes the tree's folder, the target to build, and the level of optimisation.
build_targets() {
  need build-essential cmake clang libexpat1-dev zlib1g-dev libzstd-dev libcivetweb-dev
  version=$(clang -dumpversion | cut -d . -f 1)
  [ -e "$(clang -print-resource-dir)/include/fuzzer" ] || need "libclang-rt-$version-dev"
  echo "Building in $1/" >&2
  quietly cmake -S tests/fuzz -B "$1" -DCMAKE_C_COMPILER=clang -DCMAKE_C_FLAGS="$3"
  quietly cmake --build "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$jobs}" --target "$2"
}

# Brains and scenes take their words from the schemas, which so cannot fall behind.
dictionary_of() {
  case $1 in
  brain | cooked) grep -oh '"[a-z_]\{2,\}"' schema/brain.schema.json | sort -u ;;
  scene) grep -oh '"[a-z_]\{2,\}"' schema/scene.schema.json | sort -u ;;
  save | recording | bake | level) printf '%s\n' '"\xff\xff\xff\xff"' '"\x00\x00\xc0\x7f"' ;;
  *) cat "tests/fuzz/dictionaries/$1.dict" ;;
  esac
}

# Takes the tree's folder, the target, its corpus, and options for libFuzzer.
fuzz() {
  tree=$1 name=$2 corpus=$3 log=$1/$2.log
  shift 3
  mkdir -p "$corpus" build-fuzz/faults
  dictionary_of "$name" >"$scratch/dictionary"
  if ! TMPDIR=$scratch "$tree/fuzz_$name" --seeds="$corpus" -dict="$scratch/dictionary" \
    -max_len="$(echo "$targets" | awk -v name="$name" '$1 == name { print $3 }')" -reload=0 \
    -malloc_limit_mb=256 -artifact_prefix="build-fuzz/faults/$name-" "$@" "$corpus" \
    >"$log" 2>&1; then
    grep -v '^#[0-9]' "$log" | cut -c 1-300 | tail -n 100 >&2
    echo "$name: FAILED. To repeat it, give the input named above to $tree/fuzz_$name" >&2
    return 1
  fi
  awk -v name="$name" '$2 == "INITED" { seeded = $4 } $2 == "DONE" {
    printf "%-10s %9d runs, %5d edges, of which %d from the starting corpus\n",
      name, substr($1, 2), $4, seeded }' "$log"
}

scratch=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM
export UBSAN_OPTIONS="${UBSAN_OPTIONS:-print_stacktrace=1}"
export ASAN_OPTIONS="${ASAN_OPTIONS:-quarantine_size_mb=32:malloc_context_size=8}"
status=0

if [ $# -eq 0 ]; then
  # Optimising would take far longer than these runs do.
  build_targets build-fuzz/short all -O0
  for each in $names; do
    fuzz build-fuzz/short "$each" "$scratch/$each" -seed=1 -timeout=60 \
      -runs="$(echo "$targets" | awk -v name="$each" '$1 == name { print $2 }')" || status=1
  done
  exit $status
fi

[ $# -eq 2 ] || usage
case $2 in '' | 0* | *[!0-9]*) usage ;; esac
if [ "$1" = all ]; then
  build_targets build-fuzz/long all -O1
else
  echo "$targets" | cut -d ' ' -f 1 | grep -qxF -e "$1" || usage
  names=$1
  build_targets build-fuzz/long "fuzz_$1" -O1
fi
for each in $names; do
  fuzz build-fuzz/long "$each" "build-fuzz/corpus/$each" -max_total_time="$2" -timeout=10 || status=1
done
exit $status
