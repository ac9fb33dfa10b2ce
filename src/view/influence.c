#include "view/influence.h"

#include "systems/influence/influence.h"

const char *myr_view_influence_name(const myr_world *world, uint32_t layer) {
  return layer < world->def.influence_count ? world->def.influence[layer].name : NULL;
}

myr_status myr_view_check_influence(const myr_influence_def *all, uint32_t number,
                                    myr_error *error) {
  return myr_check_influence_def(all, number, error);
}

void myr_view_set_influence_sources(myr_world *world, uint32_t layer, uint32_t categories) {
  myr_influences_of(world)->defs[layer].from = categories;
}
