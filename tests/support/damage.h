/* Saves that are damaged in ways that their checksum does not show. */
#ifndef TESTS_DAMAGE_H
#define TESTS_DAMAGE_H

#include "support.h"

/* Makes the header agree with the rest. */
void reseal(saved_game saved);
/* Changes a value of one entry, which is picked evenly so that the small ones get their share. */
void damage_save(saved_game saved, uint64_t *seed);

#endif
