# The libFuzzer targets. A project of its own, because all of Myriad must be built for coverage.
cmake_minimum_required(VERSION 3.21)
project(myriad_fuzz LANGUAGES C)

get_filename_component(root ../.. ABSOLUTE)
set(MYRIAD_SCENE ON)
set(MYRIAD_WERROR ON)
set(MYRIAD_SANITIZE address,undefined,float-cast-overflow)
# Tracing comparisons would halve the speed, and the dictionaries and mutators know the values.
add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp -gline-tables-only)
add_subdirectory(${root} myriad EXCLUDE_FROM_ALL)

find_path(CIVETWEB_INCLUDE civetweb.h REQUIRED)
find_library(CIVETWEB_LIBRARY civetweb REQUIRED)
find_path(ZSTD_INCLUDE zstd.h REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

function(fuzz_flags target)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
  target_compile_options(${target} PRIVATE -fsanitize=${MYRIAD_SANITIZE} -fno-sanitize-recover=all
                         -fno-omit-frame-pointer -ffp-contract=off -Wall -Wextra -Wshadow -Werror)
  target_compile_definitions(${target} PRIVATE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
  target_include_directories(${target} PRIVATE ${root} ${root}/include ${root}/src
                             ${CIVETWEB_INCLUDE} ${ZSTD_INCLUDE})
endfunction()

# Code that is tested, and whose own targets would bring in npm or libpng.
file(GLOB_RECURSE borrowed CONFIGURE_DEPENDS ${root}/src/inspect/*.c ${root}/cli/think/csv*.c
     ${root}/samples/*.c)
add_library(fuzz_borrowed STATIC ${borrowed} ${root}/cli/think/fact_table.c ${root}/cli/think/dry_run.c)
fuzz_flags(fuzz_borrowed)
target_link_libraries(fuzz_borrowed PUBLIC myriad_scene ${CIVETWEB_LIBRARY})

foreach(target myriad_scene fuzz_borrowed)
  target_compile_options(${target} PRIVATE "SHELL:-include ${PROJECT_SOURCE_DIR}/confine.h")
endforeach()

# The harness's own branches are no progress.
add_library(fuzz_harness OBJECT brains.c harness.c folder.c memory.c mutate.c mutate_save.c mutate_text.c
            worlds.c)
fuzz_flags(fuzz_harness)
target_compile_options(fuzz_harness PRIVATE -fno-sanitize=fuzzer-no-link)
target_compile_definitions(fuzz_harness PRIVATE SAMPLES="${root}/samples")

file(GLOB sources CONFIGURE_DEPENDS fuzz_*.c)
foreach(source ${sources})
  get_filename_component(target ${source} NAME_WE)
  add_executable(${target} ${source})
  fuzz_flags(${target})
  target_compile_options(${target} PRIVATE -fno-sanitize=fuzzer-no-link)
  target_link_libraries(${target} PRIVATE fuzz_harness fuzz_borrowed ${ZSTD_LIBRARY})
  target_link_options(${target} PRIVATE -fsanitize=fuzzer,${MYRIAD_SANITIZE}
                      LINKER:--wrap=myr_arena_take,--wrap=myr_arena_text,--wrap=myr_arena_string)
endforeach()

target_link_options(fuzz_inspector PRIVATE LINKER:--wrap=myr_server_start,--wrap=myr_server_take
                    LINKER:--wrap=myr_server_give_back,--wrap=myr_wall_seconds)
