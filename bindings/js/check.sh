#!/bin/sh
# TypeScript's part of ./dev bindings. All but `install` and `lint` see only the installed package.
set -eu
. tools/common.sh

root=$PWD
here=$root/bindings/js
tsc=$here/node_modules/.bin/tsc

install_tools() {
  [ -n "$(find "$here/node_modules/.package-lock.json" -newer "$here/package-lock.json" 2>/dev/null)" ] ||
    (cd "$here" && quietly npm ci --no-audit --no-fund)
}

# Leaves the package in $MYRIAD_TREE/myriad.tgz.
pack() {
  need build-essential clang lld binaryen wasi-libc libclang-rt-14-dev-wasm32
  install_tools
  quietly make -s -j "$jobs" -f bindings/js/wasm/Makefile OUT="${MYRIAD_TREE#"$root"/}/js"
  package=$MYRIAD_WORK/package
  quietly "$tsc" -p "$here" --outDir "$package/dist"
  cp "$MYRIAD_TREE/js/myriad.wasm" "$package/dist"
  cp /usr/share/doc/wasi-libc/copyright "$package/dist/wasi-libc.licence.txt"
  cp "$here/package.json" LICENSE "$package"
  cp docs/typescript.md "$package/README.md"
  (cd "$package" && quietly npm pkg delete devDependencies && quietly npm pack)
  mv "$package"/myriad-*.tgz "$MYRIAD_TREE/myriad.tgz"
  rm -r "$package"
}

# The tests are compiled beside the installed package, which checks its types as well.
install_package() {
  cd "$MYRIAD_WORK"
  echo '{ "private": true, "type": "module" }' >package.json
  quietly npm install --offline --no-audit --no-fund "$MYRIAD_TREE/myriad.tgz"
  cp -R "$here/test" .
  ln -s "$here/node_modules" test/node_modules
  quietly "$tsc" -p test
}

use_package() {
  cd "$MYRIAD_WORK"
  export MYRIAD_ROOT="$root" MYRIAD_SCENE_FOLDER="$root/bindings/scene"
}

case $1 in
install)
  pack
  install_package
  ;;
test)
  need chromium
  use_package
  quietly clang --target=wasm32-wasi -I"$root/include" "$MYRIAD_TREE/layout.c" -o layout.wasm
  node --expose-gc --test --test-reporter=spec test/*.test.js
  (cd "$root" && sh "$here/projects.sh" test)
  ;;
run | resume)
  use_package
  node test/scene.js "$@"
  ;;
bench)
  use_package
  figures=$(node test/scene.js bench)
  echo "js $figures"
  (cd "$root" && sh "$here/projects.sh" bench)
  ;;
lint)
  install_tools
  "$tsc" -p "$here" --noEmit
  need clang-tidy wasi-libc
  clang-tidy --quiet "$here"/wasm/*.c -- --target=wasm32-wasi -std=c11 -D_XOPEN_SOURCE=700
  (cd "$root" && sh "$here/projects.sh" lint)
  ;;
esac
