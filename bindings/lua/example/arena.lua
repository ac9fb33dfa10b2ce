-- The ground: a hall with four doorways, in a yard with pillars. Lengths are in metres.
local myriad = require("myriad")

local arena = { WIDTH = 80, DEPTH = 50, CRATE = 2 }

-- Those of one quarter, as x0, z0, x1, z1. The others mirror it.
local walls = { { 26, 14, 37, 15 }, { 26, 14, 27, 22 }, { 10, 8, 14, 12 }, { 16, 19, 18, 25 }, { 32, 5, 34, 9 } }

function arena.terrain()
  local cells = {}
  for z = 0, arena.DEPTH - 1 do
    for x = 0, arena.WIDTH - 1 do
      local near_x, near_z = math.min(x, arena.WIDTH - 1 - x), math.min(z, arena.DEPTH - 1 - z)
      local material = myriad.GROUND
      for _, wall in ipairs(walls) do
        if near_x >= wall[1] and near_z >= wall[2] and near_x < wall[3] and near_z < wall[4] then
          material = myriad.WALL
        end
      end
      cells[#cells + 1] = material
    end
  end
  return myriad.terrain({
    width = arena.WIDTH,
    depth = arena.DEPTH,
    cells = cells,
    materials = {
      { name = "ground" },
      { name = "wall", solid = true },
      { name = "crate", solid = true, hit_points = 40, cost = 8 },
    },
  })
end

--- The lines along which waves come in.
arena.edges = {
  { { 3, 2 }, { 3, arena.DEPTH - 2 } },
  { { arena.WIDTH - 3, 2 }, { arena.WIDTH - 3, arena.DEPTH - 2 } },
  { { 2, 3 }, { arena.WIDTH - 2, 3 } },
  { { 2, arena.DEPTH - 3 }, { arena.WIDTH - 2, arena.DEPTH - 3 } },
}

return arena
