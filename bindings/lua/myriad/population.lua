-- Populations, and reading their members by row.
local ffi = require("ffi")
local C = require("myriad.raw")
local bind = require("myriad.bind")
local convert = require("myriad.convert")
local errors = require("myriad.errors")
local objects = require("myriad.objects")
local views = require("myriad.views")

local Population = objects.class("population")

bind.methods("population", "myr_population_", "resize pause enable set_parameter set_brain")
Population.spawn = bind.method("population", "myr_population_spawn", { optional = "placement" })
Population.set_positions = bind.method("population", "myr_population_set_positions", { changes = true })
Population.info = bind.method("population", "myr_population_inspect")

local remove = bind.method("population", "myr_world_remove_population", { changes = true })

function Population:remove()
  remove(self)
  self.world.tasks[self] = nil
end

local spawn_wave = bind.method("population", "myr_population_spawn_wave")

function Population:spawn_wave(wave, ...)
  if type(wave) == "table" and not wave.shape and (wave.from or wave.to or wave.radius) then
    errors.raise('a wave with from, to or radius needs a shape: "box", "line" or "ring"')
  end
  spawn_wave(self, wave, ...)
end

local function world_of(population)
  return objects.pointer(objects.expect(population, "population").world, "world")
end

local function info_of(population)
  local info = ffi.new("myr_population_info")
  local status = C.myr_population_inspect(world_of(population), population.id, info, ffi.sizeof(info))
  bind.check_world(population.world, status)
  return info
end

--- How many are alive, which is the number of rows.
function Population:count()
  return info_of(self).live
end

local function find_column(population, name, lease)
  local info = ffi.new("myr_column_info")
  bind.check_world(population.world, C.myr_population_find_column(world_of(population), population.id,
    convert.text(name, "a column's name"), info, ffi.sizeof(info)))
  local kind, c_type = views.bytes(info.stride), "uint8_t"
  local known = views.by_word[convert.words.myr_column_type[tonumber(info.type)]]
  if known then
    kind, c_type = known[1], known[2]
  elseif info.stride == 1 and not info.is_writable then
    kind = views.integer
  end
  local data = ffi.cast(c_type .. " *", info.data)
  return views.new(lease, "the column " .. name, kind, data, info.count, info.is_writable)
end

-- A task asks for the same columns in each of a tick's many batches.
local function column(population, name)
  if not (population.lease and views.is_current(population.lease)) then
    world_of(population)
    population.lease, population.lent = views.lease(population.world), {}
  end
  local view = population.lent[name] or find_column(population, name, population.lease)
  population.lent[name] = view
  return view
end

--- A view for each name: of a column of the game's, a fact, or a built-in column such as "x".
function Population:columns(name, ...)
  objects.expect(self, "population")
  if select("#", ...) == 0 then
    return column(self, name)
  end
  return column(self, name), self:columns(...)
end

--- A view of what each row is doing: its outermost state, or else its task.
function Population:labels()
  local info, names = info_of(self), {}
  local labels = convert.array_of.uint32_t(info.live)
  C.myr_population_labels(world_of(self), self.id, labels, info.live)
  while info.program ~= nil and C.myr_program_label(info.program, #names) ~= nil do
    names[#names + 1] = ffi.string(C.myr_program_label(info.program, #names))
  end
  local kind = {
    get = function(data, i)
      return names[data[i] + 1] or ""
    end,
  }
  return views.new(views.lease(self.world), "the labels", kind, labels, info.live)
end

--- Whoever is in a row now.
function Population:member(row)
  convert.integer(row, "the row", 1, info_of(self).live)
  local members = C.myr_population_members(world_of(self), self.id)
  return objects.intern(self.world, "member", C.myr_members_subject(members, row - 1))
end

--- A list of all who are alive, in order of row.
function Population:members()
  local count = info_of(self).live
  local ids = convert.array_of.myr_subject(count)
  C.myr_population_subjects(world_of(self), self.id, ids, count)
  return convert.list_from_c("myr_subject", ids, count, self.world)
end

--- Takes a list of points or a count, and gives a list of members.
function Population:spawn_many(where)
  local positions, count = nil, where
  if type(where) == "number" then
    convert.integer(count, "the count", 0, C.MYR_MAX_CAPACITY)
  else
    positions, count = convert.list("myr_vec3", where, "positions", {})
  end
  local ids = convert.array_of.myr_subject(count)
  local status = C.myr_population_spawn_many(world_of(self), self.id, positions, count, ids)
  bind.check_world(self.world, status)
  return convert.list_from_c("myr_subject", ids, count, self.world)
end

local transform_sizes = {
  [C.MYR_TRANSFORM_4X4] = 64,
  [C.MYR_TRANSFORM_3X4] = 48,
  [C.MYR_TRANSFORM_POSITION_QUATERNION] = 28,
}

local function memory_of(buffer)
  if type(buffer) == "userdata" and buffer.getFFIPointer then
    return buffer:getFFIPointer(), buffer:getSize()
  elseif type(buffer) ~= "cdata" or not tostring(ffi.typeof(buffer)):find("^ctype<float %[[%d?]+%]>$") then
    errors.wrong("the buffer", "an FFI array of floats, or a LÖVE ByteData", buffer)
  end
  return buffer, ffi.sizeof(buffer)
end

--- Writes a transform for each row into `buffer`, and gives how many.
function Population:transforms(buffer, fields)
  local def = convert.struct("myr_transform_def", fields or {}, "transform", {})
  local memory, size = memory_of(buffer)
  local stride = def.stride == C.MYR_AUTOMATIC and transform_sizes[tonumber(def.layout)] or def.stride
  local live, written = info_of(self).live, convert.array_of.uint32_t(1)
  if live * stride > size then
    errors.raise("the buffer has %d bytes, and %d members need %d", size, live, live * stride)
  end
  local status = C.myr_population_transforms(world_of(self), self.id, def, ffi.cast("float *", memory), live, written)
  bind.check_world(self.world, status)
  return written[0]
end

-- A compiled function may let go of the buffer while C still writes to it.
jit.off(Population.transforms)
