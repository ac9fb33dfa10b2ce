# Sets `version` from the header, which is the only place that states it.
set(version_header ${CMAKE_CURRENT_LIST_DIR}/../include/myriad/base.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${version_header})
file(STRINGS ${version_header} version REGEX "^#define MYR_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM version REPLACE "^#define [A-Z_]+ +([0-9]+).*" "\\1")
list(JOIN version . version)
