/* The ring of rays: queueing a batch, having it answered, and settling it. */
#include "sense/sight.h"

/* Batches are settled in order, so one ray that the host will never answer would hold up all. */
enum { MOST_REFUSALS = 10 };

void myr_queue_batch(myr_sight *sight, myr_queued_ray model, const myr_find *targets,
                     uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    model.target.id = targets[i].id;
    model.target.position = targets[i].position;
    model.distance = targets[i].distance;
    model.before = (uint8_t)i;
    model.after = (uint8_t)(count - 1 - i);
    *myr_ray_at(sight, sight->state.end++) = model;
    model.flags &= (uint8_t)~MYR_RAY_TO_HELD;
  }
}

static myr_sight_ray ray_of(const myr_sight *sight, uint32_t ticket) {
  const myr_queued_ray *ray = myr_ray_at(sight, ticket);
  return (myr_sight_ray){ray->from, ray->target.position, ray->observer, ray->target.id, ticket};
}

static bool is_open(const myr_sight *sight, uint32_t ticket) {
  return myr_ray_at(sight, ticket)->verdict == MYR_RAY_UNANSWERED;
}

void myr_start_search_for_lost_rays(myr_sight *sight) {
  uint32_t first = sight->state.oldest, end = sight->state.untaken;
  while (first != end && !is_open(sight, first))
    first++;
  while (end != first && is_open(sight, end - 1))
    end--;
  sight->next_lost = sight->first_open = first;
  sight->answered_end = end;
}

static bool was_passed_over(const myr_sight *sight, uint32_t ticket) {
  return ticket - sight->first_open < sight->answered_end - sight->first_open;
}

static bool is_lost(const myr_sight *sight, uint32_t ticket) {
  myr_time waited = sight->state.admission.now - myr_ray_at(sight, ticket)->taken;
  return is_open(sight, ticket) &&
         waited > (was_passed_over(sight, ticket) ? sight->timeout : sight->patience);
}

/* A host that answers the oldest ray when asked again is only overloaded, and refuses none. */
static bool is_refused(const myr_sight *sight, uint32_t ticket) {
  return was_passed_over(sight, ticket) &&
         (ticket == sight->first_open || myr_ray_at(sight, sight->first_open)->refusals > 1);
}

/* Finds the next ray to ask for again. One whose answer cannot matter is settled instead, and so is
 * one that the host keeps refusing. */
static bool find_lost_ray(myr_sight *sight, uint32_t *ticket) {
  const myr_sight_state *state = &sight->state;
  if (sight->next_lost - state->oldest > state->untaken - state->oldest)
    sight->next_lost = state->oldest;
  while (sight->next_lost != state->untaken) {
    myr_queued_ray *ray = myr_ray_at(sight, *ticket = sight->next_lost++);
    if (!is_lost(sight, *ticket))
      continue;
    ray->refusals += is_refused(sight, *ticket);
    if (ray->refusals < MOST_REFUSALS && !(ray->flags & MYR_RAY_TARGET_GONE))
      return true;
    ray->verdict = MYR_RAY_BLOCKED;
  }
  return false;
}

uint32_t myr_sight_take_rays(myr_sight *sight, myr_sight_ray *rays, uint32_t capacity) {
  myr_sight_state *state = &sight->state;
  uint32_t count = 0, ticket;
  for (; count < capacity; count++) {
    if (!find_lost_ray(sight, &ticket)) {
      if (state->untaken == state->end)
        break;
      ticket = state->untaken++;
      sight->next_lost = state->untaken;
    }
    myr_ray_at(sight, ticket)->taken = state->admission.now;
    rays[count] = ray_of(sight, ticket);
  }
  return count;
}

bool myr_sight_next_open_ray(const myr_sight *sight, uint32_t *nth, myr_sight_ray *ray) {
  while (*nth < sight->state.untaken - sight->state.oldest) {
    *ray = ray_of(sight, sight->state.oldest + (*nth)++);
    if (myr_ray_at(sight, ray->ticket)->verdict == MYR_RAY_UNANSWERED)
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

static bool is_sighting(const myr_queued_ray *ray) {
  return ray->verdict == MYR_RAY_CLEAR && !(ray->flags & MYR_RAY_TARGET_GONE);
}

static uint32_t count_sightings(const myr_sight *sight, uint32_t first, uint32_t end) {
  uint32_t count = 0;
  for (; first != end; first++) {
    const myr_queued_ray *ray = myr_ray_at(sight, first);
    count += is_sighting(ray) && !(ray->flags & MYR_RAY_TO_HELD);
  }
  return count;
}

static bool cast_ray(myr_queued_ray *ray, myr_ground ground) {
  bool clear = myr_ground_can_see(ground, ray->from, ray->target.position);
  ray->verdict = clear ? MYR_RAY_CLEAR : MYR_RAY_BLOCKED;
  return clear;
}

uint32_t myr_sight_cast_on(myr_sight *sight, myr_ground ground, uint32_t max_rays) {
  myr_sight_state *state = &sight->state;
  uint32_t cast = 0, ticket;
  for (; cast < max_rays && find_lost_ray(sight, &ticket); cast++)
    cast_ray(myr_ray_at(sight, ticket), ground);
  for (; state->untaken != state->end && cast < max_rays; cast++) {
    myr_queued_ray *ray = myr_ray_at(sight, ticket = state->untaken++);
    bool clear = cast_ray(ray, ground);
    if (!clear ||
        count_sightings(sight, ticket - ray->before, ticket + 1) < sight->def.memory_capacity)
      continue;
    for (uint32_t i = 0; i < ray->after; i++) /* they are further than all that it can keep */
      myr_ray_at(sight, state->untaken++)->verdict = MYR_RAY_BLOCKED;
  }
  return cast;
}

uint32_t myr_sight_cast(myr_sight *sight, const myr_terrain *terrain, uint32_t max_rays) {
  return myr_sight_cast_on(sight, myr_ground_of(terrain), max_rays);
}

static bool can_settle_oldest_batch(const myr_sight *sight) {
  const myr_sight_state *state = &sight->state;
  uint32_t rays = myr_ray_at(sight, state->oldest)->after + 1U;
  if (state->untaken - state->oldest < rays)
    return false;
  for (uint32_t ticket = state->oldest; ticket != state->oldest + rays; ticket++)
    if (myr_ray_at(sight, ticket)->verdict == MYR_RAY_UNANSWERED)
      return false;
  return true;
}

static void settle_oldest_batch(myr_sight *sight, const myr_watchers *watch) {
  const myr_queued_ray *first = myr_ray_at(sight, sight->state.oldest);
  myr_look_result result; /* large, so only its head is set */
  result.observer = first->observer;
  result.row = first->row;
  result.count = 0;
  result.time = first->target.time;
  result.held = (myr_sighting){.time = result.time};
  for (uint32_t i = 0; i <= first->after; i++) {
    const myr_queued_ray *ray = myr_ray_at(sight, sight->state.oldest++);
    if (is_sighting(ray) && ray->flags & MYR_RAY_TO_HELD)
      result.held = ray->target;
    else if (is_sighting(ray) && result.count < sight->def.memory_capacity)
      result.visible[result.count++] =
          (myr_find){ray->target.id, ray->target.position, ray->distance, 0};
  }
  if (!(first->flags & MYR_RAY_OF_LONG_LOOK) || myr_settle_long_look(sight, &result))
    myr_commit_look(sight, watch, &result);
}

void myr_sight_remember_looks(myr_sight *sight, const myr_watchers *watch) {
  while (can_settle_oldest_batch(sight))
    settle_oldest_batch(sight, watch);
}

void myr_sight_remember(myr_sight *sight, const myr_observers *observers) {
  const myr_observers full = myr_read_observers(observers);
  myr_sight_remember_looks(sight, &(myr_watchers){.observers = &full});
}
