-- The inspector. Its server's threads never touch the world, and so never call Lua.
local ffi = require("ffi")
local C = require("myriad.raw")
local bind = require("myriad.bind")
local convert = require("myriad.convert")
local objects = require("myriad.objects")

local World, Inspector = objects.class("world"), objects.class("inspector")

jit.off(true, true)

local function destroy(pointer)
  C.myr_inspector_destroy(pointer)
end

function World:inspect(fields)
  local kept = {}
  local def = convert.struct("myr_inspector_def", fields or {}, "inspector", kept)
  def.world = objects.between_ticks(self, "inspect")
  local pointer = bind.create("myr_inspector_create", "myr_inspector", kept, def)
  local inspector = objects.own("inspector", pointer, destroy)
  inspector.url, inspector.core.kept = ffi.string(C.myr_inspector_url(pointer)), kept
  return objects.attach(inspector, self)
end

--- Answers the page, and says whether the game should run a tick.
function Inspector:poll()
  local pointer = objects.pointer(self, "inspector")
  if self.world.core.pointer == nil then
    return C.myr_inspector_poll(pointer)
  end
  return objects.change(self.world, "poll", C.myr_inspector_poll, pointer)
end

--- How many times as fast as usual the page wants the game's clock to run.
function Inspector:speed()
  return C.myr_inspector_speed(objects.pointer(self, "inspector"))
end

--- Turns to another world, at the same address.
function Inspector:set_world(world, title)
  local pointer, cause = objects.pointer(self, "inspector"), ffi.new("myr_error")
  objects.refuse_if_busy(self.world, "set_world")
  title = title ~= nil and convert.text(title, "title") or nil
  bind.check(C.myr_inspector_set_world(pointer, objects.between_ticks(world, "set_world"), title, cause), cause)
  objects.attach(self, world)
end

function Inspector:close()
  objects.close_attached(self, "inspector")
end
