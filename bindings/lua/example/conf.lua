function love.conf(config)
  config.window.title = "Myriad: last a minute"
  config.window.width, config.window.height = 1280, 800
  config.modules.audio = false
end
