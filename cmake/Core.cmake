# libmyriad, which needs only the C library and its threads.
find_package(Threads REQUIRED)
myriad_add_library(myriad COMPONENT myriad
                   FOLDERS src/base src/brain src/level src/ground src/space src/schedule src/lease src/route
                           src/steer src/crowd src/sense src/flight src/members src/systems src/world src/save
                           src/view)
foreach(target ${myriad_targets})
  target_link_libraries(${target} PUBLIC Threads::Threads $<$<BOOL:${UNIX}>:m>)
endforeach()

# A tick must fit a stack of 64 KiB. Steering and watches each keep one block of members there, and
# call nothing else that is large. Sanitizers pad every frame.
if(NOT MSVC AND NOT MYRIAD_SANITIZE AND NOT CMAKE_C_FLAGS MATCHES "sanitize")
  set(is_optimised "$<CONFIG:Release,RelWithDebInfo,MinSizeRel>")
  if(PROJECT_IS_TOP_LEVEL)
    foreach(target ${myriad_targets})
      target_compile_options(${target} PRIVATE $<${is_optimised}:-Wframe-larger-than=16384>)
    endforeach()
    set_property(SOURCE src/brain/run/decide.c src/steer/agents.c src/systems/steer/blocks.c src/view/steering.c
                 APPEND PROPERTY COMPILE_OPTIONS $<${is_optimised}:-Wframe-larger-than=28672>)
  endif()
  # The executor nests 256 deep, and unoptimised frames are three times as large.
  if(NOT CMAKE_C_FLAGS MATCHES "-O")
    myriad_sources(executor_sources src/brain/nodes src/brain/plan src/brain/run)
    set_property(SOURCE ${executor_sources} APPEND PROPERTY COMPILE_OPTIONS $<$<NOT:${is_optimised}>:-O2>)
  endif()
endif()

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
