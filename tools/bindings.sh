#!/bin/sh
# Makes and checks the packages in bindings/. docs/architecture.md says what a language provides.
#
#   ./dev bindings [LANGUAGE]          builds, installs and tests them, and compares their hashes
#   ./dev bindings update [LANGUAGE]   rewrites the raw layers from the headers
#   ./dev bindings bench [LANGUAGE]    times a tick of 100,000, in C too
#   ./dev bindings lint [LANGUAGE]     runs the type checkers and linters
set -eu
cd -P "$(dirname "$0")/.."
. tools/common.sh

usage() {
  echo "Usage: ./dev bindings [update | bench | lint] [$(echo "$known" | sed 's/ / | /g')]" >&2
  exit 2
}

known=c
for script in bindings/*/check.sh; do
  language=$(basename "$(dirname "$script")")
  [ "$language" = c ] || [ ! -f "$script" ] || known="$known $language"
done
action="test"
case ${1:-} in update | bench | lint) action=$1 && shift ;; esac
[ $# -le 1 ] || usage
only=${1:-}
case " $known " in *" ${only:-c} "*) ;; *) usage ;; esac
# C is what the others are compared with, so it always takes part.
case $only in
"") languages=$known ;;
c) languages=c ;;
*) languages="c $only" ;;
esac

tree=$PWD/build-bindings
generator=bindings/generate

build_generator() {
  need clang nodejs npm
  [ -n "$(find $generator/node_modules/.package-lock.json -newer $generator/package-lock.json 2>/dev/null)" ] ||
    (cd $generator && quietly npm ci --no-audit --no-fund)
  (cd $generator && quietly npx --no-install tsc)
}

# Takes `check` or `update`.
generate() { node $generator/dist/main.js "$1" "$tree" "$only"; }

# Takes a language, and what its check.sh is to do.
check() {
  language=$1
  shift
  mkdir -p "$work/$language"
  MYRIAD_WORK=$work/$language sh "bindings/$language/check.sh" "$@"
}

install_packages() {
  generate check
  need build-essential
  export MYRIAD_TREE="$tree" MYRIAD_LAYOUT="$tree/layout.txt"
  quietly "${CC:-cc}" -Iinclude "$tree/layout.c" -o "$tree/layout"
  "$tree/layout" >"$MYRIAD_LAYOUT"
  for each in $languages; do
    echo "Installing the package for $each" >&2
    check "$each" install >&2
  done
}

# Each runs the scene and saves it on the way, and then each finishes it from every save.
compare_hashes() {
  wrong=
  for each in $languages; do check "$each" run "$work/$each.save" >"$work/$each.hash"; done
  expected=$(cat "$work/c.hash")
  echo "$expected" | grep -qxE '[0-9a-f]{16}' || wrong="$wrong\nc printed no hash"
  for each in $languages; do
    [ "$(cat "$work/$each.hash")" = "$expected" ] || wrong="$wrong\n$each differs from c"
    for saver in $languages; do
      hash=$(check "$each" resume "$work/$saver.save") || hash="an error"
      [ "$hash" = "$expected" ] || wrong="$wrong\n$each gave $hash from the save of $saver"
    done
  done
  for each in $languages; do echo "$each $(cat "$work/$each.hash")"; done
  [ -z "$wrong" ] || {
    printf '%b\n' "The languages do not agree:$wrong" >&2
    exit 1
  }
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' INT TERM
build_generator
case $action in
update) generate update ;;
lint) for each in ${only:-$known}; do check "$each" lint; done ;;
bench)
  install_packages
  for each in $languages; do check "$each" bench; done
  ;;
test)
  [ -n "$only" ] || quietly node --test $generator/dist/describe.test.js
  install_packages
  for each in $languages; do
    echo "Testing $each" >&2
    check "$each" test >&2
  done
  compare_hashes
  ;;
esac
