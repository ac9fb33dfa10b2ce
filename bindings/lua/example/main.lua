-- A horde game for LÖVE 11. With the rock installed: love bindings/lua/example
local rules = require("rules")
local view = require("view")

local game, inspector
local held, pointer_x, pointer_y = {}, 0, 0 -- keys by scancode, and buttons by number
local unspent_seconds = 0

local function restart()
  local old = game
  game = rules.new()
  if inspector then
    inspector:set_world(game.world)
  end
  if old then
    old.world:close()
  end
end

local function read_input()
  return {
    x = (held.d and 1 or 0) - (held.a and 1 or 0),
    z = (held.s and 1 or 0) - (held.w and 1 or 0),
    aim_x = pointer_x / view.PIXELS_A_METRE,
    aim_z = pointer_y / view.PIXELS_A_METRE,
    gun = held[1],
    grenade = held[2],
    crate = held.space,
  }
end

function love.load()
  view.load()
  restart()
end

function love.update(dt)
  unspent_seconds = math.min(unspent_seconds + dt * (inspector and inspector:speed() or 1), 0.1)
  while unspent_seconds >= rules.TICK do
    unspent_seconds = unspent_seconds - rules.TICK
    if (not inspector or inspector:poll()) and not game.ending then
      rules.tick(game, read_input())
    end
  end
end

function love.draw()
  view.draw(game)
end

function love.keypressed(_, scancode)
  held[scancode] = true
  if scancode == "r" and game.ending then
    restart()
  elseif scancode == "f1" then
    -- The score and the bullets are not in the world, so they could not go back in time with it.
    inspector = inspector or game.world:inspect({ title = "Last a minute", history_bytes = 0 })
    print(inspector.url)
    love.system.openURL(inspector.url)
  elseif scancode == "escape" then
    love.event.quit()
  end
end

function love.keyreleased(_, scancode)
  held[scancode] = nil
end

function love.mousepressed(_, _, button)
  held[button] = true
end

function love.mousereleased(_, _, button)
  held[button] = nil
end

function love.mousemoved(x, y)
  pointer_x, pointer_y = x, y
end
