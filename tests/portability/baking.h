/* A mesh that each platform bakes for itself. */
#ifndef PORTABILITY_BAKING_H
#define PORTABILITY_BAKING_H

#include <stdint.h>

/* Of the .level files that several settings give. */
uint64_t hash_of_baking(void);

#endif
