# libmyriad, which needs only the C library and its threads.
find_package(Threads REQUIRED)
myriad_add_library(myriad COMPONENT myriad
                   FOLDERS src/base src/brain src/level src/ground src/space src/schedule src/lease src/route
                           src/steer src/crowd src/sense src/flight src/members src/systems src/world src/save
                           src/view)
foreach(target ${myriad_targets})
  target_link_libraries(${target} PUBLIC Threads::Threads $<$<BOOL:${UNIX}>:m>)
endforeach()

# The helpers in src/base keep no state. So a library that is built on the shared core takes its
# own hidden copy of them, and the core need not export them.
add_library(myriad_base_copy STATIC EXCLUDE_FROM_ALL)
if(can_reuse_objects)
  target_sources(myriad_base_copy PRIVATE "$<FILTER:$<TARGET_OBJECTS:myriad>,INCLUDE,/src/base/[^/]+/[^/]+$>")
  set_target_properties(myriad_base_copy PROPERTIES LINKER_LANGUAGE C)
  add_dependencies(myriad_base_copy myriad)
else()
  myriad_sources(base_sources src/base)
  myriad_apply_flags(myriad_base_copy)
  target_sources(myriad_base_copy PRIVATE ${base_sources})
  set_target_properties(myriad_base_copy PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(myriad_base_copy PRIVATE include src)
endif()
