#ifndef MYR_CROWD_CROWD_H
#define MYR_CROWD_CROWD_H

#include "base/arena.h"
#include "myriad/crowd.h"
#include "space/cell_sort.h"

/* In `touches`, from resolving contacts until moving. */
enum { MYR_VELOCITY_SET = 128 };

enum { MYR_BODY_ROW_BITS = 22, MYR_CROWD_CHUNK = 2048 };

/* As shares of the sum of two radii: where bodies count as touching, and how near one will walk. */
#define MYR_CONTACT_REACH 1.05F
#define MYR_CLOSEST_APPROACH 0.92F

struct myr_crowd {
  myr_arena arena;
  myr_crowd_def def;
  uint32_t excess;
  uint32_t *buckets, *start;
  /* In cell order. An id is the group times MYR_MAX_GROUP_BODIES, plus the row. */
  uint32_t *ids;
  float *x, *z, *radius, *pack;
};

/* One step's work. */
typedef struct myr_crowd_pass {
  myr_crowd *crowd;
  const myr_bodies *groups;
  const myr_terrain *terrain;
  float dt, largest_radius;
  float closing; /* metres by which two bodies can close in on each other in this step */
  myr_cell_grid grid;
  uint32_t count; /* of bodies that are not ghosts */
  uint32_t cap;   /* candidates a cell; MYR_UNLIMITED where no cell is that full */
} myr_crowd_pass;

static inline const myr_bodies *myr_group_of(const myr_crowd_pass *pass, uint32_t id) {
  return (const myr_bodies *)((const char *)pass->groups +
                              (size_t)(id >> MYR_BODY_ROW_BITS) * pass->groups->size);
}

static inline uint32_t myr_row_of_body(uint32_t id) {
  return id & (MYR_MAX_GROUP_BODIES - 1);
}

enum { MYR_CROWD_SCRATCH = 4 * sizeof(float) };

/* Both last until the next step. */
typedef struct myr_cell_order {
  const uint32_t *rows;
  void *scratch; /* MYR_CROWD_SCRATCH bytes for each row, to help put columns in that order */
} myr_cell_order;

/* The `count` rows of a group that is not ghosts, as the last step sorted them. */
myr_cell_order myr_crowd_cell_order(myr_crowd *crowd, uint32_t group, uint32_t count);

/* Changes the velocity of each sorted body that touches another. */
void myr_resolve_contacts(myr_crowd_pass *pass);

/* Moves some rows of one group by their velocities, as far as the walls allow. */
void myr_move_bodies(const myr_crowd_pass *pass, const myr_bodies *bodies, uint32_t begin,
                     uint32_t end);

#endif
