-- The game: last a minute against the horde.
local myriad = require("myriad")
local arena = require("arena")
local weapons = require("weapons")

local rules = { TICK = 1 / 60, SECONDS = 60, HEALTH = 100 }

local PLAYER_SPEED, PLAYER_RADIUS = 7, 0.45
local BITE_SECONDS, WAVE_SECONDS = 0.35, 6

--- The task that ghoul.brain.json calls `bite`. It winds up, and misses if the player has got away.
local function bite_task(game)
  return {
    arguments = { damage = 1, reaches = 0 },
    memory = { "wound_up" },
    step = function(batch)
      local wound_up, damage, reaches = batch:memory("wound_up"), batch:argument("damage"), batch:argument("reaches")
      for i = 1, batch.count do
        wound_up[i] = wound_up[i] + batch.dt[i]
        if reaches[i] == 0 then
          batch.results[i] = "failed"
        elseif wound_up[i] >= BITE_SECONDS then
          game.health, game.pain = math.max(0, game.health - damage[i]), 1
          batch.results[i] = "succeeded"
        end
      end
    end,
  }
end

function rules.new()
  local game = {
    x = arena.WIDTH / 2, z = arena.DEPTH / 2, angle = 0, health = rules.HEALTH, pain = 0,
    seconds = 0, waves = 0, score = 0, crates = 40,
    bullets = {}, grenades = {}, flashes = {}, reloading = { gun = 0, grenade = 0, crate = 0 },
  }
  game.world = myriad.world({ terrain = arena.terrain() })
  game.terrain = game.world:terrain()
  game.player = game.world:add_actor({ name = "player", position = game, radius = PLAYER_RADIUS, host_moves = true })
  game.horde = game.world:add_population({
    name = "horde",
    brain = myriad.brain(assert(love.filesystem.read("ghoul.brain.json")), "ghoul.brain.json"),
    tasks = { bite = bite_task(game) },
    capacity = 6000,
    radius = { 0.2, 0.28 },
    speed = { 1.6, 3 },
    facts = { health = { choices = { 1, 1, 1, 1, 1, 1, 1, 3 } } },
    sees = 0, -- its brain knows where the player is
    dig_rate = 2,
    events = { "retired" },
  })
  return game
end

local function move_player(game, input)
  local step = PLAYER_SPEED * rules.TICK / math.max(1, math.sqrt(input.x ^ 2 + input.z ^ 2))
  -- One axis at a time, so that the player slides along walls.
  if game.terrain:is_clear(game, { game.x + input.x * step, game.z }, PLAYER_RADIUS) then
    game.x = game.x + input.x * step
  end
  if game.terrain:is_clear(game, { game.x, game.z + input.z * step }, PLAYER_RADIUS) then
    game.z = game.z + input.z * step
  end
  game.player:teleport(game)
end

local function send_wave(game)
  for _, edge in ipairs(arena.edges) do
    local count = game.waves == 0 and 600 or 100 + 20 * game.waves
    game.horde:spawn_wave({ count = count, shape = "line", from = edge[1], to = edge[2], width = 4 })
  end
  game.waves = game.waves + 1
end

--- `input` has a direction `x` and `z`, a point `aim_x` and `aim_z`, and true for each weapon in use.
function rules.tick(game, input)
  if game.seconds >= game.waves * WAVE_SECONDS then
    send_wave(game)
  end
  move_player(game, input)
  weapons.tick(game, input, rules.TICK)
  game.world:step(rules.TICK)
  for _ in game.world:events("retired") do
    game.score = game.score + 1
  end
  game.seconds, game.pain = game.seconds + rules.TICK, math.max(0, game.pain - 3 * rules.TICK)
  game.ending = game.health == 0 and "Overrun" or game.seconds >= rules.SECONDS and "You survived" or nil
end

return rules
