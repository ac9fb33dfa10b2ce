/* Looks that need more than one batch of rays, and so may last several ticks.
 *
 * Targets move meanwhile. If a look went on outwards from the distance that it had reached, a
 * target could step inside that distance and never be tested. So it works in rounds. A round tests
 * everything within its radius in order of id, which no movement changes, and skips only what is
 * further than all that the memory will hold. If that does not fill the memory, the next round has
 * at least twice the radius. The last one covers the whole range. */
#include "base/hash.h"
#include "sense/sight.h"

#include <string.h>

/* The first try may have had only what other looks left of a budget. */
enum { MOST_TRIES = 2 };

/* The first batch counts as a round that is over. `radius` is as far as it went. */
void myr_open_long_look(myr_sight *sight, const myr_viewpoint *from, uint32_t row, float radius) {
  myr_long_look *look = myr_long_look_at(sight, sight->state.end_look++);
  *look = (myr_long_look){.from = *from,
                          .held.time = sight->state.admission.now,
                          .row = row,
                          .radius = radius,
                          .is_round_over = true};
  memset(myr_finds_of(sight, look), 0, sight->def.memory_capacity * sizeof *sight->finds);
}

static bool is_answered(const myr_sight *sight, const myr_long_look *look) {
  return look->is_round_over && !look->must_repeat &&
         (look->found_count == sight->def.memory_capacity || look->is_last_round);
}

/* Adds what the look has found before to `result`, and keeps the best of both. */
static void merge_finds(const myr_sight *sight, myr_long_look *look, myr_look_result *result) {
  myr_kept_find *kept = myr_finds_of(sight, look);
  for (uint32_t i = 0; i < look->found_count; i++)
    myr_keep_nearest_find(result->visible, &result->count, sight->def.memory_capacity,
                          &(myr_find){kept[i].id, kept[i].position, kept[i].distance, 0});
  for (uint32_t i = 0; i < result->count; i++)
    kept[i] = (myr_kept_find){result->visible[i].id, result->visible[i].position,
                              result->visible[i].distance};
  look->found_count = (uint8_t)result->count;
  if (result->held.id)
    look->held = result->held;
  result->held = look->held;
}

bool myr_settle_long_look(myr_sight *sight, myr_look_result *result) {
  myr_long_look *look = myr_long_look_at(sight, sight->state.first_waiting++);
  merge_finds(sight, look, result);
  if (!is_answered(sight, look))
    return false;
  look->from.observer = 0;
  return true;
}

static void start_round(myr_long_look *look, const myr_look *view) {
  myr_find next;
  if (!look->must_repeat) {
    bool has_more = myr_look_nearest(view, look->radius, &next, 1);
    look->radius = has_more ? next.distance * 2 : look->from.range;
    look->is_last_round = !myr_look_nearest(view, look->radius, &next, 1);
  }
  if (look->is_last_round)
    look->radius = look->from.range;
  look->last_id = look->last_part = 0;
  look->found_count = look->is_round_over = look->must_repeat = 0;
}

/* Writes the round's next targets, nearest first, and returns how many. */
static uint32_t next_batch(const myr_sight *sight, myr_long_look *look, const myr_look *view,
                           uint32_t most, myr_find batch[MYR_LARGEST_BATCH + 1]) {
  uint32_t capacity = sight->def.memory_capacity, sorted = 0;
  float reach = look->found_count == capacity ? myr_finds_of(sight, look)[capacity - 1].distance
                                              : look->radius;
  uint32_t count = myr_look_by_id(
      view, reach, &(myr_find){.id = look->last_id, .part = look->last_part}, batch, most + 1);
  look->is_round_over = count <= most;
  count = myr_min_u32(count, most);
  if (count) {
    look->last_id = batch[count - 1].id;
    look->last_part = batch[count - 1].part;
  }
  while (sorted < count) {
    myr_find next = batch[sorted];
    myr_keep_nearest_find(batch, &sorted, count, &next);
  }
  return count;
}

/* Moves the first look to the back of the ring, where it waits for its batch. */
static void queue_again(myr_sight *sight, const myr_find *batch, uint32_t count) {
  const myr_long_look *look = myr_long_look_at(sight, sight->state.first_look);
  myr_long_look *moved = myr_long_look_at(sight, sight->state.end_look++);
  memmove(moved, look, sizeof *look);
  memmove(myr_finds_of(sight, moved), myr_finds_of(sight, look),
          sight->def.memory_capacity * sizeof *sight->finds);
  myr_queue_batch(sight,
                  (myr_queued_ray){.target.time = look->held.time,
                                   .observer = look->from.observer,
                                   .from = look->from.eye,
                                   .row = look->row,
                                   .flags = MYR_RAY_OF_LONG_LOOK},
                  batch, count);
}

static void finish_without_rays(const myr_sight *sight, const myr_watchers *watch,
                                myr_long_look *look) {
  myr_look_result result = {look->from.observer, look->row, .time = look->held.time};
  merge_finds(sight, look, &result);
  myr_commit_look(sight, watch, &result);
}

static void resume_first_look(myr_sight *sight, const myr_watchers *watch, uint32_t most) {
  myr_long_look *look = myr_long_look_at(sight, sight->state.first_look);
  const myr_look view = {look->from, myr_optics_of(sight, watch, look->from.observer),
                         watch->targets};
  myr_find batch[MYR_LARGEST_BATCH + 1];
  uint32_t count = 0;
  while (!count && !is_answered(sight, look)) {
    if (look->is_round_over || look->must_repeat)
      start_round(look, &view);
    count = next_batch(sight, look, &view, most, batch);
  }
  if (count)
    queue_again(sight, batch, count);
  else
    finish_without_rays(sight, watch, look);
}

/* With the ground at hand, a whole new search takes far fewer rays than rounds do. */
static void try_in_one_go(const myr_sight *sight, const myr_watchers *watch, myr_long_look *look,
                          myr_ground ground, uint32_t *rays_left) {
  myr_look_result result = {look->from.observer, look->row, .time = look->held.time,
                            .held = look->held};
  result.count = myr_look_visible(
      &(myr_look){look->from, myr_optics_of(sight, watch, look->from.observer), watch->targets},
      ground, result.visible, sight->def.memory_capacity, rays_left);
  if (result.count == MYR_NONE) {
    look->failed_tries++;
    return;
  }
  myr_commit_look(sight, watch, &result);
  look->from.observer = 0;
}

void myr_skip_finished_looks(myr_sight *sight) {
  myr_sight_state *state = &sight->state;
  while (state->first_look != state->first_waiting &&
         !myr_long_look_at(sight, state->first_look)->from.observer)
    state->first_look++;
}

uint32_t myr_sight_resume_looks(myr_sight *sight, const myr_watchers *watch,
                                const myr_ground *ground, uint32_t max_waiting) {
  myr_sight_state *state = &sight->state;
  uint32_t rays_left = max_waiting;
  for (myr_skip_finished_looks(sight);
       state->first_look != state->first_waiting && state->end - state->untaken < rays_left;
       myr_skip_finished_looks(sight)) {
    myr_long_look *look = myr_long_look_at(sight, state->first_look);
    if (ground && look->failed_tries < MOST_TRIES) {
      try_in_one_go(sight, watch, look, *ground, &rays_left);
    } else if (myr_ring_room(sight) >= sight->def.candidates) {
      resume_first_look(sight, watch, myr_min_u32(myr_ring_room(sight), MYR_LARGEST_BATCH));
      state->first_look++;
    } else {
      break;
    }
  }
  return max_waiting - rays_left;
}

/* ---- An observer starts no look while it has a long one, or they would starve each other ---- */

/* Where the observer is in the set, or would go. */
static uint64_t *busy_slot(const myr_sight *sight, uint64_t observer) {
  uint32_t mask = sight->look_mask * 2 + 1, at = (uint32_t)myr_mix(observer, 0) & mask;
  while (sight->busy[at] && sight->busy[at] != observer)
    at = (at + 1) & mask;
  return &sight->busy[at];
}

void myr_list_busy(myr_sight *sight) {
  if (sight->any_busy)
    memset(sight->busy, 0, (sight->look_mask + (size_t)1) * 2 * sizeof *sight->busy);
  sight->any_busy = false;
  for (uint32_t i = sight->state.first_look; i != sight->state.end_look; i++) {
    uint64_t observer = myr_long_look_at(sight, i)->from.observer;
    *busy_slot(sight, observer) = observer;
    sight->any_busy |= observer != 0;
  }
}

bool myr_is_busy(const myr_sight *sight, uint64_t observer) {
  return *busy_slot(sight, observer) != 0;
}
