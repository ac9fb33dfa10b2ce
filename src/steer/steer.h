/* Steering works on blocks of agents, which the public call and the world each fill in their own
 * way. */
#ifndef MYR_STEER_STEER_H
#define MYR_STEER_STEER_H

#include "base/simd.h"
#include "base/vec3.h"
#include "ground/ground.h"
#include "myriad/steer.h"
#include "space/cell_scan.h"

enum { MYR_STEER_BLOCK = 64, MYR_STEER_TYPES = MYR_STEER_AVOID_HAZARDS + 1 };
enum { MYR_STEER_VECTORS = MYR_STEER_BLOCK * 6 };
enum { MYR_X, MYR_Y, MYR_Z, MYR_AXES };

#define MYR_STEER_RESPONSE                                                                         \
  4.0F /* a second: a force of weight 1 closes this share of a difference in velocity */
#define MYR_MAX_WEIGHT 1000.0F
#define MYR_MAX_STEER_SPEED 1e4F
#define MYR_USUAL_MAX_FORCE 20.0F
#define MYR_USUAL_RANGE 3.0F
#define MYR_USUAL_SEPARATION 1.0F
#define MYR_USUAL_SMOOTHING 0.25F

struct myr_steerer {
  myr_arena arena;
  myr_steerer_def def;
  uint32_t *start, *rows;
  /* In cell order. Those for y are NULL unless it flies. */
  float *position[MYR_AXES], *velocity[MYR_AXES];
  myr_sorted_points sorted;
};

/* Room for a whole vector from any agent. */
typedef float myr_block_floats[MYR_STEER_BLOCK + MYR_MAX_LANES];

/* All are finite, and a weight of 0 turns it off. */
typedef struct myr_block_behaviour {
  myr_behaviour_type type;
  myr_block_floats weight, range;
  myr_vec3 *point, *velocity; /* among the block's vectors; only for the types that have them */
  const myr_behaviour *path;
} myr_block_behaviour;

typedef struct myr_steer_block {
  myr_steering
      steering; /* but for its behaviours and the three numbers that each agent has below */
  const myr_steerer *neighbours; /* may be NULL if no behaviour heeds them */
  bool flies;
  float storey; /* for walkers whose heights matter, see myr_ground_storey; otherwise 0 */
  uint32_t count, behaviour_count;
  uint32_t rows[MYR_STEER_BLOCK];
  uint32_t sorted[MYR_STEER_BLOCK]; /* among the neighbours; rising */
  const uint64_t *ids;              /* by row, or NULL */
  myr_block_floats position[MYR_AXES], velocity[MYR_AXES], force[MYR_AXES];
  myr_block_floats height; /* with a `storey`. To all else, a walker is at a height of 0. */
  myr_block_floats speed, radius, max_force, look_ahead, smoothing;
  myr_block_behaviour behaviours[MYR_MAX_BEHAVIOURS];
  myr_vec3 vectors[MYR_STEER_VECTORS];
} myr_steer_block;

static inline myr_ground myr_block_ground(const myr_steer_block *block, uint32_t i) {
  return myr_ground_at(myr_ground_of(block->steering.terrain), block->height[i]);
}

static inline myr_vec3 myr_block_vector(const myr_block_floats *axes, uint32_t i) {
  return (myr_vec3){axes[MYR_X][i], axes[MYR_Y][i], axes[MYR_Z][i]};
}

static inline bool myr_heeds_neighbours(myr_behaviour_type type) {
  return type >= MYR_STEER_SEPARATE && type <= MYR_STEER_COHERE;
}
static inline bool myr_has_point(myr_behaviour_type type) {
  return type <= MYR_STEER_ARRIVE || type == MYR_STEER_AVOID;
}
static inline bool myr_seeks_point(myr_behaviour_type type) {
  return type == MYR_STEER_SEEK || type == MYR_STEER_PURSUE || type == MYR_STEER_ARRIVE;
}
static inline bool myr_has_velocity(myr_behaviour_type type) {
  return type == MYR_STEER_PURSUE || type == MYR_STEER_EVADE || type == MYR_STEER_MATCH;
}

/* neighbours.c. The columns must be finite. */
void myr_sort_agents(myr_steerer *steerer, const myr_agents *agents, float reach, myr_area bounds);
/* Adds the weighted forces of those behaviours that heed neighbours; or, unless it is NULL, of
 * `only`. */
void myr_add_flocking(myr_steer_block *block, const myr_block_behaviour *only);

/* desires.c. The velocity that a behaviour would like; false if it has no say, or is not of that
 * kind. */
bool myr_desire_of(const myr_steer_block *block, const myr_block_behaviour *behaviour, uint32_t i,
                   myr_vec3 *desire);

/* These add the force of such a desire for a whole block, mostly in vector code. */
void myr_add_seeking(myr_steer_block *restrict block, const myr_block_behaviour *behaviour);
void myr_add_wandering(myr_steer_block *restrict block, const myr_block_behaviour *behaviour);

/* dangers.c. Each is 0 for none, and about 1 at the agent. `way` is a unit vector. */
float myr_wall_danger(const myr_steer_block *block, uint32_t i, myr_vec3 way, float reach);
/* For one that stands in a hazard: towards the nearest safer ground, as long as the danger is
 * great. */
myr_vec3 myr_way_out_of_hazard(const myr_steer_block *block, uint32_t i);
static inline bool myr_has_hazards_near(const myr_steer_block *block, uint32_t i, float reach) {
  return myr_ground_may_be_dangerous(
      myr_block_ground(block, i), (myr_vec2){block->position[MYR_X][i], block->position[MYR_Z][i]},
      reach + block->radius[i] * 2);
}
float myr_hazard_danger(const myr_steer_block *block, uint32_t i, myr_vec2 way, float reach);
bool myr_has_walls_near(const myr_steer_block *block, uint32_t i, float reach);
/* For the three types that avoid; not yet weighted. */
myr_vec3 myr_avoiding_force(const myr_steer_block *block, const myr_block_behaviour *behaviour,
                            uint32_t i);

/* context.c. Returns the force. */
myr_vec3 myr_steer_by_context(const myr_steer_block *block, uint32_t i, const myr_vec2 *headings,
                              myr_context_map *context);

/* forces.c */
typedef void myr_context_fn(void *data, const myr_steer_block *block, uint32_t i,
                            const myr_context_map *context);
/* Once the behaviours have their types, shares the block's vectors among them. Gives how many
 * agents there is then room for, which is fewer than MYR_STEER_BLOCK only if many have vectors. */
uint32_t myr_share_vectors(myr_steer_block *block);
/* Fills in `force`. With headings it tells `report` of each agent. */
void myr_steer_agents(myr_steer_block *block, myr_context_fn *report, void *data);
/* Adds one behaviour's weighted force, uncapped. */
void myr_add_force(myr_steer_block *block, const myr_block_behaviour *behaviour);

#endif
