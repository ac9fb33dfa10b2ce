# Each library is made both static and shared, from the same objects. The kind that
# BUILD_SHARED_LIBS chooses has the plain name, such as myriad_scene and myriad::scene. Either kind
# can be named outright, as myriad::scene_static or myriad::scene_shared.

# Finds the C files in some folders, and in their subfolders.
function(myriad_sources variable)
  list(TRANSFORM ARGN APPEND "/*.c" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

# Clang leaves a sanitizer's runtime out of a shared library, which then cannot be linked in full.
get_property(can_share GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(MYRIAD_SANITIZE OR EMSCRIPTEN OR CMAKE_SYSTEM_NAME STREQUAL "WASI")
  set(can_share OFF)
endif()
# A DLL's objects are marked for export, and Xcode cannot make a library of objects alone. There,
# each kind is compiled from the sources.
set(can_reuse_objects ${can_share})
if(WIN32 OR XCODE)
  set(can_reuse_objects OFF)
endif()

set(chosen_kind static)
if(BUILD_SHARED_LIBS AND can_share)
  set(chosen_kind shared)
endif()

# Hidden visibility keeps most symbols in. This gives the rest their versions.
function(myriad_version_symbols target)
  set(script ${PROJECT_BINARY_DIR}/${target}.map)
  list(TRANSFORM ARGN APPEND "/*.h" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE headers ${patterns})
  add_custom_command(OUTPUT ${script}
                     COMMAND ${CMAKE_COMMAND} "-DHEADERS=${headers}" -DVERSION=${PROJECT_VERSION}
                             -DOUTPUT=${script} -P ${PROJECT_SOURCE_DIR}/cmake/SymbolVersions.cmake
                     DEPENDS ${headers} ${PROJECT_SOURCE_DIR}/cmake/SymbolVersions.cmake VERBATIM)
  target_sources(${target} PRIVATE ${script})
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${script})
  target_link_options(${target} PRIVATE "LINKER:--version-script=${script}"
                      LINKER:--exclude-libs,ALL LINKER:-Bsymbolic-functions)
  # A game's own flags may leave a sanitizer's symbols for the program to define.
  if(PROJECT_IS_TOP_LEVEL AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_C_FLAGS MATCHES "sanitize")
    target_link_options(${target} PRIVATE LINKER:--no-undefined)
  endif()
endfunction()

function(myriad_set_up_shared target)
  set_target_properties(${target} PROPERTIES VERSION ${PROJECT_VERSION} DEFINE_SYMBOL MYR_BUILDING
                        SOVERSION ${PROJECT_VERSION_MAJOR} BUILD_RPATH_USE_ORIGIN ON)
  if(WIN32)
    target_compile_definitions(${target} PUBLIC MYR_SHARED)
  elseif(NOT APPLE)
    myriad_version_symbols(${target} ${ARGN})
  endif()
endfunction()

# Takes the library's name, which is also that of its files, and:
#   COMPONENT    the name after myriad::
#   FOLDERS      where its sources are
#   EXCEPT       a pattern for those to leave out
#   SOURCES      any others
#   ABOVE        the component that it is built on
#   INCLUDES, DEFINITIONS, LIBRARIES  all private
# Sets NAME_targets to the real targets, static first.
function(myriad_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 its "" "COMPONENT;ABOVE;EXCEPT" "FOLDERS;SOURCES;INCLUDES;DEFINITIONS;LIBRARIES")
  myriad_sources(sources ${its_FOLDERS})
  if(its_EXCEPT)
    list(FILTER sources EXCLUDE REGEX ${its_EXCEPT})
  endif()
  set(kinds static)
  if(can_share)
    list(APPEND kinds shared)
  endif()

  set(targets "")
  foreach(kind ${kinds})
    string(TOUPPER ${kind} type)
    set(target ${name}_${kind})
    if(kind STREQUAL chosen_kind)
      set(target ${name})
    endif()
    list(APPEND targets ${target})
    add_library(${target} ${type})
    add_library(myriad::${its_COMPONENT}_${kind} ALIAS ${target})
    if(target STREQUAL name OR NOT can_reuse_objects)
      target_sources(${target} PRIVATE ${sources} ${its_SOURCES})
    else()
      target_sources(${target} PRIVATE $<TARGET_OBJECTS:${name}>)
      add_dependencies(${target} ${name})
    endif()
    if(NOT target STREQUAL name AND NOT MYRIAD_INSTALL)
      set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()

    myriad_apply_flags(${target})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} EXPORT_NAME ${its_COMPONENT}
                          POSITION_INDEPENDENT_CODE ON LINKER_LANGUAGE C UNITY_BUILD OFF)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                               PRIVATE src ${its_INCLUDES})
    target_compile_definitions(${target} PRIVATE ${its_DEFINITIONS})
    # The copy comes first, or a DLL would get the public functions in src/base twice.
    if(its_ABOVE AND kind STREQUAL shared)
      target_link_libraries(${target} PRIVATE myriad_base_copy)
    endif()
    if(its_ABOVE)
      target_link_libraries(${target} PUBLIC myriad::${its_ABOVE}_${kind})
    endif()
    target_link_libraries(${target} PRIVATE ${its_LIBRARIES})

    if(kind STREQUAL shared)
      myriad_set_up_shared(${target} ${its_FOLDERS})
    elseif(MSVC) # the DLL's import library is NAME.lib
      set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name}_static)
    endif()
  endforeach()
  add_library(myriad::${its_COMPONENT} ALIAS ${name})
  set(${name}_targets ${targets} PARENT_SCOPE)
endfunction()
