#!/bin/sh
# The myriad command, as a user or a script meets it.
set -eu
myriad=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

fail() {
  echo "FAILED: $*"
  cat out err
  exit 1
}

# Takes the status, a text that the output must hold, and the arguments.
expect() {
  wanted=$1 text=$2 status=0
  shift 2
  "$myriad" "$@" >out 2>err || status=$?
  [ "$status" = "$wanted" ] || fail "myriad $* gave status $status"
  [ "$wanted" = 0 ] && stream=out || stream=err
  [ -z "$text" ] || grep -qF -- "$text" "$stream" || fail "myriad $* did not say: $text"
}

hash_of() {
  "$myriad" run "$@" --json | grep '"hash"'
}

for command in new run check think cook bake path play replay why arena bench; do
  expect 0 "Example" $command --help
done
expect 2 "Usage"
expect 2 "did you mean 'check'?" chekc
expect 2 "did you mean '--ticks'?" run crowd --tick 5
expect 2 "--ticks needs a value" run crowd --ticks
expect 2 "--ticks must be a whole number" run crowd --ticks -1
expect 2 "--threads must be a whole number from 1" run crowd --threads 0
expect 2 "--json takes no value" run crowd --json=1
expect 2 "did you mean 'avx2'?" run crowd --simd avx3
expect 2 "did you mean 'crowd'?" run crwod
expect 2 "unexpected argument" run crowd crowd
expect 2 "cannot write" run crowd --picture missing/x.png
expect 2 "writes a PNG" run crowd --picture x.jpg
expect 0 "" run crowd --ticks 1 --dump d.csv --dump-actors
grep -q "^1,player,0,1,60,0,86," d.csv || fail "the dump lacks the actors"
perched() {
  echo '{"root": {"type": "perch"}}' >perch.brain.json
  echo "{\"map\": {\"size\": [20, 20]}, $1 \"populations\": [{\"name\": \"birds\", \"count\": 1,
    \"brain\": \"perch.brain.json\", \"radius\": 0.2, \"flight\": {}}]}" >perch.scene.json
  expect "$2" "" check perch.scene.json
  grep -qF -- "$3" err || fail "check did not say: $3"
}
perched '' 0 "the scene has none"
expect 0 "Perch sought, and none free" run perch.scene.json --ticks 120
perched '"perches": [{"position": [5, 5], "max_radius": 0.1}],' 0 "above the max_radius"
perched '"obstacles": [{"type": "box", "position": [5, 5], "size": [8, 8]}],' 2 "must be [x, y, z]"
perched '"perches": [{"position": [5, 5]}], "obstacles": [{"type": "ground", "height": 1}],' 0 "inside an obstacle"
sed 's/"height": 1/"height": 0/' perch.scene.json >open.scene.json
expect 0 "" run open.scene.json --ticks 1800 --record perch.rec
expect 0 "Perching: it is resting on perch 0" why perch.rec --member birds:0
expect 0 '"peak_perched"' run birds --ticks 1200 --dump d.csv --dump-every 1200 --json
head -n 1 d.csv | grep -q ',state,perch$' || fail "the dump has no column for perches"
grep -q ',rest,[0-9][0-9]*$' d.csv || fail "the dump gives no resting bird its perch"
grep -q ',roam,$' d.csv || fail "the dump gives a roaming bird a perch"
echo '{"map": {"size": [9, 9]}, "perches": [{"position": [1, 1], "normal": [0, 0, 0]}]}' >flat.scene.json
expect 2 "flat.scene.json:1:39: a perch's normal" check flat.scene.json
expect 2 "cannot read" check missing.json
expect 2 "no benchmark" bench nothing

expect 0 '"allocations_while_stepping": 0' run crowd --ticks 120 --json --picture a.png
grep -q '"name": "crowd", "live": 1000' out || fail "the crowd did not grow"
head -c 4 a.png | grep -q PNG || fail "no picture"
expect 0 "Worst decision lateness" run crowd --ticks 0
[ "$(hash_of crowd --ticks 90)" = "$(hash_of crowd --ticks 90 --simd scalar --threads 7)" ] || fail "hashes differ"
[ "$(hash_of crowd --ticks 90)" != "$(hash_of crowd --ticks 90 --seed 2)" ] || fail "the seed is ignored"

# A new project is sound, shows all its states, and replaces nothing.
expect 0 "myriad play 'my new/it'\\''s/meadow.scene.json'" new "my new/it's"
expect 0 "" check "my new/it's"/*
[ ! -s err ] || fail "the new project has warnings"
expect 0 "" run "my new/it's/meadow.scene.json" --ticks 1800 --dump d.csv --dump-every 30 --dump-actors
[ "$(sed '1d; /,idle$/d; s/.*,//' d.csv | sort -u | xargs)" = "bolt chase come graze prowl wander" ] || fail "the new project's states"
mkdir mine
echo kept >mine/wolf.brain.json
expect 2 "'mine/wolf.brain.json' already exists" new mine/
[ "$(cat mine/*)" = kept ] || fail "new wrote beside or over an older file"
ln -s nowhere mine/town.map
expect 2 "'mine/town.map' already exists" new mine --from crowd
expect 2 "is a file" new d.csv
expect 2 "cannot make the folder 'd.csv/below'" new d.csv/below
expect 2 "name is empty" new ""
expect 2 "needs a folder" new
expect 2 "did you mean 'siege'?" new other --from seige
for sample in crowd horde arena siege birds keep heist market battle; do
  expect 0 "myriad check copies/$sample/$sample.scene.json" new copies/$sample --from $sample
  expect 0 "" check copies/$sample/$sample.scene.json
done
[ -z "$(find copies -name '*.[ch]')" ] || fail "new copied C files, which it cannot build"

# A newcomer's likely mistakes.
expect 2 "'mine' is a folder" run mine
cat >biter.brain.json <<'END'
{"tasks": ["bite"], "root": {"type": "machine", "states": {
  "lost": {"do": {"type": "patrol", "around": [500, 500]}, "transitions": [
    {"when": "target_seen", "one_of": [{"to": "eat"}, {"to": "lost"}]}, {"on": "failed", "to": "eat"}]},
  "eat": {"do": {"type": "bite"}}}}}
END
cat >biter.scene.json <<'END'
{"map": {"size": [8, 8]},
 "populations": [{"name": "b", "brain": "biter.brain.json", "members": [{"position": [4, 5, 0]}]}]}
END
expect 0 "ok" check biter.scene.json
grep -q "'b' starts 5 m up" err || fail "no warning of a point written as [x, y, 0]"
grep -q "can see nobody" err || fail "no warning of a target that cannot be seen"
expect 2 "add --allow-missing-tasks" run biter.scene.json
expect 0 "" run biter.scene.json --allow-missing-tasks --ticks 60 --record biter.rec
expect 0 "has found no open ground" why biter.rec --member b:0
grep -qF "holds: target_seen (target_seen = 0); the task failed (it is still running)" out || fail "the reason"

# Mistyped names of others' facts, and of messages.
cat >crier.brain.json <<END
{"facts": {"health": 1}, "conditions": {"a": "self.health + self.helth + told(help)"},
 "root": {"type": "sequence", "children": [{"type": "tell", "message": "help"}, {"type": "tell", "message": "halp"}]}}
END
echo '{"map": {"size": [9, 9]}, "populations": [{"name": "c", "count": 2, "brain": "crier.brain.json"}]}' >crier.scene.json
expect 0 "ok" check crier.scene.json
grep -q "reads 'self.helth', and no population" err || fail "no warning of a fact that nobody has"
grep -q "tells 'halp', and no ally" err || fail "no warning of a message that nobody hears"

# Scenes and brains that do not fit together. Takes the status, what is said, a brain's root, and more of the scene.
misfit() {
  echo "{\"root\": $3}" >fit.brain.json
  cat >fit.scene.json <<END
{"map": {"size": [9, 9]}, "places": [{"kind": "tree", "name": "oak", "position": [5, 5]}],
 "populations": [{"name": "p", "count": 2, "brain": "fit.brain.json", "sees": ["wolves"]}, {"name": "wolves", "count": 2},
                 {"name": "c", "count": 2, "brain": "crier.brain.json"}]${4:-}}
END
  expect "$1" "" check fit.scene.json
  if [ -n "$2" ]; then grep -qF -- "$2" err; else ! grep -q "^fit.scene.json:[0-9]" err; fi || fail "check of $3 did not say just: $2"
}
group=', "groups": [{"name": "g", "population": "p"}'
order='], "events": [{"at": 1, "type": "order", "group": "g", "position":'
misfit 0 "" '{"type": "use", "place": "tree"}'
misfit 0 "" '{"type": "use", "at": "oak"}'
misfit 0 "" '{"type": "use", "place": "bed"}' ', "events": [{"at": 1, "type": "place", "place": "b", "to": {"kind": "bed", "position": [2, 2]}}]'
misfit 0 "" '{"type": "condition", "when": "told(help) + target.speed"}'
misfit 0 "" '{"type": "keep_formation"}' "$group$order [5, 5]}]"
misfit 0 "no place has that kind; did you mean 'tree'?" '{"type": "use", "place": "tre"}'
misfit 0 'write "at" for "place"' '{"type": "use", "place": "oak"}'
misfit 0 'write "place" for "at"' '{"type": "use", "at": "tree"}'
misfit 0 "reads told(alarm), and no brain tells" '{"type": "condition", "when": "told(alarm)"}'
misfit 0 "nobody that 'p' sees has 'health'" '{"type": "condition", "when": "target.health"}'
misfit 0 "adds to 'health', and nobody that it sees" '{"type": "add", "facts": {"health": 1}}'
misfit 0 "no brain with 'keep_formation'" '{"type": "idle"}' "$group$order [5, 5]}]"
misfit 0 "'h' gets no members" '{"type": "idle"}' "$group"', {"name": "h", "population": "p"}]'
misfit 2 "(500, 5) is off the map" '{"type": "keep_formation"}' "$group$order [500, 5]}]"
misfit 2 "too many arguments for 'nearby'" '{"type": "condition", "when": "nearby(wolves, 5, target)"}'
misfit 2 "drop the quotes" '{"type": "condition", "when": "told(\"help\")"}'
misfit 2 "'wolves' is a population" '{"type": "flee", "from": "wolves"}'
misfit 2 "'wolves' is a population" '{"type": "condition", "when": "sees(wolves)"}'
misfit 2 "'oak' is a place" '{"type": "move_to", "point": "oak"}'
misfit 2 "fit.brain.json:1:10: the 'slots'" '{"type": "surround", "slots": 0}'
misfit 2 "fit.brain.json:1:40: the brain counts 'wolfs'" '{"type": "condition", "when": "nearby(wolfs, 5)"}'
cat >wave.scene.json <<'END'
{"map": {"size": [20, 20]}, "populations": [{"name": "guards", "count": 1, "sight": 80}, {"name": "wolves"}],
 "events": [{"at": 0.1, "type": "wave", "population": "wolves", "count": 10, "hidden_from": ["guards"]}]}
END
expect 0 "10 of a wave cannot spawn, as those in its 'hidden_from'" run wave.scene.json --ticks 20

# An explanation names its targets, and a recording draws the same starting facts.
cat >picky.brain.json <<'END'
{"facts": {"mood": 0}, "root": {"type": "utility", "options": [
  {"for_each_target": true, "considerations": [{"input": "target_distance", "range": [30, 0]}], "do": {"type": "idle"}}]}}
END
cat >picky.scene.json <<'END'
{"map": {"size": [9, 9]}, "populations": [
  {"name": "p", "members": [{"position": [1, 1]}], "brain": "picky.brain.json", "sees": ["wolves"], "memory": 2,
   "facts": {"mood": {"one_of": [3, 4]}}},
  {"name": "wolves", "members": [{"position": [7, 1]}, {"position": [3, 1]}]}]}
END
expect 0 "" run picky.scene.json --ticks 60 --record picky.rec
expect 0 "" replay picky.rec --verify
expect 0 "(wolves:1) scores 0.933" why picky.rec --member p:0

# A picture grows to hold its legend: here 30 populations, with two lines of 26 pixels each.
herds=$(seq 30 | sed 's/.*/{"name": "herd&", "count": 1}/' | paste -sd,)
echo "{\"map\": {\"size\": [90, 9]}, \"populations\": [$herds]}" >herds.scene.json
expect 0 "" run herds.scene.json --ticks 1 --picture herds.png
[ "$(od -An -tu1 -j22 -N2 herds.png | awk '{print $1 * 256 + $2}')" -gt 1560 ] || fail "the legend is cut"

# Saves and recordings.
straight=$(hash_of crowd --ticks 300)
expect 0 "Save written" run crowd --ticks 100 --save a.save
[ "$(hash_of crowd --load a.save --ticks 200 --simd scalar --threads 3)" = "$straight" ] || fail "a loaded game differs"
[ "$(hash_of crowd --ticks 300 --record a.rec)" = "$straight" ] || fail "recording changed the hash"
expect 0 '"ticks": 150' run crowd --load a.save --save a.save --ticks 50 --record b.rec --json
expect 0 "Ticks 100 to 150 match" replay b.rec --verify --threads 2
expect 0 "population crowd" replay a.rec
expect 0 "Latest decision, at tick" why a.rec --member crowd:17 --tick 250
expect 0 '"state": "walk"' why a.rec --member west_watch --json
expect 2 "did you mean 'crowd'?" why a.rec --member crwod:1
expect 2 "nobody is in slot 500" why a.rec --member crowd:500 --tick 30
expect 2 "--tick must be from 0 to 300" why a.rec --member crowd:1 --tick 301
expect 2 "this is a saved game" replay a.save --verify
expect 2 "a.rec: this is a recording, and not a Myriad save" run crowd --load a.rec
expect 2 "the capacity of 'crowd' is 1000 in the save, and 2000 here" run crowd --load a.save --count 2000
expect 0 '"live": 300' run crowd --load a.save --count 300 --ticks 30 --json
expect 0 '"live": 100,' run crowd --load a.save --count 100 --ticks 30 --json
[ "$(hash_of crowd --load a.save --count 1000 --ticks 150)" = "$straight" ] || fail "the same count changed the game"
cat >small.scene.json <<'END'
{"map": {"size": [9, 9]}, "populations": [{"name": "crowd", "count": 5}, {"name": "rats", "count": 2}]}
END
expect 0 "" run small.scene.json --ticks 2 --save small.save
expect 0 "" run crowd --load small.save --load-mode updated --ticks 2
grep -qF "the load left out 'rats' and its 2 members" err || fail "no word of the rats"
echo killed >a.save.0.part
echo killed >a.save.3.part
expect 0 "" run crowd --load a.save --save a.save --ticks 0
expect 2 "saved with the seed 1" run crowd --load a.save --seed 2
expect 2 "would be overwritten" run crowd --load a.save --record a.save
head -c 5000 a.save >cut.save
expect 2 "cut short" run crowd --load cut.save --save a.save
expect 0 "" run crowd --load a.save --ticks 0
head -c "$(($(wc -c <a.rec) - 100))" a.rec >cut.rec
expect 0 "Ticks 0 to 300 match" replay cut.rec --verify
grep -q "cut short" err || fail "no word of the cut"
[ -z "$(find . -name '*.part')" ] || fail "a temporary file was left"

# Names stay text in CSV and JSON, and a cooked brain runs as its source does.
printf '%s' '{"root": {"type": "machine", "states": {"=1+\"2\",\n3": {"do": {"type": "patrol"}}}}}' >odd.brain.json
scene() {
  printf '{"map": {"size": [9, 4]}, "populations": [{"name": "a,b", "count": 3, "brain": "%s"}]}' "$1"
}
scene odd.brain.json >odd.scene.json
scene odd.brain >cooked.scene.json
expect 0 '"=1+\"2\",\u000a3": 3' run odd.scene.json --ticks 20 --dump d.csv --dump-every 10 --json
[ "$(head -n 1 d.csv)" = tick,population,slot,generation,x,y,z,vx,vy,vz,state ] || fail "the dump's header"
[ "$(grep -c "^[12]0,\"a,b\",[012],1,.*,\"'=1+\"\"2\"\",\$" d.csv)" = 6 ] || fail "the dump's rows"
expect 0 "" cook odd.brain.json -o odd.brain
expect 0 "odd.brain: ok" check odd.brain odd.scene.json
[ "$(hash_of odd.scene.json)" = "$(hash_of cooked.scene.json)" ] || fail "the cooked brain differs"

# Nothing is lost to a mistake.
cp odd.brain kept
echo '{"root": {"type": "patrl"}}' >bad.brain.json
expect 2 "bad.brain.json:1:19: unknown node type" cook bad.brain.json -o odd.brain
cmp -s kept odd.brain || fail "a failed cook changed the old file"
expect 2 "would be overwritten" cook odd.brain.json -o ./odd.brain.json
expect 2 "would be overwritten" run odd.scene.json --dump odd.scene.json
expect 2 "bad.brain.json:1:19" check bad.brain.json odd.brain.json
grep -q "odd.brain.json: ok" out || fail "check stopped at the first error"

# The wrong kind of file is named, and so is damage inside a recording.
expect 0 "" run crowd --ticks 700 --save a.save --record a.rec
expect 2 "this is a saved game" check a.save
expect 2 "this is a recording" run a.rec
expect 0 complete replay a.rec
printf oops | dd of=a.rec bs=1 seek=$(($(wc -c <a.rec) - 100)) conv=notrunc 2>/dev/null
expect 2 "damaged after tick 700" replay a.rec

printf 'type octile\nheight 3\nwidth 5\nmap\n.@.@.\n.@.@@\n.....\n' >m.map
expect 0 "" check m.map --grid
cmp -s out m.map || fail "--grid changed the map"
printf 'version 1.0\r\n0 my map.map 5 3 0 0 2 0 6\r\n0\tm\t5\t3\t0\t0\t4\t0\t0\r\n0 m 5 3 0 0 0 0 0' >m.scen
expect 0 "" path m.map --scenarios m.scen
[ "$(xargs <out)" = "6.00000000 unreachable 0.00000000" ] || fail "the lengths"
cat >m.tmx <<'END'
<map orientation="orthogonal" infinite="1" tilewidth="8" tileheight="8"><layer>
<data encoding="csv"><chunk x="-3" y="-1" width="5" height="3">1,1,1,1,1, 1,1,1,1,1, 1,1,1,1,1</chunk></data>
</layer><layer>
<properties><property name="solid" type="bool" value="true"/></properties>
<data encoding="csv"><chunk x="-3" y="-1" width="5" height="3">0,1,0,1,0, 0,1,0,1,1, 0,0,0,0,0</chunk></data>
</layer></map>
END
expect 0 "" check m.tmx
grep -q "of which 5 are walls" out || fail "the count of walls"
expect 0 "" check m.tmx --grid
cmp -s out m.map || fail "the Tiled map's grid"
expect 0 "" path m.tmx --scenarios m.scen
[ "$(xargs <out)" = "6.00000000 unreachable 0.00000000" ] || fail "the lengths on a Tiled map"
expect 0 "" run crowd --map m.tmx --count 2 --ticks 2
printf 'version 1\n0 m 5 3 0 0 9 0 1\n' >m.scen
expect 2 "m.scen:2:13: on this map the goal x" path m.map --scenarios m.scen

# A yard, with a loft 4 m up and a ramp to it, and a ledge that nothing leads to.
floor() {
  printf 'v %s %s %s\nv %s %s %s\nv %s %s %s\nv %s %s %s\nf -4 -3 -2 -1\n' "$1" "$5" "$2" "$1" "$5" "$4" "$3" "$6" "$4" "$3" "$6" "$2"
}
{ floor 0 0 20 20 0 0 && floor 10 0 20 10 4 4 && floor 2 0 10 3 0 4 && floor 0 16 4 20 8 8; } >loft.obj
loft() {
  echo "{\"map\": {\"file\": \"loft.obj\"}, \"actors\": [{\"name\": \"a\", \"position\": [$1]}]}" >loft.scene.json
}
loft "15, 4, 0"
expect 0 "square metres of floor in 2 islands" check loft.scene.json
[ ! -s err ] || fail "a point on a level's upper floor was warned of"
expect 0 "" bake loft.obj -o loft.level
expect 0 "3.000" path loft.level --from 15,0,5 --to 18,0,5
expect 0 "18.000,4.000,5.000" path loft.scene.json --from 15,0,5 --to 18,4,5
expect 0 "unreachable" path loft.level --from 15,0,5 --to 18,4,5 --radius 2
printf 'name,to_x,to_y,to_z,from_x,from_y,from_z\nup,18,4,5,15,0,5\n\nledge,2,8,18,15,0,5\n' >pairs.csv
expect 0 "" path loft.level --pairs pairs.csv
awk 'NR == 1 && $1 > 28 && $1 < 32 || NR == 2 && $1 == "unreachable" { right++ } END { exit right != 2 || NR != 2 }' out ||
  fail "the way to the loft is not by the ramp"
echo "short,1,2" >>pairs.csv
expect 2 "pairs.csv:5:1: this row lacks" path loft.level --pairs pairs.csv
expect 2 "needs a column called 'from_x'" path loft.level --pairs m.scen
expect 2 "--to needs a height" path loft.level --from 15,0,5 --to 18,5
expect 2 "--from must be a point" path loft.level --from 15,0,5,1 --to 18,0,5
expect 2 "both --from and --to" path loft.level --from 15,0,5
expect 2 "a scenario has no heights" path loft.level --scenarios m.scen
cat >ways.scene.json <<'END'
{"map": {"file": "loft.level"}, "actors": [{"name": "a", "position": [1, 0, 1]}],
 "links": [{"kind": "ladder", "from": [5, 0, 18], "to": [3, 8, 18], "key": "brass"}],
 "doors": [{"name": "hatch", "area": [14, 3, 4, 16, 5, 5]}], "events": [{"type": "door", "at": 0.5, "door": "hatch", "open": true}]}
END
expect 0 "unreachable" path ways.scene.json --from 15,0,5 --to 2,8,18
expect 0 ",ladder" path ways.scene.json --from 15,0,5 --to 2,8,18 --keys brass
expect 2 "no link or door has the key 'iron'" path ways.scene.json --from 15,0,5 --to 2,8,18 --keys iron
expect 0 "" run ways.scene.json --ticks 60 --picture ways.png
expect 2 "--picture-height needs --picture" run loft.scene.json --picture-height 2
# Whether moving the actor along a floor at one height shows in a picture that is cut at another.
is_drawn() {
  for x in 15 17; do
    loft "$x, $1, 5"
    expect 0 "" run loft.scene.json --ticks 1 --picture "$x.png" --picture-height "$2" --dump loft.csv --dump-actors
  done
  ! cmp -s 15.png 17.png
}
is_drawn 0 3.9 || fail "the floor below the cut is not drawn"
! is_drawn 0 4 || fail "an actor under the loft is drawn"
! is_drawn 4 3.9 || fail "an actor above the cut is drawn"
is_drawn 4 4 || fail "the floor at the cut is not drawn"
grep -q '^1,a,0,1,17,4,5,' loft.csv || fail "the dump has no height"

scores() {
  "$myriad" arena --fights 3 --json "$@" | sed 's/"decision_ns": *[0-9.]*//g'
}
expect 0 "40 fights each" arena
scores --seed 7 | grep -q '"name": "hybrid"' || fail "the arena's JSON"
[ "$(scores --seed 7)" = "$(scores --seed 7 --simd scalar --threads 2)" ] || fail "the arena's scores vary"
[ "$(scores --seed 7 | grep -v seed)" != "$(scores --seed 8 | grep -v seed)" ] || fail "the arena ignores its seed"
expect 2 "--fights must be" arena --fights 0
expect 2 "game is not 'arena'" arena crowd
expect 2 "a population 'utility' of exactly 1" run arena --count 2
expect 0 "hybrid wins" run arena --ticks 1500 --record arena.rec
expect 0 "" replay arena.rec --verify
