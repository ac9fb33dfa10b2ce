-- Members and actors, one at a time and in lists.
local ffi = require("ffi")
local C = require("myriad.raw")
local bind = require("myriad.bind")
local convert = require("myriad.convert")
local errors = require("myriad.errors")
local objects = require("myriad.objects")
local views = require("myriad.views")

local Member, World = objects.class("member"), objects.class("world")

jit.off(true, true)

bind.methods("member", "myr_member_", [[
  population retire respawn teleport push face set_speed set_senses set_parameter set_keys force_state use slot]])
Member.set_goal = bind.method("member", "myr_member_set_goal", { optional = "goal" })
Member.info = bind.method("member", "myr_member_inspect")
Member.body = bind.method("member", "myr_member_get_body")
Member.watch = bind.method("member", "myr_world_watch")
World.retire = bind.method("world", "myr_members_retire")
World.tell_members = bind.method("world", "myr_members_tell", { optional = "about" })

local function world_of(member)
  return objects.pointer(objects.expect(member, "member").world, "world")
end

--- Its row until the next step, or nil if it has retired or is yet to spawn.
function Member:row()
  local row = C.myr_member_row(world_of(self), self.id)
  return row ~= C.MYR_NONE and row + 1 or nil
end

function Member:position()
  local info, status = self:info()
  return info and info.position, status
end

--- What it has seen, with its target first.
function Member:memory()
  self:info() -- C gives an empty list for one that is gone
  return bind.list(self.world, "myr_memory", function(array, capacity)
    return C.myr_member_memory(world_of(self), self.id, array, capacity)
  end)
end

function Member:explain_stillness()
  self:info()
  return bind.text(function(text, capacity)
    return C.myr_member_explain_stillness(world_of(self), self.id, text, capacity)
  end)
end

function Member:fact(name)
  return objects.expect(self, "member").world:facts({ self }, name)[1]
end

function Member:set_fact(name, value)
  objects.expect(self, "member").world:set_facts({ self }, name, { value })
end

function Member:set_body(fields)
  objects.expect(self, "member").world:set_bodies({ self }, fields)
end

function Member:tell(message, about)
  objects.expect(self, "member").world:tell_members({ self }, message, about)
end

local function with_points(name, what)
  return function(self, members, points)
    local ids, count = convert.list("myr_subject", members, "members", {})
    local array = convert.list("myr_vec3", points, what, {}, count)
    bind.check_world(self, C[name](objects.pointer(self, "world"), ids, count, array))
  end
end

World.set_goals = with_points("myr_members_set_goals", "goals")
World.push = with_points("myr_members_push", "velocities")

--- Changes only the keys that `fields` has.
function World:set_bodies(members, fields)
  local ids, count = convert.list("myr_subject", members, "members", {})
  local body, bits = convert.struct("myr_member_body", fields, "body", {}), 0
  for key in pairs(fields) do
    bits = bits + C["MYR_BODY_" .. key:upper()]
  end
  bind.check_world(self, C.myr_members_set_body(objects.pointer(self, "world"), ids, count, bits, body))
end

--- Gives the fact's id and type, and the kind of view and the type in C of its values.
local function find_fact(world, member, name)
  local id, fact_type = ffi.new("myr_fact_id"), convert.array_of.myr_fact_type(1)
  local population = member:population() or member:info() -- which says why there is none
  bind.check_world(world, C.myr_population_find_fact(objects.pointer(world, "world"), population.id,
    convert.text(name, "the fact's name"), id, fact_type))
  return id, fact_type[0], unpack(views.by_word[convert.words.myr_fact_type[tonumber(fact_type[0])]])
end

--- A list with the value that each of `members` has now. An unset point, or nobody, is nil.
function World:facts(members, name)
  objects.pointer(self, "world")
  local ids, count = convert.list("myr_subject", members, "members", {})
  local values = {}
  if count > 0 then
    local id, fact_type, kind, c_type = find_fact(self, members[1], name)
    local array = convert.array_of[c_type](count)
    bind.check_world(self, C.myr_members_get_facts(self.core.pointer, ids, count, id, fact_type, array))
    for i = 1, count do
      values[i] = kind.get(array, i - 1, self)
    end
  end
  return values
end

function World:set_facts(members, name, values)
  objects.pointer(self, "world")
  local ids, count = convert.list("myr_subject", members, "members", {})
  if convert.table(values, "values")[count + 1] ~= nil then
    errors.raise("there are more values than members")
  elseif count > 0 then
    local id, fact_type, kind, c_type = find_fact(self, members[1], name)
    local array = convert.array_of[c_type](count)
    for i = 1, count do
      kind.set(array, i - 1, values[i], name)
    end
    bind.check_world(self, C.myr_members_set_facts(self.core.pointer, ids, count, id, fact_type, array))
  end
end
