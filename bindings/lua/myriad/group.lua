-- Groups and places, which the game numbers from 0 as it does in C.
local ffi = require("ffi")
local C = require("myriad.raw")
local bind = require("myriad.bind")
local convert = require("myriad.convert")
local objects = require("myriad.objects")

local Group, Member, World = objects.class("group"), objects.class("member"), objects.class("world")

jit.off(true, true)

bind.methods("group", "myr_group_", "set_shape set_name join recruit move halt disband")
Group.info = bind.method("group", "myr_group_get")
Group.tell = bind.method("group", "myr_group_tell", { optional = "about" })
World.leave_groups = bind.method("world", "myr_group_leave")

function World:group(number)
  objects.pointer(self, "world")
  convert.integer(number, "a group's number", 0, C.MYR_MAX_GROUPS - 1)
  local group = self.interned[number] or setmetatable({ world = self, id = number }, Group)
  self.interned[number] = group
  return group
end

local order = bind.method("world", "myr_world_order")

--- Makes a list of members into a group, and gives that the order.
function World:order(...)
  local number = order(self, ...)
  return self:group(number)
end

local group_of = bind.method("member", "myr_member_group", { may_be_none = true })

function Member:group()
  local number = group_of(self)
  return number and self.world:group(number)
end

function Group:members()
  local world = objects.pointer(objects.expect(self, "group").world, "world")
  return bind.list(self.world, "myr_subject", function(array, capacity)
    return C.myr_group_members(world, self.id, array, capacity)
  end)
end

bind.methods("world", "myr_world_", "place place_count")
bind.methods("world", "myr_world_", "remove_places", { changes = true })
bind.methods("world", "myr_world_", "find_place", { may_be_none = true })

function World:set_place(number, fields)
  local kept = {}
  local numbers = convert.list("uint32_t", { number }, "the place's number", kept, 1)
  local def = convert.struct("myr_place_def", fields, "place", kept)
  bind.check_world(self, C.myr_world_set_places(objects.between_ticks(self, "set_place"), numbers, def, 1))
end

--- How many are coming to a place, queued, called and using it.
function World:place_load(number)
  local load = ffi.new("myr_place_load")
  convert.integer(number, "the place's number", 0, C.MYR_MAX_PLACE_CAPACITY - 1)
  C.myr_world_place_loads(objects.pointer(self, "world"), number, 1, load)
  return convert.from_c("myr_place_load", load)
end
