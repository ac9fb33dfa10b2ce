# Takes the example's source, and what it links.
function(myriad_add_example source)
  get_filename_component(name ${source} NAME_WE)
  add_executable(example_${name} ${source})
  myriad_apply_flags(example_${name})
  target_link_libraries(example_${name} PRIVATE ${ARGN})
endfunction()

# The README's example is built from that very text.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md)
file(READ ${PROJECT_SOURCE_DIR}/README.md readme)
string(REGEX MATCH "\n```c\n([^`]+)```" block "${readme}")
file(CONFIGURE OUTPUT readme.c CONTENT "@CMAKE_MATCH_1@" @ONLY)

# These need only the core. Each exits with 0 only if it did what it says.
file(GLOB examples CONFIGURE_DEPENDS *.c)
list(FILTER examples EXCLUDE REGEX "/(inspector|sdl_horde|tutorial)\\.c$")
foreach(source ${examples} ${CMAKE_CURRENT_BINARY_DIR}/readme.c)
  get_filename_component(name ${source} NAME_WE)
  myriad_add_example(${source} myriad::myriad)
  add_test(NAME example_${name} COMMAND example_${name})
endforeach()

# The tests of the docs run this on the tutorial's files.
myriad_add_example(tutorial.c myriad::scene)

if(MYRIAD_INSPECT)
  myriad_add_example(inspector.c myriad::inspect)
  find_package(SDL2 2.0.18 CONFIG QUIET)
endif()
if(MYRIAD_INSPECT AND TARGET SDL2::SDL2)
  myriad_add_example(sdl_horde.c myriad::inspect $<TARGET_NAME_IF_EXISTS:SDL2::SDL2main> SDL2::SDL2)
  add_test(NAME example_sdl_horde COMMAND example_sdl_horde 900)
  set_tests_properties(example_sdl_horde PROPERTIES ENVIRONMENT "SDL_VIDEODRIVER=dummy;SDL_RENDER_DRIVER=software")
endif()
