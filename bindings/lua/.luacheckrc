std = "luajit"
max_line_length = 120
files["myriad/declarations.lua"] = { max_line_length = false }
files["example"] = { std = "+love" }
files["test/player.lua"] = { std = "+love" }
