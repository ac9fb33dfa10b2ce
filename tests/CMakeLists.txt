find_path(CMOCKA_INCLUDE cmocka.h REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)

# A generator expression cannot take the list itself, as it has commas.
string(REGEX MATCHALL "[^,]+" sanitizers "${MYRIAD_SANITIZE}")
list(LENGTH sanitizers sanitizer_count)

function(myriad_test_flags target)
  myriad_apply_flags(${target})
  target_compile_options(${target} PRIVATE -Wno-conversion -Wno-sign-conversion
                         -Wno-unused-parameter -Wno-missing-field-initializers)
  target_compile_definitions(${target} PRIVATE _POSIX_C_SOURCE=200809L
                             SAMPLES="${PROJECT_SOURCE_DIR}/samples"
                             IS_SANITIZED=$<BOOL:${sanitizer_count}>)
endfunction()

add_library(test_support STATIC air.c support.c session.c stage.c sketch_draw.c sketch_run.c
            sky.c)
myriad_test_flags(test_support)
target_include_directories(test_support PUBLIC ${CMOCKA_INCLUDE} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC myriad_samples myriad_scene ${CMOCKA_LIBRARY})

file(GLOB suites CONFIGURE_DEPENDS test_*.c)
foreach(source ${suites})
  get_filename_component(target ${source} NAME_WE)
  string(REPLACE "test_" "" name ${target})
  add_executable(${target} ${source})
  myriad_test_flags(${target})
  target_link_libraries(${target} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${target})
endforeach()
target_include_directories(test_tiled PRIVATE ${ZSTD_INCLUDE})
target_link_libraries(test_tiled PRIVATE ZLIB::ZLIB ${ZSTD_LIBRARY})

# Each example exits with 0 only if it did what it says.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.c)
list(FILTER examples EXCLUDE REGEX "inspector\\.c$")
foreach(source ${examples})
  get_filename_component(name ${source} NAME_WE)
  add_executable(example_${name} ${source})
  myriad_apply_flags(example_${name})
  target_link_libraries(example_${name} PRIVATE myriad)
  add_test(NAME example_${name} COMMAND example_${name})
endforeach()

if(MYRIAD_CLI)
  foreach(name cli movingai schemas think)
    add_test(NAME ${name} COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh $<TARGET_FILE:myriad_cli>)
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
  endforeach()
endif()

if(MYRIAD_CLI AND MYRIAD_INSPECT)
  add_executable(inspector_in_game inspector_in_game.c)
  myriad_test_flags(inspector_in_game)
  target_link_libraries(inspector_in_game PRIVATE test_support myriad::inspect)
  add_test(NAME inspector_in_game COMMAND inspector_in_game)
  add_executable(example_inspector ${PROJECT_SOURCE_DIR}/examples/inspector.c)
  myriad_apply_flags(example_inspector)
  target_link_libraries(example_inspector PRIVATE myriad::inspect)
  foreach(name server playback editing browser kinds arena siege orbit)
    add_test(NAME inspector_${name} COMMAND ${NODE_PROGRAM} ${PROJECT_SOURCE_DIR}/web/test/${name}.mjs)
    set_tests_properties(inspector_${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
                         "MYRIAD=$<TARGET_FILE:myriad_cli>;MYRIAD_EXAMPLE=$<TARGET_FILE:example_inspector>")
  endforeach()
endif()
