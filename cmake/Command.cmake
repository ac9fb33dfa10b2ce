# The myriad command. It calls the libraries' internals, so it always links them statically.
find_package(PNG REQUIRED)
# Assimp's own CMake package needs C++ enabled, and only its C API is used.
find_path(ASSIMP_INCLUDE assimp/cimport.h REQUIRED)
find_library(ASSIMP_LIBRARY assimp REQUIRED)
myriad_sources(cli_sources cli bench)
add_executable(myriad_cli ${cli_sources})
myriad_apply_flags(myriad_cli)
set_target_properties(myriad_cli PROPERTIES OUTPUT_NAME myriad)
target_include_directories(myriad_cli PRIVATE . src)
target_include_directories(myriad_cli SYSTEM PRIVATE ${ASSIMP_INCLUDE})
target_link_libraries(myriad_cli PRIVATE myriad_samples myriad::scene_static PNG::PNG ${ASSIMP_LIBRARY}
                      ${CMAKE_DL_LIBS})
if(MYRIAD_INSPECT)
  target_link_libraries(myriad_cli PRIVATE myriad::inspect_static)
endif()

# It finds its files relative to itself (cli/own_files.c), so it holds no path of this machine.
set(built_files myriad-files)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_DATADIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR} OUTPUT_VARIABLE bin_to_data)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR} OUTPUT_VARIABLE bin_to_lib)
target_compile_definitions(myriad_cli PRIVATE _XOPEN_SOURCE=700
                           MYRIAD_HAS_INSPECTOR=$<BOOL:${MYRIAD_INSPECT}>)
set_source_files_properties(cli/own_files.c PROPERTIES COMPILE_DEFINITIONS
  "MYRIAD_BUILT_FILES=\"${built_files}\";MYRIAD_DATA=\"${bin_to_data}/myriad\";MYRIAD_MODULES=\"${bin_to_lib}/myriad\"")

# In the build tree they are links to the checkout, so that edits need no build.
set(links $<TARGET_FILE_DIR:myriad_cli>/${built_files})
add_custom_command(TARGET myriad_cli POST_BUILD
                   COMMAND ${CMAKE_COMMAND} -E make_directory ${links}
                   COMMAND ${CMAKE_COMMAND} -E create_symlink ${PROJECT_SOURCE_DIR}/samples ${links}/samples
                   COMMAND ${CMAKE_COMMAND} -E create_symlink ${PROJECT_SOURCE_DIR}/cli/starter ${links}/starter
                   VERBATIM)
