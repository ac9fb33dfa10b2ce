-- What bindings/scene/README.md asks of every language.
local ffi = require("ffi")
local myriad = require("myriad")

local function gather(batch)
  local load, amount = batch:columns("load"), batch:argument("amount")
  for i = 1, batch.count do
    local row = batch.rows[i]
    load[row] = load[row] + amount[i] + (row - 1) % 3
    if load[row] >= 10 then
      load[row] = load[row] - 10
      batch.results[i] = "succeeded"
    end
  end
end

local function open(name)
  return myriad.scene({
    path = (os.getenv("MYRIAD_SCENE_FOLDER") or "bindings/scene") .. "/" .. name,
    columns = { "load" },
    tasks = { gather = { arguments = { amount = 0 }, step = gather } },
  })
end

local function run(scene, ticks)
  for _ = 1, ticks do
    scene:step()
  end
end

local function play(path, loads)
  local scene = open("crowd.scene.json")
  local file = assert(io.open(path, loads and "rb" or "wb"))
  if loads then
    scene.world:load(file:read("*a"))
  else
    run(scene, 240)
    assert(file:write(scene.world:save()))
  end
  assert(file:close())
  run(scene, 120)
  print(scene.world:hash())
end

ffi.cdef("typedef struct { long seconds, nanoseconds; } timespec; int clock_gettime(int clock, timespec *now);")

local function milliseconds()
  local now, monotonic = ffi.new("timespec"), 1
  ffi.C.clock_gettime(monotonic, now)
  return tonumber(now.seconds) * 1e3 + tonumber(now.nanoseconds) / 1e6
end

local function bench()
  local scene = open("bench.scene.json")
  local crowd, times, sum = scene.world:find_population("crowd"), {}, 0
  run(scene, 60)
  for tick = 1, 120 do
    local start = milliseconds()
    scene:step()
    local x, z = crowd:columns("x", "z")
    for row = 1, #x do
      sum = sum + (x[row] + z[row])
    end
    times[tick] = milliseconds() - start
  end
  table.sort(times)
  print(("%.3f %.0f"):format(times[61], sum))
end

if arg[1] == "bench" then
  bench()
else
  play(arg[2], arg[1] == "resume")
end
