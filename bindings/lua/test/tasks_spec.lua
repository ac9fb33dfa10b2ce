local ffi = require("ffi")
local myriad = require("myriad")
local support = require("test.support")

local refuses, run, working = support.refuses, support.run, support.working

ffi.cdef("unsigned long pthread_self(void);")

describe("a task", function()
  it("gets its arguments and memory, and walks", function()
    local world, seen = myriad.world(), {}
    local boss = world:add_actor({ name = "boss", position = { 6, 0 } })
    local crew = world:add_population({
      name = "crew",
      speed = 5,
      brain = support.brain('{"type": "report", "to": "boss", "pay": "2 + 3"}', '"tasks": ["report"]'),
      tasks = {
        report = {
          arguments = { pay = 1, bonus = 7, to = { type = "point" }, mood = { type = "text", text = "glum" } },
          memory = { "seconds", { name = "steps", type = "int32" } },
          step = function(batch)
            local to, seconds, steps = batch:argument("to")[1], batch:memory("seconds"), batch:memory("steps")
            seconds[1], steps[1] = seconds[1] + batch.dt[1], steps[1] + 1
            batch.results[1] = batch:walk(1, to.position, 1)
            if batch.results[1] == "succeeded" and not seen.member then
              seen = { member = batch:member(1), whom = to.subject, seconds = seconds[1], steps = steps[1] }
              seen.arguments = { batch:argument("pay")[1], batch:argument("bonus")[1], batch:argument("mood") }
            end
          end,
        },
      },
    })
    local member = crew:spawn({ position = { 0, 0 } })
    run(world, 120)
    assert.is_true(seen.member == member and seen.whom == boss)
    assert.same({ 5, 7, "glum" }, seen.arguments)
    assert.near(1.2, seen.seconds, 0.4)
    assert.near(seen.seconds / 0.2 + 1, seen.steps, 1.5)
  end)

  it("is cancelled once for each start, by a retirement, a removal or a close", function()
    local running = 0
    local task = {
      start = function(batch)
        running = running + batch.count
      end,
      cancel = function(batch)
        running = running - batch.count
        assert.equal(0, batch:columns("tally")[batch.rows[1]])
      end,
    }
    local world, crew = working(task)
    local other = working(task, 5)
    run(world, 2)
    run(other, 2)
    crew:resize(6)
    run(world, 1)
    assert.equal(11, running)
    crew:remove()
    assert.equal(5, running)
    other:close()
    assert.equal(0, running)
  end)

  it("may first be called when the loop that steps has long been compiled", function()
    local calls = 0
    local world, crew = working({
      step = function()
        calls = calls + 1
      end,
    }, 0)
    for tick = 1, 3000 do
      world:step(0.01)
      if tick == 2900 then
        crew:resize(1)
      end
    end
    assert.is_true(calls >= 99)
  end)

  it("runs on the thread that steps, in a world of many threads", function()
    local thread, members, strays = ffi.C.pthread_self(), 0, 0
    local world = working({
      step = function(batch)
        members, strays = members + batch.count, strays + (ffi.C.pthread_self() == thread and 0 or 1)
      end,
    }, 20000, { threads = 4 })
    run(world, 5)
    assert.is_true(members >= 80000)
    assert.equal(0, strays)
    refuses("cannot be thread_safe", working, { thread_safe = true })
  end)

  it("survives the collector, and is not limited by LuaJIT's few callbacks", function()
    local calls = 0
    for i = 1, 1200 do
      local world = working({
        start = function()
          calls = calls + 1
        end,
      }, 1, { event_capacity = 16, command_capacity = 16 })
      if i % 100 == 0 then
        collectgarbage()
      end
      run(world, 1)
      world:close()
    end
    assert.equal(1200, calls)
  end)

  it("may step another world", function()
    local inner_steps = 0
    local inner = working({
      step = function()
        inner_steps = inner_steps + 1
      end,
    })
    local outer, crew = working({
      step = function(batch)
        local tally = batch:columns("tally")
        coroutine.wrap(run)(inner, 1)
        tally[1] = inner_steps
      end,
    })
    coroutine.wrap(run)(outer, 3)
    assert.is_true(inner_steps >= 3)
    assert.equal(inner_steps, crew:columns("tally")[1])
  end)
end)

describe("an error in a task", function()
  it("comes out of the step as it was raised, fails the batch, and leaves the world whole", function()
    local failure = {}
    local world = working({
      step = function()
        if failure then
          error(failure)
        end
      end,
    })
    assert.equal(failure, select(2, pcall(run, world, 1)))
    assert.equal("failed", world:events("task_finished")().result)
    failure = "no luck"
    refuses("tasks_spec.lua", run, world, 5)
    failure = nil
    local ticks = world:tick_count()
    run(world, 5)
    assert.equal(ticks + 5, world:tick_count())
  end)

  it("comes out of a close, which is still done", function()
    local world = working({ cancel = error })
    run(world, 2)
    assert.is_false(pcall(world.close, world))
    refuses("the world is closed", run, world, 1)
  end)

  it("may be a yield, or endless recursion", function()
    refuses("yield", coroutine.wrap(run), working({ step = coroutine.yield }), 1)
    local function recurse()
      return 1 + recurse()
    end
    refuses("stack overflow", run, working({ step = recurse }), 1)
  end)

  local forbidden = {
    function(world) world:close() end,
    function(world) world:step(0.01) end,
    function(world) world:save() end,
    function(world) world:load("") end,
    function(world) world:add_population({ name = "more" }) end,
    function(world) world:find_population("crew"):remove() end,
    function(_, snapshot) snapshot:restore() end,
  }
  for i, misuse in ipairs(forbidden) do
    it("is what comes of changing its own world, way " .. i, function()
      local world, snapshot
      local function call()
        misuse(world, snapshot)
      end
      world = working({ start = call })
      snapshot = world:snapshot()
      refuses("not allowed during a tick", run, world, 1)
      world = working({ cancel = call })
      snapshot = world:snapshot()
      run(world, 1)
      refuses("not allowed during a tick", world.close, world)
    end)
  end

  for text, misuse in pairs({
    ["from 1 to 10, not 11"] = function(batch) batch:walk(11, { 0, 0 }) end,
    ["from 1 to 10, not 0"] = function(batch) batch:member(0) end,
    ["one of failed, running, succeeded"] = function(batch) batch.results[1] = "done" end,
    ["batch.rows is read-only"] = function(batch) batch.rows[1] = 2 end,
    ["no argument haste"] = function(batch) batch:argument("haste") end,
    ["no memory called haste"] = function(batch) batch:memory("haste") end,
  }) do
    it("says: " .. text, function()
      refuses(text, run, working({ step = misuse }), 1)
    end)
  end

  it("is what comes of keeping a batch, even within the step", function()
    local kept, rows
    local world = working({
      start = function(batch)
        kept, rows = batch, batch.rows
      end,
      step = function()
        return rows[1]
      end,
    })
    refuses("batch.rows was kept past", run, world, 1)
    refuses("the batch was kept past", kept.random, kept, 1)
  end)
end)
