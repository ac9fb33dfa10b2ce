# The same bits everywhere need plain IEEE arithmetic, so these flags come after the user's own.
function(myriad_apply_flags target)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
                        C_VISIBILITY_PRESET hidden)
  if(MSVC)
    # Left out, as they flag standard C11: constant conditions (4127), unnamed structs (4201),
    # initialisers that are not constant (4204, 4221, 4232), assignments that are tested (4706), and
    # the C library's own INFINITY (4056, 4756).
    target_compile_options(${target} PRIVATE
      /fp:precise "/FI${CMAKE_CURRENT_FUNCTION_LIST_DIR}/no_contraction.h"
      /W4 /wd4127 /wd4201 /wd4204 /wd4221 /wd4232 /wd4706 /wd4056 /wd4756
      $<$<BOOL:${MYRIAD_WERROR}>:/WX>)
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
