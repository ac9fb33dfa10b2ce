#ifndef FUZZ_BRAINS_H
#define FUZZ_BRAINS_H

#include "harness.h"

/* Checks and cooks a brain that has loaded, and then runs it in walkers, or else in flyers. */
void try_brain(const myr_brain *brain);

/* The caller frees the buffer. */
myr_buffer cook(const myr_brain *brain);

#endif
