/* Perches, which are also seats and cover points: leasing them, choosing one, the curve that leads
 * to it, and the legs that stand on it. None of this needs a world.
 *
 * Each tick: set the perches that have changed, and call myr_perches_update. A holder searches,
 * claims, reports its progress until it occupies, and later departs and releases. */
#ifndef MYRIAD_PERCH_H
#define MYRIAD_PERCH_H

#include "myriad/obstacles.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct myr_perch {
  myr_vec3 position; /* on the surface */
  myr_vec3 normal;   /* out of the surface; it is kept as a unit vector */
  float facing;      /* radians, from +x towards +z */
  uint32_t tags;     /* the game's bits */
  float max_radius;  /* of a body that fits, so 0 suits nobody */
  float exclusion;   /* the radius of a sphere; those of held perches never overlap */
} myr_perch;

typedef enum myr_lease_state {
  MYR_LEASE_FREE,
  MYR_LEASE_RESERVED,
  MYR_LEASE_OCCUPIED,
  MYR_LEASE_DEPARTING
} myr_lease_state;

typedef struct myr_lease {
  uint64_t holder; /* the caller's id, which is never 0; or 0 */
  myr_lease_state state;
} myr_lease;

/* The caller numbers the perches, from 0 to the capacity. */
typedef struct myr_perches myr_perches;

typedef struct myr_perches_def {
  uint32_t size;
  myr_allocator allocator;
  uint32_t capacity; /* default 1,024 */
  float cell_size;   /* of the spatial hash; default 3 m */
  float patience;    /* seconds without progress after which a reservation lapses; default 3 */
} myr_perches_def;

MYR_API void myr_perches_def_init(myr_perches_def *def, size_t size);
MYR_API myr_status myr_perches_create(const myr_perches_def *def, myr_perches **perches,
                                      myr_error *error);
MYR_API void myr_perches_destroy(myr_perches *perches);

/* Adds one, moves it with its lease, or with NULL removes it and ends its lease. */
MYR_API myr_status myr_perches_set(myr_perches *perches, uint32_t number, const myr_perch *perch,
                                   myr_error *error);

/* Ends the reservations that have lapsed, and the lease of each perch that has been moved into the
 * exclusion sphere of another that is held. */
MYR_API void myr_perches_update(myr_perches *perches, myr_time now);

/* NULL, or a free lease, where there is none. These accept NULL for a set with no room. */
MYR_API const myr_perch *myr_perches_get(const myr_perches *perches, uint32_t number);
MYR_API myr_lease myr_perches_lease(const myr_perches *perches, uint32_t number);
MYR_API uint32_t myr_perches_capacity(const myr_perches *perches);

/* Reserves it. Gives MYR_FULL if it is held or excluded, so of competing claims the first wins;
 * MYR_STALE if there is no such perch; and MYR_INVALID for a holder of 0. */
MYR_API myr_status myr_perches_claim(myr_perches *perches, uint32_t number, uint64_t holder,
                                     myr_time now);

/* Both give MYR_STALE if the lease is not this holder's. Progress is coming 5 cm nearer than ever
 * before. A lease goes on to the next state or straight to free; any other is MYR_INVALID. */
MYR_API myr_status myr_perches_report(myr_perches *perches, uint32_t number, uint64_t holder,
                                      float metres_left, myr_time now);
MYR_API myr_status myr_perches_advance(myr_perches *perches, uint32_t number, uint64_t holder,
                                       myr_lease_state state);

/* ---- Choosing ---- */

/* A search scores this many perches in a round. After so many rounds, it passes over those that
 * another's exclusion rules out without spending scans on them. */
enum { MYR_PERCH_CANDIDATES = 12, MYR_PERCH_ROUNDS = 16 };

typedef struct myr_perch_wish {
  uint32_t size;
  uint32_t tags; /* a perch must have one of these; 0, the default, takes any */
  float radius;  /* of the body; default 0.15 m */
  float range;   /* further perches are not scored; default 50 m */
  /* Weights, from -1,000 to 1,000; default 1, 1, 0.5 and 2. */
  float nearness, approach, company, safety;
  myr_vec3 threat;
  float threat_range; /* at which it stops mattering; 0, the default, is no threat */
  float climb; /* metres above or below the seeker that a perch may be; 0, the default, is any */
  uint32_t unused; /* makes its size a multiple of 8, so that it can grow */
} myr_perch_wish;

MYR_API void myr_perch_wish_init(myr_perch_wish *wish, size_t size);

/* Zero it to begin each search, and keep it between that search's calls. Its fields are private. */
typedef struct myr_perch_search {
  uint32_t rounds, count, scored; /* a round gathers the nearest that earlier ones did not */
  myr_vec3 centre;
  float last_distance;
  uint32_t last_number;
  uint32_t candidates[MYR_PERCH_CANDIDATES]; /* MYR_NONE once ruled out or tried */
  float scores[MYR_PERCH_CANDIDATES];
} myr_perch_search;

/* Scores the free perches nearest to where the seeker is heading, taking one from `*scans` for
 * each, or for finding none. Where none of those is left, it goes on to the next nearest. Gives
 * MYR_PENDING if that runs out, and goes on from there next time.
 */
MYR_API myr_status myr_perches_search(myr_perches *perches, myr_perch_search *search,
                                      const myr_perch_wish *wish, myr_vec3 position,
                                      myr_vec3 velocity, uint32_t *scans, myr_error *error);

/* Claims the best of those scored that can still be had, or gives MYR_NONE. If the way there proves
 * blocked, release it, and search and claim again for the next. */
MYR_API uint32_t myr_perches_claim_best(myr_perches *perches, myr_perch_search *search,
                                        uint64_t holder, myr_time now);

/* ---- The approach: a cubic Hermite curve, flown by arc length ---- */

enum { MYR_APPROACH_STRETCHES = 8 };

typedef struct myr_approach {
  myr_vec3 from, start_tangent, to, end_tangent;
  float ends[MYR_APPROACH_STRETCHES]; /* metres along it; the last is its length */
  float radius;
  float flown, speed;
  myr_vec3 drift; /* how far the perch has moved since; set it, and the curve leans that way */
} myr_approach;

typedef struct myr_attitude {
  myr_vec3 forward, up; /* square unit vectors; `up` leans into a turn */
} myr_attitude;

/* Where the middle of a body is when it stands there: 1.4 radii out of the surface. */
MYR_API myr_vec3 myr_perch_stance(const myr_perch *perch, float radius);

/* It looks best when the velocity is within 60 degrees of the way to the perch. */
MYR_API myr_status myr_approach_plan(myr_approach *approach, myr_vec3 position, myr_vec3 velocity,
                                     float radius, const myr_perch *perch, myr_error *error);

/* A sweep that holds the body all along one stretch. Fly only the stretches that are clear. */
MYR_API myr_sweep myr_approach_sweep(const myr_approach *approach, uint32_t stretch);

/* The place so many metres along it. */
MYR_API myr_vec3 myr_approach_point(const myr_approach *approach, float metres);

/* Flies on for `dt`, braking to touch down at 0.2 m/s or less. Returns whether it has. */
MYR_API bool myr_approach_fly(myr_approach *approach, float top_speed, float dt, myr_vec3 *position,
                              myr_attitude *attitude);

/* ---- Legs ---- */

typedef struct myr_leg {
  myr_vec3 hip, knee, foot;
} myr_leg;

/* Two-bone IK. The knee bends towards the direction `pole`. The bones keep their lengths: out of
 * reach the leg points straight at the target, and too near it is folded flat. */
MYR_API myr_leg myr_leg_solve(myr_vec3 hip, myr_vec3 target, myr_vec3 pole, float thigh,
                              float shin);

#ifdef __cplusplus
}
#endif
#endif
