/* Serving the queues that have changed, and showing their members where to stand. */
#include "systems/place/place.h"

#define RIVAL_REACH 12.0F  /* pitches */
#define JOINING_ROOM 4.0F  /* pitches beyond the end of a line, at which it is joined */
#define FOLLOWED_MOVE 3.0F /* metres; a use goes on while its place moves by less */

enum { PROMPTED = 2 }; /* those at the head move up at once, and the rest when they next decide */

typedef struct member_row {
  myr_population *p;
  uint32_t row;
} member_row;

static member_row row_of_waiter(const myr_world *world, const myr_waiter *waiter) {
  myr_population *p = myr_population_of(world, waiter->holder);
  return (member_row){p, p->row_of[myr_slot_of(waiter->holder)]};
}

/* So that a line keeps its shape as members of different sizes come and go. */
static float radius_to_allow(const myr_population *p, uint32_t row) {
  return myr_max(myr_radii_of(&p->def).most, p->radius[row]);
}

/* ---- After an edit ---- */

static void follow_place(myr_population *p, uint32_t row, uint32_t number) {
  myr_user *own = &myr_users_of(p)->own[row];
  uint32_t phase = myr_users_of(p)->phases[row];
  myr_stand stand = myr_stand_of(p->world, number, radius_to_allow(p, row));
  myr_vec3 spot = phase >= MYR_USE_CALLED ? myr_user_spot(&stand, own->position) : stand.centre;
  float moved = myr_distance3(spot, own->spot);
  if (phase == MYR_USE_QUEUED || moved == 0)
    return;
  if (phase >= MYR_USE_CALLED && moved > FOLLOWED_MOVE) {
    myr_set_use(p, row, MYR_USE_QUEUED, number);
    return;
  }
  if (phase == MYR_USE_CALLED)
    myr_renew_lease(&myr_places_of(p->world)->leases, myr_slot_of_user(p, row), MYR_VERY_LARGE,
                    p->world->state.now);
  myr_send_to_spot(p, row, spot, false);
}

static void hear_of_edit(myr_population *p, uint32_t row, uint32_t number) {
  const myr_users *all = myr_users_of(p);
  if (!myr_may_use(p, row, &myr_places_of(p->world)->summaries[number]))
    myr_choose_again(p, row);
  else if (all->phases[row] >= MYR_USE_CALLED && !myr_has_slot(p, row))
    myr_set_use(p, row, MYR_USE_QUEUED, number);
  else
    follow_place(p, row, number);
}

/* ---- One queue ---- */

typedef struct rival_search {
  const myr_places *places;
  uint32_t own, count;
  myr_neighbour nearest[MYR_MOST_RIVALS];
} rival_search;

static void note_rival(void *context, uint32_t shape, float distance) {
  rival_search *s = context;
  uint32_t number = (uint32_t)s->places->hash->shapes[shape].id;
  if (number != s->own)
    myr_keep_nearest(s->nearest, &s->count, MYR_MOST_RIVALS, (myr_neighbour){number, distance});
}

/* One that is behind a wall or on another floor is none. */
static void find_rivals(const myr_places *places, uint32_t number, myr_stand *stand) {
  rival_search s = {.places = places, .own = number};
  myr_each_place_near(places, stand->centre, myr_standing_pitch(stand->radius) * RIVAL_REACH,
                      MYR_ALL_CATEGORIES, note_rival, &s);
  for (uint32_t i = 0; i < s.count; i++) {
    myr_vec3 at = places->summaries[s.nearest[i].index].position;
    if (myr_ground_find_open(stand->ground, stand->radius, &at) &&
        myr_ground_can_walk_to(stand->ground, stand->centre, at, 0))
      stand->rivals[stand->rival_count++] = at;
  }
}

static uint32_t free_slots_of(const myr_place_summary *place) {
  return place->capacity - myr_min_u32(place->load.called + place->load.users, place->capacity);
}

/* One who is passed over for being further off keeps its turn. Returns how many are left. */
static uint32_t call_those_at_hand(myr_world *world, const myr_stand *stand, myr_waiter *queue,
                                   uint32_t length) {
  myr_places *places = myr_places_of(world);
  uint32_t number = (uint32_t)queue->queue, left = 0;
  myr_place_state *state = &places->states[number];
  for (uint32_t i = 0; i < length; i++) {
    member_row m = row_of_waiter(world, &queue[i]);
    if (!free_slots_of(&places->summaries[number]) || m.p->state.paused ||
        !myr_is_at_hand(stand, myr_position(m.p, m.row)) ||
        !myr_serve_queue(&places->leases, state->first_slot, stand->capacity, &queue[i], 1,
                         world->state.now)) {
      queue[left++] = queue[i];
      continue;
    }
    myr_user *own = &myr_users_of(m.p)->own[m.row];
    myr_set_use(m.p, m.row, MYR_USE_CALLED, number);
    own->position = queue[i].slot - state->first_slot;
    myr_send_to_spot(m.p, m.row, myr_user_spot(stand, own->position), true);
    state->last_call = world->state.now;
  }
  return left;
}

static void give_queue_spot(member_row m, myr_vec3 spot, uint32_t flag) {
  myr_user *own = &myr_users_of(m.p)->own[m.row];
  own->flags = (uint8_t)((own->flags & ~(uint32_t)(MYR_USER_STANDS_BY | MYR_USER_SUMMONED)) | flag);
  if (myr_distance3_squared(spot, own->spot) > 0 || flag == MYR_USER_SUMMONED)
    myr_send_to_spot(m.p, m.row, spot, own->position < PROMPTED || flag);
}

/* A free slot that nobody is near enough for is made for by the first in the queue, who has no
 * lease until it gets there. */
static void line_up(myr_world *world, const myr_stand *stand, const myr_waiter *queue,
                    uint32_t length) {
  myr_places *places = myr_places_of(world);
  uint32_t number = (uint32_t)queue->queue, vacant = free_slots_of(&places->summaries[number]);
  myr_vec3 spots[MYR_LONGEST_LINE];
  uint32_t in_line = myr_lay_line(stand, myr_min_u32(length, MYR_LONGEST_LINE), spots), taken = 0;
  float pitch = myr_standing_pitch(stand->radius);
  float end = in_line ? myr_distance(myr_flat(spots[in_line - 1]), myr_flat(stand->centre))
                      : myr_users_extent(stand->radius, stand->capacity);
  for (uint32_t i = 0; i < length; i++) {
    member_row m = row_of_waiter(world, &queue[i]);
    myr_user *own = &myr_users_of(m.p)->own[m.row];
    own->position = i;
    if (vacant && !m.p->state.paused) {
      vacant--;
      give_queue_spot(m, stand->centre, MYR_USER_SUMMONED);
    } else if (taken < in_line) {
      give_queue_spot(m, spots[taken++], 0);
    } else if (!(own->flags & MYR_USER_STANDS_BY) ||
               places->states[number].ground_version != myr_ground_version(world->ground)) {
      myr_vec3 spot = myr_waiting_spot(stand, myr_position(m.p, m.row), end + pitch * 2,
                                       myr_mix(0, queue[i].holder));
      give_queue_spot(m, spot, MYR_USER_STANDS_BY);
    }
  }
  places->states[number].reach =
      myr_min(end + pitch * (JOINING_ROOM + sqrtf((float)(length - in_line))), MYR_MAX_PLACE);
  places->states[number].ground_version = myr_ground_version(world->ground);
}

static void serve_place(myr_world *world, myr_waiter *queue, uint32_t length) {
  uint32_t number = (uint32_t)queue->queue;
  float radius = 0;
  for (uint32_t i = 0; i < length; i++) {
    member_row m = row_of_waiter(world, &queue[i]);
    radius = myr_max(radius, radius_to_allow(m.p, m.row));
  }
  myr_stand stand = myr_stand_of(world, number, radius);
  length = call_those_at_hand(world, &stand, queue, length);
  if (!length)
    return;
  find_rivals(myr_places_of(world), number, &stand);
  line_up(world, &stand, queue, length);
}

/* ---- All of them ---- */

size_t myr_queue_scratch_size(const myr_world *world) {
  size_t members = 0;
  for (uint32_t i = 0; world->def.place_capacity && i < world->population_count; i++)
    members += world->populations[i]->def.capacity;
  return members * sizeof(myr_waiter);
}

static uint32_t list_waiters(myr_population *p, myr_waiter *waiters) {
  const myr_place_state *states = myr_places_of(p->world)->states;
  const myr_users *all = myr_users_of(p);
  uint32_t count = 0;
  for (uint32_t row = 0, live = myr_live(p); row < live; row++) {
    uint32_t number = all->places[row] - 1;
    if (number == MYR_NONE || !states[number].changes)
      continue;
    if (states[number].changes & MYR_PLACE_EDITED)
      hear_of_edit(p, row, number);
    if (all->phases[row] == MYR_USE_QUEUED)
      waiters[count++] =
          (myr_waiter){number, p->ids[row], p->world->state.now - all->own[row].since, MYR_NONE};
  }
  return count;
}

void myr_serve_queues(myr_world *world) {
  myr_places *places = myr_places_of(world);
  myr_waiter *waiters = world->scratch.bytes;
  uint32_t count = 0;
  if (!myr_placing_of(world)->has_changes)
    return;
  myr_index_places(places);
  for (uint32_t i = 0; i < world->population_count; i++)
    count += list_waiters(world->populations[i], waiters + count);
  myr_sort_waiters(waiters, count);
  for (uint32_t first = 0, length; first < count; first += length) {
    length = myr_queue_length(waiters + first, count - first);
    serve_place(world, waiters + first, length);
  }
  for (uint32_t number = 0; number < places->capacity; number++)
    places->states[number].changes = 0;
  myr_placing_of(world)->has_changes = false;
}
