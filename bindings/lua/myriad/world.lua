-- Worlds and scenes: making them, stepping them, and reading what has happened.
local ffi = require("ffi")
local C = require("myriad.raw")
local bind = require("myriad.bind")
local convert = require("myriad.convert")
local definitions = require("myriad.definitions")
local files = require("myriad.files")
local objects = require("myriad.objects")

local worlds = {}

local World, Scene = objects.class("world"), objects.class("scene")

-- Destroying a world calls back, to cancel its tasks. A local must anchor what C is reading.
jit.off(true, true)

-- One finalizer frees all of these, since the collector would run several in any order.
local function destroy(pointer, core)
  if core.scene then
    C.myr_scene_destroy(core.scene)
  else
    C.myr_world_destroy(pointer)
  end
  C.myr_pool_destroy(core.pool)
  core.pointer, core.is_open = nil, false
end

local function new_world()
  local world = objects.own("world", nil, destroy)
  world.interned, world.tasks, world.attached = setmetatable({}, { __mode = "v" }), {}, {}
  return world
end

-- LuaJIT never collects a callback, so this one times the stages of every world.
local clock = ffi.cast("myr_world_def_clock_fn *", function()
  return os.clock()
end)

--- `create(def)` gives the world's pointer.
local function start(world, fields, kept, create)
  local core = world.core
  local def = convert.struct("myr_world_def", convert.without(fields, "world", "threads"), "world", kept)
  def.clock = clock
  if fields.threads ~= nil then
    local threads = convert.integer(fields.threads, "world.threads", 1, 256)
    core.pool = bind.create("myr_pool_create", "myr_pool", nil, threads, nil)
    def.jobs = C.myr_pool_jobs(core.pool)
  end
  local is_made, result = pcall(create, def)
  if not is_made then
    C.myr_pool_destroy(core.pool)
    error(result, 0)
  end
  core.pointer, core.counter, core.is_open = result, C.myr_world_epoch(result), true
  return world
end

function worlds.world(fields)
  local kept = {}
  return start(new_world(), fields or {}, kept, function(def)
    return bind.create("myr_world_create", "myr_world", kept, def)
  end)
end

--- Cancels its tasks, which may still use it, and frees it. Closing it again does nothing.
function World:close()
  local core = objects.expect(self, "world").core
  if core.pointer ~= nil then
    objects.change(self, "close", destroy, core.pointer, core)
  end
end

function worlds.scene(fields)
  local world, kept = new_world(), {}
  local rest = convert.without(fields, "scene", "world", "tasks", "columns", "read")
  local def = convert.struct("myr_scene_def", rest, "scene", kept)
  convert.text(fields.path, "scene.path")
  world.tasks[world] = definitions.set_game(world, def, fields, kept)
  def.read_file = fields.read and files.callback or nil
  start(world, fields.world or {}, kept, function(world_def)
    def.world = world_def
    world.core.scene = files.with_reader(fields.read, bind.create, "myr_scene_open", "myr_scene", kept, def)
    return C.myr_scene_world(world.core.scene)
  end)
  return setmetatable({ world = world, tick_rate = C.myr_scene_tick_rate(world.core.scene) }, Scene)
end

--- Issues the scene's events that are due, and steps its world by one tick.
function Scene:step()
  local world, cause = objects.expect(self, "scene").world, ffi.new("myr_error")
  bind.check(objects.change(world, "step", C.myr_scene_step, world.core.scene, cause), cause)
end

--- The bit of a key that the scene's links or doors name, or 0.
function Scene:key(name)
  local world = objects.expect(self, "scene").world
  objects.pointer(world, "world")
  return C.myr_scene_key(world.core.scene, convert.text(name, "the key's name"))
end

function Scene:close()
  objects.expect(self, "scene").world:close()
end

bind.methods("world", "myr_world_", "step set_level", { changes = true })
bind.methods("world", "myr_world_", [[
  tick_count seconds budget set_budget reset_stats find_population post_noise blast
  fill fill_box damage damage_box open_door open_link]])
World.set_focus = bind.method("world", "myr_world_set_focus", { optional = "position" })
World.set_cost_zone = bind.method("world", "myr_world_set_cost_zone", { optional = "zone" })
World.tell = bind.method("world", "myr_world_tell", { optional = "about" })

--- The `myr_world *`, for myriad.raw.
function World:pointer()
  return objects.pointer(self, "world")
end

--- 16 hexadecimal digits.
function World:hash()
  return bit.tohex(C.myr_world_hash(objects.pointer(self, "world")))
end

function World:stats()
  return convert.from_c("myr_stats", C.myr_world_stats(objects.pointer(self, "world")))
end

function World:add_population(fields)
  local kept, id = {}, ffi.new("myr_population_id")
  local pointer = objects.between_ticks(self, "add_population")
  local def, tasks = definitions.population(self, fields, "population", kept)
  bind.check_world(self, C.myr_world_add_population(pointer, def, id))
  local population = objects.intern(self, "population", id)
  self.tasks[population] = tasks
  return population
end

--- `fields` has a `position` too. Gives the actor as a member.
function World:add_actor(fields)
  local kept, id = {}, ffi.new("myr_subject")
  local pointer = objects.between_ticks(self, "add_actor")
  local def, tasks = definitions.population(self, convert.without(fields, "actor", "position"), "actor", kept)
  local position = convert.to_c("myr_vec3", fields.position, "actor.position")
  bind.check_world(self, C.myr_world_add_actor(pointer, def, position, id))
  local actor = objects.intern(self, "member", id)
  self.tasks[actor:population()] = tasks
  return actor
end

--- The world's own terrain, to read, or nil. It follows the world through edits and new levels.
function World:terrain()
  if C.myr_world_terrain(objects.pointer(self, "world")) == nil then
    return nil
  end
  local core = setmetatable({ destroy = function() end }, {
    __index = function()
      return C.myr_world_terrain(objects.pointer(self, "world"))
    end,
  })
  return setmetatable({ core = core }, objects.class("terrain"))
end

--- Iterates over the last step's events: all, or those of the types that are named. They are copied
--- first, so the loop may change the world.
function World:events(...)
  local pointer, wanted = objects.pointer(self, "world"), select("#", ...) == 0 and -1 or 0
  for i = 1, select("#", ...) do
    wanted = bit.bor(wanted, convert.enum("myr_event_type", select(i, ...), "an event's type"))
  end
  local event, events = ffi.new("myr_event"), {}
  for index = 0, C.myr_world_event_count(pointer) - 1 do
    C.myr_world_event(pointer, index, event, ffi.sizeof(event))
    if bit.band(tonumber(event.type), wanted) ~= 0 then
      events[#events + 1] = convert.from_c("myr_event", event, self)
    end
  end
  local given = 0
  return function()
    given = given + 1
    return events[given]
  end
end
jit.on(World.events, true)

local function found_by(world, limit, find)
  local count, cause = convert.array_of.uint32_t(1), ffi.new("myr_error")
  return bind.list(world, "myr_found", function(array, capacity)
    bind.check(find(array, math.min(capacity, limit), count, cause), cause)
    return count[0]
  end)
end

--- Gives a list of {subject, row, distance}. `fields` may have a `limit` too.
function World:find_near(fields)
  local pointer = objects.pointer(self, "world")
  local query = convert.struct("myr_area_query", convert.without(fields, "query", "limit"), "query", {})
  local limit = convert.to_c("uint32_t", fields.limit or C.MYR_UNLIMITED, "query.limit")
  return found_by(self, limit, function(...)
    return C.myr_world_find_near(pointer, query, ...)
  end)
end

function World:find_in_box(from, to, categories)
  local pointer = objects.pointer(self, "world")
  from, to = convert.to_c("myr_vec3", from, "from"), convert.to_c("myr_vec3", to, "to")
  categories = convert.to_c("uint32_t", categories or C.MYR_ALL_CATEGORIES, "categories")
  return found_by(self, C.MYR_UNLIMITED, function(...)
    return C.myr_world_find_in_box(pointer, from, to, categories, ...)
  end)
end

--- Says why the watched member last changed state, or else why it has not.
function World:explain()
  local pointer = objects.pointer(self, "world")
  return bind.text(function(text, capacity)
    return C.myr_world_explain(pointer, text, capacity)
  end)
end

function World:unwatch()
  bind.check_world(self, C.myr_world_watch(objects.pointer(self, "world"), ffi.new("myr_subject")))
end

return worlds
