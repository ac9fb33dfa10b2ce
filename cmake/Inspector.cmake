# libmyriad_inspect, with the page from web/ bundled into it.
if(NOT CIVETWEB_INCLUDE OR NOT CIVETWEB_LIBRARY OR NOT NPM_PROGRAM OR NOT NODE_PROGRAM)
  message(FATAL_ERROR "MYRIAD_INSPECT needs civetweb (Debian: libcivetweb-dev), Node.js and npm")
endif()

set(web ${PROJECT_SOURCE_DIR}/web)
set(packages ${web}/node_modules/.package-lock.json)
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS ${web}/src/*)
add_custom_command(OUTPUT ${packages}
                   COMMAND ${NPM_PROGRAM} ci --no-audit --no-fund --loglevel=error
                   DEPENDS ${web}/package-lock.json
                   WORKING_DIRECTORY ${web}
                   COMMENT "Installing the page's packages with npm" VERBATIM)
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/page.c
                   COMMAND ${NODE_PROGRAM} bundle.mjs ${PROJECT_BINARY_DIR}/page.c
                   DEPENDS ${packages} ${web}/bundle.mjs ${page_sources}
                           ${PROJECT_SOURCE_DIR}/schema/brain.schema.json
                   WORKING_DIRECTORY ${web}
                   COMMENT "Bundling the inspector's page" VERBATIM)

add_custom_target(myriad_page DEPENDS ${PROJECT_BINARY_DIR}/page.c)

myriad_add_library(myriad_inspect COMPONENT inspect ABOVE scene
                   FOLDERS src/inspect
                   SOURCES ${PROJECT_BINARY_DIR}/page.c
                   INCLUDES ${CIVETWEB_INCLUDE}
                   DEFINITIONS _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64
                   LIBRARIES $<BUILD_INTERFACE:${CIVETWEB_LIBRARY}> $<INSTALL_INTERFACE:myriad::civetweb>
                             $<$<BOOL:${WIN32}>:ws2_32>)
foreach(target ${myriad_inspect_targets})
  add_dependencies(${target} myriad_page)
endforeach()
