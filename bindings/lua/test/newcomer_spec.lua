local myriad = require("myriad")
local support = require("test.support")

local patrolling, refuses, run = support.patrolling, support.refuses, support.run

describe("a newcomer", function()
  it("is told of a key that has no default", function()
    local world, crowd = patrolling({ group_capacity = 1, place_capacity = 1 })
    refuses('needs the key "position"', world.post_noise, world, { loudness = 3 })
    refuses('needs the key "position"', world.order, world, crowd:members(), { facing = 1 })
    refuses('needs the key "position"', world.set_place, world, 0, { kind = "till" })
    refuses('needs the key "position"', crowd.spawn, crowd, { goal = { 1, 1 } })
    refuses('needs the key "centre"', world.find_near, world, { radius = 5 })
    refuses('needs the key "speed"', world.blast, world, { centre = { 1, 1 }, radius = 5 })
    refuses('needs the key "cost"', world.set_cost_zone, world, 0, { low = { 0, 0 }, high = { 1, 1 } })
    refuses("needs a shape", crowd.spawn_wave, crowd, { count = 5, from = { 1, 1 }, to = { 3, 3 } })
    crowd:spawn_wave({ count = 5 })
    run(world, 1)
    assert.equal(55, crowd:count())
  end)

  it("is told which keys there are", function()
    local world, crowd = patrolling()
    refuses('has no key "position". It has centre, radius, speed, categories', world.blast, world, { position = 1 })
    refuses("not a list. It has position, goal", crowd.spawn, crowd, { 3, 4 })
  end)

  it("is told to use a colon", function()
    refuses("call methods with a colon", myriad.world().step, 1 / 60)
  end)

  it("does not take a save for a file", function()
    local world = myriad.world()
    refuses("save takes no path", world.save, world, "slot.sav")
  end)

  it("is told that a task cannot return its result", function()
    local world = support.working({ step = function() return "succeeded" end })
    refuses('the task work returned "succeeded"', run, world, 2)
  end)

  it("loses no hit that a task writes to its victim's column", function()
    local world = myriad.world()
    local prey = world:add_actor({
      name = "prey",
      position = { 0, 0 },
      brain = support.brain('{"type": "idle"}', '"facts": {"health": 50}'),
    })
    local hits = 0
    local function hit(batch)
      for i = 1, batch.count do
        local victim = batch:argument("victim")[i].subject
        local health = victim:population():columns("health")
        health[victim:row()], hits = health[victim:row()] - 1, hits + 1
      end
    end
    world:add_population({
      name = "wolves",
      count = 5,
      think_interval = 0,
      brain = support.brain('{"type": "hit", "victim": "prey"}', '"tasks": ["hit"]'),
      tasks = { hit = { arguments = { victim = { type = "point" } }, start = hit } },
    })
    run(world, 3)
    assert.same({ 5, 45 }, { hits, prey:fact("health") })
  end)

  it("finds the time of each stage", function()
    local world = support.working({
      step = function()
        local began = os.clock()
        repeat until os.clock() > began
      end,
    })
    run(world, 2)
    assert.is_true(world:stats().stage_seconds.act > 0)
  end)
end)
