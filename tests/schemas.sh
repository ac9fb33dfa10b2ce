#!/bin/sh
# The JSON Schemas accept the samples, and refuse what the readers refuse.
set -eu
if ! jsonschema --version >/dev/null 2>&1; then
  echo "Skipped: the jsonschema command is not installed"
  exit 77
fi
myriad=$1
cd "$(dirname "$0")/.."
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

for kind in brain scene; do
  for file in samples/*/*."$kind".json; do
    jsonschema -i "$file" "schema/$kind.schema.json"
  done
done

# Takes the kind, the verdict that both must give, and the text.
agree() {
  printf '%s' "$3" >"$folder/x.$1.json"
  jsonschema -i "$folder/x.$1.json" "schema/$1.schema.json" >/dev/null 2>&1 && schema=good || schema=bad
  "$myriad" check "$folder/x.$1.json" >/dev/null 2>&1 && reader=good || reader=bad
  [ "$schema" = "$2" ] && [ "$reader" = "$2" ] && return
  echo "FAILED: the schema says $schema and the reader $reader: $3"
  exit 1
}

agree brain good '{"tasks": {"zap": {"power": 1}}, "facts": {"who": null}, "root": {"type": "zap", "power": "2 * 2"}}'
agree brain good '{"root": {"type": "move_to", "point": [1, "2"], "route": "direct", "pack": false}}'
agree brain bad '{"root": {"type": "patrol", "raduis": 3}}'
agree brain bad '{"root": {"type": "machine", "states": {"a": {"transitions": [{"to": "a"}]}}}}'
agree scene good '{"map": {"size": [9, 9]}, "inbox": {"capacity": 4}, "populations": [{"name": "p", "sees": ["p"],
  "members": [{"position": [1, 1], "facing_degrees": 9}], "parameter_capacity": 2,
  "field_of_view_degrees": 90, "memory": 2, "budgets": {"rays": 1}}]}'
agree scene good '{"map": {"size": [9, 9]}, "actors": [{"name": "a", "position": "anywhere", "facing_degrees": 9}]}'
agree scene bad '{"map": {"size": [9, 9], "file": "a.map"}}'
agree scene bad '{"map": {"size": [9, 9]}, "events": [{"at": 1, "type": "noise"}]}'
agree brain good '{"root": {"type": "steer", "mode": "context", "headings": 8, "behaviours": [{"type": "wander"},
  {"type": "avoid", "point": [1, 2], "radius": 2}, {"type": "follow_field", "within": 2, "dig": false}]}}'
agree brain bad '{"root": {"type": "steer", "headings": 7, "behaviours": [{"type": "wander"}]}}'
agree brain bad '{"root": {"type": "steer", "behaviours": [{"type": "wander", "range": 1}]}}'
agree scene good '{"map": {"size": [9, 9]}, "field_capacity": 31, "anticipation": {"horizon": 1},
  "materials": {"ice": {"solid": true, "cost": 100, "hit_points": 3, "breaks_into": "ground", "letter": "i"}},
  "populations": [{"name": "p", "avoidance": "anticipate", "mass": 3, "priority": -1, "layers": [0, 31], "dig_rate": 1}],
  "events": [{"at": 1, "type": "damage", "area": [0, 0, 1, 1], "amount": 2}]}'
agree scene bad '{"map": {"size": [9, 9]}, "materials": {"ice": {"cost": 0.5}}}'
