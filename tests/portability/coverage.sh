#!/bin/sh
# Fails if a sample has no golden hash.
set -eu
cd "$(dirname "$0")/../.."
status=0

# Takes a sample's file, the string that stands for it, and the source that must hold that.
expect_named() {
  grep -qF "\"$2\"" "tests/portability/$3" && return
  echo "$1 has no golden hash: add it to tests/portability/$3" >&2
  status=1
}

for folder in samples/*/; do
  if [ "$folder" = samples/failures/ ]; then
    for brain in "$folder"*.json; do
      expect_named "$brain" "$(basename "$brain" .brain.json)" failures.c
    done
  elif [ -z "$(find "$folder" -name '*.scene.json')" ]; then
    echo "$folder has no scene, so it has no golden hash" >&2
    status=1
  fi
done
scenes=$(find samples -name '*.scene.json')
for scene in $scenes; do
  expect_named "$scene" "${scene%.scene.json}" save_worlds.c
done
exit $status
