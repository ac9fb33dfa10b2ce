#!/bin/sh
# myriad think: brains of every kind, against tables as spreadsheets save them.
set -eu
myriad=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

fail() {
  echo "FAILED: $*"
  cat facts.csv out err
  exit 1
}

# Takes the brain's name, the table with escapes as for printf's %b, and options.
think() {
  brain=$1
  printf '%b' "$2" >facts.csv
  shift 2
  status=0
  "$myriad" think "$brain.brain.json" facts.csv "$@" >out 2>err || status=$?
}

# Takes the brain, the table, and a line for each row: TIME ACTIVE +STARTED -CANCELLED >PLAN.
gives() {
  think "$1" "$2" --json
  shift 2
  [ "$status" = 0 ] || fail "status $status"
  sed -e 's/, "reason.*//; s/{"time": //; s/, "active": / /; s/, "started": / +/' \
    -e 's/, "cancelled": / -/; s/, "plan": / >/; s/ [-+>]*\[\]//g; s/[]["]//g; s/, /,/g' out >got
  printf '%s\n' "$@" | diff - got || fail "other rows than those wanted"
}

says() {
  grep -qF -- "$1" out || fail "it did not say: $1"
}

# Takes the table, and what follows the file's name in the error.
refuses() {
  think guard "$1"
  [ "$status" = 2 ] || fail "status $status"
  [ ! -s out ] || fail "rows came before the error"
  grep -qF -- "facts.csv:$2" err || fail "the error is not: $2"
}

# Takes the brain's name, its root, and any other keys.
brain() {
  printf '{%s "root": %s}' "${3:-}" "$2" >"$1.brain.json"
}

# ---- Utility chooses between a planner and a task network, one of whose steps is a tree ----

cat >smith.brain.json <<'END'
{
  "facts": { "energy": 1, "ore": 0, "fire_lit": false, "sword_made": false, "in_bed": false },
  "conditions": { "has_ore": "ore >= 2" },
  "tasks": ["mine", "light", "hammer", "go_to_bed", "yawn", "snore"],
  "root": { "type": "utility", "margin": 0.15, "options": [
    { "name": "work", "considerations": [{ "input": "energy" }], "do": {
      "type": "plan",
      "goals": [{ "name": "sword", "want": { "sword_made": true } }],
      "actions": [
        { "name": "forge", "needs": { "has_ore": true, "fire_lit": true },
          "gives": { "sword_made": true }, "do": { "type": "hammer" } },
        { "name": "kindle", "needs": { "has_ore": true }, "gives": { "fire_lit": true },
          "do": { "type": "light" } },
        { "name": "dig", "gives": { "has_ore": true }, "do": { "type": "mine" } } ] } },
    { "name": "rest", "considerations": [{ "input": "energy", "range": [1, 0] }], "do": {
      "type": "htn",
      "network": {
        "night": { "methods": [{ "when": "in_bed", "steps": ["sleep"] }, { "steps": ["lie", "sleep"] }] },
        "lie": { "sets": { "in_bed": true }, "do": { "type": "go_to_bed" } },
        "sleep": { "when": "in_bed", "do": { "type": "sequence", "children": [
          { "type": "yawn" }, { "type": "timeout", "seconds": 3, "do": { "type": "snore" } } ] } } } } } ] }
}
END
gives smith 'time,energy,ore,fire_lit,in_bed,finish
0
1,,2,,,succeeded
2,,,TRUE,,succeeded
3,0.45
4,0.2
5,,,,TRUE,succeeded
6,,,,,succeeded
8.9
9
10,0.9,0\n' \
  '0 mine +mine >dig,kindle,forge' '1 light +light >kindle,forge' '2 hammer +hammer >forge' \
  '3 hammer >forge' '4 go_to_bed +go_to_bed -hammer >lie,sleep' '5 yawn +yawn >sleep' \
  '6 snore +snore >sleep' '8.9 snore >sleep' '9 yawn +yawn -snore >sleep' \
  '10 mine +mine -yawn >dig,forge'
says 'rest scores 0.8'

# ---- Built-in tasks and facts, actors, parameters and subtrees need no world ----

brain part '{"type": "steer", "name": "bolt", "behaviours": [{"type": "flee", "from": "king"}]}'
brain guard '{"type": "selector", "reactive": true, "children": [
  {"type": "guard", "when": "health < caution", "do": {"type": "subtree", "file": "part.brain.json"}},
  {"type": "guard", "when": "target_distance < 5 || target_age < 5 || goal_distance < 5", "do": {"type": "flee"}},
  {"type": "guard", "when": "noise_heard", "do": {"type": "move_to", "point": "post"}},
  {"type": "patrol"}]}' '"facts": {"health": 1, "post": [1, 2]}, "parameters": {"caution": 0.3},'
gives guard 'time,noise_heard,target_distance,caution,has_goal,post\n0\n1,true\n2,,,,1,gate\n3,,4\n4,,,2\n' \
  '0 patrol +patrol' '1 move_to +move_to -patrol' '2 move_to' '3 flee +flee -move_to' '4 bolt +bolt -flee'
says 'health = 1, caution = 2'

brain hunter '{"type": "utility", "options": [{"weight": 0.1},
  {"for_each_target": true, "do": {"type": "move_to", "point": "target"}}]}'
gives hunter 'time,target_seen\n0,0\n1,1\n2,0\n' '0 idle +idle' '1 move_to +move_to -idle' '2 idle +idle -move_to'

# ---- Finishing, waiting and restarting ----

brain pair '{"type": "parallel", "children": [{"type": "patrol"}, {"type": "flee"}, {"type": "idle"}]}'
gives pair 'time,finish\n0,failed\n1,Succeeded\n2,failed\n3\n' '0 patrol,flee,idle +patrol,flee,idle' \
  '1 flee,idle' '2 -idle' '3 patrol,flee,idle +patrol,flee,idle'

brain pause '{"type": "sequence", "children": [{"type": "wait", "seconds": 2}, {"type": "idle"}]}'
gives pause 'time\n0.1\n2\n2.1\n' '0.1 wait +wait' '2 wait' '2.1 idle +idle'
gives pause 'time,finish\n0\n,succeeded\n1,succeeded\n' '0 wait +wait' '0 idle +idle' '1'
gives pause 'time\n74564\n74565.9\n74566\n' '74564 wait +wait' '74565.9 wait' '74566 idle +idle'
gives pause 'time\n1700000000.5\n1700000002.25\n1700000002.5\n' \
  '1700000000.5 wait +wait' '1700000002.25 wait' '1700000002.5 idle +idle'
for gap in 40000 74566 100000000000; do
  gives pause "time\n0\n$gap\n" '0 wait +wait' "$gap idle +idle"
done

brain again '{"type": "machine", "states": {"a": {"do": {"type": "patrol"},
  "transitions": [{"when": "state_time >= 5", "to": "a"}]}}}'
gives again 'time\n0\n4\n5\n74571\n' '0 patrol +patrol' '4 patrol' '5 patrol +patrol -patrol' \
  '74571 patrol +patrol -patrol'

brain dice '{"type": "random", "children": [{"type": "patrol"}, {"type": "flee"}]}'
throws=$(seq 40 | sed 's/$/,succeeded/')
think dice "time,finish\n$throws" && mv out first
think dice "time,finish\n$throws" --seed 1 && { cmp -s out first || fail "one seed gave two runs"; }
think dice "time,finish\n$throws" --seed 2
[ "$status" = 0 ] || fail "status $status"
! cmp -s out first || fail "the seed changed nothing"

# ---- The same table, saved in many ways ----

for table in \
  'time,health,noise_heard\n0,1,TRUE\n1.5,0.25,FALSE\n' \
  '\0357\0273\0277time;health;noise_heard\r\n0;1;true\r\n\r\n;;\r\n1,5;0,25;False' \
  'time\thealth\tnoise_heard\r0\t\t1\r1,5\t2.5e-1\r' \
  'sep=|\ntime|health|noise_heard\n0|1|1\n1.5|.25|0\n' \
  '"time","health","noise_heard"\n"0","","TRUE"\n"1,5", "0,25" ,"FALSE"\n' \
  '\n,,,,\n, Noise_Heard , Time ,health,,\n, 1 , 0 ,,,\n,,1.5\0302\0240,25%,,,,\n' \
  'Guard test, take 2\n\ntime;health;noise_heard\n0;+1;1\n1,500;\0342\0210\02223\n'; do
  gives guard "$table" '0 move_to +move_to' '1.5 bolt +bolt -move_to'
done
gives pause 'time\n0,5\n' '0.5 wait +wait'
gives pause '\0377\0376t\0000i\0000m\0000e\0000\r\0000\n\00007\0000' '7 wait +wait'

# ---- Names in any script, and columns of remarks ----

printf '// caf\351\n{"root": {"type": "idle", "name": "ждать"}}' >stray.brain.json
{ printf '\357\273\277' && cat stray.brain.json; } >marked.brain.json
for name in stray marked; do
  gives $name 'time\n0\n' '0 ждать +ждать'
done
printf '{"root": {"type": "idle", "name": "\346\344\340\362\374"}}' >cyrillic.brain.json
think cyrillic 'time\n0\n'
[ "$status" = 2 ] || fail "status $status"
grep -qF 'cyrillic.brain.json:1:36: this byte is not UTF-8; save the file as UTF-8' err ||
  fail "Windows-1251 was not refused"

gives guard 'time,Remarks,health,Who\n0,start,1\n,"a row of its own, with no decision"\n1,2,0.1\n' \
  '0 patrol +patrol' '1 bolt +bolt -patrol'
[ "$(grep -c "note: the column '\(Remarks\|Who\)' .* is skipped" err)" = 2 ] || fail "no notes"

# ---- Bad tables ----

refuses '' "1:1: the table is empty"
refuses 'time,helth\n0,1\n' "1:6: unknown column 'helth': it is no fact or parameter of the brain; did you mean 'health'?"
refuses 'time,helth\n0,n/a\n1,n/a\n2,1\n' "1:6: unknown column 'helth'"
refuses 'time,vitality\n0,TRUE\n1,0.5\n2,low\n' "1:6: unknown column 'vitality'"
refuses 'time,health\n0,1\n1,\0240\n' "3:3: this byte is not UTF-8"
refuses 't\0000i\0000m\0000e\0000' "1:2: this is not a text file: it has a NUL byte; if it is UTF-16"
refuses 'tiem;health\n0;1\n' "1:1: unknown column 'tiem': it is no fact or parameter of the brain; did you mean 'time'?"
refuses 'time,health,Health\n' "1:13: the column 'Health' is repeated"
refuses '\nhealth\n1\n' "2:1: the header needs a 'time' column"
refuses 'time\n2\n1\n' "3:1: the time goes backwards, from 2 to 1"
refuses 'time\n0:30\n' "2:1: the time must be a number of seconds"
refuses 'time\n1e12\n' "2:1: the time must be within"
for cell in high NaN inf -Infinity 0x10 1.2.3 '1 000' - '#DIV/0!'; do
  refuses "time,health\n0,1\n1,$cell\n" "3:3: 'health' must be a number, TRUE or FALSE, not '$cell'"
done
refuses 'time,health\n0,1e39\n' "2:3: 'health' is too large"
refuses 'time,finish\n0,done\n' "2:3: 'finish' must be 'succeeded', 'failed' or empty"
refuses 'time,health\n0,"1\n1,2\n' "2:3: this quote is not closed"
refuses 'time,health\n0,"1\n1,"2"\n' "2:3: this quote is not closed"
refuses 'time,health\n0,0,5\n' "2:5: '5' is in a column that has no name; a decimal comma"
refuses 'time,health\n0,"1,250"\n' "2:4: '1,250' could be thousands or a fraction"
refuses 'time;health\n0,5;1.250\n' "2:5: '1.250' could be thousands or a fraction"
# From the start of any line, these quotes make one row of all the rest.
refuses "$(yes 'x",",' | head -n 300000)" "1:1: unknown column 'x\"'"

# ---- The plain table, in which names stay text ----

brain odd '{"type": "sequence", "children": [{"type": "idle", "name": "caf\u00e9 noir"},
  {"type": "idle", "name": "\u001b[2J\u009b"}]}'
think odd 'time,finish\n0\n10.25,succeeded\n'
diff - out <<'END' || fail "the plain table differs"
time   active     started    cancelled  reason
0      café noir  café noir  -          started café noir
10.25  ?[2J?      ?[2J?      -          started ?[2J?: café noir succeeded
END
think odd 'time,finish\n0\n1,succeeded\n' --json
says '"active": ["\u001b[2J\u009b"]'
refuses 'time,\0033[2J\0302\0233\n0,1\n' "1:6: unknown column '?[2J?'"
think odd 'time,\0033[2J\n0,words\n'
grep -qF "the column '?[2J'" err || fail "the note has a control character"
