# Writes a linker's version script to OUTPUT. What HEADERS mark as MYR_PRIVATE_API gets a version
# that names the whole release, so the loader refuses to mix the libraries of two releases.
set(private "")
foreach(header ${HEADERS})
  file(READ ${header} text)
  string(REGEX MATCHALL "\nMYR_PRIVATE_API[^;(]+" declarations "${text}")
  foreach(declaration ${declarations})
    string(REGEX MATCH "[a-z0-9_]+$" name "${declaration}")
    string(APPEND private "  ${name};\n")
  endforeach()
endforeach()

string(REGEX MATCH "^[0-9]+" major ${VERSION})
file(WRITE ${OUTPUT} "MYRIAD_${major} {\n  global: myr_*;\n  local: *;\n};\n")
if(private)
  file(APPEND ${OUTPUT} "MYRIAD_PRIVATE_${VERSION} {\n${private}};\n")
endif()
