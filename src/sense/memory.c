/* Writing looks into memories, and taking out the targets that have gone. */
#include "base/jobs.h"
#include "sense/sight.h"

static myr_sighting *sightings_of(const myr_sight *sight, const myr_watchers *watch, uint32_t row) {
  return watch->observers->memory + (size_t)row * sight->def.memory_capacity;
}

static void update_memory(const myr_sight *sight, myr_sighting *memory,
                          const myr_look_result *result) {
  if (!result->count && !memory[0].id)
    return;
  myr_sighting merged[MYR_MAX_MEMORY];
  uint32_t capacity = sight->def.memory_capacity, count = 0;
  for (; count < result->count; count++)
    merged[count] =
        (myr_sighting){result->visible[count].id, result->visible[count].position, result->time};
  for (uint32_t i = 0; i < capacity && count < capacity && memory[i].id; i++)
    if (result->time - memory[i].time <= sight->lifetime &&
        !myr_find_sighting(merged, result->count, memory[i].id))
      merged[count++] = memory[i];
  for (uint32_t i = 0; i < capacity; i++)
    memory[i] = i < count ? merged[i] : (myr_sighting){0};
}

bool myr_follow_pick(const myr_sight *sight, const myr_watchers *watch, uint32_t row) {
  uint64_t picked = watch->picked(watch->observers->context, row);
  if (picked == watch->held[row].id)
    return false;
  const myr_sighting *seen =
      myr_find_sighting(sightings_of(sight, watch, row), sight->def.memory_capacity, picked);
  watch->held[row] = seen ? *seen : (myr_sighting){0};
  return true;
}

static void update_held(const myr_sight *sight, const myr_watchers *watch, uint32_t row,
                        const myr_look_result *result) {
  myr_sighting *held = &watch->held[row];
  /* A target that was picked after the look began had no ray, so it counts as seen if it was. */
  if (myr_follow_pick(sight, watch, row) && held->id && held->time == watch->observers->looked[row])
    held->time = result->time;
  if (held->id && result->held.id == held->id)
    *held = result->held;
  for (uint32_t i = 0; i < result->count; i++)
    if (result->visible[i].id == held->id)
      *held = (myr_sighting){held->id, result->visible[i].position, result->time};
  if (result->time - held->time > sight->lifetime)
    *held = (myr_sighting){0};
}

void myr_commit_look(const myr_sight *sight, const myr_watchers *watch,
                     const myr_look_result *result) {
  const myr_observers *o = watch->observers;
  uint32_t row = result->row;
  if (row >= o->count || o->ids[row] != result->observer)
    row = o->find_row ? o->find_row(o->context, result->observer) : MYR_NONE;
  /* A look that needed no rays may have overtaken this one. */
  if (row >= o->count ||
      o->looked[row] - result->time - 1 < sight->state.admission.now - result->time)
    return;
  if (watch->held)
    update_held(sight, watch, row, result);
  update_memory(sight, sightings_of(sight, watch, row), result);
  o->looked[row] = result->time;
}

static bool is_gone(const myr_watchers *watch, uint64_t observer, uint64_t id) {
  void *context = watch->observers->context;
  return id && (!watch->locate(context, id, NULL) ||
                (watch->sees && !(watch->sees(context, observer) & watch->category(context, id))));
}

static void forget_in_memory(const myr_watchers *watch, uint32_t row, myr_sighting *memory,
                             uint32_t capacity) {
  uint32_t kept = 0, count = 0;
  for (; count < capacity && memory[count].id; count++)
    if (!is_gone(watch, watch->observers->ids[row], memory[count].id))
      memory[kept++] = memory[count];
  while (kept < count)
    memory[kept++] = (myr_sighting){0};
}

/* A round skips what is further than its finds, so it cannot simply go on without one of them. */
static void forget_in_long_look(const myr_sight *sight, const myr_watchers *watch,
                                myr_long_look *look) {
  const myr_kept_find *finds = myr_finds_of(sight, look);
  if (is_gone(watch, look->from.observer, look->held.id))
    look->held.id = 0;
  for (uint32_t i = 0; i < look->found_count; i++)
    look->must_repeat |= is_gone(watch, look->from.observer, finds[i].id);
}

typedef struct forgetting {
  const myr_sight *sight;
  const myr_watchers *watch;
  myr_suspects suspects;
} forgetting;

static MYR_FORCE_INLINE bool holds_suspect(myr_suspects suspects, const myr_sighting *memory,
                                           uint32_t capacity) {
  uint64_t any = !suspects.words;
  for (uint32_t i = 0; suspects.words && i < capacity; i++)
    any |= suspects.words[memory[i].id / 64 & suspects.word_mask] >> memory[i].id % 64 & 1;
  return any;
}

static void forget_in_rows(void *data, uint32_t begin, uint32_t end) {
  const forgetting f = *(const forgetting *)data;
  const uint32_t capacity = f.sight->def.memory_capacity;
  myr_sighting *memory = sightings_of(f.sight, f.watch, begin), *held = f.watch->held;
  for (uint32_t row = begin; row < end; row++, memory += capacity)
    if (holds_suspect(f.suspects, memory, capacity))
      forget_in_memory(f.watch, row, memory, capacity);
  for (uint32_t row = begin; held && row < end; row++)
    if (holds_suspect(f.suspects, &held[row], 1))
      forget_in_memory(f.watch, row, &held[row], 1);
}

void myr_sight_forget_gone(myr_sight *sight, const myr_watchers *watch, myr_suspects suspects,
                           const myr_jobs *jobs) {
  enum { ROWS_A_JOB = 2048 };
  const myr_sight_state *state = &sight->state;
  myr_parallel_for(jobs, watch->observers->count, ROWS_A_JOB, forget_in_rows,
                   &(forgetting){sight, watch, suspects});
  for (uint32_t ticket = state->oldest; ticket != state->end; ticket++)
    if (is_gone(watch, myr_ray_at(sight, ticket)->observer, myr_ray_at(sight, ticket)->target.id))
      myr_ray_at(sight, ticket)->flags |= MYR_RAY_TARGET_GONE;
  for (uint32_t i = state->first_look; i != state->end_look; i++)
    forget_in_long_look(sight, watch, myr_long_look_at(sight, i));
}
