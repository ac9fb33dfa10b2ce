# For the main project, which never builds this. It gives clang-tidy the flags of the fuzz targets.
file(GLOB fuzz_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
add_library(fuzz_lint OBJECT EXCLUDE_FROM_ALL ${fuzz_sources})
myriad_test_flags(fuzz_lint)
target_compile_definitions(fuzz_lint PRIVATE _XOPEN_SOURCE=700)
target_include_directories(fuzz_lint PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include
                           ${PROJECT_SOURCE_DIR}/src ${ZSTD_INCLUDE})
