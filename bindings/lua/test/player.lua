-- Plays the example through LÖVE's event queue, and writes screenshots into the folder that it is given.
local ffi = require("ffi")
local myriad = require("myriad")
local arena = require("arena")
local rules = require("rules")
local view = require("view")
require("game_main")

local TICKS_A_FRAME = 5
local game, opened_url, is_drawn

local new_game = rules.new
function rules.new()
  game = new_game()
  return game
end

function love.system.openURL(url) -- luacheck: ignore 122
  opened_url = url
end

local function key(scancode, is_down)
  love.event.push(is_down and "keypressed" or "keyreleased", scancode, scancode)
end

local function button(number, is_down)
  love.event.push(is_down and "mousepressed" or "mousereleased", 0, 0, number)
end

local function aim(x, z)
  love.event.push("mousemoved", x * view.PIXELS_A_METRE, z * view.PIXELS_A_METRE, 0, 0)
end

local function wait(seconds, each_frame)
  for _ = 1, math.ceil(seconds / rules.TICK / TICKS_A_FRAME) do
    if each_frame then
      each_frame()
    end
    coroutine.yield()
  end
end

local function hold(scancode, seconds)
  key(scancode, true)
  wait(seconds)
  key(scancode, false)
  wait(0.1)
end

local function screenshot(name)
  local image
  is_drawn = true
  love.graphics.captureScreenshot(function(taken)
    image = taken
  end)
  repeat
    coroutine.yield()
  until image
  is_drawn = false
  local file = assert(io.open(arg[2] .. "/" .. name .. ".png", "wb"))
  assert(file:write(image:encode("png"):getString()))
  assert(file:close())
  return image
end

local function assert_horde_is_drawn(image)
  local x, z = game.horde:columns("x", "z")
  local drawn = 0
  for row = 1, #x do
    local red, green, blue = image:getPixel(x[row] * view.PIXELS_A_METRE, z[row] * view.PIXELS_A_METRE)
    drawn = drawn + (math.max(red, green, blue) > 0.6 and 1 or 0)
  end
  assert(#x > 2000 and drawn > 0.7 * #x, ("%d of %d are on the screen"):format(drawn, #x))
end

local function assert_transforms_fill_byte_data()
  local data = love.data.newByteData(game.horde:count() * 28)
  assert(game.horde:transforms(data, { layout = "position_quaternion" }) == game.horde:count())
  assert(ffi.cast("float *", data:getFFIPointer())[7] == game.horde:columns("x")[2])
end

local function aim_at_nearest()
  local query = { centre = game, radius = 30, population = game.horde, needs_sight = true, nearest_first = true }
  query.limit = 1
  local nearest = game.world:find_near(query)[1]
  if nearest then
    local position = nearest.subject:position()
    aim(position.x, position.z)
  end
end

local function walk_and_build()
  hold("a", 0.8)
  hold("w", 2)
  assert(game.x < 36 and math.abs(game.z - 15.5) < 0.2, "the player walks, and a wall stops that")
  hold("s", 1.2)
  for z = 22.5, 27.5 do
    aim(26.5, z)
    hold("space", 0.1)
  end
  assert(game.crates == 34 and game.terrain:cell(26, 24) == arena.CRATE, "crates block a doorway")
end

local function fight()
  wait(1)
  assert_horde_is_drawn(screenshot("horde"))
  assert_transforms_fill_byte_data()
  assert(game.score == 0)
  button(1, true)
  wait(4, aim_at_nearest)
  assert(game.score > 20, "the gun kills")
  button(2, true)
  wait(4, aim_at_nearest)
  repeat
    wait(0.05, aim_at_nearest)
  until game.flashes[1] or game.ending
  assert(game.flashes[1], "a grenade bursts")
  screenshot("fight")
  button(1, false)
  button(2, false)
end

local function play()
  walk_and_build()
  fight()
  wait(30)
  assert(game.ending == "Overrun" and game.health == 0, "the task `bite` kills a player who does nothing")
  assert(game.terrain:cell(26, 24) == myriad.GROUND or game.terrain:hit_points(26, 24) < 40, "they dig at crates")
  screenshot("overrun")
  print(("Overrun after %.1f s, with a score of %d"):format(game.seconds, game.score))

  hold("f1", 0.1)
  assert(opened_url:find("^http://127%.0%.0%.1:"), "F1 opens the inspector")
  hold("r", 0.1)
  assert(not game.ending and game.score == 0 and game.horde:count() > 2000, "R starts again")
  game.seconds, game.waves = rules.SECONDS - 0.5, 10
  wait(1)
  assert(game.ending == "You survived")
  key("escape", true)
  wait(1)
  error("Escape did not quit")
end

local update, draw, script = love.update, love.draw, coroutine.create(play)

function love.update()
  local is_well, failure = coroutine.resume(script)
  if not is_well then
    error(debug.traceback(script, failure), 0)
  end
  for _ = 1, is_drawn and 0 or TICKS_A_FRAME do
    update(rules.TICK)
  end
end

-- With no graphics card, drawing and showing every frame would take minutes.
local present = love.graphics.present
function love.graphics.present() -- luacheck: ignore 122
  if is_drawn then
    present()
  end
end

function love.draw()
  if is_drawn then
    draw()
  end
end

function love.errorhandler(failure)
  io.stderr:write(debug.traceback(failure), "\n")
  os.exit(1)
end
