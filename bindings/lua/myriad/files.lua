-- Lets C read its files through a function of the game's, such as love.filesystem.read.
local ffi = require("ffi")
local C = require("myriad.raw")
local errors = require("myriad.errors")

local files = {}

jit.off(true, true)

local reading

-- LuaJIT has room for few callbacks and never collects one, so this serves every reader.
files.callback = ffi.cast("myr_read_file_fn *", function(_, path, bytes, size, cause)
  local is_done, text, why = pcall(reading.read, ffi.string(path))
  if is_done and type(text) == "string" then
    reading.text = text -- C reads it after this has returned
    bytes[0], size[0] = text, #text
    return C.MYR_OK
  elseif not is_done then
    reading.failure = reading.failure or { text }
  end
  local message = ffi.string(path) .. ": " .. (type(why) == "string" and why or "the reader gave no string")
  ffi.copy(cause.message, message:sub(1, ffi.sizeof(cause.message) - 1))
  cause.status = C.MYR_SYSTEM_ERROR
  return C.MYR_SYSTEM_ERROR
end)

--- Gives what `call(...)` does, during which the callback asks `read(path)`. An error that `read`
--- raises is raised again once C has returned.
function files.with_reader(read, call, ...)
  if read ~= nil and type(read) ~= "function" then
    errors.wrong("read", "a function", read)
  end
  local outer, current = reading, { read = read }
  reading = current
  local is_done, result = pcall(call, ...)
  reading = outer
  if not is_done then
    error((current.failure or { result })[1], 0)
  end
  return result
end

return files
