#!/bin/sh
# Every published Moving AI scenario, where MYRIAD_TEST_DATA has them.
set -eu
if [ ! -d "${MYRIAD_TEST_DATA:-}/movingai" ]; then
  echo "Skipped: MYRIAD_TEST_DATA has no movingai folder"
  exit 77
fi
for map in "$MYRIAD_TEST_DATA"/movingai/*.map; do
  "$1" path "$map" --scenarios "$map.scen" | awk -v map="$map" '
    NR == FNR { sub(/\r/, ""); if (NF >= 9) wanted[++count] = $NF; next }
    {
      gap = $1 > wanted[FNR] ? $1 - wanted[FNR] : wanted[FNR] - $1
      if ($1 == "unreachable" || (gap > 0.006 && gap > wanted[FNR] / 100000)) wrong++
      found++
    }
    END {
      printf "%s: %d of %d found, %d wrong\n", map, found, count, wrong
      exit !count || found != count || wrong
    }' "$map.scen" -
done
