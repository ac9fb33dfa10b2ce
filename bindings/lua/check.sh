#!/bin/sh
# Lua's part of ./dev bindings. All but `install` and `lint` see only the installed rock.
set -eu
. tools/common.sh

root=$PWD
rocks() { quietly luarocks --lua-version=5.1 "$@"; }

# The rock that is tested is a packed one, as a machine with no compiler would get it.
install_rock() {
  need luajit lua5.1 luarocks liblua5.1-0-dev zip
  rocks --tree "$MYRIAD_WORK/built" make bindings/lua/myriad-dev-1.rockspec
  cd "$MYRIAD_WORK"
  rocks --tree built pack myriad
  rocks --tree rocks install myriad-dev-1.*.rock
  rm -r built
}

use_rock() {
  cd "$MYRIAD_WORK"
  export LUA_PATH="$PWD/rocks/share/lua/5.1/?.lua;$PWD/rocks/share/lua/5.1/?/init.lua;;"
  export LUA_CPATH="$PWD/rocks/lib/lua/5.1/?.so;;"
  export MYRIAD_ROOT="$root" MYRIAD_SCENE_FOLDER="$root/bindings/scene"
}

# The game is packed as docs/lua.md says, and played by a script in the place of its main.lua.
play_game() {
  cp -R "$root/bindings/lua/example" game
  mv game/main.lua game/game_main.lua
  cp "$root/bindings/lua/test/player.lua" game/main.lua
  cp -R rocks/share/lua/5.1/myriad game
  (cd game && zip -qr ../horde.love .)
  mkdir -p "$MYRIAD_TREE/lua"
  unset LUA_PATH LUA_CPATH
  export LD_LIBRARY_PATH="$PWD/rocks/lib/lua/5.1" XDG_DATA_HOME="$PWD"
  timeout 300 xvfb-run -a -s '-screen 0 1280x800x24' love horde.love "$MYRIAD_TREE/lua"
}

case $1 in
install) install_rock ;;
test)
  need lua-busted curl love xvfb xauth libgl1-mesa-dri
  use_rock
  cp -R "$root/bindings/lua/test" .
  luajit "$(command -v busted)" test
  play_game
  ;;
run | resume)
  use_rock
  luajit "$root/bindings/lua/test/scene.lua" "$@"
  ;;
bench)
  use_rock
  figures=$(luajit "$root/bindings/lua/test/scene.lua" bench)
  echo "lua $figures"
  ;;
lint)
  need lua-check
  cd bindings/lua
  luacheck --quiet .
  ;;
esac
