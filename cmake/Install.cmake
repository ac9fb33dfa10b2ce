# What `cmake --install` puts in a prefix. Nothing there names the prefix, so it can be moved.
include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME myriad)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/myriad)
set(data_folder ${CMAKE_INSTALL_DATADIR}/myriad)

# A pkg-config file finds the prefix from its own folder.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}
           OUTPUT_VARIABLE lib_to_include)

# Takes the library's name, and what its pkg-config file needs.
function(myriad_install_library name)
  cmake_parse_arguments(PARSE_ARGV 1 its "" "SUMMARY;REQUIRES;LIBS;STATIC_LIBS" "")
  foreach(target ${${name}_targets})
    get_target_property(component ${target} EXPORT_NAME)
    get_target_property(type ${target} TYPE)
    set(kind static)
    if(type STREQUAL SHARED_LIBRARY)
      set(kind shared)
      # A program's own search path does not reach the libraries that this one needs.
      if(its_REQUIRES AND NOT DEFINED CMAKE_INSTALL_RPATH)
        set(origin $ORIGIN)
        if(APPLE)
          set(origin @loader_path)
        endif()
        set_target_properties(${target} PROPERTIES INSTALL_RPATH ${origin})
      endif()
    endif()
    install(TARGETS ${target} EXPORT myriad-${component}-${kind}
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT myriad-${component}-${kind} NAMESPACE myriad:: DESTINATION ${config_folder})
  endforeach()
  configure_file(cmake/library.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

file(GLOB headers CONFIGURE_DEPENDS include/myriad/*.h)
if(UNIX)
  set(maths_library -lm)
  set(threads_flag -pthread)
endif()
myriad_install_library(myriad SUMMARY "${PROJECT_DESCRIPTION}"
                       LIBS "${maths_library}" STATIC_LIBS "${threads_flag}")
if(TARGET myriad_scene)
  if(NOT MYRIAD_LIBC_ONLY)
    set(scene_libraries "-lexpat -lz -lzstd")
  endif()
  myriad_install_library(myriad_scene SUMMARY "Myriad's scene files, maps and recordings"
                         REQUIRES "myriad = ${PROJECT_VERSION}" STATIC_LIBS "${scene_libraries}")
else()
  list(FILTER headers EXCLUDE REGEX "/(scene|recording)\\.h$")
endif()
if(TARGET myriad_inspect)
  myriad_install_library(myriad_inspect SUMMARY "Myriad's inspector"
                         REQUIRES "myriad_scene = ${PROJECT_VERSION}" STATIC_LIBS -lcivetweb)
else()
  list(FILTER headers EXCLUDE REGEX "/inspect\\.h$")
endif()
install(FILES ${headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/myriad)
install(FILES include/myriad.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

write_basic_package_version_file(myriad-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/myriad-config.cmake ${PROJECT_BINARY_DIR}/myriad-config-version.cmake
        DESTINATION ${config_folder})

set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/myriad)
if(PROJECT_IS_TOP_LEVEL) # or else it is the game's
  set(doc_folder ${CMAKE_INSTALL_DOCDIR})
endif()
install(DIRECTORY schema DESTINATION ${data_folder})
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${doc_folder})
# With all that the manual links to.
install(DIRECTORY docs examples include integrations samples schema DESTINATION ${doc_folder}
        PATTERN CMakeLists.txt EXCLUDE PATTERN tests EXCLUDE)
foreach(example csharp/example js/example js/peers lua/example)
  install(DIRECTORY bindings/${example}/ DESTINATION ${doc_folder}/bindings/${example}
          REGEX "/(node_modules|dist|bin|obj)$" EXCLUDE)
endforeach()

if(MYRIAD_CLI)
  install(TARGETS myriad_cli)
  install(FILES cli/myriad.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  # Read-only even in a user's own prefix, where the next install would undo an edit.
  install(DIRECTORY samples cli/starter DESTINATION ${data_folder}
          FILE_PERMISSIONS OWNER_READ GROUP_READ WORLD_READ REGEX "\\.[ch]$" EXCLUDE)
endif()
if(TARGET detour_peer) # a component of its own, which the packages leave out
  install(TARGETS detour_peer DESTINATION ${CMAKE_INSTALL_LIBDIR}/myriad COMPONENT myriad_peers)
endif()

# All that is installed, and none of the tests.
add_custom_target(myriad_product)
add_dependencies(myriad_product ${myriad_targets} ${myriad_scene_targets} ${myriad_inspect_targets})
foreach(target myriad_cli detour_peer)
  if(TARGET ${target})
    add_dependencies(myriad_product ${target})
  endif()
endforeach()
