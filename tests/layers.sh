#!/bin/sh
# Checks who includes whom.
set -eu
cd "$(dirname "$0")/.."

# A module may include only its own headers and those of lower floors. A tool reads the core through
# view/, so of the core's other modules it may include only base/ and brain/. So may view/'s headers.
grep -rnE --include='*.[ch]' --include='*.cpp' '^ *# *include *"[^"]*/' src cli bench | awk '
  function refuse(why) {
    print why ": " $0
    failed = 1
  }
  BEGIN {
    count = split("base;brain;level;ground;space schedule;lease;route steer crowd sense flight;members;systems;world;save;view;scene report;replay;inspect;samples;cli", floors, ";")
    for (i = 1; i <= count; i++)
      for (k = split(floors[i], modules, " "); k > 0; k--) floor[modules[k]] = i
  }
  {
    file = substr($0, 1, index($0, ":") - 1)
    split(file, folders, "/")
    from = folders[1] == "src" ? folders[2] : folders[1]
    if (from == "bench") from = "cli" # they are one program
    split($0, quoted, "\"")
    to = substr(quoted[2], 1, index(quoted[2], "/") - 1)
  }
  quoted[2] ~ /\.\.\// { refuse("includes by a relative path"); next }
  !(from in floor) { refuse("is in a module that has no floor"); next }
  to == from || (from == "cli" && to == "bench") || to == "myriad" { next }
  !(to in floor) || floor[to] >= floor[from] { refuse("includes a module that is not below it"); next }
  floor[to] >= floor["view"] || to == "base" || to == "brain" { next }
  floor[from] > floor["view"] { refuse("a tool includes the insides of the core") }
  from == "view" && file ~ /\.h$/ { refuse("a header of view/ includes the insides of the core") }
  END { exit failed }'

# Only the ground, routes, digging and the view of cells know what a cell is. The rest of the core asks
# ground/ground.h.
if grep -rnE 'terrain->|myr_cell(_range)? |"ground/(terrain|bits)\.h"' src --include='*.[ch]' |
  grep -vE '^src/((ground|route|systems/dig|scene)/|view/floors\.c)'; then
  echo "a module looks inside the terrain"
  exit 1
fi

find src cli bench samples examples integrations tests -name '*.c' | sed 's|/[^/]*$||' | sort | uniq -c |
  awk '$1 > 20 { print $2 " has " $1 " C files: split it by job"; failed = 1 } END { exit failed }'

# A sample's rules may include only the core's public headers, their own, and the C library's.
if grep -rnE --include='*.[ch]' '^#include' samples |
  grep -vE '#include ("(myriad/[a-z_]+|samples/[a-z_/]+)\.h"|<[a-z]+\.h>)' ||
  grep -rnE --include='*.[ch]' '^#include "myriad/(scene|recording|inspect)\.h"' samples; then
  echo "a sample includes more than the core's public headers"
  exit 1
fi
