#!/bin/sh
# A module may include only its own headers and those of lower floors.
set -eu
cd "$(dirname "$0")/.."
grep -rn '^#include "[a-z]*/' src | awk -F '[/"]' '
  BEGIN {
    count = split("base;brain;ground;space schedule;lease;route steer crowd sense flight;tasks;world;save;scene report;replay;inspect", floors, ";")
    for (i = 1; i <= count; i++)
      for (k = split(floors[i], modules, " "); k > 0; k--) floor[modules[k]] = i
  }
  !($2 in floor) || ($4 != $2 && $4 != "myriad" && floor[$4] >= floor[$2]) {
    print "includes a module that is not below it: " $0
    failed = 1
  }
  END { exit failed }'

# A sample's rules may include only the core's public headers, their own, and the C library's.
if grep -rnE --include='*.[ch]' '^#include' samples |
  grep -vE '#include ("(myriad/[a-z_]+|samples/[a-z_/]+)\.h"|<[a-z]+\.h>)' ||
  grep -rnE --include='*.[ch]' '^#include "myriad/(scene|recording|inspect)\.h"' samples; then
  echo "a sample includes more than the core's public headers"
  exit 1
fi
