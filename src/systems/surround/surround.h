/* Surrounding: a few attack a member from spots round it, and the rest wait in rings.
 *
 * Any member can be a quarry, so nothing is kept for one. Each attacker keeps its lease and its
 * place in its own row, and a quarry's queue is found by sorting the attackers. */
#ifndef MYR_SYSTEMS_SURROUND_SURROUND_H
#define MYR_SYSTEMS_SURROUND_SURROUND_H

#include "base/vec2.h"
#include "lease/leases.h"
#include "systems/list.h"

enum { MYR_MAX_SPOTS = 64 };

/* What one without a lease does. */
typedef enum myr_stance {
  MYR_STANCE_COMING,  /* it makes for the quarry, and its wait has not begun */
  MYR_STANCE_LOOSE,   /* it keeps from `place.x` to `place.z` metres from the quarry's centre */
  MYR_STANCE_IN_RING, /* it stands at `place` from there */
  MYR_STANCE_NEXT     /* likewise, just out of reach and behind a spot that is set aside for it */
} myr_stance;

/* Plain data, with no padding. */
typedef struct myr_surrounder {
  uint64_t quarry;      /* 0 unless it runs `surround` */
  myr_vec2 place;       /* with a lease, the unit vector from the quarry to its spot */
  float gap, turn;      /* metres and seconds, from its node */
  myr_time since;       /* when its wait began */
  myr_time leased;      /* when its latest lease began, or else first brought it within reach */
  uint16_t lapses;      /* of leases in this wait */
  uint16_t has_arrived; /* during its latest lease, so that its turn is running */
  uint16_t slots, stance;
} myr_surrounder;

/* The columns of a brain that surrounds. A lease's slot is its holder's row: reserved is on the way
 * to a spot, occupied is within reach, and departing lasts until its `do` has been cancelled. */
typedef struct myr_surrounders {
  myr_surrounder *own;
  myr_leases leases;
  uint32_t task; /* the keeper's number among the host's */
} myr_surrounders;

/* Room to sort the attackers, which holds nothing between ticks. */
typedef struct myr_surrounding {
  myr_arena arena;
  myr_waiter *waiters;
  uint32_t capacity;
} myr_surrounding;

static inline myr_surrounding *myr_surrounding_of(const myr_world *world) {
  return world->system_states[MYR_SYSTEM_surround];
}

/* NULL unless its brain has a `surround` node. */
static inline myr_surrounders *myr_surrounders_of(const myr_population *p) {
  return p->binding ? p->binding->system_states[MYR_SYSTEM_surround] : NULL;
}

static inline uint64_t myr_quarry_id(const myr_population *p, uint32_t row) {
  return myr_surrounders_of(p) ? myr_surrounders_of(p)->own[row].quarry : 0;
}

static inline bool myr_is_at_spot(const myr_population *p, uint32_t row) {
  return myr_surrounders_of(p) && myr_surrounders_of(p)->leases.states[row] == MYR_LEASE_OCCUPIED;
}

/* It has a spot, or presses on behind those who do. They are not coming out to let it by. */
static inline bool myr_waits_for_spot(const myr_population *p, uint32_t row) {
  const myr_surrounders *all = myr_surrounders_of(p);
  return all && (all->leases.states[row] != MYR_LEASE_FREE ||
                 (all->own[row].stance == MYR_STANCE_LOOSE && all->own[row].place.x == 0));
}

typedef struct myr_quarry {
  myr_ground ground; /* at its height */
  myr_vec3 at;
  myr_vec2 velocity;
  float radius;
  bool flies, is_in_wall; /* the second as a building is */
} myr_quarry;

typedef struct myr_attacker {
  const myr_population *population;
  uint32_t row;
  myr_surrounder *own;
  myr_leases *leases;
  myr_vec3 at;
  float radius;
} myr_attacker;

static inline myr_attacker myr_attacker_in(const myr_population *p, uint32_t row) {
  myr_surrounders *all = myr_surrounders_of(p);
  return (myr_attacker){p, row, &all->own[row], &all->leases, myr_position(p, row), p->radius[row]};
}

static inline myr_attacker myr_attacker_of(const myr_world *world, const myr_waiter *waiter) {
  return myr_attacker_in(myr_population_of(world, waiter->holder),
                         myr_row_of(world, waiter->holder));
}

static inline myr_lease_state myr_spot_state(const myr_attacker *a) {
  return (myr_lease_state)a->leases->states[a->row];
}

/* Between their centres. */
static inline float myr_range_of(const myr_attacker *a, const myr_quarry *q) {
  return q->flies ? myr_distance3(a->at, q->at) : myr_distance(myr_flat(a->at), myr_flat(q->at));
}

/* The most metres between their edges at which it is there. Contacts keep bodies a little apart. */
static inline float myr_reach_of(const myr_attacker *a, const myr_quarry *q) {
  return myr_max(a->own->gap, (a->radius + q->radius) * 0.06F);
}

/* From the quarry's centre to its spot, which is well within reach. */
static inline float myr_spot_range(const myr_attacker *a, const myr_quarry *q) {
  float reach = myr_reach_of(a, q);
  return q->radius + a->radius + reach - myr_min(reach / 2, 0.3F);
}

/* Where it waits when it is next. That leaves a holder of its own size room to get out. */
static inline float myr_first_ring_of(const myr_attacker *a, const myr_quarry *q) {
  return myr_spot_range(a, q) + a->radius * 2.6F;
}

/* One quarry's attackers, with the holders first and then by their wait. */
typedef struct myr_quarry_round {
  myr_world *world;
  myr_quarry quarry;
  const myr_waiter *queue;
  uint32_t length;
  float first_ring, usual_radius; /* the means of the attackers' */
  bool has_changed;               /* a spot has a new holder, so the rings move up */
  uint32_t work;                  /* places that were tested against the ground */
} myr_quarry_round;

/* quarry.c */
/* False if it is gone. */
bool myr_find_quarry(const myr_world *world, uint64_t id, myr_quarry *quarry);
/* Whether no wall or floor is between them. */
bool myr_has_line_to(const myr_attacker *a, const myr_quarry *q);
/* The point on the quarry's floor that is so far from it. */
myr_vec3 myr_point_beside(const myr_quarry *q, myr_vec2 offset);
/* Whether a body fits there, with a line to the quarry. */
bool myr_has_room_beside(const myr_quarry *q, myr_vec2 offset, float radius);
/* The unit vector from the quarry to the attacker. */
myr_vec2 myr_bearing_of(const myr_attacker *a, const myr_quarry *q);
/* Which of `count` directions round a circle is nearest to a unit vector. */
uint32_t myr_nearest_direction(myr_vec2 way, uint32_t count);
myr_vec2 myr_nth_direction(uint32_t nth, uint32_t count);

/* spots.c */
/* On every tick: who is within reach, and whose lease has lapsed. */
void myr_tend_spot(const myr_attacker *a);
void myr_share_spots(myr_quarry_round *round);
/* Whether two could not pass at the spot on its side. */
bool myr_is_single_file(myr_quarry_round *round, const myr_attacker *a);
/* Forgets all about its quarry. */
void myr_leave_quarry(const myr_attacker *a);

/* rings.c */
void myr_arrange_rings(myr_quarry_round *round);

/* task.c */
extern const myr_builtin_task myr_surround_task;
float myr_read_has_spot(const myr_population *p, uint32_t row);

/* describe.c */
myr_spot myr_describe_spot(const myr_population *p, uint32_t row);
bool myr_explain_surrounding(const myr_population *p, uint32_t row, myr_text *text);

/* surround.c */
myr_status myr_bind_surround(myr_population *p, myr_binding *b, const myr_bound_node *node,
                             myr_error *error);

#endif
