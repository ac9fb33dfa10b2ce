# libmyriad_scene: files, recordings and reports.
if(MYRIAD_LIBC_ONLY)
  myriad_add_library(myriad_scene COMPONENT scene ABOVE myriad
                     FOLDERS src/scene src/replay EXCEPT /src/scene/tiled/
                     DEFINITIONS MYR_LIBC_ONLY _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
  return()
endif()

find_path(ZSTD_INCLUDE zstd.h REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)
find_package(EXPAT REQUIRED)
find_package(ZLIB REQUIRED)
myriad_add_library(myriad_scene COMPONENT scene ABOVE myriad
                   FOLDERS src/scene src/replay src/report
                   INCLUDES ${ZSTD_INCLUDE}
                   DEFINITIONS _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64
                   LIBRARIES $<BUILD_INTERFACE:${ZSTD_LIBRARY}> $<INSTALL_INTERFACE:myriad::zstd>
                             EXPAT::EXPAT ZLIB::ZLIB)
