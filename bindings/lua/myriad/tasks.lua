-- The game's own tasks, and the batches that they are given.
--
-- No task is ever marked thread-safe, so C calls them only on the thread that steps the world.
local ffi = require("ffi")
local C = require("myriad.raw")
local convert = require("myriad.convert")
local errors = require("myriad.errors")
local objects = require("myriad.objects")
local views = require("myriad.views")

local tasks = {}

local Batch = objects.class("batch")
local results, places = views.enum("myr_result"), views.struct("myr_place")
local uintptr_t = ffi.typeof("uintptr_t")
local MEMORY_FIELD_SIZE = 4

-- By the number that C has as a task's context. The values are weak, since a task's functions
-- usually reach their world. That world keeps them alive.
local registry, last_number = setmetatable({}, { __mode = "v" }), 0

local function run(task, stage, raw, call)
  local lease, count = views.lease(task.world, call), raw.count
  -- The task anchors its latest population, and so the views that this has lent.
  task.population = objects.intern(task.world, "population", C.myr_task_members(raw).population)
  local result = task[stage](setmetatable({
    world = task.world,
    population = task.population,
    count = count,
    rows = views.new(lease, "batch.rows", views.row, raw.rows, count),
    dt = views.new(lease, "batch.dt", views.number, raw.dt, count),
    results = stage ~= "cancel" and views.new(lease, "batch.results", results, raw.results, count, true) or nil,
    task = task,
    raw = raw,
    lease = lease,
  }, Batch))
  if result == "succeeded" or result == "failed" then
    errors.raise("the task %s returned %q, but each member ends by batch.results[i]", task.name, result)
  end
end

local function with_traceback(failure)
  return type(failure) == "string" and debug.traceback(failure, 2) or failure
end

-- LuaJIT has room for few callbacks and never collects one, so these three serve every task.
local callbacks = {}
for _, stage in ipairs({ "start", "step", "cancel" }) do
  callbacks[stage] = ffi.cast("myr_task_fn *", function(raw)
    local task = registry[tonumber(ffi.cast(uintptr_t, raw.context))]
    local world = task and task.world
    if not world or world.core.pointer == nil then
      return -- the collector is destroying the world, and what the task uses may be gone
    end
    local call = { is_open = true }
    local is_done, failure = xpcall(run, with_traceback, task, stage, raw, call)
    call.is_open = false
    if not is_done then
      world.failure = world.failure or { failure }
      for i = 0, stage == "cancel" and -1 or raw.count - 1 do
        raw.results[i] = C.MYR_FAILED
      end
    end
  end)
end

local function define_arguments(task, def, arguments, what, kept)
  local specs = {}
  for i, name in ipairs(convert.sorted_keys(arguments, what)) do
    local spec = arguments[name]
    specs[i] = type(spec) == "number" and { number = spec } or convert.without(spec, what .. "." .. name)
    specs[i].name = name
    task.arguments[name] = { index = i - 1, type = specs[i].type }
  end
  def.arguments, def.argument_count = convert.list("myr_argument_spec", specs, what, kept)
end

local function define_memory(task, def, fields, what)
  for i, field in ipairs(convert.table(fields, what)) do
    local name, word = field, "float"
    if type(field) == "table" then
      name, word = field.name, field.type
    end
    if word ~= "float" and word ~= "int32" then
      errors.wrong("each type in " .. what, "float or int32", word)
    end
    local kind, c_type = unpack(views.by_word[word])
    local pointer = ffi.typeof(c_type .. " *")
    task.memory[convert.text(name, "each name in " .. what)] = {
      get = function(data, member)
        return kind.get(ffi.cast(pointer, data[member]), i - 1)
      end,
      set = function(data, member, value, label)
        kind.set(ffi.cast(pointer, data[member]), i - 1, value, label)
      end,
    }
    def.memory_size = i * MEMORY_FIELD_SIZE
  end
  if def.memory_size == 0 and next(fields) then
    errors.wrong(what, "a list", fields)
  end
end

local function define(world, name, fields, kept)
  local what = "tasks." .. name
  local rest = convert.without(fields, what, "start", "step", "cancel", "arguments", "memory")
  if rest.thread_safe then
    errors.raise("%s cannot be thread_safe, since Lua runs on one thread", what)
  end
  rest.name = name
  local def = convert.struct("myr_task_def", rest, what, kept)
  local task = { world = world, name = name, arguments = {}, memory = {} }
  for stage, callback in pairs(callbacks) do
    if fields[stage] ~= nil and type(fields[stage]) ~= "function" then
      errors.wrong(what .. "." .. stage, "a function", fields[stage])
    end
    task[stage], def[stage] = fields[stage], fields[stage] and callback
  end
  define_arguments(task, def, fields.arguments or {}, what .. ".arguments", kept)
  define_memory(task, def, fields.memory or {}, what .. ".memory")
  last_number = last_number + 1
  registry[last_number], def.context = task, ffi.cast("void *", last_number)
  return def, task
end

--- Puts the tasks of `map`, by name, into a population's or a scene's `def`. They work for as long
--- as the result is kept.
function tasks.define(world, def, map, kept)
  local names, defined = convert.sorted_keys(map, "tasks"), {}
  local defs = convert.array_of.myr_task_def(#names)
  kept[#kept + 1] = defs
  for i, name in ipairs(names) do
    defs[i - 1], defined[i] = define(world, name, map[name], kept)
  end
  def.tasks, def.task_count = defs, #names
  return defined
end

local function raw_of(batch)
  views.check(objects.expect(batch, "batch").lease, "the batch")
  return batch.raw
end

local function index_of(batch, i)
  return convert.integer(i, "an index of the batch", 1, batch.raw.count) - 1
end

--- As the population's. They are indexed by `batch.rows[i]`.
function Batch:columns(...)
  raw_of(self)
  return self.population:columns(...)
end

--- A view with a number or a place for each member, or a string.
function Batch:argument(name)
  local raw = raw_of(self)
  local spec = self.task.arguments[name]
  if not spec or raw.arguments == nil then
    errors.raise(spec and "a cancel has no arguments, such as %s" or "the task has no argument %s", tostring(name))
  end
  local argument = raw.arguments[spec.index]
  if spec.type == "text" then
    return convert.from_c("const char *", argument.text)
  elseif spec.type == "point" then
    return views.new(self.lease, name, places, argument.places, raw.count)
  end
  return views.new(self.lease, name, views.number, argument.numbers, raw.count)
end

--- A view of a number that each member keeps while the task runs.
function Batch:memory(name)
  local raw = raw_of(self)
  local kind = self.task.memory[name] or errors.raise("the task has no memory called %s", tostring(name))
  return views.new(self.lease, name, kind, raw.memory, raw.count, true)
end

function Batch:member(i)
  local raw = raw_of(self)
  local id = C.myr_members_subject(C.myr_task_members(raw), raw.rows[index_of(self, i)])
  return objects.intern(self.world, "member", id)
end

function Batch:random(i, draw)
  return C.myr_task_random(raw_of(self), index_of(self, i), convert.integer(draw or 0, "draw", 0, 2 ^ 32 - 1))
end

local walk = ffi.new("myr_walk")

--- Gives "running", "succeeded" or "failed". With no point `to`, it carries on as before.
function Batch:walk(i, to, within, flags, material)
  local raw, index = raw_of(self), index_of(self, i)
  if not self.results then
    errors.raise("a cancel cannot walk")
  elseif to ~= nil then
    walk.to.x, walk.to.y, walk.to.z = convert.point(to, "to")
    walk.within = convert.number(within or 0.5, "within")
    walk.flags = convert.integer(flags or 0, "flags", 0, 2 ^ 32 - 1)
    walk.material = convert.integer(material or 0, "material", 0, C.MYR_MAX_MATERIALS)
  end
  return convert.words.myr_result[tonumber(C.myr_task_walk(raw, index, to ~= nil and walk or nil))]
end

return tasks
