/* The second stage: sorts members into tiers, and takes a snapshot of everybody who can be seen. */
#include "space/spatial_hash.h"
#include "world/world.h"

void myr_stage_index(myr_world *world) {
  myr_spatial_hash *hash = world->targets;
  uint32_t count = 0, most_observers = 0;
  myr_sort_into_tiers(world);
  if (!hash)
    return;
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    if (p->sight &&
        myr_live(p) > most_observers) { /* cells suit whoever does most of the looking */
      most_observers = myr_live(p);
      hash->cell_size = myr_max(myr_trait_bounds(&p->def.sight).high, 1);
      hash->cells_per_metre = 1 / hash->cell_size;
    }
    for (uint32_t row = 0; (p->def.category & world->seen_categories) && row < myr_live(p); row++)
      hash->shapes[count++] = (myr_shape){
          .centre = myr_position(p, row), .category = p->def.category, .id = p->host.ids[row]};
  }
  myr_spatial_hash_index(hash, count);
}
