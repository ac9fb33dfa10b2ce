# `cpack` makes a tarball, and `cpack -G DEB` a Debian package, of what Install.cmake installs.
set(CPACK_GENERATOR TGZ)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_VENDOR Myriad)
set(CPACK_PACKAGE_CONTACT Myriad)
set(CPACK_PACKAGE_DESCRIPTION
    "A C library that gives every member of a game's swarm a brain: a state
machine, behaviour tree, utility, GOAP or HTN. This package has the static
and shared libraries, their headers, and the myriad command.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
string(TOLOWER myriad-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_PACKAGE_FILE_NAME)
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};myriad;myriad;/")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # which also has it run ldconfig
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# Only a game that links the scene or inspect library statically needs these.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libexpat1-dev, zlib1g-dev, libzstd-dev, libcivetweb-dev")
include(CPack)
