#!/bin/sh
# The part of check.sh for example/ and peers/, which are projects that use the package.
set -eu
. tools/common.sh

here=$PWD/bindings/js

# Takes the project and a package. It installs both outside the checkout, and goes there.
enter() {
  tar -C "$here" --exclude node_modules -cf - "$1" | tar -C "$MYRIAD_WORK" -xf -
  cd "$MYRIAD_WORK/$1"
  quietly npm ci --prefer-offline --no-audit --no-fund
  quietly npm install --prefer-offline --no-audit --no-fund --no-save "$2"
}

# Takes the number of members.
race() {
  enter peers "$MYRIAD_TREE/myriad.tgz"
  quietly npx --no-install tsc
  node main.js "$1"
}

case $1 in
test)
  need chromium
  # This shows only that the benchmark runs, and that every crowd in it moves.
  (quietly race 100)
  enter example "$MYRIAD_TREE/myriad.tgz"
  quietly npm run build
  npm test --silent
  ;;
bench) race 2000 ;;
lint)
  # The types are all that this needs of the package.
  types=$MYRIAD_WORK/types
  "$here/node_modules/.bin/tsc" -p "$here" --emitDeclarationOnly --outDir "$types/dist"
  cp "$here/package.json" "$types"
  (cd "$types" && quietly npm pack)
  (enter peers "$types"/myriad-*.tgz && npx --no-install tsc --noEmit)
  enter example "$types"/myriad-*.tgz
  npx --no-install tsc
  npx --no-install tsc -p test --noEmit
  ;;
esac
