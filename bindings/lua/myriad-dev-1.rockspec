-- In the root of the checkout: luarocks --lua-version=5.1 make bindings/lua/myriad-dev-1.rockspec
rockspec_format = "3.0"
package = "myriad"
version = "dev-1"
source = { url = "git+file://." }
description = {
  summary = "Brains, senses and crowds for a game's swarms, through LuaJIT's FFI",
  license = "MIT",
}
supported_platforms = { "linux" }
dependencies = { "lua == 5.1" }
build = {
  type = "command",
  build_command = "cmake -S . -B build-bindings -DMYRIAD_INSPECT=ON"
    .. " && cmake --build build-bindings --parallel `nproc` --target myriad_native",
  install = {
    lua = {
      ["myriad.assets"] = "bindings/lua/myriad/assets.lua",
      ["myriad.bind"] = "bindings/lua/myriad/bind.lua",
      ["myriad.convert"] = "bindings/lua/myriad/convert.lua",
      ["myriad.declarations"] = "bindings/lua/myriad/declarations.lua",
      ["myriad.definitions"] = "bindings/lua/myriad/definitions.lua",
      ["myriad.errors"] = "bindings/lua/myriad/errors.lua",
      ["myriad.files"] = "bindings/lua/myriad/files.lua",
      ["myriad.group"] = "bindings/lua/myriad/group.lua",
      ["myriad.init"] = "bindings/lua/myriad/init.lua",
      ["myriad.inspector"] = "bindings/lua/myriad/inspector.lua",
      ["myriad.member"] = "bindings/lua/myriad/member.lua",
      ["myriad.objects"] = "bindings/lua/myriad/objects.lua",
      ["myriad.population"] = "bindings/lua/myriad/population.lua",
      ["myriad.raw"] = "bindings/lua/myriad/raw.lua",
      ["myriad.saves"] = "bindings/lua/myriad/saves.lua",
      ["myriad.tasks"] = "bindings/lua/myriad/tasks.lua",
      ["myriad.views"] = "bindings/lua/myriad/views.lua",
      ["myriad.world"] = "bindings/lua/myriad/world.lua",
    },
    lib = { "build-bindings/native/libmyriad_native.so", "build-bindings/native/libcivetweb.so.1" },
  },
  copy_directories = { "build-bindings/native/licences" },
}
