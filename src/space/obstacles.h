#ifndef MYR_SPACE_OBSTACLES_H
#define MYR_SPACE_OBSTACLES_H

#include "base/state_array.h"
#include "base/vec3.h"
#include "myriad/obstacles.h"
#include "space/spatial_hash.h"

/* Plain data, with no padding. All zeros where there is none. */
typedef struct myr_obstacle_place {
  myr_obstacle shape;
  uint32_t is_present;
} myr_obstacle_place;

/* What is worked out from a place. */
typedef struct myr_solid {
  myr_obstacle_place source;
  myr_vec3 axes[3];
  myr_box indexed; /* holds it, with room to move; empty if it is not in the index */
  bool is_stray;
} myr_solid;

struct myr_obstacles {
  myr_arena arena;
  uint32_t capacity;
  myr_obstacle_place *places;
  myr_solid *solids;
  myr_spatial_hash *index;
  uint32_t ground; /* the highest, or MYR_NONE */
  bool is_stale;   /* of those two */
  /* Those that were added or moved since all were indexed are strays. They have a small index of
   * their own, so that the large one is made again only when that is full. */
  myr_spatial_hash *strays;
  uint32_t *stray_numbers, stray_count;
  bool strays_are_stale;
};

myr_status myr_check_obstacle(const myr_obstacle *obstacle, myr_error *error);
/* It must have passed that check, or be NULL. */
void myr_put_obstacle(myr_obstacles *obstacles, uint32_t number, const myr_obstacle *obstacle);
myr_box myr_bounds_of_solid(const myr_solid *solid);
void myr_index_obstacles(myr_obstacles *obstacles);

void myr_obstacles_visit(const myr_obstacles *obstacles, myr_visitor *visitor);
bool myr_obstacles_are_sound(const myr_obstacles *obstacles);
/* After a visitor has overwritten the places. */
void myr_obstacles_settle(myr_obstacles *obstacles);

/* sweeps.c */
bool myr_sweep_meets(const myr_solid *solid, myr_sweep sweep);
/* The index must be up to date, and the sweep finite. */
myr_sweep_hit myr_sweep_obstacles(const myr_obstacles *obstacles, myr_sweep sweep);

#endif
