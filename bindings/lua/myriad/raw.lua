-- Every function and constant of the headers, by its name in C. Nothing here is checked.
local ffi = require("ffi")
local api = require("myriad.declarations")

-- LuaRocks puts the library on `package.cpath`. A shipped game may leave it to the system.
local library = ffi.load(package.searchpath("libmyriad_native", package.cpath) or "myriad_native")

local version = ffi.string(library.myr_version())
if version ~= api.version then
  error(("the Lua package is of Myriad %s, and its library of %s"):format(api.version, version), 0)
end

return setmetatable(api.constants, { __index = library })
