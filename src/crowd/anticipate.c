/* Avoiding collisions ahead of time, by forces that grow as the time to each collision shrinks:
 * after Guy and Karamouzas, "Guide to Anticipatory Collision Avoidance" (Game AI Pro 2, chapter
 * 19). */
#include "base/jobs.h"
#include "crowd/pairs.h"

#define SOONEST 0.25F      /* seconds added to the time to a collision, so no force is endless */
#define HEED_RESTING 0.25F /* they will give way, so a row of them is not taken for a wall */
#define STRENGTH 1.3F
#define USUAL_SWERVE 0.75F /* metres; the force grows in proportion for a wider one */
#define KEEP_RIGHT 0.7F    /* the force's turn, which makes a knot a roundabout */
#define WALKING_PACE 1.4F  /* m/s; a faster body reacts faster in proportion */
#define HARDEST 10.0F      /* m/s a second, at that pace */
#define RESOLVE 9.0F       /* a second: how quickly it goes back to its wish */
#define SIDESTEP 0.5F      /* m/s: the fastest that one with no wish gets out of the way */
#define WALL_SECONDS 0.4F  /* for which a swerve must be clear of walls */

#define LONGEST_LOOK_AWAY 0.07F /* seconds from one look to the next, in a far tier */

enum { MOST_IN_A_CELL = 64 };

/* The bodies of a block, by place. */
typedef struct swerves {
  myr_span block;
  float force_x[MYR_PAIR_BLOCK], force_z[MYR_PAIR_BLOCK];
  float x[MYR_PAIR_BLOCK], z[MYR_PAIR_BLOCK]; /* their new wishes */
  float ticks[MYR_PAIR_BLOCK];                /* that this look is for; 0 between looks */
  uint64_t steering[MYR_PAIR_BLOCK / 64];     /* a bit for each that anticipates */
  uint64_t heeding[MYR_PAIR_BLOCK / 64];      /* and for each that a force acts on */
  uint8_t changed[MYR_PAIR_BLOCK];            /* places */
  uint32_t changed_count;
} swerves;

uint8_t myr_ticks_between_looks(float slowdown, float dt) {
  uint32_t ticks = 1;
  while (ticks < 128 && (float)ticks * 2 <= myr_min(slowdown, LONGEST_LOOK_AWAY / dt))
    ticks *= 2;
  return (uint8_t)ticks;
}

/* Lines of cells take turns, so that whole vectors of bodies skip the search. */
static uint32_t ticks_to_look_for(const myr_crowd_pass *pass, const myr_look_rates *rates,
                                  uint32_t sorted, uint32_t row) {
  uint32_t ticks = rates->touched[row] ? 1 : rates->ticks[rates->tiers[row]];
  uint32_t line = myr_cell_number(pass->crowd->z[sorted], pass->index.grid.cells_per_metre);
  return (line + (uint32_t)pass->crowd->tick) & (ticks - 1) ? 0 : ticks;
}

static void choose_seekers(myr_pairs *pairs, swerves *s) {
  const myr_crowd_pass *pass = pairs->pass;
  const uint32_t *ids = pass->crowd->ids + pairs->block.first;
  uint8_t steers[MYR_PAIR_BLOCK] = {0}, seeks[MYR_PAIR_BLOCK];
  for (uint32_t place = 0, end = pairs->block.end - pairs->block.first; place < end;) {
    uint32_t first = myr_first_of_group(ids[place]);
    const myr_bodies *b = myr_group_of(pass, first);
    const myr_look_rates *rates = pass->rates ? &pass->rates[first >> MYR_BODY_ROW_BITS] : NULL;
    const uint8_t *held = myr_held_of(b);
    bool anticipates = b->anticipates, has_tiers = rates && rates->tiers;
    for (uint32_t row; place < end && (row = ids[place] - first) < MYR_MAX_GROUP_BODIES; place++) {
      steers[place] = anticipates && !(held && held[row]);
      s->ticks[place] =
          has_tiers ? (float)ticks_to_look_for(pass, rates, pairs->block.first + place, row) : 1;
    }
  }
  for (size_t place = 0; place < MYR_PAIR_BLOCK; place++)
    seeks[place] = steers[place] & (s->ticks[place] > 0);
  for (size_t place = 0; place < MYR_PAIR_BLOCK; place += 64) {
    uint64_t bits = myr_gather_flags(seeks + place);
    memcpy(pairs->seekers + place / 8, &bits, sizeof bits);
    s->steering[place / 64] = myr_gather_flags(steers + place);
  }
}

static void list_changed(const uint64_t *changed, swerves *s) {
  uint32_t count = 0;
  for (size_t word = 0; word < MYR_PAIR_BLOCK / 64; word++)
    for (uint64_t bits = s->steering[word] & changed[word]; bits; bits &= bits - 1)
      s->changed[count++] = (uint8_t)(word * 64 + myr_lowest_bit(bits));
  s->changed_count = count;
}

/* Where a wall leaves no room to swerve, it keeps to its course and only slows. */
static myr_vec2 mind_walls(const myr_crowd_pass *pass, uint32_t sorted, float height,
                           myr_vec2 changed) {
  const myr_crowd *crowd = pass->crowd;
  myr_vec2 at = {crowd->x[sorted], crowd->z[sorted]},
           wish = {crowd->want_x[sorted], crowd->want_z[sorted]};
  myr_vec2 ahead = {at.x + changed.x * WALL_SECONDS, at.z + changed.z * WALL_SECONDS};
  if (myr_ground_can_walk(myr_ground_at(pass->ground, height), at, ahead,
                          fabsf(crowd->radius[sorted])))
    return changed;
  float share = myr_clamp((wish.x * changed.x + wish.z * changed.z) /
                              (wish.x * wish.x + wish.z * wish.z + 1e-9F),
                          0, 1);
  return (myr_vec2){wish.x * share, wish.z * share};
}

static float height_of_sorted(const myr_crowd_pass *pass, uint32_t sorted) {
  uint32_t id = pass->crowd->ids[sorted];
  const float *heights = myr_heights_of(myr_group_of(pass, id));
  return heights ? heights[myr_row_of_body(id)] : 0;
}

/* Only the few that are near a wall need to look. */
static MYR_NEVER_INLINE void keep_swerves_off_walls(const myr_crowd_pass *pass, swerves *s) {
  const myr_crowd *crowd = pass->crowd;
  float x[MYR_PAIR_BLOCK], y[MYR_PAIR_BLOCK], z[MYR_PAIR_BLOCK], radius[MYR_PAIR_BLOCK],
      vx[MYR_PAIR_BLOCK], vz[MYR_PAIR_BLOCK];
  bool has_floors = myr_ground_has_floors(pass->ground);
  myr_ground_lists lists;
  for (uint32_t i = 0; i < s->changed_count; i++) {
    uint32_t place = s->changed[i], sorted = s->block.first + place;
    x[i] = crowd->x[sorted];
    y[i] = has_floors ? height_of_sorted(pass, sorted) : 0;
    z[i] = crowd->z[sorted];
    radius[i] = fabsf(crowd->radius[sorted]);
    vx[i] = s->x[place];
    vz[i] = s->z[place];
  }
  myr_ground_list_bodies(pass->ground, crowd->def.simd,
                         (myr_ground_batch){s->changed_count, x, z, radius, y}, vx, vz,
                         WALL_SECONDS, &lists);
  for (const uint16_t *i = lists.near_walls; i < lists.near_walls + lists.near_wall_count; i++) {
    uint32_t place = s->changed[*i];
    myr_vec2 wish = mind_walls(pass, s->block.first + place, y[*i], (myr_vec2){vx[*i], vz[*i]});
    s->x[place] = wish.x;
    s->z[place] = wish.z;
  }
}

static void store_wishes(const myr_crowd_pass *pass, const swerves *s) {
  const uint32_t *ids = pass->crowd->ids + s->block.first;
  for (uint32_t i = 0, count = s->changed_count; i < count;) {
    uint32_t first = myr_first_of_group(ids[s->changed[i]]);
    const myr_bodies *b = myr_group_of(pass, first);
    float *want_x = b->want_x, *want_z = b->want_z;
    uint8_t *touches = b->touches;
    for (uint32_t row; i < count && (row = ids[s->changed[i]] - first) < MYR_MAX_GROUP_BODIES;
         i++) {
      uint32_t place = s->changed[i];
      want_x[row] = myr_clamp(s->x[place], -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE);
      want_z[row] = myr_clamp(s->z[place], -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE);
      if (touches)
        touches[row] = (uint8_t)((s->heeding[place / 64] >> place % 64 & 1) * MYR_HEEDS_BODY);
    }
  }
}

#define SIMD_KERNEL_FILE "crowd/relations_kernel.h"
#include "base/simd_each.h"
#define SIMD_KERNEL_FILE "crowd/anticipate_kernel.h"
#include "base/simd_each.h"

myr_status myr_check_anticipation(float look_ahead, float horizon, myr_error *error) {
  MYR_TRY(myr_check_range(look_ahead, 0, 1000, "look_ahead", error));
  return myr_check_range(horizon, 0, 100, "horizon", error);
}

static void anticipate_range(void *data, uint32_t begin, uint32_t end) {
  const myr_crowd_pass *pass = data;
  for (uint32_t first = begin; first < end; first += MYR_PAIR_BLOCK) {
    swerves s = {.block = {first, myr_min_u32(first + MYR_PAIR_BLOCK, end)}};
    SIMD_CHOOSE(pass->crowd->def.simd, find_swerves)(pass, &s);
    if (myr_ground_has_walls(pass->ground))
      keep_swerves_off_walls(pass, &s);
    store_wishes(pass, &s);
  }
}

void myr_anticipate(myr_crowd_pass *pass) {
  float widest = pass->cell_radius * 2;
  pass->crowd->excess =
      myr_sort_bodies(pass, myr_max(pass->crowd->def.look_ahead + widest, widest * MYR_LEAST_REACH),
                      MYR_LEAST_REACH, MOST_IN_A_CELL, true);
  myr_parallel_for(&pass->crowd->def.jobs, pass->index.count, MYR_CROWD_CHUNK / 2, anticipate_range,
                   pass);
}
