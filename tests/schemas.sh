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
agree scene good '{"map": {"size": [9, 9]}, "populations": [{"name": "p", "spawn": [0, -1, 0, 4, 1, 4]}]}'
agree scene bad '{"map": {"size": [9, 9]}, "populations": [{"name": "p", "spawn": [0, -1, 0, 4, 1]}]}'
agree scene good '{"map": {"size": [9, 9]}, "populations": [{"name": "p", "spawn": [[0, 0, 1, 1], [4, 4, 5, 5]]}]}'
agree scene bad '{"map": {"size": [9, 9]}, "populations": [{"name": "p", "spawn": [[0, 0, 1, 1], 4]}]}'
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
agree scene bad '{"map": {"size": [9, 9]}, "perches": [{"position": [1, 1], "count": 2}]}'
agree scene bad '{"map": {"size": [9, 9]}, "obstacles": [{"type": "sphere", "position": [1, 1]}]}'
agree brain bad '{"root": {"type": "leave_perch", "range": 3}}'

# Takes the verdict, a link's and a door's further keys, and an event's.
agree_on_ways() {
  agree scene "$1" '{"map": {"size": [9, 9]}, "obstacles_block_walkers": true,
    "links": [{"from": [1, 1], "to": [7, 0, 7]'"$2"'}], "doors": [{"name": "d", "area": [4, 0, 5, 9]'"$3"'}],
    "events": [{"at": 1, '"${4:-\"type\": \"door\", \"door\": \"d\", \"open\": true}"'}]}'
}
agree_on_ways good ', "two_way": false, "kind": "lift", "teleports": true, "seconds": 3600, "capacity": 1, "key": "k"' \
  ', "open": true, "key": "k"'
agree_on_ways bad ', "seconds": 3601' ''
agree_on_ways bad ', "capacity": 0' ''
agree_on_ways bad '' ', "keys": ["k"]'
agree_on_ways bad '' '' '"type": "door", "door": "d"'
agree_on_ways good '' '' '"type": "link", "link": 0, "open": false'
agree_on_ways bad '' '' '"type": "link", "link": "d", "open": false'
agree_on_ways good '' '' '"type": "obstacle", "obstacle": 65535'
agree_on_ways good '' '' '"type": "obstacle", "obstacle": 0, "shape": {"type": "sphere", "position": [1, 1], "radius": 1}'
agree_on_ways bad '' '' '"type": "obstacle", "obstacle": 0, "shape": {"type": "sphere"}'
agree scene good '{"map": {"size": [9, 9]}, "doors": [{"name": "d", "area": [4, -1, 0, 5, 1, 9], "key": "k"}],
  "actors": [{"name": "a", "position": [1, 1], "keys": ["k"]}], "populations": [{"name": "p", "keys": ["k"]}]}'
agree scene bad '{"map": {"size": [9, 9]}, "populations": [{"name": "p", "keys": "k"}]}'
agree scene bad '{"map": {"size": [9, 9]}, "obstacles_block_walkers": 1}'

printf '<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8"><group name="g"/>
<objectgroup><object name="a" class="actor" x="4" y="4"/></objectgroup></map>' >"$folder/m.tmx"
agree scene good '{"map": {"file": "m.tmx", "solid": ["g"]}, "actors": [{"name": "a"}], "doors": [{"name": "d", "area": "a", "open": true}],
  "populations": [{"name": "p", "spawn": "a", "goal": "a", "members": [{"position": "a", "goal": "a"}]}],
  "events": [{"at": 1, "type": "damage", "area": "a", "amount": 2}]}'
agree scene bad '{"map": {"size": [9, 9], "solid": ["g"]}}'

printf '{"parameters": {"rest": 1}, "root": {"type": "wait", "seconds": "rest"}}' >"$folder/part.brain.json"
agree brain good '{
  "facts": {"health": 1, "armed": false, "won": false},
  "subtrees": {"go": {"facts": {"depot": [0, 0]}, "root": {"type": "move_to", "point": "depot"}}},
  "root": {"type": "selector", "reactive": true, "children": [
    {"type": "guard", "when": "health < 0.2", "do": {"type": "invert", "do": {"type": "condition", "when": "won"}}},
    {"type": "sequence", "reactive": false, "children": [
      {"type": "succeed", "do": {"type": "subtree", "use": "go", "parameters": {"depot": [1, 2]}}},
      {"type": "repeat", "times": 2, "do": {"type": "subtree", "file": "part.brain.json", "parameters": {"rest": "health"}}},
      {"type": "retry", "times": "1 + 1", "do": {"type": "timeout", "seconds": 1, "do": {"type": "idle"}}}]},
    {"type": "parallel", "succeed": "one", "fail": "all", "children": [
      {"type": "random", "weights": [1, "health"], "children": [{"type": "idle"}, {"type": "flee"}]},
      {"type": "cooldown", "seconds": 3, "do": {"type": "machine", "states": {"b": {},
        "a": {"transitions": [{"one_of": [{"to": "a"}, {"to": "b", "when": "won", "weight": 2}]}]}}}}]},
    {"type": "utility", "margin": 0.1, "commitment": 1, "options": [
      {"name": "all", "weight": 2, "when": "!won", "cooldown": 1, "for_each_target": true, "do": {"type": "flee"},
       "considerations": [
        {"name": "near", "input": "target_distance", "range": [9, 0], "curve": "logit"},
        {"input": "health", "curve": {"type": "linear", "slope": 2, "x_shift": 0.1, "y_shift": 0.1, "invert": true}},
        {"input": "health", "curve": {"type": "polynomial", "exponent": 3}},
        {"input": "health", "curve": {"type": "logistic", "steepness": 5, "midpoint": 0.4}},
        {"input": "health", "curve": {"type": "step", "threshold": 0.3}},
        {"input": "health", "curve": {"type": "piecewise", "points": [[0, 1], [1, "health"]]}}]}]},
    {"type": "plan", "margin": 0.1, "max_steps": 64, "max_nodes": 4096, "retry_after": 2,
     "goals": [{"name": "win", "want": {"won": true}, "when": "health > 0", "weight": 1, "considerations": [{"input": "health"}]}],
     "actions": [{"name": "zap", "needs": {"armed": false}, "gives": {"won": true}, "cost": 2, "retry_after": 1, "do": {"type": "idle"}}]},
    {"type": "htn", "start": "heal", "max_steps": 4, "max_depth": 256, "max_nodes": 9, "retry_after": 2, "network": {
      "heal": {"methods": [{"name": "now", "when": "armed", "steps": ["drink"]}, {"steps": []}]},
      "drink": {"when": "!won", "sets": {"health": "health + 1"}, "retry_after": 1, "do": {"type": "idle"}}}}]}}'

# Takes a root node that both must refuse.
refuse() {
  agree brain bad "{\"facts\": {\"a\": 0}, \"subtrees\": {\"s\": {\"root\": {\"type\": \"idle\"}}}, \"root\": $1}"
}

agree brain good '{"facts": {"a": 0}, "subtrees": {"s": {"root": {"type": "idle"}}}, "root": {"type": "subtree", "use": "s"}}'
agree brain bad '{"subtrees": {"s": {"type": "idle"}}, "root": {"type": "subtree", "use": "s"}}'
refuse '{"type": "subtree", "use": "s", "file": "part.brain.json"}'
refuse '{"type": "sequence", "children": []}'
refuse '{"type": "parallel", "fail": "all", "children": [{"type": "idle"}]}'
refuse '{"type": "random", "weights": [-1], "children": [{"type": "idle"}]}'
refuse '{"type": "guard", "do": {"type": "idle"}}'
refuse '{"type": "timeout", "times": 1, "seconds": 1, "do": {"type": "idle"}}'
refuse '{"type": "machine", "states": {"x": {"transitions": [{"to": "x", "one_of": [{"to": "x"}]}]}}}'
refuse '{"type": "utility", "options": [{"considerations": [{"input": "a", "range": [1, 1]}]}]}'
refuse '{"type": "utility", "options": [{"considerations": [{"input": "a", "curve": "piecewise"}]}]}'
refuse '{"type": "utility", "options": [{"considerations": [{"input": "a", "curve": {"type": "step", "slope": 1}}]}]}'
refuse '{"type": "plan", "goals": [{"want": {"a": 2}}], "actions": [{"gives": {"a": true}}]}'
refuse '{"type": "plan", "max_steps": 65, "goals": [{"want": {"a": true}}], "actions": [{"gives": {"a": true}}]}'
refuse '{"type": "htn", "network": {"x": {"methods": [{"steps": []}], "when": "a"}}}'
