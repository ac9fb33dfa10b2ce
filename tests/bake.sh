#!/bin/sh
# myriad bake: each format of mesh, mistakes in exporting one, and scenes that name one.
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
  grep -qF -- "$text" "$stream" || fail "myriad $* did not say: $text"
}

# A yard 60 by 40 m with a wall along two sides, and a ramp up to a deck at 3 m.
printf 'v %s\n' '0 0 0' '0 0 40' '60 0 40' '60 0 0' '0 3 0' '60 3 0' '0 3 40' \
  '10 0 10' '10 0 20' '20 3 20' '20 3 10' '30 3 20' '30 3 10' >yard.obj
printf '%s\n' 'usemtl grass' 'f 1 2 3 4' 'f 1 4 6 5' 'f 1 5 7 2' 'f 8 9 10 11' 'usemtl mud' 'f 11 10 12 13' >>yard.obj

# Takes the new file, and what becomes of the corner x, y, z.
export_yard() {
  awk '$1 == "v" { x = $2; y = $3; z = $4; print "v", '"$2"'; next } { print }' yard.obj >"$1"
}

expect 0 "in 1 island;" bake yard.obj
grep -qF "at most 2 in a column" out || fail "it lost a floor"
[ -z "$(find . -name '*.level')" ] || fail "it wrote a level without -o"
expect 0 "241 by 161 cells of 0.25 m" bake yard.obj -o yard.level
expect 0 "121 by 81 cells of 0.5 m" bake yard.obj --cell-size 0.5
expect 0 "in 2 islands" bake yard.obj --max-slope-degrees 10
expect 0 "at most 1 in a column" bake yard.obj --body-height 3.5
expect 0 "2585.0 square metres in 1 island" bake yard.obj --navmesh
expect 0 "Material  92.6 square metres of mud" bake yard.obj -o muddy.level --materials sand,mud
grep -qF " 0.0 square metres of sand" out || fail "it did not say that no floor is sand"
cmp -s yard.level muddy.level && fail "--materials changed nothing"

expect 2 "--cell-size must be a number from 0.01" bake yard.obj --cell-size 0,2
expect 2 "step_height" bake yard.obj --step-height 2
expect 2 "must end in .level" bake yard.obj -o yard.obj
expect 2 "must end in .obj, .gltf, .glb or .fbx" bake yard.level
expect 2 "none.obj: cannot read" bake none.obj
expect 2 "none/yard.level" bake yard.obj -o none/yard.level

# A refusal leaves the older level as it was.
cp yard.level kept.level
refuses() {
  expect 2 "$2" bake "$1" -o kept.level
  grep -qF "$1" err || fail "it did not name $1"
  cmp -s yard.level kept.level || fail "$1 spoiled the older level"
}
: >empty.obj
refuses empty.obj "is empty"
grep '^v' yard.obj >points.obj
refuses points.obj "is empty"
export_yard cm.obj 'x * 100, y * 100, z * 100'
refuses cm.obj "in centimetres"
export_yard huge.obj '(x == 60 ? 90000 : x), y, z'
refuses huge.obj "stray object"
export_yard z_up.obj 'x, -z, y'
refuses z_up.obj "seems to be Z-up"
export_yard mirrored.obj '-x, y, z'
refuses mirrored.obj "wound the wrong way"
export_yard nan.obj 'x, (x == 30 ? "nan" : y), z'
refuses nan.obj "NaN"
echo 'This is no mesh at all.' >words.glb
refuses words.glb "damaged"

# One square, 10 m wide and 2 m up, must give the same level in every format.
printf '%s\n' 'v 0 2 0' 'v 0 2 10' 'v 10 2 10' 'v 10 2 0' 'f 1 2 3 4' >square.obj
expect 0 "90.2 square metres" bake square.obj -o square.level
gives_square() {
  expect 0 "Walkable" bake "$1" -o other.level
  cmp -s square.level other.level || fail "$1 gave another level"
}

# Takes the buffer's file, and the keys of the node that places a square 1 m wide.
write_gltf() {
  cat >model/square.gltf <<END
{"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
 "nodes": [{"translation": [0, 2, 0], "children": [1]}, {"mesh": 0, $2}],
 "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}],
 "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}],
 "bufferViews": [{"buffer": 0, "byteLength": 48}], "buffers": [{"uri": "$1", "byteLength": 48}]}
END
}
mkdir model
o='\0\0\0\0' l='\0\0\0200\077' # 0 and 1
printf '%b' "$o$o$o$o$o$l$l$o$o$l$o$l" | tee outside.bin >model/square.bin
write_gltf square.bin '"scale": [10, 1, 10]'
gives_square model/square.gltf
write_gltf square.bin '"scale": [-10, 1, 10], "translation": [10, 0, 0]'
gives_square model/square.gltf
write_gltf ../outside.bin '"scale": [10, 1, 10]'
refuses model/square.gltf "in or below its own folder"

# FBX counts in centimetres, times the file's own factor. Takes that, the width and the height.
write_fbx() {
  cat >square.fbx <<END
; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXVersion: 7400
}
GlobalSettings: {
  Properties70: {
    P: "UnitScaleFactor", "double", "Number", "",$1
  }
}
Objects: {
  Geometry: 1, "Geometry::square", "Mesh" {
    Vertices: *12 {
      a: 0,$3,0,0,$3,$2,$2,$3,$2,$2,$3,0
    }
    PolygonVertexIndex: *4 {
      a: 0,1,2,-4
    }
  }
  Model: 2, "Model::square", "Mesh" {
    Version: 232
  }
}
Connections: {
  C: "OO",2,0
  C: "OO",1,2
}
END
}
write_fbx 1 1000 200
gives_square square.fbx
write_fbx 100 10 2
gives_square square.fbx

# Takes the status, a text that the output must hold, the map's keys, and the scene's other keys.
scene_gives() {
  printf '{"map": {%s}%s}' "$3" "${4:+, $4}" >yard.scene.json
  expect "$1" "$2" check yard.scene.json
}
scene_gives 2 "seems to be Z-up" '"file": "z_up.obj"'
scene_gives 2 "a level has no 'origin'" '"file": "yard.obj", "origin": [1, 1]'
scene_gives 2 "'navmesh' is only for" '"size": [9, 9], "navmesh": true'
scene_gives 2 "baked with another 'cell_size', of 0.25" '"file": "yard.level", "cell_size": 0.5'
scene_gives 2 "at least 2 materials" '"file": "muddy.level"' '"materials": {"sand": {}}'
head -c 1000 yard.level >short.level
scene_gives 2 "cut short" '"file": "short.level"'
expect 2 "myriad bake MESH" check yard.obj

echo 'solid yard' >yard.stl
scene_gives 2 "A mesh must be an .obj" '"file": "yard.stl"'

on_yard() {
  scene_gives "$1" "$2" '"file": "yard.level"' "$3"
}
on_yard 0 ok '"links": [{"from": [31, 0, 15], "to": [29, 4, 15]}, {"from": [31, 12], "to": [50, 12]}]'
on_yard 2 "height of 3 m, and the nearest floor there is at 0.00 m" '"links": [{"from": [36, 0, 15], "to": [35, 3, 15]}]'
on_yard 2 "height of 30 m, and the nearest floor there is at 3.00 m" '"links": [{"from": [29, 30, 15], "to": [35, 0, 15]}]'
on_yard 2 "door's area between the heights of 0.5 and 2 m" '"doors": [{"name": "d", "area": [40, 0.5, 10, 41, 2, 12]}]'
on_yard 2 "door's area: it is off the map" '"doors": [{"name": "d", "area": [90, 0, 10, 91, 2, 12]}]'
on_yard 2 "event's area between the heights of 0.5 and 2 m" \
  '"events": [{"at": 1, "type": "terrain", "material": "wall", "area": [40, 0.5, 10, 41, 2, 12]}]'
on_yard 2 "event's area: it is off the map" '"events": [{"at": 1, "type": "damage", "amount": 1, "area": [90, 10, 91, 12]}]'
scene_gives 2 "spawn area between the heights of 2 and 4 m" '"file": "yard.obj"' '"populations": [{"name": "p", "spawn": [40, 2, 10, 50, 4, 20]}]'
scene_gives 2 "low corner first" '"file": "yard.obj"' '"populations": [{"name": "p", "spawn": [0, 4, 0, 9, 2, 9]}]'

# Takes the map's file, and the heights of a box that is walled up. 30 spawn on the deck, and the
# hash and how many are still there are left in `hash` and `on_deck`.
run_on_deck() {
  printf '{"map": {"file": "%s"}, "populations": [{"name": "p", "count": 30, "spawn": [21, 2, 11, 29, 4, 19]}],
    "events": [{"at": 0.1, "type": "terrain", "area": [20, %s, 10, 30, %s, 20], "material": "wall"}]}' \
    "$@" >yard.scene.json
  expect 0 '"hash"' run yard.scene.json --ticks 30 --json --dump members.csv --dump-every 30
  hash=$(grep '"hash"' out)
  on_deck=$(awk -F , 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
    NR > 1 && $at["x"] > 20 && $at["y"] > 2.9 { count++ } END { print count + 0 }' members.csv)
}
run_on_deck yard.obj -1 1
[ "$on_deck" = 30 ] || fail "$on_deck are on the deck, when only the yard below was walled up"
hash_of_mesh=$hash
run_on_deck yard.level -1 1
[ "$hash" = "$hash_of_mesh" ] || fail "a mesh and its .level file gave different runs"
run_on_deck yard.level 2 4
[ "$on_deck" = 0 ] || fail "$on_deck are on the deck after it was walled up"
expect 0 "a map" check yard.level
