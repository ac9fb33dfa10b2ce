-- Brains, levels and terrains. A world copies what it takes of these, so any may be closed early.
local ffi = require("ffi")
local C = require("myriad.raw")
local bind = require("myriad.bind")
local convert = require("myriad.convert")
local errors = require("myriad.errors")
local files = require("myriad.files")
local objects = require("myriad.objects")

local assets = {}

jit.off(true, true)

local function maker(class)
  local destroy = C["myr_" .. class .. "_destroy"]
  local function release(pointer)
    destroy(pointer)
  end
  objects.class(class).close = objects.closer(class)
  return function(name, kept, ...)
    return objects.own(class, bind.create(name, "myr_" .. class, kept, ...), release)
  end
end

local make_brain, make_level, make_terrain = maker("brain"), maker("level"), maker("terrain")

--- `text` is JSON or a cooked brain. `name` labels errors, and `read(path)` supplies subtrees.
function assets.brain(text, name, read)
  local def = convert.struct("myr_brain_def", {}, "brain", {})
  def.read_file = read and files.callback or nil
  return files.with_reader(read, make_brain, "myr_brain_load", nil,
    convert.bytes(text, "a brain"), #text, convert.text(name or "brain", "name"), def)
end

function assets.brain_file(path)
  return make_brain("myr_brain_load_file", nil, convert.text(path, "path"), nil)
end

local function mesh_def(fields, kept)
  local def = convert.struct("myr_bake_def", convert.without(fields, "mesh", "vertices", "indices", "materials"),
    "mesh", kept)
  local vertices, numbers = convert.list("float", fields.vertices, "mesh.vertices", kept)
  local indices, corners = convert.list("uint32_t", fields.indices, "mesh.indices", kept)
  if numbers % 3 ~= 0 or corners % 3 ~= 0 then
    errors.raise("mesh.vertices and mesh.indices must each come in threes")
  end
  for i = 0, corners - 1 do
    indices[i] = convert.integer(indices[i], "each of mesh.indices", 1, numbers / 3) - 1
  end
  def.vertices, def.vertex_count, def.indices, def.triangle_count = vertices, numbers / 3, indices, corners / 3
  if fields.materials then
    def.materials = convert.list("uint8_t", fields.materials, "mesh.materials", kept, corners / 3)
  end
  return def
end

function assets.bake(fields)
  local kept = {}
  return make_level("myr_level_bake", kept, mesh_def(fields, kept))
end

--- A new level, for a mesh that has changed only in `area`.
objects.class("level").rebake = function(self, area, fields)
  local kept = { self }
  return make_level("myr_level_rebake", kept, objects.pointer(self, "level"),
    convert.to_c("myr_area", area, "area", kept), mesh_def(fields, kept))
end

--- `bytes` are those of a .level file.
function assets.level(bytes)
  return make_level("myr_level_load", nil, convert.bytes(bytes, "a level"), #bytes, nil)
end

objects.class("level").info = bind.method("level", "myr_level_inspect")

local function as_bytes(class, write)
  return function(self)
    local pointer = objects.pointer(self, class)
    local size = write(pointer, nil, 0)
    local bytes = convert.array_of.char(size)
    return ffi.string(bytes, write(pointer, bytes, size))
  end
end

objects.class("level").save = as_bytes("level", C.myr_level_save)
objects.class("brain").cook = as_bytes("brain", C.myr_brain_cook)

function assets.terrain(fields)
  local kept = {}
  local def = convert.struct("myr_terrain_def", convert.without(fields, "terrain", "cells"), "terrain", kept)
  if fields.cells then
    def.cells = convert.list("uint8_t", fields.cells, "terrain.cells", kept, def.width * def.depth)
  end
  return make_terrain("myr_terrain_create", kept, def)
end

function assets.terrain_file(path, fields)
  local kept = {}
  local def = fields and convert.struct("myr_terrain_def", fields, "terrain", kept)
  return make_terrain("myr_terrain_load_file", kept, convert.text(path, "path"), def or nil)
end

bind.methods("terrain", "myr_terrain_", [[
  width depth cell_size bounds cell at height hit_points is_clear nearest_open is_door_open is_link_open]])
bind.methods("terrain", "myr_terrain_", "find_material find_door", { may_be_none = true })

return assets
