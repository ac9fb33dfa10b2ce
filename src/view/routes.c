#include "view/routes.h"

#include "route/survey.h"
#include "systems/walk/walk.h"

uint32_t myr_view_way_ahead(const myr_population_view *p, uint32_t row, uint32_t cells,
                            myr_buffer *out) {
  const myr_walkers *w = myr_walkers_of(myr_population_at(p->world, p->id.index));
  return myr_add_way_ahead(out, w, row, cells);
}

myr_walk_view myr_view_walk(const myr_population_view *p, uint32_t row) {
  const myr_walkers *w = myr_walkers_of(myr_population_at(p->world, p->id.index));
  myr_vec3 to = myr_walker_destination(w, row);
  bool has_none = w->status[row] == MYR_WALK_NONE || w->status[row] == MYR_WALK_NO_DESTINATION ||
                  w->guide[row] & MYR_GUIDE_TO_MATERIAL;
  return (myr_walk_view){has_none ? myr_unset_point() : to,
                         myr_flow_of(w, row) ? w->courses[row].field - 1U : MYR_NONE};
}

myr_status myr_view_place_cost_zone(myr_world *world, uint32_t number, uint32_t layer,
                                    const myr_cost_zone *zone, myr_error *error) {
  return myr_place_zone(world, number, layer, zone, error);
}
