-- Classes, and the lives of the C objects behind them.
local ffi = require("ffi")
local errors = require("myriad.errors")

local objects = {}

local classes = {}

local function new_class(name)
  local class = {}
  class.__index = class
  class.__tostring = function(self)
    return ("myriad %s: %p"):format(name, self)
  end
  classes[name] = class
  return class
end

--- The class of this name, which is made when it is first asked for.
function objects.class(name)
  return classes[name] or new_class(name)
end

function objects.is(value, name)
  return getmetatable(value) == objects.class(name)
end

function objects.expect(value, name, what)
  if not objects.is(value, name) then
    errors.wrong(what or "self", "a myriad " .. name .. (what and "" or " (call methods with a colon)"), value)
  end
  return value
end

local function release(core)
  local pointer = core.pointer
  core.pointer = nil
  if pointer ~= nil then
    core.destroy(pointer, core)
  end
end

-- A finalizer is never collected before it runs, so it must not reach the object itself. It gets
-- only the `core`, which in turn must not reach the object or any function of the game's.
local function guard(core)
  return ffi.gc(ffi.new("char[1]"), function()
    release(core)
  end)
end

--- An object that owns `pointer`, until it is closed or collected.
function objects.own(name, pointer, destroy)
  local core = { pointer = pointer, destroy = destroy }
  return setmetatable({ core = core, guard = guard(core) }, objects.class(name))
end

function objects.pointer(value, name, what)
  local pointer = objects.expect(value, name, what).core.pointer
  if pointer == nil then
    errors.raise("the %s is closed", name)
  end
  return pointer
end

--- The method `close`, for a class with nothing else to do.
function objects.closer(name)
  return function(self)
    release(objects.expect(self, name).core)
  end
end

--- The one object for an id of `world`, so that members compare equal and serve as table keys.
--- The id's bytes are the key: cdata is hashed by address, and a number is too short.
function objects.intern(world, name, id)
  if id.generation == 0 then
    return nil
  end
  local key = ffi.string(id, ffi.sizeof(id))
  local object = world.interned[key]
  if not object then
    local copy = ffi.new(name == "member" and "myr_subject" or "myr_population_id", id)
    object = setmetatable({ world = world, id = copy }, objects.class(name))
    world.interned[key] = object
  end
  return object
end

--- The id of a member or a population. C tells worlds apart by their addresses, and a closed world
--- hands its own on to the next.
function objects.id(value, name, what)
  if objects.expect(value, name, what).world.core.pointer == nil then
    errors.raise("%s is a %s of a closed world", what, name)
  end
  return value.id
end

function objects.refuse_if_busy(world, what)
  if world.core.is_busy then
    errors.raise("%s is not allowed during a tick, or in any task of the same world", what)
  end
end

--- Refuses what is not allowed inside a task, and gives the world's pointer.
function objects.between_ticks(world, what)
  local pointer = objects.pointer(world, "world")
  objects.refuse_if_busy(world, what)
  return pointer
end

--- For what may not be destroyed during a tick: its world keeps it from the collector.
function objects.attach(object, world)
  if object.world then
    object.world.attached[object] = nil
  end
  object.world, world.attached[object] = world, true
  return object
end

function objects.close_attached(object, name)
  objects.refuse_if_busy(objects.expect(object, name).world, "close")
  object.world.attached[object] = nil
  release(object.core)
end

--- Calls a C function that may run the world's tasks, or that no task may call, and then raises the
--- first error that a task raised. No error may pass through C, so they leave it in `failure`.
function objects.change(world, what, call, ...)
  objects.between_ticks(world, what)
  local core = world.core
  core.is_busy = true
  local is_done, result = pcall(call, ...)
  core.is_busy = false
  local failure = world.failure
  world.failure = nil
  if failure or not is_done then
    error((failure or { result })[1], 0)
  end
  return result
end

-- LuaJIT ends the process if a compiled call to C calls back.
jit.off(objects.change)

return objects
