local assert = require("luassert")
local myriad = require("myriad")

local support = {}

function support.brain(root, more)
  return myriad.brain(('{"root": %s, %s}'):format(root, more or ""))
end

function support.run(world, ticks)
  for _ = 1, ticks do
    world:step(1 / 60)
  end
end

--- A world whose `count` members run the game's task `work` on every tick. It has not been stepped.
function support.working(task, count, world_fields)
  local world = myriad.world(world_fields)
  return world, world:add_population({
    name = "crew",
    count = count or 10,
    think_interval = 0,
    columns = { "tally" },
    brain = support.brain('{"type": "work"}', '"tasks": ["work"]'),
    tasks = { work = task },
  })
end

--- A world in which 50 members have begun to patrol.
function support.patrolling(fields)
  local world = myriad.world(fields)
  local crowd = world:add_population({
    name = "crowd",
    count = 50,
    brain = support.brain('{"type": "patrol"}', '"facts": {"health": 5, "spot": [1, 2], "friend": null}'),
  })
  support.run(world, 20)
  return world, crowd
end

--- Asserts that `call(...)` raises an error that has `text` in it.
function support.refuses(text, call, ...)
  local is_done, message = pcall(call, ...)
  assert.is_false(is_done, "no error, where one was to say: " .. text)
  assert.matches(text, message, 1, true)
end

function support.write(path, text)
  local file = assert(io.open(path, "wb"))
  assert(file:write(text))
  assert(file:close())
end

function support.read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read("*a")
  file:close()
  return text
end

--- Runs a program in a LuaJIT of its own, and gives what it printed and then its exit status.
function support.output_of(program)
  support.write("program.lua", program)
  local pipe = assert(io.popen('luajit program.lua 2>&1; echo "exit $?"'))
  local output = pipe:read("*a")
  pipe:close()
  return output
end

return support
