-- Views: C arrays that read like Lua lists, with no copy. Each access checks its index, and that
-- the world has not changed. The compiler can hoist that second check out of a loop.
local ffi = require("ffi")
local convert = require("myriad.convert")
local errors = require("myriad.errors")
local objects = require("myriad.objects")

local views = {}

local floor = math.floor
-- The sign of 0 / 0 depends on the processor, and would show in a hash.
local nan = math.abs(0 / 0)

--- A lease says whether a world is still as it was when the lease was taken. It also ends when
--- its `holder` is no longer open: by default the world's core, whose closing frees C's counter.
function views.lease(world, holder)
  local counter = world.core.counter
  return { world = world, holder = holder or world.core, counter = counter, epoch = counter[0] }
end

local function is_current(lease)
  return lease.holder.is_open and lease.counter[0] == lease.epoch
end
views.is_current = is_current

--- `name` is what has been lent.
function views.check(lease, name)
  if not is_current(lease) then
    objects.pointer(lease.world, "world")
    errors.raise("%s was kept past a step, a task's return or another change to the world: ask for it again", name)
  end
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
    data[i] = value == nil and ffi.new("myr_subject") or objects.id(value, "member", name)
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

local function allows(state, i)
  return is_current(state.lease) and type(i) == "number" and i >= 1 and i <= state.count and floor(i) == i
end

local function refuse(state, i)
  views.check(state.lease, state.name)
  if state.count == 0 then
    errors.raise("%s is empty", state.name)
  end
  convert.integer(i, "an index of " .. state.name, 1, state.count)
end

local function read(view, i)
  local state = getmetatable(view)
  if allows(state, i) then
    return state.get(state.data, i - 1, state.lease.world)
  end
  refuse(state, i)
end

local function write(view, i, value)
  local state = getmetatable(view)
  if not state.set then
    errors.raise("%s is read-only", state.name)
  elseif allows(state, i) then
    return state.set(state.data, i - 1, value, state.name)
  end
  refuse(state, i)
end

local function length(view)
  local state = getmetatable(view)
  views.check(state.lease, state.name)
  return state.count
end

--- A view is userdata, since in Lua 5.1 a table cannot define `#`, and cdata cannot keep its world
--- from the collector. Its state is in its metatable, where compiled code can reach it.
function views.new(lease, name, kind, data, count, is_writable)
  local view = newproxy()
  debug.setmetatable(view, {
    __index = read,
    __newindex = write,
    __len = length,
    lease = lease,
    name = name,
    get = kind.get,
    set = is_writable and kind.set,
    data = data,
    count = count,
  })
  return view
end

return views
