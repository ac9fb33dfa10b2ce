# Takes the example's name, and what it links.
function(myriad_add_example name)
  add_executable(example_${name} ${name}.c)
  myriad_apply_flags(example_${name})
  target_link_libraries(example_${name} PRIVATE ${ARGN})
endfunction()

# These need only the core. Each exits with 0 only if it did what it says.
file(GLOB examples CONFIGURE_DEPENDS *.c)
list(FILTER examples EXCLUDE REGEX "/(inspector|sdl_horde|tutorial)\\.c$")
foreach(source ${examples})
  get_filename_component(name ${source} NAME_WE)
  myriad_add_example(${name} myriad::myriad)
  add_test(NAME example_${name} COMMAND example_${name})
endforeach()

# The tests of the docs run this on the tutorial's files.
myriad_add_example(tutorial myriad::scene)

if(MYRIAD_INSPECT)
  myriad_add_example(inspector myriad::inspect)
  find_package(SDL2 2.0.18 CONFIG QUIET)
endif()
if(MYRIAD_INSPECT AND TARGET SDL2::SDL2)
  myriad_add_example(sdl_horde myriad::inspect $<TARGET_NAME_IF_EXISTS:SDL2::SDL2main> SDL2::SDL2)
  add_test(NAME example_sdl_horde COMMAND example_sdl_horde 900)
  set_tests_properties(example_sdl_horde PROPERTIES ENVIRONMENT "SDL_VIDEODRIVER=dummy;SDL_RENDER_DRIVER=software")
endif()
