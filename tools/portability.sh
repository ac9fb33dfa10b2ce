#!/bin/sh
# Checks that every compiler, instruction set and platform gives the golden hashes.
#
#   ./dev portability [FILTER]   all the builds, or those whose names match FILTER
#   ./dev portability --update   rewrites the hashes, after a change that is meant to alter results
set -eu
cd -P "$(dirname "$0")/.."
. tools/common.sh

builds=tests/portability/builds.sh
golden=tests/portability/golden.txt
worlds=build-portability/worlds
hashes=build-portability/hashes.txt

packages_for() {
  case $1 in
  aarch64*) printf '%s\n' gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user ;;
  wasm*) printf '%s\n' lld wasi-libc libclang-rt-14-dev-wasm32 nodejs ;;
  windows*tools)
    printf '%s\n' gcc-mingw-w64-x86-64-win32 wine wine64 libz-mingw-w64-dev dpkg-dev nodejs npm
    ;;
  windows*) printf '%s\n' gcc-mingw-w64-x86-64-win32 wine wine64 ;;
  x86*) echo qemu-user ;;
  esac
  case $1 in *clang*) echo clang ;; esac
}

# Takes a scene, and a sed script that makes it smaller.
shrink() {
  sed -E "$2" "samples/$1.scene.json" >"$worlds/samples/$1.scene.json"
}

# The horde stays just large enough to have its rows sorted. The keep's gate opens while sentries
# pass its postern.
save_worlds() {
  sh tests/portability/coverage.sh
  echo "Building in build-portability/" >&2
  sh "$builds" --native
  rm -rf "$worlds"
  mkdir -p "$worlds"
  cp -R samples tests/portability/plaza.*.json "$worlds"
  shrink horde/horde 's/"count": [0-9]+/"count": 4200/'
  shrink keep/keep 's/"count": 19000/"count": 600/; s/"count": 500/"count": 200/; s/"at": 40/"at": 54/'
  shrink battle/battle 's/"count": 1400/"count": 200/; s/"count": 580/"count": 60/; s/"count": 20,/"count": 4,/'
  shrink market/market 's/"count": 3000/"count": 400/'
  shrink speed/citizens 's/"count": 100000/"count": 1000/; s/1024, 1024/100, 100/'
  shrink speed/armies 's/"count": 20000/"count": 2200/; s/, 0, ([0-9]+), 400]/, 190, \1, 210]/'
  shrink speed/travellers 's/"count": 10000/"count": 300/'
  shrink siege/onslaught '/"basic"/s/"count": [0-9]+/"count": 600/
    /"ants"/s/"count": [0-9]+/"count": 1000/
    /"monsters"/s/"count": [0-9]+/"count": 20/'
  build-portability/x86-gcc-O3/save_worlds "$worlds" >"$hashes"
}

if [ "$(uname -sm)" != "Linux x86_64" ]; then
  echo "This check runs only on Linux on x86-64" >&2
  exit 2
fi
native_packages="build-essential cmake libexpat1-dev zlib1g-dev libzstd-dev"

if [ "${1:-}" = --update ]; then
  # shellcheck disable=SC2086 # a list of words
  need $native_packages
  save_worlds
  cp "$hashes" "$golden"
  exit
fi

if ! chosen=$(sh "$builds" --list | grep -E -e "${1:-.}"); then
  echo "No build matches '$1'. They are:" >&2
  sh "$builds" --list >&2
  exit 2
fi
# shellcheck disable=SC2046,SC2086 # lists of words
need $native_packages $(for each in $chosen; do packages_for "$each"; done | sort -u)
save_worlds
if ! diff "$golden" "$hashes" >&2; then
  echo "These samples have left their golden hashes. If that is meant: ./dev portability --update" >&2
  exit 1
fi
sh tools/amalgamate.sh "$PWD/build-portability/amalgamation"
echo "$chosen" | xargs -n 1 -P "$jobs" sh "$builds" || exit 1
