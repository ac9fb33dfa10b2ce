/* What a brain can ask about other members, and about the ground between two points. */
#ifndef MYR_SYSTEMS_ASK_ASK_H
#define MYR_SYSTEMS_ASK_ASK_H

#include "systems/list.h"

/* between.c */
myr_place myr_read_self(const myr_population *p, uint32_t row);
float myr_read_gap(const myr_population *p, uint32_t row, const myr_place *a, const myr_place *b);
float myr_read_distance_between(const myr_population *p, uint32_t row, const myr_place *a,
                                const myr_place *b);
float myr_read_hidden(const myr_population *p, uint32_t row, const myr_place *a,
                      const myr_place *b);

#endif
