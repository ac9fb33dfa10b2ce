/* The brains in samples/failures, in a world that each platform makes from their JSON. */
#ifndef PORTABILITY_FAILURES_H
#define PORTABILITY_FAILURES_H

#include "script.h"

extern const script failures_script;

/* `worlds` is the folder that holds a copy of samples/. */
myr_world *make_failures(const char *worlds, const myr_world_def *def);

#endif
