# Takes the example's name, and what it links.
function(myriad_add_example name)
  add_executable(example_${name} ${name}.c)
  myriad_apply_flags(example_${name})
  target_link_libraries(example_${name} PRIVATE ${ARGN})
endfunction()

# These need only the core. Each exits with 0 only if it did what it says.
file(GLOB examples CONFIGURE_DEPENDS *.c)
list(FILTER examples EXCLUDE REGEX "/(inspector|sdl_horde)\\.c$")
foreach(source ${examples})
  get_filename_component(name ${source} NAME_WE)
  myriad_add_example(${name} myriad::myriad)
  add_test(NAME example_${name} COMMAND example_${name})
endforeach()

if(MYRIAD_INSPECT)
  myriad_add_example(inspector myriad::inspect)
endif()
