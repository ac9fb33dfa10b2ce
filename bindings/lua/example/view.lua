-- Draws the game from above, with x to the right and z down.
local myriad = require("myriad")
local arena = require("arena")
local rules = require("rules")
local weapons = require("weapons")

local view = { PIXELS_A_METRE = 16 }

local graphics = love.graphics
local SPRITE_SIZE = 32
local sprites, small_font, large_font

function view.load()
  local ghoul = graphics.newCanvas(SPRITE_SIZE, SPRITE_SIZE, { mipmaps = "auto" })
  ghoul:renderTo(function()
    graphics.circle("fill", 16, 16, 14)
    graphics.setColor(0.1, 0.1, 0.1)
    graphics.circle("fill", 23, 11, 3.5)
    graphics.circle("fill", 23, 21, 3.5)
  end)
  sprites = graphics.newSpriteBatch(ghoul, 6000, "stream")
  small_font, large_font = graphics.newFont(18), graphics.newFont(56)
  graphics.setBackgroundColor(0.09, 0.1, 0.12)
end

local function draw_walls(terrain)
  for z = 0, arena.DEPTH - 1 do
    for x = 0, arena.WIDTH - 1 do
      local material = terrain:cell(x, z)
      if material == myriad.WALL then
        graphics.setColor(0.4, 0.44, 0.52)
        graphics.rectangle("fill", x, z, 1, 1)
      elseif material == arena.CRATE then
        graphics.setColor(0.8, 0.56, 0.25, 0.3 + terrain:hit_points(x, z) / 50)
        graphics.rectangle("fill", x + 0.05, z + 0.05, 0.9, 0.9)
      end
    end
  end
end

-- The whole horde is one draw call.
local function draw_horde(horde)
  local x, z, heading, radius, health = horde:columns("x", "z", "heading", "radius", "health")
  local doing = horde:labels()
  sprites:clear()
  for row = 1, #x do
    if doing[row] == "bite" then
      sprites:setColor(1, 0.3, 0.25)
    elseif health[row] > 1 then
      sprites:setColor(0.75, 0.5, 0.95)
    else
      sprites:setColor(0.5, 0.8, 0.4)
    end
    local scale = 2.3 * radius[row] / SPRITE_SIZE
    sprites:add(x[row], z[row], heading[row], scale, scale, SPRITE_SIZE / 2, SPRITE_SIZE / 2)
  end
  graphics.setColor(1, 1, 1)
  graphics.draw(sprites)
end

local function draw_player(game)
  graphics.setLineWidth(0.12)
  graphics.setColor(1, 0.9, 0.5)
  for _, bullet in ipairs(game.bullets) do
    graphics.line(bullet.x, bullet.z, bullet.x - 0.7 * bullet.dx, bullet.z - 0.7 * bullet.dz)
  end
  for _, grenade in ipairs(game.grenades) do
    local from, to, share = grenade.from, grenade.to, grenade.share
    graphics.circle("fill", from.x + (to.x - from.x) * share, from.z + (to.z - from.z) * share, 0.3, 12)
  end
  for _, flash in ipairs(game.flashes) do
    graphics.setColor(1, 0.6, 0.2, 0.6 * flash.left)
    graphics.circle("fill", flash.x, flash.z, weapons.BLAST_RADIUS * (1 - 0.5 * flash.left), 48)
  end
  graphics.setColor(0.4 + 0.6 * game.pain, 0.8 + 0.2 * game.pain, 1)
  graphics.circle("fill", game.x, game.z, 0.55, 20)
  graphics.setLineWidth(0.25)
  graphics.line(game.x, game.z, game.x + math.cos(game.angle), game.z + math.sin(game.angle))
end

local function draw_bar(x, label, share, ...)
  graphics.setColor(1, 1, 1, 0.15)
  graphics.rectangle("fill", x, 6, 160, 22)
  graphics.setColor(...)
  graphics.rectangle("fill", x, 6, 160 * share, 22)
  graphics.setColor(1, 1, 1)
  graphics.print(label, x + 6, 6)
end

local function draw_status(game)
  local width, height = graphics.getDimensions()
  graphics.setFont(small_font)
  graphics.setColor(0, 0, 0, 0.7)
  graphics.rectangle("fill", 0, 0, width, 34)
  graphics.rectangle("fill", 0, height - 30, width, 30)
  draw_bar(8, "Health", game.health / rules.HEALTH, 0.75, 0.2, 0.2)
  draw_bar(176, "Grenade", 1 - game.reloading.grenade / weapons.RELOAD.grenade, 0.7, 0.45, 0.1)
  local status = ("Crates %d      Horde %d      Score %d      %d s left"):format(
    game.crates, game.horde:count(), game.score, math.max(0, math.ceil(rules.SECONDS - game.seconds)))
  graphics.printf(status, 0, 6, width - 10, "right")
  graphics.printf("WASD: move      Left button: gun      Right button: grenade      Space: crate      F1: inspector",
    0, height - 26, width, "center")
  if game.ending then
    graphics.setColor(0, 0, 0, 0.75)
    graphics.rectangle("fill", 0, 90, width, 130)
    graphics.setColor(1, 1, 1)
    graphics.printf(("Score %d. Press R to play again."):format(game.score), 0, 180, width, "center")
    graphics.setFont(large_font)
    graphics.printf(game.ending, 0, 102, width, "center")
  end
end

function view.draw(game)
  graphics.push()
  graphics.scale(view.PIXELS_A_METRE)
  draw_walls(game.terrain)
  draw_horde(game.horde)
  draw_player(game)
  graphics.pop()
  draw_status(game)
end

return view
