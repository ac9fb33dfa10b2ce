/* The game's own costs: boxes that add to the cost of the floor in them. Each takes in the cells
 * that a fill of the same box would. An influence layer may multiply its cost. */
#ifndef MYR_ROUTE_ZONES_H
#define MYR_ROUTE_ZONES_H

#include "ground/ground.h"
#include "myriad/space.h"
#include "space/influence.h"

/* Plain data, with no padding. */
typedef struct myr_zone {
  myr_box box;
  float cost;          /* a metre, on top of the material's */
  uint32_t categories; /* 0 if there is no zone of this number */
  uint32_t is_games; /* it was last set or removed by a command, so no patched scene replaces it */
  uint32_t layer;    /* of influence, plus one; or 0 */
} myr_zone;

/* Plain data, with no padding. */
typedef struct myr_zones_state {
  uint32_t top;         /* no number from here up has ever been named */
  uint32_t singled_out; /* the categories of every zone so far that was not for all */
  uint32_t has_changed; /* since walkers were last told to look at their ways again */
} myr_zones_state;

typedef struct myr_zones {
  myr_zones_state state;
  myr_zone *of;
  const myr_influence *layers;
} myr_zones;

/* What tells a category's fields from others'. It is 0 for all that no zone has singled out, so
 * that those share theirs. */
static inline uint32_t myr_zone_audience(const myr_zones *zones, uint32_t category) {
  return category & zones->state.singled_out;
}

/* Takes a category, or its audience. */
static inline bool myr_zone_applies(const myr_zone *zone, uint32_t category) {
  return zone->cost > 0 && (zone->categories == MYR_ALL_CATEGORIES || zone->categories & category);
}

/* NULL if its cost is the same all over. */
static inline const myr_influence *myr_zone_layer(const myr_zones *zones, const myr_zone *zone) {
  return zone->layer ? &zones->layers[zone->layer - 1] : NULL;
}

/* What the zones add to the cost of walking a straight line, in metres of plain ground. */
float myr_zone_cost_along(const myr_zones *zones, myr_ground ground, uint32_t category,
                          myr_vec3 from, myr_vec2 to);

#endif
