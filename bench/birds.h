/* The birds sample's town, many times over. */
#ifndef MYRIAD_BENCH_BIRDS_H
#define MYRIAD_BENCH_BIRDS_H

#include "bench/bench.h"

/* `side` by `side` copies of the scenery of `town`, with 300 birds each. `def` gives all but the
 * capacities. Destroy the world even after a failure. */
myr_status build_towns(const myr_world *town, uint32_t side, myr_world_def def, myr_world **world,
                       myr_error *error);

#endif
