# The same bits everywhere need plain IEEE arithmetic, so these flags come after the user's own.
function(myriad_apply_flags target)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
                        C_VISIBILITY_PRESET hidden)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /fp:precise $<$<BOOL:${MYRIAD_WERROR}>:/WX>)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
    return()
  endif()
  target_compile_options(${target} PRIVATE
    -fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math
    $<$<C_COMPILER_ID:GNU>:-fno-semantic-interposition>
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla
    $<$<BOOL:${MYRIAD_WERROR}>:-Werror>)
  if(MYRIAD_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=${MYRIAD_SANITIZE}
                           -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PUBLIC -fsanitize=${MYRIAD_SANITIZE})
  endif()
endfunction()
