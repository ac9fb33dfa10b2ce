-- Myriad for LuaJIT. docs/lua.md is the manual.
local api = require("myriad.declarations")
local assets = require("myriad.assets")
local worlds = require("myriad.world")

-- These add their methods to the classes.
require("myriad.group")
require("myriad.inspector")
require("myriad.member")
require("myriad.population")
require("myriad.saves")

local myriad = {
  version = api.version,
  raw = require("myriad.raw"),
  world = worlds.world,
  scene = worlds.scene,
  brain = assets.brain,
  brain_file = assets.brain_file,
  terrain = assets.terrain,
  terrain_file = assets.terrain_file,
  bake = assets.bake,
  level = assets.level,
}

-- MYR_WALL is myriad.WALL, and so on.
for name, value in pairs(api.constants) do
  myriad[name:gsub("^MYR_", "")] = value
end

return myriad
