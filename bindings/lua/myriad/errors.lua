-- Errors are strings, and name the game's own line, however deep in this package they arise.
local errors = {}

local folder = debug.getinfo(1, "S").source:match("^(.*)errors%.lua$")

local function is_ours(frame)
  return frame.what == "C" or (folder and frame.source:sub(1, #folder) == folder)
end

--- Takes what string.format does.
function errors.raise(format, ...)
  local level = 2
  while debug.getinfo(level, "S") and is_ours(debug.getinfo(level, "S")) do
    level = level + 1
  end
  error(format:format(...), level)
end

--- `what` names an argument or a field, and `wanted` is such as "a number".
function errors.wrong(what, wanted, value)
  local shown = type(value) == "string" and ("%q"):format(value) or tostring(value)
  errors.raise("%s must be %s, not %s", what, wanted, shown)
end

return errors
