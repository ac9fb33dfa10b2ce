/* The keeper of a `use` node. It only leaves orders, and walks to the spot that it is given. */
#include "systems/place/place.h"
#include "systems/walk/walk.h"

enum { USE_PLACE, USE_AT, USE_OWN };
enum { REVIEW_INTERVAL = MYR_TIME_UNITS_PER_SECOND * 6 };

/* The indexes were brought up to date when the tick began. */
static bool is_name_of_place(const myr_places *places, uint64_t name) {
  for (uint32_t probes = 0, number;
       (number = myr_next_keyed_place(places, myr_owner_key(0, name), &probes)) != MYR_NONE;)
    if (places->summaries[number].name == name)
      return true;
  return false;
}

static void plan_review(const myr_population *p, uint32_t row) {
  myr_time now = p->world->state.now;
  myr_users_of(p)->own[row].review_due =
      now + myr_time_jitter(REVIEW_INTERVAL, (uint32_t)myr_mix(p->ids[row], now));
}

static void start_use(const myr_task_batch *batch) {
  const myr_population *p = batch->host;
  const myr_users *all = myr_users_of(p);
  const myr_argument *a = batch->arguments;
  uint64_t kind = myr_place_key(a[USE_PLACE].text), name = myr_place_key(a[USE_AT].text);
  bool is_named = all->phases && name && is_name_of_place(myr_places_of(p->world), name);
  for (uint32_t i = 0; all->phases && i < batch->count; i++) {
    uint32_t row = batch->rows[i];
    myr_user *own = &all->own[row];
    bool has_point = !is_named && a[USE_AT].places[i].known;
    own->kind = kind;
    own->name = has_point ? 0 : name;
    own->point = has_point ? a[USE_AT].places[i].position : (myr_vec3){0};
    own->flags = (uint8_t)((has_point ? MYR_USER_HAS_POINT : 0) |
                           (a[USE_OWN].numbers[i] != 0 ? MYR_USER_WILL_OWN : 0));
    own->shunned = own->setbacks = own->switches = 0;
    all->orders[row] = MYR_USE_LEAVE | MYR_USE_BEGIN;
    plan_review(p, row);
  }
}

/* Those who wait look towards it, and its users the way that it faces. */
static void face_place(const myr_population *p, uint32_t row) {
  const myr_users *all = myr_users_of(p);
  const myr_walkers *w = myr_walkers_of(p);
  const myr_place_record *place = &myr_places_of(p->world)->records[all->places[row] - 1];
  myr_vec2 way = myr_sub2(myr_flat(place->position), myr_walker_at(w, row));
  if (all->phases[row] == MYR_USE_USING && place->has_facing)
    way = myr_direction(place->facing);
  else if (myr_length2(way) > p->radius[row] * 2)
    way = myr_unit2(way);
  else
    return;
  w->facing_x[row] = way.x;
  w->facing_z[row] = way.z;
}

/* One who is stuck in a queue keeps its turn, and tries again. */
static void walk_to_spot(const myr_task_batch *batch, uint32_t i) {
  const myr_population *p = batch->host;
  const myr_users *all = myr_users_of(p);
  const myr_walkers *w = myr_walkers_of(p);
  uint32_t row = batch->rows[i], phase = all->phases[row];
  myr_user *own = &all->own[row];
  bool makes_for_centre = phase == MYR_USE_COMING || own->flags & MYR_USER_SUMMONED;
  float radii = makes_for_centre ? 6 : own->flags & MYR_USER_STANDS_BY ? 3 : 0.5F;
  if (phase >= MYR_USE_CALLED &&
      !myr_ground_can_walk(myr_walker_ground(w, row), myr_flat(own->spot), myr_flat(own->spot),
                           p->radius[row]))
    radii = 1.5F; /* it is against a wall */
  myr_walk walk = {own->spot, p->radius[row] * radii,
                   own->flags & MYR_USER_STANDS_BY ? MYR_WALK_FLAG_PACK : 0, 0};
  myr_result result = myr_walk_step(w, row, &walk, batch->dt[i]);
  if (result == MYR_SUCCEEDED && phase != MYR_USE_CALLED) {
    own->flags &= (uint8_t)~MYR_USER_WALKS;
    all->orders[row] |= makes_for_centre ? MYR_USE_ARRIVE : 0;
    face_place(p, row);
  } else if (result == MYR_FAILED && phase == MYR_USE_COMING) {
    all->orders[row] |= MYR_USE_SHUN;
  } else if (result == MYR_FAILED && w->status[row] != MYR_WALK_STUCK) {
    all->orders[row] |= own->flags & MYR_USER_SUMMONED ? MYR_USE_SHUN : MYR_USE_REVIEW;
    own->flags &= (uint8_t)~MYR_USER_WALKS;
  }
}

static myr_result keep_use(const myr_task_batch *batch, uint32_t i) {
  const myr_population *p = batch->host;
  const myr_users *all = myr_users_of(p);
  uint32_t row = batch->rows[i], phase = all->phases[row];
  const myr_user *own = &all->own[row];
  if (all->orders[row] & MYR_USE_BEGIN)
    return MYR_RUNNING;
  if (phase == MYR_USE_NONE)
    return MYR_FAILED;
  if (own->flags & MYR_USER_WALKS && myr_may_move(batch, i))
    walk_to_spot(batch, i);
  else if (phase == MYR_USE_CHOOSING && myr_may_move(batch, i))
    myr_walk_stop(myr_walkers_of(p), row);
  if (phase <= MYR_USE_QUEUED && myr_time_reached(p->world->state.now, own->review_due)) {
    all->orders[row] |= MYR_USE_REVIEW;
    plan_review(p, row);
  }
  return MYR_RUNNING;
}

static void step_use(const myr_task_batch *batch) {
  const myr_users *all = myr_users_of(batch->host);
  for (uint32_t i = 0; all->phases && i < batch->count; i++)
    MYR_PREFETCH(&all->own[batch->rows[i]].flags);
  for (uint32_t i = 0; i < batch->count; i++)
    batch->results[i] = all->phases ? keep_use(batch, i) : MYR_FAILED;
}

static void cancel_use(const myr_task_batch *batch) {
  const myr_users *all = myr_users_of(batch->host);
  for (uint32_t i = 0; all->phases && i < batch->count; i++)
    all->orders[batch->rows[i]] = MYR_USE_LEAVE;
}

static bool explain_use(const myr_population *p, uint32_t row, const char *name, myr_text *text) {
  const myr_users *all = myr_users_of(p);
  (void)name;
  if (!all->phases || all->phases[row] < MYR_USE_COMING) {
    myr_text_add(text, all->phases ? "it is choosing a place" : "this world has no places");
    return true;
  }
  uint32_t number = all->places[row] - 1;
  const myr_place_record *place = &myr_places_of(p->world)->records[number];
  static const char *const doings[] = {"on its way to", "in the queue for", "stepping up to",
                                       "using"};
  myr_text_add(text, "it is %s the %s ", doings[all->phases[row] - MYR_USE_COMING], place->kind);
  if (*place->name)
    myr_text_add(text, "'%s'", place->name);
  else
    myr_text_add(text, "at (%g, %g)", (double)place->position.x, (double)place->position.z);
  if (all->phases[row] == MYR_USE_QUEUED)
    myr_text_add(text, ", with %u ahead of it, and has waited %.0f s", all->own[row].position,
                 (double)myr_seconds(p->world->state.now - all->own[row].since));
  return true;
}

static myr_status bind_use(myr_population *p, myr_binding *b, const myr_bound_node *node,
                           myr_error *error) {
  MYR_TRY(myr_bind_for_walkers(p, b, node, error));
  return myr_reserve_paths(p, b, error);
}

static const myr_argument_spec use_arguments[] = {
    {.name = "place", .type = MYR_ARGUMENT_TEXT},
    {.name = "at", .type = MYR_ARGUMENT_POINT, .choices = myr_name_or_point_marker},
    {.name = "own", .type = MYR_ARGUMENT_NUMBER}};

const myr_builtin_task myr_use_task = {
    .def = {.name = "use",
            .start = start_use,
            .step = step_use,
            .cancel = cancel_use,
            .arguments = use_arguments,
            .argument_count = MYR_COUNT_OF(use_arguments),
            .thread_safe = true},
    .help = {"Goes to a place, waits its turn, and runs its child while it has the place.",
             {{.text = "A kind of place. It takes its own, or else the one where it would be "
                       "served soonest."},
              {.text = "One place: its name, or a point that it is the nearest to."},
              {.text = "Whether it takes a place that nobody wants as its own, if it has none."}}},
    .bind = bind_use,
    .explain_stillness = explain_use};
