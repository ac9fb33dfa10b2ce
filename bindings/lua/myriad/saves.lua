-- Saves, snapshots and recordings.
local ffi = require("ffi")
local C = require("myriad.raw")
local bind = require("myriad.bind")
local convert = require("myriad.convert")
local errors = require("myriad.errors")
local objects = require("myriad.objects")

local World, Snapshot, Recorder = objects.class("world"), objects.class("snapshot"), objects.class("recorder")

jit.off(true, true)

--- Gives a string of bytes, which loads in any language and on any platform.
function World:save(path)
  if path ~= nil then
    errors.raise("save takes no path: it gives a string, for you to write to a file")
  end
  local world, size = objects.between_ticks(self, "save"), convert.array_of.size_t(1)
  local status = C.myr_world_save(world, nil, 0, size)
  local bytes = convert.array_of.char(size[0])
  if status == C.MYR_FULL then
    status = C.myr_world_save(world, bytes, size[0], size)
  end
  bind.check_world(self, status)
  return ffi.string(bytes, size[0])
end

local omission = bind.method("world", "myr_world_omission")

--- Gives a list of what a load in the mode "updated" has left out.
function World:load(bytes, mode)
  bind.check_world(self, objects.change(self, "load", C.myr_world_load, objects.pointer(self, "world"),
    convert.bytes(bytes, "a save"), #bytes, convert.enum("myr_load_mode", mode or "exact", "mode")))
  local omissions = {}
  while omission(self, #omissions) do
    omissions[#omissions + 1] = omission(self, #omissions)
  end
  return omissions
end

local function destroy_snapshot(pointer)
  C.myr_snapshot_destroy(pointer)
end

function World:snapshot()
  local made = convert.array_of["myr_snapshot *"](1)
  bind.check_world(self, C.myr_snapshot_create(objects.between_ticks(self, "snapshot"), made))
  local snapshot = objects.own("snapshot", made[0], destroy_snapshot)
  snapshot.world = self
  return snapshot
end

for _, verb in ipairs({ "take", "restore" }) do
  Snapshot[verb] = function(self)
    local pointer = objects.pointer(self, "snapshot")
    bind.check_world(self.world, objects.change(self.world, verb, C["myr_snapshot_" .. verb], pointer))
  end
end

Snapshot.close = objects.closer("snapshot")

local function close_recorder(pointer, core)
  core.cause = ffi.new("myr_error")
  core.status = C.myr_recorder_close(pointer, core.cause)
end

--- Records the world from now on, in a file for `myriad play`.
function World:record(path)
  local kept = {}
  local def = convert.struct("myr_recorder_def", { path = convert.text(path, "path") }, "recorder", kept)
  local pointer = bind.create("myr_recorder_open", "myr_recorder", kept, objects.between_ticks(self, "record"), def)
  return objects.attach(objects.own("recorder", pointer, close_recorder), self)
end

--- Raises an error if the recording has stopped early.
function Recorder:close()
  objects.close_attached(self, "recorder")
  local core = self.core
  local status = core.status
  core.status = C.MYR_OK
  bind.check(status, core.cause)
end
