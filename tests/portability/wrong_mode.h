/* A rounding mode that would change every result, were the library not to set it aside. WASM has
 * only the one mode. */
#ifndef PORTABILITY_WRONG_MODE_H
#define PORTABILITY_WRONG_MODE_H

#include <fenv.h>

static inline void enter_wrong_mode(void) {
#ifdef FE_UPWARD
  fesetround(FE_UPWARD);
#endif
}

static inline void leave_wrong_mode(void) {
  fesetround(FE_TONEAREST);
}

#endif
