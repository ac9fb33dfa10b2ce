/* Looks queue their rays in a ring, and are written to memory in the order in which they were
 * taken. So a look can pause for the ray budget or for the host, and lose nothing. */
#include "sense/sight.h"
#include "base/error.h"
#include "ground/ground.h"
#include "space/spatial_hash.h"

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

myr_status myr_sight_create(const myr_sight_def *def, myr_sight **sight, myr_error *error) {
  *sight = NULL;
  myr_sight_def full;
  myr_sight_def_init(&full, sizeof full);
  MYR_TRY(myr_sized_read(&full, sizeof full, def, "myr_sight_def", error));
  MYR_TRY(check_sight_def(&full, error));
  myr_sight *made = MYR_NEW(&full.allocator, myr_sight);
  if (made) {
    made->def = full;
    made->least_cosine = full.field_of_view > 6.283F ? -2 : myr_direction(full.field_of_view / 2).x;
    made->interval = myr_time_from_seconds(full.interval);
    made->lifetime = myr_time_from_seconds(full.memory_seconds);
    made->timeout = myr_time_from_seconds(full.ray_timeout);
    made->ring_mask = myr_power_of_two(full.ray_capacity) - 1;
    made->ring = MYR_TAKE(&made->arena, myr_queued_ray, made->ring_mask + 1);
  }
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
}

typedef struct look {
  const myr_sight *sight;
  const myr_spatial_hash *targets;
  uint64_t observer;
  myr_vec3 eye;
  myr_vec2 facing; /* zero sees all round */
  uint32_t count;
  myr_neighbour nearest[MYR_MAX_MEMORY];
} look;

static void consider_target(void *context, uint32_t index, float distance) {
  look *l = context;
  const myr_shape *target = &l->targets->shapes[index];
  float dx = target->centre.x - l->eye.x, dz = target->centre.z - l->eye.z;
  bool is_behind =
      (l->facing.x != 0 || l->facing.z != 0) &&
      dx * l->facing.x + dz * l->facing.z < l->sight->least_cosine * myr_length(dx, dz);
  if (target->id && target->id != l->observer && !is_behind)
    myr_keep_nearest(l->nearest, &l->count, l->sight->def.candidates,
                     (myr_neighbour){index, distance});
}

static void finish_look(const myr_sight *sight, const myr_observers *observers, uint32_t row,
                        const myr_sighting *visible, uint32_t count, myr_time time) {
  /* A look that needed no rays may have overtaken this one. */
  if (observers->looked[row] - time - 1 < sight->state.admission.now - time)
    return;
  uint32_t capacity = sight->def.memory_capacity;
  myr_memory_update(observers->memory + (size_t)row * capacity, capacity, visible, count, time,
                    sight->lifetime);
  observers->looked[row] = time;
}

static void look_once(myr_sight *sight, const myr_observers *o, const myr_spatial_hash *targets,
                      uint32_t row) {
  myr_time now = sight->state.admission.now;
  look l; /* large, so only its head is set */
  l.sight = sight;
  l.targets = targets;
  l.observer = o->ids[row];
  l.eye = (myr_vec3){o->x[row], o->y[row], o->z[row]};
  l.facing = o->facing_x && sight->least_cosine >= -1
                 ? (myr_vec2){o->facing_x[row], o->facing_z[row]}
                 : (myr_vec2){0, 0};
  l.count = 0;
  myr_probe probe = {{.centre = l.eye}, o->range[row],   sight->def.categories,
                     MYR_MAX_EXAMINED,  consider_target, &l};
  if (probe.reach > 0 && !myr_spatial_hash_probe(targets, &probe))
    sight->state.crowded_looks++;
  o->due[row] = now + sight->interval;
  if (!l.count)
    finish_look(sight, o, row, NULL, 0, now);
  for (uint32_t i = 0; i < l.count; i++) {
    const myr_shape *target = &targets->shapes[l.nearest[i].index];
    *myr_ray_at(sight, sight->state.end++) =
        (myr_queued_ray){.target = {target->id, target->centre, now},
                         .observer = l.observer,
                         .from = l.eye,
                         .row = row,
                         .before = (uint8_t)i,
                         .after = (uint8_t)(l.count - 1 - i)};
  }
}

static void prefetch_observer(const myr_sight *sight, const myr_observers *o, uint32_t row) {
  MYR_PREFETCH(&o->memory[(size_t)row * sight->def.memory_capacity]);
  MYR_PREFETCH(&o->ids[row]);
  MYR_PREFETCH(&o->looked[row]);
}

/* With no status to give, a wrong size or a missing column counts as having no observers. */
static myr_observers read_observers(const myr_observers *given) {
  myr_observers o = {0};
  if (myr_sized_read(&o, sizeof o, given, "myr_observers", NULL) != MYR_OK || !o.ids || !o.x ||
      !o.y || !o.z || !o.range || !o.due || !o.looked || !o.memory || (o.facing_x && !o.facing_z))
    o.count = 0;
  return o;
}

uint32_t myr_sight_look(myr_sight *sight, const myr_observers *observers,
                        const myr_spatial_hash *targets, uint32_t max_steps, uint32_t max_waiting) {
  const myr_observers full = read_observers(observers);
  myr_sight_state *state = &sight->state;
  uint32_t steps = 0, rows[128], candidates = sight->def.candidates;
  while (steps < max_steps && state->end - state->untaken < max_waiting) {
    /* As many as are sure to fit, even if each queues all its candidates. */
    uint32_t room = (sight->def.ray_capacity - (state->end - state->oldest)) / candidates;
    uint32_t wanted = (max_waiting - (state->end - state->untaken) - 1) / candidates + 1;
    uint32_t limit =
        myr_min_u32(myr_min_u32(room, wanted), myr_min_u32(max_steps - steps, MYR_COUNT_OF(rows)));
    uint32_t admitted = myr_admission_take(&state->admission, full.due, full.count, limit, rows);
    if (!admitted)
      break;
    for (uint32_t i = 0; i < admitted; i++)
      prefetch_observer(sight, &full, rows[i]);
    for (uint32_t i = 0; i < admitted; i++)
      look_once(sight, &full, targets, rows[i]);
    steps += admitted;
  }
  return steps;
}

uint32_t myr_sight_take_rays(myr_sight *sight, myr_sight_ray *rays, uint32_t capacity) {
  myr_sight_state *state = &sight->state;
  uint32_t count = myr_min_u32(capacity, state->end - state->untaken);
  for (uint32_t i = 0; i < count; i++, state->untaken++) {
    myr_queued_ray *ray = myr_ray_at(sight, state->untaken);
    ray->taken = state->admission.now;
    rays[i] = (myr_sight_ray){ray->from, ray->target.position, ray->observer, ray->target.id,
                              state->untaken};
  }
  return count;
}

bool myr_sight_next_open_ray(const myr_sight *sight, uint32_t *nth, myr_sight_ray *ray) {
  while (*nth < sight->state.untaken - sight->state.oldest) {
    uint32_t ticket = sight->state.oldest + (*nth)++;
    const myr_queued_ray *open = myr_ray_at(sight, ticket);
    *ray =
        (myr_sight_ray){open->from, open->target.position, open->observer, open->target.id, ticket};
    if (open->verdict == MYR_RAY_UNANSWERED)
      return true;
  }
  return false;
}

myr_status myr_sight_answer(myr_sight *sight, uint32_t ticket, bool clear) {
  const myr_sight_state *state = &sight->state;
  myr_queued_ray *ray = myr_ray_at(sight, ticket);
  if (ticket - state->oldest >= state->untaken - state->oldest ||
      ray->verdict != MYR_RAY_UNANSWERED)
    return MYR_STALE;
  ray->verdict = clear ? MYR_RAY_CLEAR : MYR_RAY_BLOCKED;
  return MYR_OK;
}

static uint32_t count_clear(const myr_sight *sight, uint32_t first, uint32_t end) {
  uint32_t count = 0;
  for (; first != end; first++)
    count += myr_ray_at(sight, first)->verdict == MYR_RAY_CLEAR;
  return count;
}

uint32_t myr_sight_cast(myr_sight *sight, const myr_terrain *terrain, uint32_t max_rays) {
  myr_sight_state *state = &sight->state;
  uint32_t cast = 0;
  for (; state->untaken != state->end && cast < max_rays; cast++) {
    uint32_t ticket = state->untaken++;
    myr_queued_ray *ray = myr_ray_at(sight, ticket);
    bool clear = myr_ground_is_clear(myr_ground_of(terrain), myr_flat(ray->from),
                                     myr_flat(ray->target.position), 0);
    ray->verdict = clear ? MYR_RAY_CLEAR : MYR_RAY_BLOCKED;
    if (count_clear(sight, ticket - ray->before, ticket + 1) < sight->def.memory_capacity)
      continue;
    for (uint32_t i = 0; i < ray->after; i++)
      myr_ray_at(sight, state->untaken++)->verdict = MYR_RAY_BLOCKED;
  }
  return cast;
}

static bool oldest_look_is_settled(const myr_sight *sight) {
  const myr_sight_state *state = &sight->state;
  uint32_t rays = myr_ray_at(sight, state->oldest)->after + 1U;
  if (state->untaken - state->oldest < rays)
    return false;
  for (uint32_t i = 0; i < rays; i++) {
    const myr_queued_ray *ray = myr_ray_at(sight, state->oldest + i);
    if (ray->verdict == MYR_RAY_UNANSWERED && state->admission.now - ray->taken <= sight->timeout)
      return false;
  }
  return true;
}

void myr_sight_remember(myr_sight *sight, const myr_observers *observers) {
  const myr_observers full = read_observers(observers);
  while (oldest_look_is_settled(sight)) {
    const myr_queued_ray *first = myr_ray_at(sight, sight->state.oldest);
    myr_sighting visible[MYR_MAX_MEMORY];
    uint32_t count = 0, row = first->row;
    for (uint32_t i = 0; i <= first->after; i++) {
      const myr_queued_ray *ray = myr_ray_at(sight, sight->state.oldest++);
      if (ray->verdict == MYR_RAY_CLEAR)
        visible[count++] = ray->target;
    }
    if (row >= full.count || full.ids[row] != first->observer)
      row = full.find_row ? full.find_row(full.context, first->observer) : MYR_NONE;
    if (row < full.count)
      finish_look(sight, &full, row, visible, count, first->target.time);
  }
}

uint64_t myr_sight_crowded_looks(const myr_sight *sight) {
  return sight->state.crowded_looks;
}

const myr_admission *myr_sight_admission(const myr_sight *sight) {
  return &sight->state.admission;
}
