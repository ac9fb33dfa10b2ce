local ffi = require("ffi")
local myriad = require("myriad")
local support = require("test.support")

local brain, run = support.brain, support.run

local function distance(point, x, z)
  return math.sqrt((point.x - x) ^ 2 + (point.z - z) ^ 2)
end

describe("a world", function()
  it("has a hash that follows its seed, all 64 bits of it, and not its threads", function()
    local function hash(fields)
      return support.patrolling(fields):hash()
    end
    assert.matches("^" .. ("%x"):rep(16) .. "$", hash({}))
    assert.equal(hash({ seed = 7 }), hash({ seed = 7ULL, threads = 3, simd = "scalar" }))
    assert.not_equal(hash({ seed = 2ULL ^ 63 }), hash({ seed = 2ULL ^ 63 + 1 }))
  end)

  it("keeps to its budgets, and counts its work", function()
    local world = myriad.world({ budgets = { lifecycle = 3 } })
    local crowd = world:add_population({ name = "crowd", count = 100 })
    run(world, 2)
    world:set_budget("lifecycle", 10)
    run(world, 1)
    assert.same({ 16, 10, 16 }, { crowd:count(), world:budget("lifecycle"), world:stats().total_work.lifecycle })
  end)

  it("gives one object for each member, which serves as a key while rows move", function()
    local world, crowd = support.patrolling()
    local homes = {}
    for _, member in ipairs(crowd:members()) do
      homes[member] = member:info().home
    end
    local first = crowd:member(1)
    first:respawn()
    crowd:member(2):retire()
    run(world, 3)
    collectgarbage()
    local known = 0
    for row = 1, crowd:count() do
      local member = crowd:member(row)
      assert.equal(row, member:row())
      if homes[member] then
        assert.same(homes[member], member:info().home)
        known = known + 1
      end
    end
    assert.same({ 49, 48 }, { crowd:count(), known })
    assert.is_nil(first:row())
    assert.equal(crowd, world:find_population("crowd"))
    assert.is_nil(world:find_population("nobody"))
  end)

  it("takes commands, and lists events", function()
    local world = myriad.world()
    local crowd = world:add_population({ name = "crowd", brain = brain('{"type": "move_to"}'), speed = 5 })
    local one = crowd:spawn({ position = { 1, 2 }, goal = { 4, 2 } })
    assert.same({ nil, "pending" }, { one:position() })
    local many = crowd:spawn_many({ { 0, 10 }, { x = 0, z = 20 } })
    world:set_goals(many, { { 3, 10 }, { 3, 0, 20 } })
    run(world, 1)
    local spawned = {}
    for event in world:events("spawned", "retired") do
      spawned[#spawned + 1] = event.subject
      assert.same({ "spawned", "" }, { event.type, event.name })
      assert.is_nil(event.other or event.door)
    end
    assert.same({ one, many[1], many[2] }, spawned)
    assert.is_nil(world:events("retired")())
    run(world, 90)
    assert.is_true(distance(one:position(), 4, 2) < 0.6 and distance(many[2]:position(), 3, 20) < 0.6)
    world:retire(many)
    run(world, 1)
    assert.same({ one }, crowd:members())
  end)

  it("may be changed in a loop over its events", function()
    local world, names = myriad.world(), {}
    world:add_population({ name = "crowd", count = 3 })
    run(world, 1)
    for event in world:events("spawned") do
      names[#names + 1] = "pet" .. event.subject:row()
      world:add_actor({ name = names[#names], position = event.subject:position() })
    end
    assert.same({ "pet1", "pet2", "pet3" }, names)
  end)

  it("reads and writes facts of each type", function()
    local world, crowd = support.patrolling()
    local a, b = crowd:member(1), crowd:member(2)
    world:set_facts({ a, b }, "health", { 7, true })
    a:set_fact("friend", b)
    a:set_fact("spot", nil)
    run(world, 1)
    assert.same({ 7, 1 }, world:facts({ a, b }, "health"))
    assert.equal(b, a:fact("friend"))
    assert.is_nil(b:fact("friend") or a:fact("spot"))
    assert.same({ x = 1, y = 0, z = 2 }, b:fact("spot"))
    crowd:columns("health")[b:row()] = 9
    assert.equal(9, b:fact("health"))
  end)

  it("has the game's columns of each type", function()
    local world = myriad.world()
    local crowd = world:add_population({
      name = "crowd",
      count = 2,
      radius = { choices = { 0.25 } },
      columns = {
        { name = "gold", type = "int32", initial = -3 },
        { name = "den", type = "point", initial = { 1, 2, 3 } },
        { name = "mate", type = "subject" },
        { name = "tag", type = "bytes", byte_size = 3, initial = "a\0c" },
      },
    })
    run(world, 1)
    local gold, den, mate, tag, radius, tiers = crowd:columns("gold", "den", "mate", "tag", "radius", "tiers")
    gold[2], den[2], mate[2], tag[2] = 2 ^ 31 - 1, { 4, 5 }, crowd:member(1), "xyz"
    assert.same({ -3, { x = 1, y = 2, z = 3 }, "a\0c", 0.25, 0 }, { gold[1], den[1], tag[1], radius[1], tiers[1] })
    assert.same({ 2 ^ 31 - 1, { x = 4, y = 0, z = 5 }, "xyz" }, { gold[2], den[2], tag[2] })
    assert.is_nil(mate[1])
    assert.equal(crowd:member(1), mate[2])
  end)

  it("finds those who are near, however many", function()
    local world = myriad.world()
    local crowd = world:add_population({ name = "crowd", count = 1000, spawn = { 0, 0, 40, 40 } })
    run(world, 1)
    local x, z = crowd:columns("x", "z")
    local near, boxed = 0, 0
    for row = 1, #x do
      near = near + (distance({ x = x[row], z = z[row] }, 20, 20) <= 15.3 and 1 or 0)
      boxed = boxed + (x[row] <= 30 and z[row] <= 20 and 1 or 0)
    end
    local found = world:find_near({ centre = { 20, 20 }, radius = 15, nearest_first = true })
    assert.same({ near, boxed }, { #found, #world:find_in_box({ -9, -9 }, { 30, 20 }) })
    assert.equal(crowd:member(found[near].row), found[near].subject)
    local nearest = world:find_near({ centre = { 20, 20 }, radius = 15, nearest_first = true, limit = 1 })
    assert.same({ found[1] }, nearest)
  end)

  it("writes transforms", function()
    local _, crowd = support.patrolling()
    local floats = ffi.new("float[?]", 50 * 16)
    assert.equal(50, crowd:transforms(floats))
    assert.equal(crowd:columns("z")[50], floats[49 * 16 + 14])
    support.refuses("50 members need 3200", crowd.transforms, crowd, ffi.new("float[799]"))
    support.refuses("an FFI array of floats", crowd.transforms, crowd, ffi.cast("float *", floats))
  end)

  it("carries noises and messages, and says why", function()
    local world = myriad.world()
    local guard = world:add_actor({
      name = "guard",
      position = { 0, 0 },
      think_interval = 0,
      brain = brain([[{"type": "machine", "states": {
        "calm": {"transitions": [{"when": "noise_heard", "to": "alert"}]},
        "alert": {"transitions": [{"when": "told(go)", "to": "going"}]},
        "going": {"do": {"type": "move_to", "point": "about"}}}}]]),
    })
    guard:watch()
    run(world, 2)
    assert.not_equal("", guard:explain_stillness())
    world:post_noise({ position = { 1, 1 } })
    run(world, 2)
    assert.matches("calm -> alert because noise_heard", world:explain(), 1, true)
    guard:tell("go", { 9, 3 })
    run(world, 3)
    assert.same({ "going", { x = 9, y = 0, z = 3 } }, { guard:population():labels()[1], guard:info().destination })
  end)

  it("changes bodies, and pushes them", function()
    local world = myriad.world()
    local crowd = world:add_population({ name = "crowd", changes_bodies = true })
    local a, b = unpack(crowd:spawn_many({ { 1, 0 }, { 0, 50 } }))
    run(world, 1)
    a:set_body({ priority = 4 })
    world:blast({ centre = { 0, 0 }, radius = 5, speed = 10 })
    world:push({ b }, { { 0, 8 } })
    run(world, 60)
    assert.same({ 4, 1 }, { a:body().priority, a:body().layers })
    assert.is_true(a:position().x > 2 and b:position().z > 51)
  end)

  it("marches a group", function()
    local world = myriad.world({ group_capacity = 2 })
    local squad = world:add_population({
      name = "squad", count = 9, speed = 4, spawn = { 0, 0, 5, 5 }, brain = brain('{"type": "keep_formation"}'),
    })
    run(world, 1)
    local group = world:order(squad:members(), { position = { 20, 0 }, facing = 0, shape = { formation = "wedge" } })
    run(world, 900)
    local info = group:info()
    assert.same({ "standing", "wedge", 9 }, { info.status, info.formation, #group:members() })
    assert.is_true(distance(info.position, 20, 0) < 1)
    assert.equal(group, squad:member(1):group())
    group:disband()
    run(world, 1)
    assert.is_nil(group:info() or squad:member(1):group())
  end)

  it("queues members for a place", function()
    local world = myriad.world({ place_capacity = 4 })
    world:set_place(2, { kind = "till", name = "first", position = { 5, 5 } })
    local shoppers = world:add_population({
      name = "shoppers", count = 3, spawn = { 0, 0, 4, 4 }, brain = brain('{"type": "use", "place": "till"}'),
    })
    run(world, 600)
    assert.same({ coming = 0, queued = 2, called = 0, users = 1 }, world:place_load(2))
    assert.same({ 2, "till", 2 }, { world:find_place("first"), world:place(2).kind, shoppers:member(1):use().place })
    world:remove_places({ 2 })
    assert.is_nil(world:place(2) or world:find_place("first"))
  end)
end)

describe("the ground", function()
  it("has cells, which the world's own copy follows", function()
    local terrain = myriad.terrain({ width = 3, depth = 2, cells = { 0, 0, 1, 0, 0, 0 } })
    local world = myriad.world({ terrain = terrain })
    local own = world:terrain()
    world:fill({ 0.2, 1.2, 0.8, 1.8 }, myriad.WALL)
    run(world, 1)
    assert.same({ 1, 0, 1 }, { terrain:cell(2, 0), terrain:cell(0, 1), own:cell(0, 1) })
    own:close()
    assert.is_false(own:is_clear({ 0.5, 0.5 }, { 2.5, 0.5 }, 0))
    assert.is_nil(myriad.world():terrain())
  end)

  it("may be a baked level, with a ladder", function()
    local baked = myriad.bake({
      vertices = { 0, 0, 0, 0, 0, 20, 20, 0, 20, 20, 0, 0, 10, 3, 10, 10, 3, 20, 20, 3, 20, 20, 3, 10 },
      indices = { 1, 2, 3, 1, 3, 4, 5, 6, 7, 5, 7, 8 },
    })
    local level = myriad.level(baked:save())
    assert.equal(2, level:info().most_floors)
    local ladder = { kind = "ladder", from = { 9, 0, 15 }, to = { 11, 3, 15 } }
    local world = myriad.world({ terrain = myriad.terrain({ level = level, links = { ladder } }) })
    local climber = world:add_actor({
      name = "climber", position = { 5, 15 }, speed = 4, brain = brain('{"type": "move_to", "point": [15, 3, 15]}'),
    })
    run(world, 400)
    assert.near(3, climber:position().y, 0.1)
    assert.near(3, world:terrain():height({ 15, 2.5, 15 }), 0.1)
  end)

  it("may be baked again where its mesh has changed", function()
    local mesh = { vertices = { 0, 0, 0, 0, 0, 20, 20, 0, 20, 20, 0, 0 }, indices = { 1, 2, 3, 1, 3, 4 } }
    local flat = myriad.bake(mesh)
    for _, number in ipairs({ 10, 3, 10, 10, 3, 18, 18, 3, 18 }) do
      table.insert(mesh.vertices, number)
    end
    mesh.indices = { 1, 2, 3, 1, 3, 4, 5, 6, 7 }
    local level = flat:rebake({ 10, 10, 18, 18 }, mesh)
    assert.same({ 1, 2 }, { flat:info().most_floors, level:info().most_floors })
  end)
end)

describe("files", function()
  local archive = {
    ["maps/a.scene.json"] = '{"map": {"size": [9, 9]}, "populations": [{"name": "p", "count": 4, "brain": "b.json"}]}',
    ["maps/b.json"] = '{"root": {"type": "patrol"}}',
  }
  local function read(path)
    collectgarbage()
    return archive[path] and archive[path] .. (" "):rep(999), "not in the archive"
  end

  it("come through a reader", function()
    local scene = myriad.scene({ path = "maps/a.scene.json", read = read, count = 6, world = { threads = 2 } })
    scene:step()
    assert.same({ 60, 6 }, { scene.tick_rate, scene.world:find_population("p"):count() })
    scene:close()
    support.refuses("the world is closed", scene.step, scene)
    myriad.brain('{"root": {"type": "subtree", "file": "b.json"}}', "maps/outer.json", read)
  end)

  it("may be a cooked brain, or a scene that names keys", function()
    local cooked = myriad.brain(archive["maps/b.json"]):cook()
    assert.equal(cooked, myriad.brain(cooked):cook())
    local scene = myriad.scene({
      path = "keep.json",
      read = function()
        return '{"map": {"size": [9, 9]}, "links": [{"kind": "jump", "from": [1, 1], "to": [5, 5], "key": "brass"}]}'
      end,
    })
    assert.same({ 1, 0 }, { scene:key("brass"), scene:key("iron") })
    scene:close()
    support.refuses("the world is closed", scene.key, scene, "brass")
  end)

  it("give the reader's reasons and errors", function()
    support.refuses("not in the archive", myriad.scene, { path = "none.json", read = read, world = { threads = 2 } })
    support.refuses("not in the archive", myriad.brain, '{"root": {"type": "subtree", "file": "c.json"}}', nil, read)
    support.refuses("torn", myriad.scene, {
      path = "a.json",
      read = function()
        error("torn")
      end,
    })
  end)

  it("come from the disk", function()
    local folder = os.getenv("MYRIAD_SCENE_FOLDER")
    assert.equal(96, myriad.terrain_file(folder .. "/yard.map"):width())
    myriad.brain_file(folder .. "/gatherer.brain.json"):close()
    support.refuses("missing.json", myriad.brain_file, "missing.json")
  end)
end)

describe("going back", function()
  it("by a snapshot or a save repeats the same ticks", function()
    local world, crowd = support.patrolling()
    local member, snapshot, save = crowd:member(3), world:snapshot(), world:save()
    run(world, 30)
    local hash, position, other = world:hash(), member:position(), support.patrolling()
    snapshot:restore()
    run(world, 30)
    assert.same({ hash, position }, { world:hash(), member:position() })
    run(other, 5)
    assert.same({}, other:load(save))
    run(other, 30)
    assert.equal(hash, other:hash())
  end)

  it("into a patched game lists what is left out", function()
    local omissions = myriad.world():load(support.patrolling():save(), "updated")
    assert.same({ 1, "population", 50 }, { #omissions, omissions[1].type, omissions[1].count })
  end)

  it("by a recording replays a task written in Lua", function()
    local world = support.working({
      step = function(batch)
        batch:columns("tally")[batch.rows[1]] = batch:random(1)
      end,
    })
    local recorder = world:record("run.rec")
    run(world, 40)
    recorder:close()
    local C, replay = myriad.raw, ffi.new("myr_replay *[1]")
    assert.is_true(C.myr_replay_open("run.rec", nil, replay, nil) == C.MYR_OK)
    repeat until C.myr_replay_step(replay[0], nil) ~= C.MYR_OK
    assert.equal(world:hash(), bit.tohex(C.myr_world_hash(C.myr_replay_world(replay[0]))))
    C.myr_replay_destroy(replay[0])
  end)
end)

describe("the inspector", function()
  -- The answer is made inside a poll, so the request must run beside those.
  local function status_of(inspector)
    os.remove("status.json")
    local url = inspector.url:gsub("/%?", "/api/status?")
    os.execute(("(curl -s --noproxy '*' -m 60 '%s' >status.part; mv status.part status.json) &"):format(url))
    repeat
      inspector:poll()
      os.execute("sleep 0.01")
    until os.rename("status.json", "status.json")
    return support.read("status.json")
  end

  it("serves a world on a port of its own, and then the next", function()
    local world = support.patrolling()
    local inspector = world:inspect({ title = "Test", paused = true })
    assert.matches("^http://127%.0%.0%.1:%d+/%?token=", inspector.url)
    assert.same({ false, 1 }, { inspector:poll(), inspector:speed() })
    assert.matches('"crowd"', status_of(inspector))
    world:close()
    assert.matches("destroyed its world", status_of(inspector))
    inspector:set_world((support.working({})))
    collectgarbage()
    assert.matches('"crew"', status_of(inspector))
    inspector:close()
    support.refuses("the inspector is closed", inspector.poll, inspector)
  end)
end)
