-- A gun whose bullets pierce, grenades, and crates to hide behind.
local myriad = require("myriad")
local arena = require("arena")

local weapons = { RELOAD = { gun = 0.04, grenade = 2, crate = 0.15 }, BLAST_RADIUS = 6 }

local BULLET_SPEED, BULLET_RADIUS, BULLET_HITS = 45, 0.4, 4
local GRENADE_SECONDS, REACH = 0.4, 16

--- Takes a list from find_near, and gives how many of those it hurt.
local function hurt(game, found, damage_at)
  local health, count = game.horde:columns("health"), 0
  for _, each in ipairs(found) do
    if health[each.row] > 0 then -- the dead stay until the next step
      count = count + 1
      health[each.row] = health[each.row] - damage_at(each.distance)
      if health[each.row] <= 0 then
        each.subject:retire()
      end
    end
  end
  return count
end

local function fly_bullet(game, bullet, dt)
  local to = { x = bullet.x + bullet.dx * BULLET_SPEED * dt, z = bullet.z + bullet.dz * BULLET_SPEED * dt }
  if not game.terrain:is_clear(bullet, to, 0) then
    return false
  end
  bullet.x, bullet.z = to.x, to.z
  local found = game.world:find_near({
    centre = bullet, radius = BULLET_RADIUS, population = game.horde, nearest_first = true, limit = bullet.hits,
  })
  bullet.hits = bullet.hits - hurt(game, found, function()
    return 1
  end)
  return bullet.hits > 0
end

local function fly_grenade(game, grenade, dt)
  grenade.share = grenade.share + dt / GRENADE_SECONDS
  if grenade.share < 1 then
    return true
  end
  local centre, radius = grenade.to, weapons.BLAST_RADIUS
  local found = game.world:find_near({ centre = centre, radius = radius, population = game.horde, needs_sight = true })
  hurt(game, found, function(distance)
    return 4 * math.max(0, 1 - distance / radius)
  end)
  game.world:blast({ centre = centre, radius = radius * 1.5, speed = 18, categories = myriad.CATEGORY_MEMBER })
  table.insert(game.flashes, { x = centre.x, z = centre.z, left = 1 })
  return false
end

local function fade_flash(_, flash, dt)
  flash.left = flash.left - 3 * dt
  return flash.left > 0
end

-- Each is given the point that is aimed at, within reach, and the direction to it.
local fire = {}

function fire.gun(game, _, angle)
  angle = angle + 0.08 * math.sin(game.seconds * 1000)
  table.insert(game.bullets, { x = game.x, z = game.z, dx = math.cos(angle), dz = math.sin(angle), hits = BULLET_HITS })
end

function fire.grenade(game, aim)
  table.insert(game.grenades, { from = { x = game.x, z = game.z }, to = aim, share = 0 })
end

function fire.crate(game, aim)
  local x, z = math.floor(aim.x), math.floor(aim.z)
  local is_on_player = math.abs(x + 0.5 - game.x) < 1.2 and math.abs(z + 0.5 - game.z) < 1.2
  if game.crates > 0 and not is_on_player and game.terrain:cell(x, z) == myriad.GROUND then
    game.world:fill({ x + 0.1, z + 0.1, x + 0.9, z + 0.9 }, arena.CRATE)
    game.crates = game.crates - 1
  end
end

local function advance(game, list, move, dt)
  for i = #list, 1, -1 do
    if not move(game, list[i], dt) then
      table.remove(list, i)
    end
  end
end

function weapons.tick(game, input, dt)
  local dx, dz = input.aim_x - game.x, input.aim_z - game.z
  local angle, range = math.atan2(dz, dx), math.min(math.sqrt(dx * dx + dz * dz), REACH)
  local aim = { x = game.x + range * math.cos(angle), z = game.z + range * math.sin(angle) }
  game.angle = angle
  for _, weapon in ipairs({ "gun", "grenade", "crate" }) do
    game.reloading[weapon] = math.max(0, game.reloading[weapon] - dt)
    if input[weapon] and game.reloading[weapon] == 0 then
      game.reloading[weapon] = weapons.RELOAD[weapon]
      fire[weapon](game, aim, angle)
    end
  end
  advance(game, game.bullets, fly_bullet, dt)
  advance(game, game.grenades, fly_grenade, dt)
  advance(game, game.flashes, fade_flash, dt)
end

return weapons
