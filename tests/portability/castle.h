#ifndef PORTABILITY_CASTLE_H
#define PORTABILITY_CASTLE_H

#include "myriad/scene.h"

/* Reads only what the scripts in tools/ write, so that these builds need no Assimp. */
myr_bake_file_fn bake_castle;

#endif
