-- Makes methods out of C functions, by their signatures in declarations.lua.
local ffi = require("ffi")
local api = require("myriad.declarations")
local C = require("myriad.raw")
local convert = require("myriad.convert")
local errors = require("myriad.errors")
local objects = require("myriad.objects")

local bind = {}

-- A compiled function may let go of a local that it no longer needs, while C still reads it.
jit.off(true, true)

--- Raises an error for a status that means that nothing was done. Gives any other as a word.
function bind.check(status, cause)
  status = tonumber(status)
  if status < 0 or status == C.MYR_FULL or status == C.MYR_GAME_FAILED then
    errors.raise("%s (%s)", ffi.string(cause.message), ffi.string(C.myr_status_name(status)))
  end
  return convert.words.myr_status[status]
end

function bind.check_world(world, status)
  return bind.check(status, C.myr_world_error(objects.pointer(world, "world")))
end

--- Calls a C function whose last two parameters are for the `c_type` that it makes, and an error.
--- The third argument is there to anchor what the others point to.
function bind.create(name, c_type, _, ...)
  local made, cause = convert.array_of[c_type .. " *"](1), ffi.new("myr_error")
  local arguments, count = { ... }, select("#", ...)
  arguments[count + 1], arguments[count + 2] = made, cause
  bind.check(C[name](unpack(arguments, 1, count + 2)), cause)
  return made[0]
end

--- `write(text, capacity)` gives the length that it needs, as snprintf does.
function bind.text(write)
  local length = tonumber(write(nil, 0))
  local text = convert.array_of.char(length + 1)
  write(text, length + 1)
  return ffi.string(text, length)
end

--- `write(array, capacity)` gives how many it wrote. It is called again until they all fit.
function bind.list(world, element, write)
  local capacity, array, count = 16
  repeat
    capacity = capacity * 4
    array = convert.array_of[element](capacity)
    count = write(array, capacity)
  until count < capacity
  return convert.list_from_c(element, array, count, world)
end

-- What a C parameter takes. Each is given the call so far, and adds to its `arguments`.
local function add(call, argument)
  call.count = call.count + 1
  call.arguments[call.count] = argument
end

local function take(call)
  call.taken = call.taken + 1
  return call.given[call.taken]
end

local function pass_list(name, element)
  return function(call)
    local array, count = convert.list(element, take(call), name, call.kept)
    add(call, array)
    add(call, count)
  end
end

local function pass_value(name, c_type, is_optional)
  return function(call)
    local value = take(call)
    if value ~= nil or not is_optional then
      value = convert.to_c(c_type, value, name, call.kept)
    end
    add(call, value)
  end
end

local function pass_result(element, has_size)
  return function(call)
    call.result_type, call.result = element, convert.array_of[element](1)
    add(call, call.result)
    if has_size then
      add(call, ffi.sizeof(element))
    end
  end
end

local function pass_error(call)
  call.cause = ffi.new("myr_error")
  add(call, call.cause)
end

local function plan(signature, first, optional)
  local steps, i = {}, first
  while signature[i] do
    local name, c_type = unpack(signature[i])
    local following = (signature[i + 1] or {})[1]
    local input, output = c_type:match("^const ([%w_]+) %*$"), c_type:match("^([%w_]+) %*$")
    local is_list, has_size = input and input ~= "char" and following == "count", output and following == "size"
    steps[#steps + 1] = output == "myr_error" and pass_error
      or output and pass_result(output, has_size)
      or is_list and pass_list(name, input)
      or pass_value(name, c_type, name == optional)
    i = i + ((is_list or has_size) and 2 or 1)
  end
  return steps
end

local function finish(call, result_type, result, world)
  if result_type == "myr_status" then
    local word = call.cause and bind.check(result, call.cause) or bind.check_world(world, result)
    if word ~= "ok" then
      return nil, word
    end
  elseif result_type == "bool" and call.result then
    if not result then
      return nil
    end
  elseif result_type ~= "void" then
    return convert.from_c(result_type, result, world)
  end
  if call.result then
    return convert.from_c(call.result_type, call.result[0], world)
  end
end

-- By class: its world, if it has one, and the first arguments of its C functions.
local function owner_of(class, self)
  if class == "world" then
    return self, { objects.pointer(self, "world") }
  elseif class == "terrain" or class == "level" then
    return nil, { objects.pointer(self, class) }
  end
  local world = objects.expect(self, class).world
  return world, { objects.pointer(world, "world"), self.id }
end

--- A method of `class` that takes the C function's other arguments, and returns what that writes.
--- An array and its count are one list. Of the `options`:
---   optional      names a pointer for which nil may be given
---   changes       says that it may run tasks, or that no task may call it
---   may_be_none   says that a result of MYR_NONE is nil
function bind.method(class, name, options)
  options = options or {}
  local signature, steps = assert(api.functions[name], name), nil
  return function(self, ...)
    local world, arguments = owner_of(class, self)
    steps = steps or plan(signature, #arguments + 1, options.optional)
    local call = { arguments = arguments, count = #arguments, given = { ... }, taken = 0, kept = {} }
    for _, step in ipairs(steps) do
      step(call)
    end
    if select("#", ...) > call.taken then
      errors.raise("too many arguments for %s: it takes %d", name, call.taken)
    end
    local result
    if options.changes then
      result = objects.change(world, name, C[name], unpack(arguments, 1, call.count))
    else
      result = C[name](unpack(arguments, 1, call.count))
    end
    if options.may_be_none and result == C.MYR_NONE then
      return nil
    end
    return finish(call, signature.result, result, world)
  end
end

--- Adds a method for each of `names`, which is a C function's without the `prefix`.
function bind.methods(class, prefix, names, options)
  for name in names:gmatch("%S+") do
    objects.class(class)[name] = bind.method(class, prefix .. name, options)
  end
end

return bind
