local myriad = require("myriad")
local objects = require("myriad.objects")
local support = require("test.support")

local patrolling, refuses, run = support.patrolling, support.refuses, support.run

local function read(view, i)
  return view[i]
end

local function write(view, i, value)
  view[i] = value
end

describe("a view", function()
  local changes = {
    step = function(world) run(world, 1) end,
    load = function(world) world:load(world:save()) end,
    restore = function(world) world:snapshot():restore() end,
    removal = function(_, crowd) crowd:remove() end,
  }
  for name, change in pairs(changes) do
    it("does not outlast a " .. name, function()
      local world, crowd = patrolling()
      local health = crowd:columns("health")
      change(world, crowd)
      refuses("the column health was kept past a step", read, health, 1)
      refuses("the column health was kept past a step", write, health, 1, 1)
    end)
  end

  it("is made anew for a column that a new brain has moved", function()
    local world, crowd = patrolling()
    crowd:columns("health")[1] = 3
    local member = crowd:member(1)
    crowd:set_brain(support.brain('{"type": "idle"}', '"facts": {"first": 1, "health": 5}'))
    run(world, 1)
    assert.equal(3, crowd:columns("health")[member:row()])
  end)

  it("keeps its checks in a compiled loop", function()
    local world = myriad.world()
    local crowd = world:add_population({ name = "crowd", count = 5000 })
    run(world, 1)
    local x, reached = crowd:columns("x"), 0
    local function add_up(last, closing_row)
      for row = 1, last do
        reached = row + 0 * x[row]
        if row == closing_row then
          world:close()
        end
      end
    end
    refuses("from 1 to 5000, not 5001", add_up, 6000)
    refuses("the world is closed", add_up, 5000, 4000)
    assert.equal(4000, reached)
  end)

  it("refuses bad indexes and values", function()
    local _, crowd = patrolling()
    local x, health = crowd:columns("x", "health")
    for _, index in ipairs({ 0, -1, 51, 1.5, 0 / 0, 1 / 0, "1", 2 ^ 32 + 1 }) do
      refuses("a whole number from 1 to 50", read, x, index)
      refuses("a whole number from 1 to 50", write, health, index, 1)
    end
    refuses("the column x is read-only", write, x, 1, 0)
    refuses("must be a number, not nil", write, health, 1, nil)
    refuses("did you mean 'health'", crowd.columns, crowd, "helth")
  end)
end)

describe("an error", function()
  it("names the game's line", function()
    local line = debug.getinfo(1, "l").currentline + 2
    refuses("misuse_spec.lua:" .. line .. ": world has no key \"sead\"", function()
      myriad.world({ sead = 1 })
    end)
  end)

  it("has Myriad's message", function()
    refuses("guard.json:1:", myriad.brain, '{"root": {"type": }}', "guard.json")
    local world, crowd = patrolling({ command_capacity = 4 })
    local member, stranger = crowd:member(1), select(2, patrolling()):member(1)
    member:retire()
    run(world, 1)
    for _, method in ipairs({ "retire", "info", "position", "memory", "explain_stillness" }) do
      refuses("(stale id)", member[method], member)
    end
    refuses("(stale id)", member.fact, member, "health")
    refuses("(stale id)", world.retire, world, { stranger })
    refuses("(invalid", world.step, world, -1)
    refuses("not a", function()
      world:load("not a save")
    end)
    refuses("queue", function()
      for _ = 1, 5 do
        crowd:pause(true)
      end
    end)
  end)

  it("comes of an id from a closed world, even if the next has taken its address", function()
    local first, old_crowd = patrolling({ tag = 7 }) -- the same tag stands for the same address
    local old = old_crowd:member(1)
    first:close()
    local world, crowd = patrolling({ tag = 7, group_capacity = 1 })
    refuses("of a closed world", world.retire, world, { old })
    refuses("of a closed world", world:group(0).recruit, world:group(0), old_crowd, 1)
    refuses("of a closed world", write, crowd:columns("friend"), 1, old)
  end)

  for text, fields in pairs({
    ["population.count must be a whole number from 0 to 4294967295, not -1"] = { count = -1 },
    ["population.avoidance must be one of anticipate, contact, none"] = { avoidance = "some" },
    ["population.brain must be a myriad brain"] = { brain = "{}" },
    ["population.goal must be a point"] = { goal = { x = 1, y = 2 } },
    ["population.spawn must be {x0, z0, x1, z1}"] = { spawn = { 1, 2 } },
    ["population.flies must be true or false"] = { flies = 0 },
    ["population.placements must be a list"] = { placements = { position = { 0, 0 } } },
    ['has no key "placement_count"'] = { placement_count = 9 },
    ['has no key "size"'] = { size = 9999 },
    ["no zero byte"] = { name = "a\0b" },
    ["a string of 4 bytes"] = { columns = { { name = "c", type = "bytes", byte_size = 4, initial = "abc" } } },
  }) do
    it("says: " .. text, function()
      local world = myriad.world()
      refuses(text, world.add_population, world, fields)
    end)
  end

  it("comes of an array that is too short", function()
    refuses("must have 6 items, not 2", myriad.terrain, { width = 3, depth = 2, cells = { 0, 0 } })
    refuses("from 1 to 1, not 2", myriad.bake, { vertices = { 0, 0, 0 }, indices = { 1, 2, 1 } })
    local world, crowd = patrolling()
    refuses("goals must have 50 items, not 1", world.set_goals, world, crowd:members(), { { 0, 0 } })
  end)
end)

-- One of each class whose methods are tried below.
local function furnish()
  local terrain = myriad.terrain({ width = 20, depth = 20 })
  local world, crowd = patrolling({ terrain = terrain, group_capacity = 2, place_capacity = 2 })
  local level = myriad.bake({ vertices = { 0, 0, 0, 0, 0, 9, 9, 0, 9 }, indices = { 1, 2, 3 } })
  return {
    world = world, population = crowd, member = crowd:member(1), group = world:group(0), terrain = terrain,
    snapshot = world:snapshot(), brain = support.brain('{"type": "idle"}'), level = level,
  }
end

local function each_method(visit)
  for class in pairs(furnish()) do
    for name, method in pairs(objects.class(class)) do
      -- Those two would open ports and files.
      if name:sub(1, 2) ~= "__" and name ~= "close" and name ~= "inspect" and name ~= "record" then
        visit(class, name, method)
      end
    end
  end
end

describe("every method", function()
  it("raises an error on what is closed, or with no self", function()
    local all = furnish()
    for _, class in ipairs({ "world", "terrain", "brain", "level" }) do
      all[class]:close()
      all[class]:close()
    end
    each_method(function(class, name, method)
      assert.is_false(pcall(method, all[class]), name)
      assert.is_false(pcall(method), name)
    end)
    refuses("the world is closed", all.member.retire, all.member)
    refuses("the world is closed", all.snapshot.restore, all.snapshot)
    refuses("the terrain is closed", myriad.world, { terrain = all.terrain })
    all.snapshot:close()
  end)

  it("leaves a world that steps and saves, whatever it is given", function()
    math.randomseed(18)
    local accepted = 0
    each_method(function(class, _, method)
      local all = furnish()
      local values = {
        0, 1, 3, -1, 0.5, 2 ^ 32 - 1, 0 / 0, 1e30, true, "", "health", "x", {}, { 1 }, { 3, 4 }, { { 3, 4 } },
        { position = { 3, 4 } }, { name = "new" }, { all.member }, all.member, all.population, all.brain, all.level,
      }
      for _ = 1, 200 do
        local arguments, count = {}, math.random(0, 4)
        for i = 1, count do
          arguments[i] = values[math.random(#values + 2)]
        end
        accepted = accepted + (pcall(method, all[class], unpack(arguments, 1, count)) and 1 or 0)
      end
      run(all.world, 2)
      assert.is_true(#all.world:save() > 0)
      all.world:close()
    end)
    assert.is_true(accepted > 1000)
  end)
end)

describe("the collector", function()
  it("takes a world whose own task refers to it, and calls no task", function()
    local alive, cancels = setmetatable({}, { __mode = "v" }), 0
    local function abandon()
      local world
      world = support.working({
        cancel = function()
          cancels = cancels + 1 + world:tick_count()
        end,
      }, 10, { threads = 2 })
      run(world, 2)
      alive.world, alive.snapshot, alive.core = world, world:snapshot(), world.core
    end
    coroutine.wrap(abandon)()
    jit.flush() -- compiled code holds on to the functions that it has inlined
    collectgarbage()
    local core = alive.core
    collectgarbage()
    assert.is_nil(alive.world or alive.snapshot or (core and core.pointer))
    assert.equal(0, cancels)
  end)

  it("leaves a world that only a view or a member refers to", function()
    local health = select(2, patrolling()):columns("health")
    local member = select(2, patrolling()):member(1)
    collectgarbage()
    collectgarbage()
    assert.same({ 5, 5 }, { health[50], member:fact("health") })
  end)

  it("may run between any two lines", function()
    local expected = patrolling({ terrain = myriad.terrain({ width = 30, depth = 30 }) }):hash()
    debug.sethook(function()
      collectgarbage()
    end, "l")
    finally(debug.sethook)
    local world = myriad.world({ terrain = myriad.terrain({ width = 30, depth = 30 }) })
    world:add_population({
      name = ("crowd "):sub(1, 5),
      count = 50,
      brain = support.brain('{"type": "patrol"}', '"facts": {"health": 5, "spot": [1, 2], "friend": null}'),
    })
    debug.sethook()
    run(world, 20)
    assert.equal(expected, world:hash())
  end)

  it("frees everything in any order when a program ends", function()
    assert.equal("exit 0\n", support.output_of([[
      local myriad, kept = require("myriad"), {}
      for i = 1, 8 do
        local world = myriad.world({ threads = 2 })
        local brain = myriad.brain('{"tasks": ["work"], "root": {"type": "work"}}')
        world:add_population({ name = "crew", count = 9, brain = brain, tasks = { work = { cancel = print } } })
        world:step(0.1)
        kept[i] = { world, brain, world:snapshot(), world:record(i .. ".rec"), i == 1 and world:inspect() }
      end
    ]]))
  end)
end)
