#!/bin/sh
# Builds and runs a game outside the tree by each route of docs/installing.md, in C and in C++.
set -eu
cd -P "$(dirname "$0")/.."
checkout=$PWD
. tools/common.sh
. tests/packaging/manual.sh

need_to_build g++ git pkg-config dpkg-dev file man-db
build build myriad_product -DCMAKE_BUILD_TYPE=Release

HOME=$(cd "$(mktemp -d)" && pwd -P)
trap 'wait; rm -rf "$HOME"' EXIT
trap 'exit 130' INT TERM
ln -s "$checkout" ~/myriad

# Every route must print what the checkout's own library does.
block README.md 'In a game' c >~/readme.c
cc -Iinclude ~/readme.c build/libmyriad.a -lm -pthread -o ~/readme
readme_output=$(~/readme)
quietly build/myriad new ~/meadow
meadow_hash=$(build/myriad run ~/meadow/meadow.scene.json --ticks 120 --json | sed -n 's/.*"hash": *"\([0-9a-f]*\)".*/\1/p')

by_two_files() {
  start_game <~/readme.c
  follow "$(manual 'Two files' sh)"
  for language in c c++; do
    follow "$(manual 'Two files' sh 2 | translate)"
    expect "$readme_output" "two files, $language"
  done
}

# The repository holds the checkout as it is now, with what is not yet committed.
by_fetch_content() {
  mkdir ~/repository
  (cd "$checkout" && tar -cf - --exclude=./.git --exclude='./build*' --exclude=node_modules .) | tar -xf - -C ~/repository
  cd ~/repository
  follow 'git init -b main && git add . && git -c user.name=test -c user.email=test@example.com commit -m test'
  start_game <~/readme.c
  for language in c++ c; do
    manual FetchContent cmake | translate | sed "s|https://[^ ]*|file://$HOME/repository|" >CMakeLists.txt
    follow "$(manual FetchContent sh)"
    expect "$readme_output" "FetchContent, $language"
  done
  [ "$(find build/_deps/myriad-build -name 'libmyriad*' -exec basename {} \;)" = libmyriad.a ] || fail "FetchContent built more than the core"
  if grep -iE '^(expat|zlib|zstd|png|civetweb|npm|node|cmocka)' build/CMakeCache.txt; then fail "FetchContent looked for these"; fi
  quietly cmake --install build --prefix ~/nothing
  [ ! -e ~/nothing ] || fail "FetchContent added to the game's installation"
}

# Takes static or shared.
is_linked() {
  linked=static
  if readelf -d "$2" | grep -q 'NEEDED.*libmyriad'; then linked=shared; fi
  [ "$linked" = "$1" ] || fail "$2 is $linked, and not $1"
}

# Takes the route's name, what the game prints, a sed script for the manual's text, and static or shared.
by_find_package() {
  rm -rf build
  manual find_package cmake | translate | sed "$3" >CMakeLists.txt
  [ "$4" = static ] || sed -i '1a set(myriad_SHARED_LIBS ON)' CMakeLists.txt
  follow "$(manual find_package sh)"
  is_linked "$4" build/game
  expect "$2" "$1, find_package, $4, $language"
}

by_pkg_config() {
  follow "$(manual pkg-config sh | translate | sed "$3")"
  is_linked "$4" game
  expect "$2" "$1, pkg-config, $4, $language"
}

# Takes the route's name, and uses what it has put in ~/.local.
use_prefix() (
  eval "$(manual 'A prefix of your own' sh)"
  sh "$checkout/tests/packaging/contents.sh" ~/.local
  for language in c c++; do
    start_game <~/readme.c
    by_find_package "$1" "$readme_output" '' static
    by_pkg_config "$1" "$readme_output" '' shared
    [ "$1" = installed ] || continue
    by_pkg_config "$1" "$readme_output" 's/--libs/--static &/; s/-o game/-static &/' static
    start_game <"$checkout/tests/packaging/with_tools.c"
    quietly myriad new meadow
    for kind in static shared; do
      by_find_package inspect "$meadow_hash" 's/REQUIRED/& COMPONENTS scene inspect/; s/::myriad/::inspect/' $kind
    done
    by_pkg_config inspect "$meadow_hash" 's/libs myriad/&_inspect/' shared
  done
  start_game <"$checkout/examples/tutorial.c"
  follow "$(grep '^cc game.c' "$checkout/docs/tutorial.md")"
)

by_installing() {
  follow "$(manual 'An installation' sh)"
  use_prefix installed

  rm -rf ~/.local
  follow "$(manual Packages sh)"
  follow "$(manual Packages sh 2)"
  use_prefix tarball

  rm -rf ~/.local
  dpkg-deb -x ~/packages/myriad_*.deb ~/root
  mv ~/root/usr ~/.local
  use_prefix deb
  for needed in libc6 libexpat1 zlib1g libzstd1 libcivetweb libpng libassimp; do
    dpkg-deb -f ~/packages/myriad_*.deb Depends | grep -qF $needed || fail "the .deb does not depend on $needed"
  done
}

# The two files take one core for as long as the installations do.
(
  mkdir ~/second
  cp -P ~/myriad ~/readme.c ~/second
  HOME=$HOME/second
  by_two_files
) &
by_installing
wait $!
by_fetch_content
