/* Stops a build whose flags would change the bits. */
#ifndef MYR_BASE_REFUSED_FLAGS_H
#define MYR_BASE_REFUSED_FLAGS_H

#include <float.h>

#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || defined(__ASSOCIATIVE_MATH__) ||              \
    defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__) ||                                \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "Myriad gives the same bits everywhere only without fast-math: add -fno-fast-math for it"
#elif defined(FLT_EVAL_METHOD) && FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16
#error "Myriad needs float arithmetic in float precision, not x87's: use -msse2 -mfpmath=sse"
#endif

_Static_assert(sizeof 0.1 == 8, "Myriad cannot be built with -fsingle-precision-constant");

#endif
