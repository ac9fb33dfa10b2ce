-- The parts of a population's or a scene's definition that are not written as they are in C.
local convert = require("myriad.convert")
local tasks = require("myriad.tasks")
local views = require("myriad.views")

local definitions = {}

local function initial_value(spec, value, what, kept)
  local word = convert.words.myr_column_type[tonumber(spec.type)]
  local kind, c_type, length = views.bytes(spec.byte_size), "char", spec.byte_size
  if word ~= "bytes" then
    kind, c_type, length = views.by_word[word][1], views.by_word[word][2], 1
  end
  local initial = convert.array_of[c_type](length)
  kept[#kept + 1] = initial
  kind.set(initial, 0, value, what)
  return initial
end

local function set_columns(def, columns, kept)
  local specs = convert.table(columns, "columns")
  local plain = {}
  for key, column in pairs(specs) do
    plain[key] = type(column) == "string" and { name = column } or convert.without(column, "a column", "initial")
  end
  local array, count = convert.list("myr_column_spec", plain, "columns", kept)
  for i, column in ipairs(specs) do
    if type(column) == "table" and column.initial ~= nil then
      array[i - 1].initial = initial_value(array[i - 1], column.initial, "a column's initial value", kept)
    end
  end
  def.columns, def.column_count = array, count
end

--- Puts the game's `columns` and `tasks` into `def`, and gives what keeps those tasks alive.
function definitions.set_game(world, def, fields, kept)
  set_columns(def, fields.columns or {}, kept)
  return tasks.define(world, def, fields.tasks or {}, kept)
end

local function event_bits(words)
  local bits = 0
  for _, word in pairs(convert.table(words, "events")) do
    bits = bit.bor(bits, convert.enum("myr_event_type", word, "each of events"))
  end
  return bits
end

local function starting_facts(map)
  local list = {}
  for i, name in ipairs(convert.sorted_keys(map, "facts")) do
    list[i] = { name = name, value = map[name] }
  end
  return list
end

--- `what` is "population" or "actor". Gives the definition, and what keeps its tasks alive.
function definitions.population(world, fields, what, kept)
  local rest = convert.without(fields, what, "columns", "tasks")
  rest.events = rest.events and event_bits(rest.events)
  rest.facts = rest.facts and starting_facts(rest.facts)
  local def = convert.struct("myr_population_def", rest, what, kept, "myr_" .. what .. "_def_init")
  return def, definitions.set_game(world, def, fields, kept)
end

return definitions
