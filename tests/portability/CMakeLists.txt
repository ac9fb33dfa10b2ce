# Part of the tests, and also a project of its own for a platform that builds only the core.
cmake_minimum_required(VERSION 3.21)
set(root ${CMAKE_CURRENT_SOURCE_DIR}/../..)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(myriad_portability LANGUAGES C)
  # A DLL goes beside the program, and no generator adds a folder for the configuration.
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY $<1:${CMAKE_BINARY_DIR}>)
  set(AMALGAMATION "" CACHE PATH "A folder with a myriad.c, to build in place of the sources")
  if(AMALGAMATION)
    include(${root}/cmake/Flags.cmake)
    find_package(Threads REQUIRED)
    add_library(myriad STATIC ${AMALGAMATION}/myriad.c) # with none of Myriad's own flags
    add_library(myriad::myriad ALIAS myriad)
    set_target_properties(myriad PROPERTIES C_STANDARD 11)
    target_include_directories(myriad INTERFACE ${root}/include)
    target_link_libraries(myriad PUBLIC Threads::Threads $<$<BOOL:${UNIX}>:m>)
  else()
    add_subdirectory(${root} myriad)
  endif()
  file(GLOB rules CONFIGURE_DEPENDS ${root}/samples/*.c ${root}/samples/*/*.c)
  add_library(myriad_samples STATIC ${rules})
  myriad_apply_flags(myriad_samples)
  target_include_directories(myriad_samples PUBLIC ${root})
  target_link_libraries(myriad_samples PUBLIC myriad::myriad)
else()
  add_test(NAME golden_coverage COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/coverage.sh)
  # Two files can have a static name in common, which only the one-file build refuses.
  add_test(NAME amalgamation
           COMMAND sh -c [[sh "$1/tools/amalgamate.sh" "$2" && "$3" -fsyntax-only "$2/myriad.c"]]
                   sh ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/amalgamation ${CMAKE_C_COMPILER})
endif()

add_library(golden_support STATIC baking.c failures.c files.c script.c)
myriad_apply_flags(golden_support)
target_link_libraries(golden_support PUBLIC myriad_samples)

add_executable(check_worlds check_worlds.c)
myriad_apply_flags(check_worlds)
target_link_libraries(check_worlds PRIVATE golden_support)

if(TARGET myriad_scene)
  add_executable(save_worlds castle.c script_writer.c save_worlds.c)
  myriad_apply_flags(save_worlds)
  target_include_directories(save_worlds PRIVATE ${root}/src)
  target_link_libraries(save_worlds PRIVATE golden_support myriad::scene_static)

  add_executable(check_tools check_tools.c)
  myriad_apply_flags(check_tools)
  target_compile_definitions(check_tools PRIVATE HAS_INSPECTOR=$<TARGET_EXISTS:myriad_inspect>)
  target_link_libraries(check_tools PRIVATE golden_support myriad::scene $<TARGET_NAME_IF_EXISTS:myriad_inspect>)

  # A program must not have two cores. The tests' samples link the static one, as save_worlds does.
  if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    set_target_properties(check_tools PROPERTIES EXCLUDE_FROM_ALL ON)
  elseif(BUILD_SHARED_LIBS)
    set_target_properties(save_worlds PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endif()
