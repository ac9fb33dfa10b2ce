#!/bin/sh
# Writes the core library as two files: ./dev amalgamate DIR
set -eu
if [ $# -ne 1 ] || [ -z "$1" ]; then
  echo "Usage: ./dev amalgamate DIR" >&2
  exit 2
fi
case $1 in
/*) folder=$1 ;;
*) folder=${MYRIAD_CALLER_DIR:-$PWD}/$1 ;;
esac
cd -P "$(dirname "$0")/.."
mkdir -p "$folder"
export LC_ALL=C # for the order of the files

set -- tools/amalgamate.in
for module in base brain level ground space schedule lease route steer crowd sense flight members systems world save; do
  # shellcheck disable=SC2046 # no source has a space in its path
  set -- "$@" $(find "src/$module" -name '*.c' | sort)
done

awk -f tools/amalgamate.awk -v title=myriad.h include/myriad/myriad.h >"$folder/myriad.h"
awk -f tools/amalgamate.awk -v title=myriad.c "$@" >"$folder/myriad.c"
