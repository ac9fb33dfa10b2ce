-- Lua values to C and back, by the types in declarations.lua. The FFI would wrap a number that is
-- out of range and ignore a misspelt key, so everything is checked here first.
local ffi = require("ffi")
local api = require("myriad.declarations")
local C = require("myriad.raw")
local errors = require("myriad.errors")
local objects = require("myriad.objects")

local convert = {}

local ranges = {
  uint8_t = { 0, 2 ^ 8 - 1 },
  int32_t = { -2 ^ 31, 2 ^ 31 - 1 },
  uint32_t = { 0, 2 ^ 32 - 1 },
  uint64_t = { 0, 2 ^ 53 },
  size_t = { 0, 2 ^ 53 },
}
local ids = { myr_subject = "member", myr_population_id = "population" }
local owned = { myr_brain = "brain", myr_terrain = "terrain", myr_level = "level" }
-- Arrays in structs are tables whose keys are the words of these enums.
local array_keys = {
  budgets = "myr_work",
  work = "myr_work",
  peak_work = "myr_work",
  total_work = "myr_work",
  stage_seconds = "myr_stage",
  perch_failures = "myr_perch_failure",
}
-- For structs that have no _init function, and would do nothing as zeros.
local defaults = {
  myr_noise = { loudness = 1, categories = C.MYR_ALL_CATEGORIES },
  myr_blast = { categories = C.MYR_ALL_CATEGORIES },
  myr_cost_zone = { categories = C.MYR_ALL_CATEGORIES },
}
-- Keys with no useful default. Left out, they would mean the origin, or nothing at all.
local required = {
  myr_area_query = { "centre", "radius" },
  myr_blast = { "centre", "radius", "speed" },
  myr_cost_zone = { "low", "high", "cost" },
  myr_group_order = { "position" },
  myr_noise = { "position" },
  myr_place_def = { "position" },
  myr_placement = { "position" },
}
-- Fields in which MYR_NONE is read as nil.
local indexes = { transition = true, link = true, door = true, place = true }

local field_types, words = {}, {}
for struct, fields in pairs(api.structs) do
  field_types[struct] = {}
  for _, field in ipairs(fields) do
    field_types[struct][field[1]] = field[2]
  end
end
for enum, values in pairs(api.enums) do
  words[enum] = {}
  for word, value in pairs(values) do
    words[enum][value] = word
  end
end
--- By an enum's name, the word for each of its values.
convert.words = words

--- By an element's type, the type of an array of those, so that each is parsed once.
convert.array_of = setmetatable({}, {
  __index = function(known, name)
    known[name] = ffi.typeof(name .. "[?]")
    return known[name]
  end,
})

function convert.table(value, what)
  if type(value) ~= "table" then
    errors.wrong(what, "a table", value)
  end
  return value
end

--- In order, so that no result depends on the order of `pairs`.
function convert.sorted_keys(map, what)
  local keys = {}
  for key in pairs(convert.table(map, what)) do
    keys[#keys + 1] = convert.text(key, "each key of " .. what)
  end
  table.sort(keys)
  return keys
end

function convert.number(value, what)
  if type(value) ~= "number" then
    errors.wrong(what, "a number", value)
  end
  return value
end

function convert.integer(value, what, low, high)
  if type(value) ~= "number" or not (value >= low and value <= high) or math.floor(value) ~= value then
    errors.wrong(what, ("a whole number from %d to %d"):format(low, high), value)
  end
  return value
end

function convert.bytes(value, what)
  if type(value) ~= "string" then
    errors.wrong(what, "a string", value)
  end
  return value
end

function convert.text(value, what)
  if convert.bytes(value, what):find("\0", 1, true) then
    errors.wrong(what, "a string with no zero byte", value)
  end
  return value
end

function convert.enum(enum, value, what)
  return api.enums[enum][value]
    or errors.wrong(what, "one of " .. table.concat(convert.sorted_keys(api.enums[enum], enum), ", "), value)
end

--- Gives x, y and z of {x, z}, {x, y, z}, or a table with those keys.
function convert.point(value, what)
  local x, y, z
  if type(value) == "table" then
    if value[1] == nil then
      x, y, z = value.x, value.y or 0, value.z
    elseif value[3] == nil then
      x, y, z = value[1], 0, value[2]
    elseif value[4] == nil then
      x, y, z = value[1], value[2], value[3]
    end
  end
  if type(x) ~= "number" or type(y) ~= "number" or type(z) ~= "number" then
    errors.wrong(what, "a point: {x, z}, {x, y, z} or {x = x, z = z}", value)
  end
  return x, y, z
end

--- Copies `map` without the keys that follow it, which the caller handles itself.
function convert.without(map, what, ...)
  local rest = {}
  for key, value in pairs(convert.table(map, what)) do
    rest[key] = value
  end
  for _, key in ipairs({ ... }) do
    rest[key] = nil
  end
  return rest
end

--- Gives a C array and its length, which must be `length` if that is given. The array and what it
--- points to are anchored in the list `kept`.
function convert.list(element, list, what, kept, length)
  local count = 0
  for _ in pairs(convert.table(list, what)) do
    count = count + 1
  end
  if count ~= #list then
    errors.wrong(what, "a list", list)
  elseif length and count ~= length then
    errors.raise("%s must have %d items, not %d", what, length, count)
  end
  local array = convert.array_of[element](count + 1) -- the last stays zero, for lists ended by NULL
  kept[#kept + 1] = array
  local each = "an item of " .. what
  for i = 1, count do
    array[i - 1] = convert.to_c(element, list[i], each, kept)
  end
  return array, count
end

local function count_field(struct, key)
  local name = key:gsub("s$", "") .. "_count"
  return field_types[struct][name] and name
end

-- A size or a count that the game chose could make C read past an array.
local function is_settable(struct, key)
  return field_types[struct][key] and key ~= "size" and key ~= "unused" and not key:find("_count$")
end

local function key_names(struct)
  local names = {}
  for _, field in ipairs(api.structs[struct]) do
    names[#names + 1] = is_settable(struct, field[1]) and field[1] or nil
  end
  return table.concat(names, ", ")
end

local function set_field(struct, target, key, value, what, kept)
  local field_type = field_types[struct][key]
  if not is_settable(struct, key) then
    errors.raise("%s has no key %q. It has %s", what, key, key_names(struct))
  end
  what = what .. "." .. key
  local element = field_type:match("^const ([%w_]+) %*$")
  if array_keys[key] then
    for word, each in pairs(convert.table(value, what)) do
      local index = convert.enum(array_keys[key], word, "each key of " .. what)
      target[key][index] = convert.to_c(field_type:match("^[%w_]+"), each, what .. "." .. word, kept)
    end
  elseif element and element ~= "char" and count_field(struct, key) then
    target[key], target[count_field(struct, key)] = convert.list(element, value, what, kept)
  else
    target[key] = convert.to_c(field_type, value, what, kept)
  end
  if field_types[struct]["has_" .. key] then
    target["has_" .. key] = true
  end
end

--- A struct with its defaults, from `init` if that is given, and then the keys of `fields`.
function convert.struct(struct, fields, what, kept, init)
  local target = ffi.new(struct)
  kept[#kept + 1] = target
  init = init or struct .. "_init"
  if api.functions[init] then
    C[init](target, ffi.sizeof(target))
  elseif field_types[struct].size then
    target.size = ffi.sizeof(target)
  end
  for key, value in pairs(defaults[struct] or {}) do
    target[key] = value
  end
  if convert.table(fields, what)[1] ~= nil then
    errors.raise("%s must be a table with keys, not a list. It has %s", what, key_names(struct))
  end
  for _, key in ipairs(convert.sorted_keys(fields, what)) do
    set_field(struct, target, key, fields[key], what, kept)
  end
  for _, key in ipairs(required[struct] or {}) do
    if fields[key] == nil then
      errors.raise("%s needs the key %q", what, key)
    end
  end
  return target
end

local function positional(struct, value, what)
  if type(value) ~= "table" or value[1] == nil then
    return value
  end
  local fields = {}
  for i, item in ipairs(value) do
    fields[(api.structs[struct][i] or errors.raise("%s has too many numbers", what))[1]] = item
  end
  return fields
end

-- The ways to write a struct other than by its fields' names. Each gives those.
local shorthands = {
  myr_area = function(value, what)
    if type(value) == "table" and value[1] ~= nil and #value ~= 4 then
      errors.wrong(what, "{x0, z0, x1, z1}", value)
    end
    return positional("myr_area", value, what)
  end,
  myr_offset = function(value, what)
    return positional("myr_offset", value, what)
  end,
  myr_trait = function(value, what)
    return type(value) == "number" and { low = value, high = value } or positional("myr_trait", value, what)
  end,
  myr_place = function(value)
    return objects.is(value, "member") and { subject = value } or { position = value, known = true }
  end,
}

local function pointer_to_c(c_type, value, what, kept)
  local element = c_type:match("^const ([%w_]+) %*$")
  local pointer
  if element == "char" then
    pointer = convert.text(value, what)
  elseif c_type == "const char *const *" then
    pointer = convert.list("const char *", value, what, kept)
  elseif owned[element] then
    kept[#kept + 1] = value
    pointer = objects.pointer(value, owned[element], what)
  elseif api.structs[element] then
    pointer = convert.to_c(element, value, what, kept)
  else
    errors.raise("%s can be set only through myriad.raw", what)
  end
  kept[#kept + 1] = pointer
  return pointer
end

--- Gives what may be passed or stored as a `c_type`, and anchors what that points to in `kept`.
function convert.to_c(c_type, value, what, kept)
  if c_type == "float" or c_type == "double" then
    return convert.number(value, what)
  elseif c_type == "uint64_t" and ffi.istype("uint64_t", value) then
    return value
  elseif ranges[c_type] then
    return convert.integer(value, what, ranges[c_type][1], ranges[c_type][2])
  elseif c_type == "bool" then
    if type(value) ~= "boolean" then
      errors.wrong(what, "true or false", value)
    end
    return value
  elseif c_type == "char" then
    return #convert.text(value, what) == 1 and value:byte() or errors.wrong(what, "one letter", value)
  elseif c_type == "myr_vec3" then
    return ffi.new("myr_vec3", convert.point(value, what))
  elseif ids[c_type] then
    return objects.id(value, ids[c_type], what)
  elseif api.enums[c_type] then
    return convert.enum(c_type, value, what)
  elseif api.structs[c_type] then
    return convert.struct(c_type, shorthands[c_type] and shorthands[c_type](value, what) or value, what, kept)
  end
  return pointer_to_c(c_type, value, what, kept)
end

local function struct_from_c(struct, source, world)
  local fields = {}
  for key, field_type in pairs(field_types[struct]) do
    if array_keys[key] then
      fields[key] = {}
      for word, index in pairs(api.enums[array_keys[key]]) do
        fields[key][word] = tonumber(source[key][index])
      end
    elseif key == "row" then
      fields.row = source.row + 1
    elseif key ~= "size" and key ~= "unused" and not (indexes[key] and source[key] == C.MYR_NONE) then
      fields[key] = convert.from_c(field_type, source[key], world)
    end
  end
  return fields
end

--- Gives a copy that owes nothing to C's memory. A pointer other than to text is left out.
function convert.from_c(c_type, value, world)
  if c_type == "myr_vec3" then
    return { x = value.x, y = value.y, z = value.z }
  elseif ids[c_type] then
    return objects.intern(world, ids[c_type], value)
  elseif words[c_type] then
    return words[c_type][tonumber(value)]
  elseif api.structs[c_type] then
    return struct_from_c(c_type, value, world)
  elseif c_type == "const char *" then
    return value ~= nil and ffi.string(value) or nil
  elseif c_type == "bool" then
    return value
  elseif not c_type:find("[*[]") then
    return tonumber(value)
  end
end

function convert.list_from_c(element, array, count, world)
  local list = {}
  for i = 1, count do
    list[i] = convert.from_c(element, array[i - 1], world)
  end
  return list
end

return convert
