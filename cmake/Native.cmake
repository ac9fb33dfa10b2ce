# libmyriad_native: the core, scenes, recordings and the inspector as one shared library, which the
# C# and Lua packages carry. The target myriad_native puts it in native/, with all else that it needs
# on a machine that has only the C library, and the licences of what it includes.
set(folder ${PROJECT_BINARY_DIR}/native)
add_library(myriad_native SHARED EXCLUDE_FROM_ALL)
set_target_properties(myriad_native PROPERTIES LINKER_LANGUAGE C LIBRARY_OUTPUT_DIRECTORY ${folder}
                      BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)
target_include_directories(myriad_native INTERFACE ${PROJECT_SOURCE_DIR}/include)
foreach(part myriad myriad_scene myriad_inspect)
  target_sources(myriad_native PRIVATE $<TARGET_OBJECTS:${part}>)
  add_dependencies(myriad_native ${part})
endforeach()

foreach(name expat z zstd)
  target_link_libraries(myriad_native PRIVATE -l:lib${name}.a)
endforeach()
target_link_libraries(myriad_native PRIVATE ${CIVETWEB_LIBRARY} Threads::Threads m)

set(script ${PROJECT_BINARY_DIR}/myriad_native.map)
file(GLOB headers CONFIGURE_DEPENDS include/myriad/*.h)
add_custom_command(OUTPUT ${script}
                   COMMAND ${CMAKE_COMMAND} "-DHEADERS=${headers}" -DOUTPUT=${script}
                           -P ${PROJECT_SOURCE_DIR}/cmake/PublicSymbols.cmake
                   DEPENDS ${headers} ${PROJECT_SOURCE_DIR}/cmake/PublicSymbols.cmake VERBATIM)
target_sources(myriad_native PRIVATE ${script})
set_target_properties(myriad_native PROPERTIES LINK_DEPENDS ${script})
target_link_options(myriad_native PRIVATE "LINKER:--version-script=${script}" LINKER:--no-undefined
                    LINKER:--exclude-libs,ALL LINKER:-Bsymbolic-functions LINKER:--strip-debug)

# Debian has no static civetweb, so its shared library goes beside ours, which looks there first.
set(copy COMMAND ${CMAKE_COMMAND} -E copy)
file(REAL_PATH ${CIVETWEB_LIBRARY} civetweb)
set(notices /usr/share/doc)
add_custom_command(TARGET myriad_native POST_BUILD
                   COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}/licences
                   ${copy} ${civetweb} ${folder}/libcivetweb.so.1
                   ${copy} ${PROJECT_SOURCE_DIR}/LICENSE ${folder}/licences/myriad.txt
                   ${copy} ${notices}/libexpat1-dev/copyright ${folder}/licences/expat.txt
                   ${copy} ${notices}/zlib1g-dev/copyright ${folder}/licences/zlib.txt
                   ${copy} ${notices}/libzstd-dev/copyright ${folder}/licences/zstd.txt
                   ${copy} ${notices}/libcivetweb-dev/copyright ${folder}/licences/civetweb.txt
                   VERBATIM)

# What the other languages are compared with.
add_executable(myriad_reference EXCLUDE_FROM_ALL bindings/c/reference.c)
myriad_apply_flags(myriad_reference)
target_link_libraries(myriad_reference PRIVATE myriad_native)
target_compile_definitions(myriad_reference PRIVATE _XOPEN_SOURCE=700)
