/* One step of a crowd: check, sort into cells, resolve contacts, then move against the walls. */
#include "crowd/nearby.h"

#include "base/dither.h"
#include "base/jobs.h"
#include "base/simd.h"

#include <string.h>

/* Sorted indices travel through the kernel as floats, which are exact up to here. */
enum { MAX_BODIES = (1 << 24) - MYR_MAX_LANES };

void myr_crowd_def_init(myr_crowd_def *def, size_t size) {
  myr_sized_write(def, size,
                  &(myr_crowd_def){.capacity = 1024,
                                   .look_ahead = MYR_USUAL_LOOK_AHEAD,
                                   .horizon = MYR_USUAL_HORIZON},
                  sizeof *def);
}

void myr_bodies_init(myr_bodies *bodies, size_t size) {
  myr_sized_write(bodies, size, &(myr_bodies){.layers = 1}, sizeof *bodies);
}

myr_status myr_crowd_create_without_room(const myr_crowd_def *def, bool has_heights,
                                         myr_crowd **crowd, myr_error *error) {
  *crowd = NULL;
  myr_crowd_def full;
  myr_crowd_def_init(&full, sizeof full);
  MYR_TRY(myr_sized_read(&full, sizeof full, def, "myr_crowd_def", error));
  MYR_TRY(myr_check_range(full.capacity, 0, MAX_BODIES, "the number of bodies in contact", error));
  MYR_TRY(myr_check_anticipation(full.look_ahead, full.horizon, error));
  MYR_TRY(myr_simd_resolve(&full.simd, error));
  myr_crowd *made = MYR_NEW(&full.allocator, myr_crowd);
  if (made) {
    uint32_t padded = full.capacity + MYR_MAX_LANES;
    made->def = full;
    made->start = MYR_TAKE(&made->arena, uint32_t, myr_bucket_count(full.capacity) + 2);
    made->ids = MYR_TAKE(&made->arena, uint32_t, padded);

    made->y = has_heights ? MYR_TAKE(&made->arena, float, padded) : NULL;
    float **columns[] = {&made->vx, &made->vz, &made->pack, &made->want_x, &made->want_z};
    for (uint32_t i = 0; full.anticipates && i < MYR_COUNT_OF(columns); i++)
      *columns[i] = MYR_TAKE(&made->arena, float, padded);
  }
  if (!made || made->arena.failed) {
    myr_crowd_destroy(made);
    return myr_fail_memory(error, "a crowd");
  }
  *crowd = made;
  return MYR_OK;
}

size_t myr_crowd_room_size(uint32_t bodies) {
  return ((size_t)bodies + MYR_MAX_LANES) * MYR_CROWD_SCRATCH;
}

void myr_crowd_use_room(myr_crowd *crowd, void *room, uint32_t bodies) {
  crowd->x = room;
  crowd->z = crowd->x + bodies + MYR_MAX_LANES;
  crowd->radius = crowd->z + bodies + MYR_MAX_LANES;
}

myr_status myr_crowd_create(const myr_crowd_def *def, myr_crowd **crowd, myr_error *error) {
  MYR_TRY(myr_crowd_create_without_room(def, true, crowd, error));
  uint32_t capacity = (*crowd)->def.capacity;
  void *room = myr_arena_take(&(*crowd)->arena, myr_crowd_room_size(capacity), 1);
  if (!room) {
    myr_crowd_destroy(*crowd);
    *crowd = NULL;
    return myr_fail_memory(error, "a crowd");
  }
  myr_crowd_use_room(*crowd, room, capacity);
  return MYR_OK;
}

void myr_crowd_destroy(myr_crowd *crowd) {
  if (crowd)
    myr_arena_free(&crowd->arena);
}

void myr_crowd_set_tick(myr_crowd *crowd, uint64_t tick) {
  crowd->tick = tick;
}

uint32_t myr_crowd_excess(const myr_crowd *crowd) {
  return crowd->excess;
}

typedef struct group_pass {
  const myr_crowd_pass *pass;
  const myr_bodies *bodies;
} group_pass;

static void move_range(void *data, uint32_t begin, uint32_t end) {
  const group_pass *g = data;
  myr_move_bodies(g->pass, g->bodies, begin, end);
}

/* A wish is fast if it is over `speed` m/s plus `radii` a second. */
typedef struct pace {
  float speed, radii;
  bool counts_frozen;
} pace;

typedef struct pace_count {
  pace least;
  const myr_bodies *bodies;
  uint32_t counts[MYR_CROWD_PARTS];
} pace_count;

static void count_fast_part(void *data, uint32_t begin, uint32_t end) {
  pace_count *c = data;
  const float *x = c->bodies->want_x, *z = c->bodies->want_z, *radius = c->bodies->radius;
  uint32_t count = 0;
  for (size_t row = begin; row < end; row++) {
    float least = c->least.speed + c->least.radii * radius[row];
    count += x[row] * x[row] + z[row] * z[row] > least * least;
  }
  c->counts[begin / myr_part_size(c->bodies->count)] += count;
}

static uint32_t count_faster(const myr_crowd_pass *pass, pace least) {
  pace_count c = {.least = least};
  uint32_t count = 0;
  for (uint32_t i = 0; i < pass->group_count; i++) {
    c.bodies = myr_group_at(pass, i);
    if (!c.bodies->ghosts && (!c.bodies->frozen || least.counts_frozen))
      myr_parallel_for(&pass->crowd->def.jobs, c.bodies->count, myr_part_size(c.bodies->count),
                       count_fast_part, &c);
  }
  for (uint32_t part = 0; part < MYR_CROWD_PARTS; part++)
    count += c.counts[part];
  return count;
}

/* Looking further ahead widens everybody's cells, so a few fast bodies are swept instead. */
static float choose_closing(const myr_crowd_pass *pass) {
  enum { ONE_IN = 64 };
  float needed = pass->fastest * pass->dt * 2, closing = pass->cell_radius * 0.6F;
  while (closing < myr_min(needed, pass->cell_radius * 2) &&
         count_faster(pass, (pace){.speed = closing / 2 / pass->dt, .counts_frozen = true}) >
             pass->index.count / ONE_IN)
    closing *= 1.5F;
  return myr_min(needed, closing);
}

static void step_once(myr_crowd_pass *pass) {
  myr_crowd *crowd = pass->crowd;
  float widest = pass->cell_radius * 2;
  pass->closing = choose_closing(pass);
  crowd->excess = myr_sort_bodies(
      pass, myr_max(widest * MYR_CONTACT_REACH, widest * MYR_CLOSEST_APPROACH + pass->closing),
      MYR_CONTACT_REACH, MYR_BODIES_PER_CELL, false);
  myr_resolve_contacts(pass);
  myr_stop_held_bodies(pass);
  myr_sweep_fast_bodies(pass);
  for (uint32_t i = 0; i < pass->group_count; i++) {
    group_pass g = {pass, myr_group_at(pass, i)};
    if (!g.bodies->frozen)
      myr_parallel_for(&crowd->def.jobs, g.bodies->count, MYR_CROWD_CHUNK * 2, move_range, &g);
  }
  myr_keep_out_of_held_bodies(pass);
}

/* A contact takes a few steps to settle, so a tick in which many would take a long stride is cut
 * into several. At low tick rates shorter strides count, or doors would be slower there. */
static bool are_too_few(const myr_crowd_pass *pass, uint32_t steps) {
  enum { ONE_IN = 8 };
  float dt = pass->dt / (float)steps;
  float longest = pass->dt > 1.0F / 29 ? 0.14F : 0.36F; /* radii a step */
  return pass->fastest * 1.42F * dt > pass->smallest_radius * longest &&
         count_faster(pass, (pace){.radii = longest / dt}) > pass->index.count / ONE_IN;
}

static void step_crowd(myr_crowd_pass *pass) {
  enum { MOST_STEPS = 8 };
  uint32_t steps = 1;
  while (steps < MOST_STEPS && are_too_few(pass, steps))
    steps++;
  pass->dt /= (float)steps;
  for (uint32_t i = 0; i < steps; i++) {
    pass->crowd->dither = myr_dither(pass->crowd->tick * steps + i);
    step_once(pass);
    pass->side = (myr_side_job){0};
  }
  pass->crowd->last_pass = *pass;
}

static myr_status run_pass(myr_crowd_pass pass, void (*work)(myr_crowd_pass *pass),
                           myr_error *error) {
  if (pass.dt == 0)
    return MYR_OK;
  MYR_TRY(myr_check_range(pass.dt, 1e-6, 10, "dt", error));
  if (!pass.groups)
    return pass.group_count ? myr_fail(error, MYR_INVALID, "the groups are NULL") : MYR_OK;
  MYR_TRY(myr_check_range(pass.group_count, 0, MYR_MAX_BODY_GROUPS, "group_count", error));
  uint64_t mode = myr_float_mode_enter();
  myr_status status = myr_survey_bodies(&pass, error);
  for (uint32_t i = 0; status == MYR_OK && i < pass.group_count; i++) {
    const myr_bodies *b = myr_group_at(&pass, i);
    if (b->touches)
      memset(b->touches, 0, b->count);
  }
  if (status == MYR_OK)
    work(&pass);
  myr_float_mode_leave(mode);
  return status;
}

myr_status myr_crowd_anticipate_on(myr_crowd *crowd, const myr_bodies *groups,
                                   const myr_look_rates *rates, uint32_t group_count,
                                   myr_ground ground, float dt, myr_error *error) {
  if (!crowd->def.anticipates)
    return myr_fail(error, MYR_INVALID, "this crowd was not defined with 'anticipates'");
  return run_pass((myr_crowd_pass){crowd, groups, group_count, ground, .dt = dt, .rates = rates},
                  myr_anticipate, error);
}

myr_status myr_crowd_anticipate(myr_crowd *crowd, const myr_bodies *groups, uint32_t group_count,
                                const myr_terrain *terrain, float dt, myr_error *error) {
  return myr_crowd_anticipate_on(crowd, groups, NULL, group_count, myr_ground_of(terrain), dt,
                                 error);
}

myr_status myr_crowd_step_beside(myr_side_job side, myr_crowd *crowd, const myr_bodies *groups,
                                 uint32_t group_count, myr_ground ground, float dt,
                                 myr_error *error) {
  return run_pass((myr_crowd_pass){crowd, groups, group_count, ground, .dt = dt, .side = side},
                  step_crowd, error);
}

myr_status myr_crowd_step(myr_crowd *crowd, const myr_bodies *groups, uint32_t group_count,
                          const myr_terrain *terrain, float dt, myr_error *error) {
  return myr_crowd_step_beside((myr_side_job){0}, crowd, groups, group_count,
                               myr_ground_of(terrain), dt, error);
}
