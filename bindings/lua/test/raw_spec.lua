local ffi = require("ffi")
local api = require("myriad.declarations")
local myriad = require("myriad")
local support = require("test.support")

describe("the raw layer", function()
  it("lays out every struct as the C compiler does", function()
    local expected, checked = 0, 0
    for _, fields in pairs(api.structs) do
      expected = expected + 1 + #fields
    end
    for line in io.lines(os.getenv("MYRIAD_LAYOUT")) do
      local struct, field, offset, size = line:match("^([%w_]+)%.?([%w_]*) (%d+) (%d+)$")
      if field == "" then
        assert.equal(tonumber(size), ffi.sizeof(struct), line)
      else
        assert.equal(tonumber(offset), ffi.offsetof(struct, field), line)
      end
      checked = checked + 1
    end
    assert.equal(expected, checked)
    assert.is_true(checked > 500)
  end)

  it("finds every function in the library", function()
    for name in pairs(api.functions) do
      assert.equal("cdata", type(myriad.raw[name]), name)
    end
  end)

  it("has the constants", function()
    assert.same({ 2 ^ 32 - 1, -1, -2 }, { myriad.raw.MYR_NONE, myriad.AT_OWN_SPEED, myriad.raw.MYR_STALE })
  end)

  it("works on the thin layer's world, whose views then expire", function()
    local world, crowd = support.patrolling()
    local x = crowd:columns("x")
    assert.is_true(myriad.raw.myr_world_step(world:pointer(), 0.01) == myriad.OK)
    assert.equal(21, world:tick_count())
    support.refuses("kept past a step", function()
      return x[1]
    end)
  end)
end)

describe("docs/lua.md", function()
  local blocks = {}
  for code in support.read(os.getenv("MYRIAD_ROOT") .. "/docs/lua.md"):gmatch("```lua\n(.-)```") do
    blocks[#blocks + 1] = code
  end

  it("moves a crowd in under 30 lines", function()
    assert.is_true(select(2, blocks[1]:gsub("\n", "")) < 30)
    local near = support.output_of(blocks[1]):match("^(%d+) of 1000 are near the well\nexit 0\n$")
    assert.is_true(tonumber(near) > 900)
  end)

  it("has snippets that run, one after another", function()
    assert.matches("\nexit 0\n$", support.output_of(table.concat(blocks)))
  end)
end)
