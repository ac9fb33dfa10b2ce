/* Making a sight, and starting its looks. */
#include "sense/sight.h"
#include "base/error.h"
#include "base/jobs.h"
#include "base/vec3.h"
#include "schedule/admission.h"

enum { LOOKS_A_JOB = 64, ADMITTED_AT_ONCE = 128 };
#define PATIENCE 10.0F /* timeouts for which a host that has answered no later ray may keep one */

void myr_sight_def_init(myr_sight_def *def, size_t size) {
  myr_sight_def full = {.categories = MYR_ALL_CATEGORIES,
                        .field_of_view = 2 * MYR_PI,
                        .candidates = 8,
                        .memory_capacity = 4,
                        .memory_seconds = 10,
                        .interval = 0.2F,
                        .ray_capacity = 1024,
                        .ray_timeout = 1};
  myr_sized_write(def, size, &full, sizeof full);
}

void myr_observers_init(myr_observers *observers, size_t size) {
  myr_sized_write(observers, size, &(myr_observers){0}, sizeof *observers);
}

static myr_status check_sight_def(const myr_sight_def *def, myr_error *error) {
  MYR_TRY(myr_check_range(def->field_of_view, 0, 6.2832, "field_of_view", error));
  MYR_TRY(myr_check_range(def->candidates, 1, MYR_MAX_MEMORY, "candidates", error));
  MYR_TRY(myr_check_range(def->memory_capacity, 1, MYR_MAX_MEMORY, "memory_capacity", error));
  MYR_TRY(myr_check_range(def->memory_seconds, 0, 10000, "memory_seconds", error));
  MYR_TRY(myr_check_range(def->interval, 0, 10000, "interval", error));
  MYR_TRY(myr_check_range(def->ray_timeout, 0, 10000, "ray_timeout", error));
  return myr_check_range(def->ray_capacity, def->candidates, 1 << 24, "ray_capacity", error);
}

static void init_sight(myr_sight *sight, const myr_sight_def *def) {
  sight->def = *def;
  sight->optics = (myr_optics){def->categories, myr_direction(def->field_of_view / 2)};
  sight->interval = myr_time_from_seconds(def->interval);
  sight->lifetime = myr_time_from_seconds(def->memory_seconds);
  sight->timeout = myr_time_from_seconds(def->ray_timeout);
  sight->patience = myr_time_from_seconds(myr_min(def->ray_timeout * PATIENCE, 10000));
  size_t rays = myr_power_of_two(myr_ring_capacity(sight));
  size_t looks = myr_power_of_two(def->ray_capacity / def->candidates);
  sight->ring_mask = (uint32_t)rays - 1;
  sight->look_mask = (uint32_t)looks - 1;
  sight->ring = MYR_TAKE(&sight->arena, myr_queued_ray, rays);
  sight->looks = MYR_TAKE(&sight->arena, myr_long_look, looks);
  sight->finds = MYR_TAKE(&sight->arena, myr_kept_find, looks * def->memory_capacity);
  sight->busy = MYR_TAKE(&sight->arena, uint64_t, looks * 2);
}

myr_status myr_sight_create(const myr_sight_def *def, myr_sight **sight, myr_error *error) {
  *sight = NULL;
  myr_sight_def full;
  myr_sight_def_init(&full, sizeof full);
  MYR_TRY(myr_sized_read(&full, sizeof full, def, "myr_sight_def", error));
  MYR_TRY(check_sight_def(&full, error));
  myr_sight *made = MYR_NEW(&full.allocator, myr_sight);
  if (made)
    init_sight(made, &full);
  if (!made || made->arena.failed) {
    myr_sight_destroy(made);
    return myr_fail_memory(error, "sight");
  }
  *sight = made;
  return MYR_OK;
}

void myr_sight_destroy(myr_sight *sight) {
  if (sight)
    myr_arena_free(&sight->arena);
}

void myr_sight_begin(myr_sight *sight, myr_time now, double dt) {
  myr_admission_begin(&sight->state.admission, now, dt);
  myr_list_busy(sight);
  myr_start_search_for_lost_rays(sight);
}

myr_observers myr_read_observers(const myr_observers *given) {
  myr_observers o = {0};
  if (myr_sized_read(&o, sizeof o, given, "myr_observers", NULL) != MYR_OK || !o.ids || !o.x ||
      !o.y || !o.z || !o.range || !o.due || !o.looked || !o.memory || (o.facing_x && !o.facing_z))
    o.count = 0;
  return o;
}

static void prefetch_observers(const myr_sight *sight, const myr_observers *o, const uint32_t *rows,
                               uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    MYR_PREFETCH(&o->memory[(size_t)rows[i] * sight->def.memory_capacity]);
    MYR_PREFETCH(&o->ids[rows[i]]);
    MYR_PREFETCH(&o->looked[rows[i]]);
  }
}

static bool has_blind_side(const myr_sight *sight) {
  return sight->def.field_of_view <= 6.283F;
}

/* Sets when the observer is next due, and the head of `result`, which is too large to clear. */
static myr_look begin_look(const myr_sight *sight, const myr_watchers *watch, uint32_t row,
                           myr_look_result *result) {
  const myr_observers *o = watch->observers;
  bool has_facing = o->facing_x && has_blind_side(sight);
  result->observer = o->ids[row];
  result->row = row;
  result->count = 0;
  result->time = sight->state.admission.now;
  result->held.id = 0;
  o->due[row] = result->time + sight->interval;
  return (myr_look){{o->ids[row],
                     {o->x[row], o->y[row], o->z[row]},
                     has_facing ? (myr_vec2){o->facing_x[row], o->facing_z[row]} : (myr_vec2){0, 0},
                     myr_min(MYR_MAX_PLACE, o->range[row])},
                    myr_optics_of(sight, watch, o->ids[row]),
                    watch->targets};
}

static bool look_covers(const myr_look *look, myr_vec3 point) {
  return sqrtf(myr_distance3_squared(look->from.eye, point)) <= look->from.range &&
         myr_look_faces(look, point);
}

bool myr_sight_covers(const myr_sight *sight, myr_vec3 eye, myr_vec2 facing, float range,
                      myr_vec3 point) {
  myr_viewpoint from = {0, eye, has_blind_side(sight) ? facing : (myr_vec2){0, 0}, range};
  return range > 0 && look_covers(&(myr_look){.from = from, .optics = sight->optics}, point);
}

/* True if the observer holds a target that is in view and not among `nearest`. */
static bool find_held(const myr_sight *sight, const myr_watchers *watch, const myr_look *look,
                      uint32_t row, const myr_find *nearest, uint32_t count, myr_find *held) {
  myr_follow_pick(sight, watch, row);
  *held = (myr_find){.id = watch->held[row].id};
  for (uint32_t i = 0; i < count; i++)
    if (nearest[i].id == held->id)
      return false;
  return held->id && watch->locate(watch->observers->context, held->id, &held->position) &&
         look_covers(look, held->position);
}

/* ---- Looks that cast their own rays ---- */

typedef struct whole_looks {
  const myr_sight *sight;
  const myr_watchers *watch;
  myr_ground ground;
  myr_box bounds;     /* of all that they could see */
  uint32_t rays_each; /* a look that needs more is not taken, and stays due */
  uint32_t *rows;     /* and then what the jobs report */
} whole_looks;

/* What a job reports, in place of its first rows. */
enum { TALLY_LOOKS, TALLY_RAYS };

static void add_rays(uint32_t *rays, uint32_t more) {
  *rays += myr_min_u32(more, UINT32_MAX - 1 - *rays);
}

static bool take_whole_look(const whole_looks *all, uint32_t row, uint32_t *rays) {
  myr_time *due = &all->watch->observers->due[row], was_due = *due;
  myr_look_result result;
  myr_look look = begin_look(all->sight, all->watch, row, &result);
  myr_find held;
  uint32_t most = all->rays_each - 1, rays_left = most; /* one is for the target that it holds */
  if (look.from.range > 0)
    result.count = myr_look_visible(&look, all->ground, result.visible,
                                    all->sight->def.memory_capacity, &rays_left);
  add_rays(rays, most - rays_left);
  if (result.count == MYR_NONE) {
    *due = was_due;
    return false;
  }
  if (all->watch->held &&
      find_held(all->sight, all->watch, &look, row, result.visible, result.count, &held)) {
    add_rays(rays, 1);
    if (myr_ground_can_see(all->ground, look.from.eye, held.position))
      result.held = (myr_sighting){held.id, held.position, result.time};
  }
  myr_commit_look(all->sight, all->watch, &result);
  return true;
}

static bool has_any_in_range(const whole_looks *all, uint32_t row) {
  const myr_observers *o = all->watch->observers;
  return myr_squared_to_box(all->bounds, (myr_vec3){o->x[row], o->y[row], o->z[row]}) <=
         myr_squared_reach(myr_min(MYR_MAX_PLACE, o->range[row]));
}

/* Most looks in a large world find nothing and have nothing to forget, so those go first, in a loop
 * that does not wait for memory. */
static void take_admitted_looks(void *data, uint32_t begin, uint32_t end) {
  const whole_looks *all = data;
  uint32_t *rows = all->rows + begin, count = end - begin;
  const myr_observers *o = all->watch->observers;
  const myr_time now = all->sight->state.admission.now, next = now + all->sight->interval;
  const size_t capacity = all->sight->def.memory_capacity;
  uint32_t busy = all->watch->held ? count : 0, rays = 0;
  for (uint32_t i = busy; i < count; i++) {
    uint32_t row = rows[i];
    bool has_memories = o->memory[row * capacity].id, is_busy = has_any_in_range(all, row);
    is_busy |= has_memories;
    o->due[row] = is_busy ? o->due[row] : next;
    o->looked[row] = is_busy ? o->looked[row] : now;
    rows[busy] = row;
    busy += is_busy;
  }
  prefetch_observers(all->sight, o, rows, busy);
  for (uint32_t i = 0; i < busy; i++)
    count -= !take_whole_look(all, rows[i], &rays);
  rows[TALLY_LOOKS] = count;
  rows[TALLY_RAYS] = rays;
}

static whole_looks plan_whole_looks(const myr_sight *sight, const myr_watchers *watch,
                                    myr_ground ground, uint32_t *rows) {
  uint32_t categories = watch->sees ? MYR_ALL_CATEGORIES : sight->def.categories;
  return (whole_looks){sight,         watch,
                       ground,        myr_point_tree_bounds(watch->targets.tree, categories),
                       MYR_UNLIMITED, rows};
}

/* Of the `count` in `all->rows`. Returns how many had the rays that they needed. */
static uint32_t take_looks_in_jobs(whole_looks *all, const myr_jobs *jobs, uint32_t count,
                                   uint32_t *rays) {
  uint32_t taken = 0;
  myr_parallel_for(jobs, count, LOOKS_A_JOB, take_admitted_looks, all);
  for (uint32_t first = 0; first < count; first += LOOKS_A_JOB) {
    taken += all->rows[first + TALLY_LOOKS];
    add_rays(rays, all->rows[first + TALLY_RAYS]);
  }
  return taken;
}

uint32_t myr_sight_look_within(myr_sight *sight, const myr_watchers *watch, myr_ground ground,
                               const myr_jobs *jobs, uint32_t max_steps, uint32_t max_rays,
                               uint32_t *rows, uint32_t *rays) {
  enum { SPARE_RAYS = 24, LEAST_LOOKS = 8 };
  myr_sight_state *state = &sight->state;
  const myr_observers *o = watch->observers;
  whole_looks all = plan_whole_looks(sight, watch, ground, rows);
  all.rays_each = sight->def.memory_capacity + SPARE_RAYS;
  uint32_t steps = 0;
  *rays = 0;
  if (state->oldest != state->end || state->first_look != state->end_look)
    return 0;
  for (uint32_t count = 1, room;
       count && (room = (max_rays - *rays) / all.rays_each) >= LEAST_LOOKS;) {
    const myr_admission before = state->admission;
    count = myr_admission_take(&state->admission, o->due, o->count,
                               myr_min_u32(room, max_steps - steps), rows);
    uint32_t taken = take_looks_in_jobs(&all, jobs, count, rays);
    steps += taken;
    if (taken < count) { /* the others are admitted again, to queue their rays */
      state->admission = before;
      break;
    }
  }
  return steps;
}

uint32_t myr_sight_look_at_once(myr_sight *sight, const myr_watchers *watch, myr_ground ground,
                                const myr_jobs *jobs, uint32_t max_steps, uint32_t *rows,
                                uint32_t *rays) {
  const myr_observers *o = watch->observers;
  whole_looks all = plan_whole_looks(sight, watch, ground, rows);
  uint32_t count =
      myr_admit_with_jobs(&sight->state.admission, o->due, o->count, max_steps, rows, jobs);
  return take_looks_in_jobs(&all, jobs, count, rays);
}

/* ---- Looks that queue their rays ---- */

static void start_look(myr_sight *sight, const myr_watchers *watch, uint32_t row) {
  myr_look_result result;
  myr_look look = begin_look(sight, watch, row, &result);
  myr_find batch[MYR_MAX_MEMORY + 2], *nearest = batch + 1;
  uint32_t most = sight->def.candidates;
  uint32_t count = look.from.range > 0 ? myr_look_nearest(&look, -1, nearest, most + 1) : 0;
  myr_queued_ray model = {
      .target.time = result.time, .observer = result.observer, .from = look.from.eye, .row = row};
  if (count > most) {
    model.flags = MYR_RAY_OF_LONG_LOOK;
    count = most;
    myr_open_long_look(sight, &look.from, row, nearest[most - 1].distance);
  }
  bool has_held = watch->held && find_held(sight, watch, &look, row, nearest,
                                           myr_min_u32(count, sight->def.memory_capacity), batch);
  model.flags |= has_held ? MYR_RAY_TO_HELD : 0;
  if (count + has_held)
    myr_queue_batch(sight, model, nearest - has_held, count + has_held);
  else
    myr_commit_look(sight, watch, &result);
}

/* How many looks are sure to fit, even if each is long, and are worth starting now. */
static uint32_t room_for_looks(const myr_sight *sight, const myr_watchers *watch,
                               uint32_t max_waiting) {
  const myr_sight_state *state = &sight->state;
  uint32_t each = sight->def.candidates + (watch->held != NULL);
  uint32_t waiting = state->end - state->untaken;
  if (waiting >= max_waiting || state->first_look != state->first_waiting)
    return 0;
  return myr_min_u32(
      myr_min_u32(myr_ring_room(sight) / each, (max_waiting - waiting - 1) / each + 1),
      sight->look_mask + 1 - (state->end_look - state->first_look));
}

uint32_t myr_sight_start_looks(myr_sight *sight, const myr_watchers *watch, uint32_t max_steps,
                               uint32_t max_waiting) {
  const myr_observers *o = watch->observers;
  uint32_t steps = 0, rows[ADMITTED_AT_ONCE], admitted;
  myr_skip_finished_looks(sight);
  do {
    uint32_t limit = myr_min_u32(room_for_looks(sight, watch, max_waiting),
                                 myr_min_u32(max_steps - steps, ADMITTED_AT_ONCE));
    admitted = myr_admission_take(&sight->state.admission, o->due, o->count, limit, rows);
    prefetch_observers(sight, o, rows, admitted);
    for (uint32_t i = 0; i < admitted; i++) {
      if (sight->any_busy && myr_is_busy(sight, o->ids[rows[i]]))
        continue; /* it stays due */
      start_look(sight, watch, rows[i]);
      steps++;
    }
  } while (admitted);
  return steps;
}

uint32_t myr_sight_look(myr_sight *sight, const myr_observers *observers,
                        const myr_spatial_hash *targets, uint32_t max_steps, uint32_t max_waiting) {
  const myr_observers full = myr_read_observers(observers);
  const myr_watchers watch = {.observers = &full, .targets.hash = targets};
  myr_sight_resume_looks(sight, &watch, NULL, max_waiting);
  return myr_sight_start_looks(sight, &watch, max_steps, max_waiting);
}

uint64_t myr_sight_crowded_looks(const myr_sight *sight) {
  (void)sight;
  return 0;
}

const myr_admission *myr_sight_admission(const myr_sight *sight) {
  return &sight->state.admission;
}
