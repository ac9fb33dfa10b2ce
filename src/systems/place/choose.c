/* Choosing the place at which a member can expect to be served soonest.
 *
 * A straight line gives each place the least that it could cost. The cheapest few by that have
 * their ways measured, until none that is left could do better. */
#include "systems/place/place.h"
#include "systems/walk/walk.h"

#include <string.h>

/* In seconds: */
#define UNKNOWN_TURN 60.0F   /* long, so that members spread out */
#define WORTH_SWITCHING 3.0F /* beside a quarter of what it costs to stay */
#define SHORT_WALK 5.0F      /* after which half of those who are on their way are there first */

#define FIRST_RING 10.0F /* metres */

enum {
  SHORTLIST = 6,
  ENOUGH_SEEN = 24 /* after which it looks further only for a place that is idle */
};

typedef struct chooser {
  myr_population *p;
  uint32_t row, current; /* the place that it has, or MYR_NONE */
  const myr_places *places;
  const myr_user *own;
  myr_vec3 from;
  float seconds_a_metre;
  float usual_turn; /* seconds, for a place where no use has ended yet */
  float limit;      /* a place must cost less */
  float inner;      /* metres, within which all have been offered */
  bool is_cut_off;  /* from some place that would have done */
  bool will_own;    /* it is to take a place as its own, and has none yet */
  bool checks_ways; /* as it offers them, and not only those on the shortlist */
  uint32_t offered, matching, seen, count;
  myr_neighbour shortlist[SHORTLIST]; /* by the least that each could cost */
} chooser;

static bool is_idle(const myr_world *world, const myr_place_summary *place) {
  const myr_place_load *load = &place->load;
  return !(load->coming | load->queued | load->called | load->users) && !myr_is_owned(world, place);
}

static float expected_wait(const chooser *c, uint32_t number, float ahead) {
  const myr_place_summary *place = &c->places->summaries[number];
  float turns =
      ahead + (float)(place->load.called + place->load.users + 1) - (float)place->capacity;
  if (turns <= 0)
    return 0;
  const myr_place_state *state = &c->places->states[number];
  float turn = state->turn_seconds > 0 ? state->turn_seconds : c->usual_turn;
  if (place->load.users == place->capacity) /* one use may be going on for far longer */
    turn = myr_max(turn, myr_seconds(c->p->world->state.now - state->last_call));
  return turns * turn / (float)place->capacity;
}

static float cost_of_place(const chooser *c, uint32_t number, float metres) {
  const myr_place_load *load = &c->places->summaries[number].load;
  float walk = metres * c->seconds_a_metre;
  float coming = (float)(load->coming - (number == c->current)) * walk / (walk + SHORT_WALK);
  return walk + expected_wait(c, number, (float)load->queued + coming);
}

/* FLT_MAX if there is none. The host's routes are not asked for, and count as straight. */
static float metres_to_walk(const chooser *c, uint32_t number) {
  myr_ground ground = myr_walkers_of(c->p)->foreseen;
  myr_journey j = myr_journey_to_place(c->p, c->row, number);
  myr_way way = myr_ground_way(ground, &j);
  float straight = myr_ground_distance(ground, j.from, j.to);
  if (way == MYR_WAY_NONE)
    return FLT_MAX;
  if (way == MYR_WAY_STRAIGHT || ground.has_host_routes || (c->seen == 1 && c->current == MYR_NONE))
    return straight;
  return myr_measure_way(myr_placing_of(c->p->world)->finder, ground.terrain, &j, &(uint32_t){0});
}

static void offer_place(chooser *c, uint32_t number, float metres) {
  const myr_place_summary *place = &c->places->summaries[number];
  bool is_own = place->owner == c->p->ids[c->row];
  c->matching += (!c->own->kind || place->kind == c->own->kind) &&
                 (!c->own->name || place->name == c->own->name);
  if (!myr_may_use(c->p, c->row, place) || number == c->current ||
      (c->will_own && !is_own && !is_idle(c->p->world, place)))
    return;
  float cost = c->own->flags & MYR_USER_HAS_POINT ? metres * c->seconds_a_metre
                                                  : cost_of_place(c, number, metres);
  bool is_listed =
      cost < c->limit && (c->count < SHORTLIST || cost <= c->shortlist[SHORTLIST - 1].distance);
  if (number + 1 == c->own->shunned ||
      (is_listed && c->checks_ways && !myr_can_reach_place(c->p, c->row, number))) {
    c->is_cut_off = true;
    return;
  }
  c->seen++;
  if (is_listed)
    myr_keep_nearest(c->shortlist, &c->count, SHORTLIST, (myr_neighbour){number, cost});
}

static void offer_found_place(void *context, uint32_t shape, float distance) {
  chooser *c = context;
  c->offered++;
  if (distance > c->inner)
    offer_place(c, (uint32_t)c->places->hash->shapes[shape].id, distance);
}

static uint32_t *idle_count(const myr_world *world, uint64_t kind) {
  myr_placing *placing = myr_placing_of(world);
  if (placing->idle[0] == MYR_NONE) {
    memset(placing->idle, 0, sizeof placing->idle);
    for (const myr_place_summary *s = placing->places.summaries;
         s < placing->places.summaries + placing->places.top; s++)
      placing->idle[myr_kind_category(s->kind)] += s->capacity && is_idle(world, s);
  }
  return &placing->idle[myr_kind_category(kind)];
}

static bool may_stop(const chooser *c, float reach) {
  float bar = c->count == SHORTLIST ? c->shortlist[SHORTLIST - 1].distance : c->limit;
  if (reach * c->seconds_a_metre >= bar || reach > MYR_MAX_PLACE)
    return true;
  if (c->will_own && c->matching && !*idle_count(c->p->world, c->own->kind))
    return true;
  return c->seen >= ENOUGH_SEEN &&
         (!*idle_count(c->p->world, c->own->kind) ||
          (c->count && reach * c->seconds_a_metre >= c->shortlist[0].distance));
}

static void offer_by_kind(chooser *c) {
  const myr_spatial_hash *hash = c->places->hash;
  uint32_t category = myr_kind_category(c->own->kind);
  uint32_t categories = c->own->kind ? 1U << category : MYR_ALL_CATEGORIES;
  uint32_t total = !c->own->kind                   ? hash->count
                   : hash->categories & categories ? hash->layers[category].shape_count
                                                   : 0;
  c->inner = -1;
  do {
    float reach = myr_max(c->inner * 2, FIRST_RING);
    c->offered = 0;
    myr_each_place_near(c->places, c->from, reach, categories, offer_found_place, c);
    c->inner = reach;
  } while (c->offered < total && !may_stop(c, c->inner));
}

/* Those with a name, or else those of an owner. */
static void offer_by_key(chooser *c, uint64_t owner) {
  uint64_t key = myr_owner_key(owner, owner ? c->own->kind : c->own->name);
  for (uint32_t probes = 0, number;
       (number = myr_next_keyed_place(c->places, key, &probes)) != MYR_NONE;) {
    const myr_place_summary *place = &c->places->summaries[number];
    bool is_new = !owner || place->owner == owner;
    for (uint32_t i = 0; i < c->count; i++)
      is_new &= c->shortlist[i].index != number;
    if (is_new)
      offer_place(c, number, myr_ground_distance(c->p->world->ground, c->from, place->position));
  }
}

static uint32_t best_of_shortlist(chooser *c) {
  uint32_t best = MYR_NONE;
  float least = c->limit;
  if (c->own->flags & MYR_USER_HAS_POINT) { /* no other will do */
    c->is_cut_off |= c->count != 0;
    return c->count && myr_can_reach_place(c->p, c->row, c->shortlist[0].index)
               ? c->shortlist[0].index
               : MYR_NONE;
  }
  for (uint32_t i = 0; i < c->count && c->shortlist[i].distance < least; i++) {
    float metres = metres_to_walk(c, c->shortlist[i].index);
    float cost = metres < FLT_MAX ? cost_of_place(c, c->shortlist[i].index, metres) : FLT_MAX;
    c->is_cut_off |= metres == FLT_MAX;
    best = cost < least ? c->shortlist[i].index : best;
    least = myr_min(least, cost);
  }
  return best;
}

static uint32_t best_by_kind(chooser *c) {
  c->count = c->seen = 0;
  offer_by_kind(c);
  return best_of_shortlist(c);
}

/* Nobody gets anywhere new from ground that one who is no larger could have walked to. */
static const myr_place_survey *survey_for(const chooser *c) {
  const myr_placing *placing = myr_placing_of(c->p->world);
  const myr_walkers *w = myr_walkers_of(c->p);
  for (uint32_t i = 0; i < myr_min_u32(placing->survey_count, MYR_PLACE_SURVEYS); i++) {
    const myr_place_survey *s = &placing->surveys[i];
    myr_journey journey = {s->from, c->from, s->radius, 0, s->keys};
    if (s->population == c->p && s->kind == c->own->kind && s->keys == myr_keys_of(w, c->row) &&
        s->radius <= c->p->radius[c->row] &&
        myr_ground_connection(w->foreseen, &journey) == MYR_WAY_ROUTED)
      return s;
  }
  return NULL;
}

static void survey_places(const chooser *c) {
  myr_placing *placing = myr_placing_of(c->p->world);
  myr_place_survey *s = &placing->surveys[placing->survey_count++ % MYR_PLACE_SURVEYS];
  *s = (myr_place_survey){c->p, c->own->kind, c->from, c->p->radius[c->row],
                          .keys = myr_keys_of(myr_walkers_of(c->p), c->row)};
  for (uint32_t number = 0; number < c->places->top && s->count < MYR_MOST_SURVEYED; number++)
    if (c->places->summaries[number].kind == s->kind && myr_can_reach_place(c->p, c->row, number))
      s->numbers[s->count++] = number;
}

static uint32_t best_of_survey(chooser *c, const myr_place_survey *s) {
  c->count = c->seen = 0;
  c->checks_ways = c->is_cut_off = true;
  for (uint32_t i = 0; i < s->count; i++) {
    myr_vec3 position = c->places->summaries[s->numbers[i]].position;
    offer_place(c, s->numbers[i], myr_ground_distance(c->p->world->ground, c->from, position));
  }
  return best_of_shortlist(c);
}

/* Each of a crowd that is shut out of most places would try them all, so the first lists those that
 * are left. */
static uint32_t best_in_reach(chooser *c) {
  const myr_place_survey *survey = survey_for(c);
  if (survey && survey->count < MYR_MOST_SURVEYED)
    return best_of_survey(c, survey);
  uint32_t best = best_by_kind(c);
  if (!c->is_cut_off)
    return best;
  /* Places that are out of reach may have kept a better one off the shortlist. */
  c->checks_ways = true;
  best = best_by_kind(c);
  if (!survey && c->own->kind && c->offered > MYR_MOST_SURVEYED)
    survey_places(c);
  return best;
}

/* A place of its own comes before any other, however far it is. While that is out of reach, it
 * borrows one. */
static uint32_t find_best(chooser *c) {
  uint32_t best = MYR_NONE;
  if (c->own->name || !(c->own->flags & MYR_USER_HAS_POINT)) {
    offer_by_key(c, c->own->name ? 0 : c->p->ids[c->row]);
    best = best_of_shortlist(c);
  }
  if (best != MYR_NONE || c->own->name)
    return best;
  c->will_own &= !c->matching;
  return c->own->flags & MYR_USER_HAS_POINT ? best_by_kind(c) : best_in_reach(c);
}

static float cost_of_staying(const chooser *c) {
  if (myr_users_of(c->p)->phases[c->row] == MYR_USE_QUEUED)
    return expected_wait(c, c->current, (float)c->own->position);
  return cost_of_place(c, c->current,
                       myr_ground_distance(c->p->world->ground, c->from, c->own->spot));
}

static void head_for_place(myr_population *p, uint32_t row, uint32_t number, bool will_own) {
  myr_places *places = myr_places_of(p->world);
  myr_user *own = &myr_users_of(p)->own[row];
  uint32_t *idle = idle_count(p->world, places->summaries[number].kind);
  *idle -= *idle && is_idle(p->world, &places->summaries[number]);
  own->switches = (uint8_t)(own->switches + (myr_users_of(p)->phases[row] != MYR_USE_CHOOSING));
  own->failure = MYR_USE_NO_FAILURE;
  if (will_own && places->summaries[number].owner != p->ids[row])
    myr_give_place(places, number, p->ids[row]);
  myr_set_use(p, row, MYR_USE_COMING, number);
  myr_send_to_spot(p, row, myr_stand_of(p->world, number, p->radius[row]).centre, true);
}

static void choose_place(myr_population *p, uint32_t row) {
  const myr_users *all = myr_users_of(p);
  const myr_user *own = &all->own[row];
  chooser c = {.p = p,
               .row = row,
               .current = all->places[row] - 1,
               .places = myr_places_of(p->world),
               .own = own,
               .from = own->flags & MYR_USER_HAS_POINT ? own->point : myr_position(p, row),
               .seconds_a_metre = 1 / myr_max(p->speed[row], 0.01F),
               .usual_turn = UNKNOWN_TURN,
               .will_own = own->flags & MYR_USER_WILL_OWN,
               .limit = FLT_MAX};
  if (c.current != MYR_NONE) {
    if (c.places->states[c.current].turn_seconds > 0)
      c.usual_turn = c.places->states[c.current].turn_seconds;
    c.limit = cost_of_staying(&c) * 0.75F - WORTH_SWITCHING;
    if (c.limit <= 0 || c.places->summaries[c.current].owner == p->ids[row])
      return;
  }
  myr_index_places(myr_places_of(p->world));
  uint32_t best = find_best(&c);
  if (best != MYR_NONE)
    head_for_place(p, row, best, c.will_own);
  else if (c.current == MYR_NONE)
    myr_fail_use(p, row,
                 c.is_cut_off ? MYR_USE_NO_WAY
                 : c.matching ? MYR_USE_ALL_TAKEN
                              : MYR_USE_NO_SUCH_PLACE);
}

/* Every other order has been carried out by now. */
static uint32_t serve_choosers(void *context, uint32_t claimant, uint32_t allowance) {
  myr_population *p = ((const myr_world *)context)->populations[claimant];
  myr_users *all = myr_users_of(p);
  uint32_t served = 0;
  while (served < allowance && !p->state.paused &&
         myr_next_row_with(all->orders, MYR_USE_CHOOSE, myr_live(p), &all->cursor)) {
    uint32_t row = all->cursor++;
    all->orders[row] = 0;
    if (all->phases[row] >= MYR_USE_CHOOSING && all->phases[row] <= MYR_USE_QUEUED)
      choose_place(p, row);
    served++;
  }
  return served;
}

void myr_serve_choices(myr_world *world) {
  myr_placing_of(world)->idle[0] = MYR_NONE;
  myr_placing_of(world)->survey_count = 0;
  myr_share_budget(world, MYR_WORK_SLOT_SCANS, serve_choosers);
}
