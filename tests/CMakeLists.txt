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

add_library(test_support STATIC support/air.c support/damage.c support/support.c support/session.c
            support/stage.c support/sketch_draw.c support/sketch_run.c support/sky.c)
myriad_test_flags(test_support)
target_include_directories(test_support PUBLIC . support ${CMOCKA_INCLUDE} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC myriad_samples myriad::scene_static ${CMOCKA_LIBRARY})

file(GLOB_RECURSE suites CONFIGURE_DEPENDS test_*.c)
foreach(source ${suites})
  get_filename_component(target ${source} NAME_WE)
  string(REPLACE "test_" "" name ${target})
  add_executable(${target} ${source})
  myriad_test_flags(${target})
  target_link_libraries(${target} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${target})
endforeach()
file(GLOB misuse_sources CONFIGURE_DEPENDS misuse/*.c)
target_sources(test_misuse PRIVATE ${misuse_sources})
add_library(tiled_maps STATIC support/tiled_maps.c)
myriad_test_flags(tiled_maps)
target_include_directories(tiled_maps PRIVATE ${ZSTD_INCLUDE})
target_link_libraries(tiled_maps PUBLIC test_support ZLIB::ZLIB ${ZSTD_LIBRARY})
foreach(part errors layers objects)
  target_link_libraries(test_tiled_${part} PRIVATE tiled_maps)
endforeach()
add_executable(make_fixtures fixtures/make_fixtures.c)
myriad_test_flags(make_fixtures)
target_link_libraries(make_fixtures PRIVATE test_support)
add_executable(brain_schema ../tools/schema/brain_schema.c ../tools/schema/key_schema.c
               ../tools/schema/indent.c)
myriad_test_flags(brain_schema)
target_link_libraries(brain_schema PRIVATE test_support)
add_test(NAME brain_schema_is_current COMMAND brain_schema check tools/schema/brain_base.json
         schema/brain.schema.json WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_subdirectory(portability)
include(fuzz/Lint.cmake)

if(MYRIAD_CLI)
  foreach(name cli man_page movingai schemas think)
    add_test(NAME ${name} COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh $<TARGET_FILE:myriad_cli>)
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
  endforeach()
endif()

if(MYRIAD_CLI AND NODE_PROGRAM AND NOT MYRIAD_SANITIZE)
  add_subdirectory(docs)
endif()

if(MYRIAD_CLI AND MYRIAD_INSPECT)
  add_executable(inspector_in_game inspector_in_game.c)
  myriad_test_flags(inspector_in_game)
  target_link_libraries(inspector_in_game PRIVATE test_support myriad::inspect_static)
  add_test(NAME inspector_in_game COMMAND inspector_in_game)
  # Only ./dev packaging builds this. The target gives clang-tidy its flags.
  add_executable(with_tools EXCLUDE_FROM_ALL packaging/with_tools.c)
  target_link_libraries(with_tools PRIVATE myriad::inspect)
  foreach(name server playback editing browser kinds arena siege orbit)
    add_test(NAME inspector_${name} COMMAND ${NODE_PROGRAM} ${PROJECT_SOURCE_DIR}/web/test/${name}.mjs)
    set_tests_properties(inspector_${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
                         "MYRIAD=$<TARGET_FILE:myriad_cli>;MYRIAD_EXAMPLE=$<TARGET_FILE:example_inspector>")
  endforeach()
endif()
