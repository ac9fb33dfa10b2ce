# shellcheck shell=sh
# What ./dev and the scripts beside this one share. It is sourced in the root of the checkout.

has_header() {
  printf '#include <stdarg.h>\n#include <stddef.h>\n#include <stdint.h>\n#include <setjmp.h>\n#include <%s>\n' "$1" |
    "${CC:-cc}" -E -I/opt/homebrew/include - >/dev/null 2>&1
}

# Takes a Debian package's name.
is_present() {
  case $1 in
  build-essential) command -v make >/dev/null && has_header stdio.h ;;
  libpng-dev) has_header png.h ;;
  libassimp-dev) has_header assimp/version.h ;;
  libexpat1-dev) has_header expat.h ;;
  zlib1g-dev) has_header zlib.h ;;
  libzstd-dev) has_header zstd.h ;;
  libcivetweb-dev) has_header civetweb.h ;;
  nodejs) command -v node >/dev/null ;;
  chromium) [ -x "${CHROMIUM:-/usr/bin/chromium}" ] ;;
  libcmocka-dev) has_header cmocka.h ;;
  librecast-dev) [ -e /usr/include/recastnavigation/DetourCrowd.h ] ;;
  libsdl2-dev) has_header SDL2/SDL_version.h ;;
  libtcod-dev) has_header libtcod/version.h ;;
  python3-jsonschema) jsonschema --version >/dev/null 2>&1 ;;
  *) command -v "$1" >/dev/null || dpkg-query -W -f '${Status}' "$1" 2>/dev/null | grep -q 'ok installed' ;;
  esac
}

need() {
  missing=
  for package in "$@"; do
    is_present "$package" || missing="$missing $package"
  done
  [ -n "$missing" ] || return 0
  as_root=
  [ "$(id -u)" = 0 ] || as_root=sudo
  if ! command -v apt-get >/dev/null || ! command -v "${as_root:-apt-get}" >/dev/null; then
    echo "Please install these, or their equivalents on your system, and try again:" >&2
    for package in $missing; do echo "  $package" >&2; done
    exit 2
  fi
  echo "Installing with apt:$missing" >&2
  $as_root apt-get update -qq >&2
  # shellcheck disable=SC2086 # a list of words
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >&2
}

# shellcheck disable=SC2120 # not every script has packages to add
need_to_build() {
  need build-essential cmake libpng-dev libexpat1-dev zlib1g-dev libzstd-dev libcivetweb-dev \
    libassimp-dev nodejs npm "$@"
}

jobs=$(getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)

# Runs a command, and shows its output, less CMake's progress, only if it fails.
quietly() {
  output=$("$@" 2>&1) || {
    printf '%s\n' "$output" | sed '/^\[ *[0-9]*%\] /d' >&2
    exit 1
  }
}

# Takes the tree's folder, the target, and options for CMake.
build() {
  tree=$1 target=$2
  shift 2
  need_to_build
  echo "Building in $tree/" >&2
  quietly cmake -S . -B "$tree" -DMYRIAD_INSPECT=ON "$@"
  quietly cmake --build "$tree" --parallel "$jobs" --target "$target"
}
