/* An influence map, after Mark, "Modular Tactical Influence Maps" (Game AI Pro 2, 2015).
 *
 * Values are kept at the nodes of a lattice, one for each floor, and only where there is any. A
 * pass gathers the sources at their nearest nodes, spreads each such group from its centre, and
 * then commits the sums. So a crowd costs by the ground that it covers. */
#ifndef MYR_SPACE_INFLUENCE_H
#define MYR_SPACE_INFLUENCE_H

#include "ground/ground.h"

enum {
  MYR_INFLUENCE_UNIT = 4096, /* a value of 1 */
  MYR_INFLUENCE_REACH = 4,   /* lattice steps in a radius */
  MYR_LEAST_INFLUENCE_NODES = 256
};

/* Plain data, with no padding. */
typedef struct myr_influence_node {
  int32_t x, z; /* lattice steps from the origin */
  float y;
  uint32_t value; /* what is read */
  uint32_t peak;  /* what is fading... */
  myr_time since; /* and from when */
  uint32_t sum;   /* from the members, in this pass */
  uint32_t added; /* from the game, since it was last committed */
  /* The members who are nearest to it, and their places in its square added up: */
  uint32_t sources, across, down;
} myr_influence_node;

typedef enum myr_influence_phase {
  MYR_INFLUENCE_IDLE,
  MYR_INFLUENCE_GATHER,
  MYR_INFLUENCE_SPREAD,
  MYR_INFLUENCE_COMMIT
} myr_influence_phase;

/* Plain data, with no padding. */
typedef struct myr_influence_state {
  uint32_t count;
  uint32_t coarseness; /* how often its spacing has been doubled, for lack of room */
  uint32_t phase;
  uint32_t population, cursor; /* the next slot to gather, or else the next node */
  uint32_t has_changed;        /* some value, in this pass */
  uint32_t owed;               /* work that has been done, and not yet charged to a budget */
  uint32_t work, last_work;    /* of this pass, and of the one before */
  myr_time until_pass;
} myr_influence_state;

typedef struct myr_influence {
  myr_influence_state state;
  float radius;
  myr_time fade;
  uint32_t capacity;
  myr_influence_node *nodes;
  /* These follow from the nodes. The first two are chains by place, of nodes plus one. */
  uint32_t *first, *next, mask;
  uint32_t *in_square; /* by a hash of each larger square: how many nodes it has */
} myr_influence;

/* Running out of memory is left in the arena. */
void myr_influence_reserve(myr_influence *layer, myr_arena *arena);
/* After its nodes have been overwritten. */
void myr_influence_reindex(myr_influence *layer);

static inline float myr_influence_spacing(const myr_influence *layer) {
  return layer->radius / MYR_INFLUENCE_REACH * (float)(1U << layer->state.coarseness);
}

/* Any position must be on a floor. Where room runs out, a pass that was gathering or spreading
 * goes back to its start. */
void myr_influence_begin_pass(myr_influence *layer);
void myr_influence_gather(myr_influence *layer, myr_ground ground, myr_vec3 position);
/* Spreads or commits one node, and returns the work done. */
uint32_t myr_influence_advance(myr_influence *layer, myr_ground ground, myr_time now);
/* A source that is there only once. Returns the work done. */
uint32_t myr_influence_add(myr_influence *layer, myr_ground ground, myr_vec3 position,
                           float strength);

/* False only if it is 0 there on every floor. */
bool myr_influence_may_reach(const myr_influence *layer, myr_vec2 at);
float myr_influence_at(const myr_influence *layer, myr_ground ground, myr_vec3 position);
/* Changes whenever a value in the area does, on any floor. It is 0 where all are 0. */
uint64_t myr_influence_digest(const myr_influence *layer, myr_area area);

/* Its arrays' names, which must differ from any other layer's. */
typedef struct myr_influence_names {
  const char *state, *nodes;
} myr_influence_names;

void myr_influence_visit(const myr_influence *layer, myr_influence_names names,
                         myr_visitor *visitor);
bool myr_influence_is_sound(const myr_influence *layer);

#endif
