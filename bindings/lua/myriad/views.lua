-- Views: C arrays that read like Lua lists, with no copy. Each access checks its index, and that
-- the world has not changed. In a compiled loop the second check is hoisted, so it costs nothing.
local ffi = require("ffi")
local convert = require("myriad.convert")
local errors = require("myriad.errors")
local objects = require("myriad.objects")

local views = {}

local floor = math.floor
-- The sign of 0 / 0 depends on the processor, and would show in a hash.
local nan = math.abs(0 / 0)

--- Gives a function that says whether the world is still as it is now. C counts its own changes.
--- The core's `epoch` goes up when a task returns or the world is closed, which frees C's counter.
function views.lease(world)
  local core = world.core
  local epoch, counter = core.epoch, core.counter
  local count = counter[0]
  return function()
    return core.epoch == epoch and counter[0] == count
  end
end

--- Raises the error for using `name` once its lease has ended.
function views.expired(world, name)
  objects.pointer(world, "world")
  errors.raise("%s was kept past a step, a task's return or another change to the world: ask for it again", name)
end

-- A kind of element has `get`, and `set` if it can ever be written. Their indexes count from 0.
views.number = {
  get = function(data, i)
    return data[i]
  end,
  set = function(data, i, value, name)
    data[i] = value == true and 1 or value == false and 0 or convert.number(value, name)
  end,
}

views.integer = {
  get = views.number.get,
  set = function(data, i, value, name)
    data[i] = convert.integer(value, name, -2 ^ 31, 2 ^ 31 - 1)
  end,
}

views.row = {
  get = function(data, i)
    return data[i] + 1
  end,
}

--- An unset point is nil.
views.point = {
  get = function(data, i)
    local point = data[i]
    return point.x == point.x and { x = point.x, y = point.y, z = point.z } or nil
  end,
  set = function(data, i, value, name)
    local point = data[i]
    if value == nil then
      point.x, point.y, point.z = nan, 0, 0
    else
      point.x, point.y, point.z = convert.point(value, name)
    end
  end,
}

views.subject = {
  get = function(data, i, world)
    return objects.intern(world, "member", data[i])
  end,
  set = function(data, i, value, name)
    data[i] = value == nil and ffi.new("myr_subject") or objects.expect(value, "member", name).id
  end,
}

--- Strings of `size` bytes.
function views.bytes(size)
  return {
    get = function(data, i)
      return ffi.string(data + i * size, size)
    end,
    set = function(data, i, value, name)
      if #convert.bytes(value, name) ~= size then
        errors.wrong(name, ("a string of %d bytes"):format(size), value)
      end
      ffi.copy(data + i * size, value, size)
    end,
  }
end

function views.enum(enum)
  local words = convert.words[enum]
  return {
    get = function(data, i)
      return words[tonumber(data[i])]
    end,
    set = function(data, i, value, name)
      data[i] = convert.enum(enum, value, name)
    end,
  }
end

function views.struct(struct)
  return {
    get = function(data, i, world)
      return convert.from_c(struct, data[i], world)
    end,
  }
end

--- The kinds for a myr_column_type or a myr_fact_type, each with its type in C.
views.by_word = {
  float = { views.number, "float" },
  number = { views.number, "float" },
  int32 = { views.integer, "int32_t" },
  point = { views.point, "myr_vec3" },
  subject = { views.subject, "myr_subject" },
}

local function refuse(world, is_current, name, count, index)
  if not is_current() then
    views.expired(world, name)
  elseif count == 0 then
    errors.raise("%s is empty", name)
  end
  convert.integer(index, "an index of " .. name, 1, count)
end

--- A view is userdata, since in Lua 5.1 a table cannot define `#`, and cdata cannot keep its
--- world from the collector.
function views.new(world, name, kind, data, count, is_writable)
  local is_current, get, set = views.lease(world), kind.get, is_writable and kind.set
  local view = newproxy(true)
  local methods = getmetatable(view)
  function methods.__index(_, i)
    if is_current() and type(i) == "number" and i >= 1 and i <= count and floor(i) == i then
      return get(data, i - 1, world)
    end
    refuse(world, is_current, name, count, i)
  end
  function methods.__newindex(_, i, value)
    if not set then
      errors.raise("%s is read-only", name)
    elseif is_current() and type(i) == "number" and i >= 1 and i <= count and floor(i) == i then
      return set(data, i - 1, value, name)
    end
    refuse(world, is_current, name, count, i)
  end
  function methods.__len()
    return is_current() and count or views.expired(world, name)
  end
  return view
end

return views
