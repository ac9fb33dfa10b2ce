#include "systems/place/place.h"

enum { CALL_PATIENCE = MYR_TIME_UNITS_PER_SECOND * 3 };
enum { FAILURE_TOLD_FOR = MYR_TIME_UNITS_PER_SECOND * 2 };

static myr_status create_places(myr_world *world, myr_error *error) {
  myr_placing *placing = myr_placing_of(world);
  uint32_t capacity = world->def.place_capacity;
  MYR_TRY(myr_check_range(capacity, 0, MYR_MAX_PLACE_CAPACITY, "place_capacity", error));
  if (!capacity)
    return MYR_OK;
  placing->arena = myr_arena_make(&world->def.allocator);
  placing->places.has_heights = myr_ground_has_heights(world->ground);
  myr_reserve_places(&placing->places, &placing->arena, capacity, CALL_PATIENCE);
  placing->surveys = MYR_TAKE(&placing->arena, myr_place_survey, MYR_PLACE_SURVEYS);
  if (placing->arena.failed)
    return myr_fail_memory(error, "places");
  return world->terrain ? myr_create_measurer(&world->def.allocator, &placing->finder, error)
                        : MYR_OK;
}

static void destroy_places(myr_world *world) {
  myr_placing *placing = myr_placing_of(world);
  myr_pathfinder_destroy(placing->finder);
  myr_spatial_hash_destroy(placing->places.hash);
  myr_arena_free(&placing->arena);
}

static const myr_field use_phase_fields[] = {{"", 0, 0, MYR_FIELD_WHOLE, 0, MYR_USE_USING}, {0}};
static const myr_field use_order_fields[] = {{"", 0, 0, MYR_FIELD_WHOLE, 0, MYR_USE_CHOOSE * 2 - 1},
                                             {0}};
static const myr_field user_fields[] = {
    MYR_BYTES(myr_user, kind),     MYR_BYTES(myr_user, name),
    MYR_PLACE(myr_user, point),    MYR_PLACE(myr_user, spot),
    MYR_BYTES(myr_user, since),    MYR_BYTES(myr_user, review_due),
    MYR_BYTES(myr_user, shunned),  MYR_BYTES(myr_user, position),
    MYR_BYTES(myr_user, flags),    MYR_WHOLE(myr_user, failure, MYR_USE_NO_WAY),
    MYR_BYTES(myr_user, setbacks), MYR_BYTES(myr_user, switches),
    MYR_BYTES(myr_user, unused),   {0}};

/* A use may end when its member retires, and the slot's next member cannot have one in that tick.
 */
static myr_status add_users(myr_population *p, myr_error *error) {
  myr_users *all = myr_users_of(p);
  uint32_t capacity = p->world->def.place_capacity;
  (void)error;
  if (!capacity)
    return MYR_OK;
  MYR_ADD_COLUMN(p, all->phases, "use_phase", WALKS, use_phase_fields);
  MYR_ADD_COLUMN(p, all->orders, "use_orders", WALKS, use_order_fields);
  MYR_ADD_COLUMN(p, all->places, "used_place", WALKS, myr_any_bytes);
  MYR_ADD_COLUMN(p, all->own, "place_user", WALKS, user_fields);
  myr_expect_events(p, &p->arena, &p->sheets, (myr_event_shape){MYR_EVENT_USE_ENDED, capacity, 2});
  myr_expect_events(p, &p->arena, &p->sheets, (myr_event_shape){MYR_EVENT_USE_BEGAN, capacity, 0});
  myr_expect_events(p, &p->arena, &p->sheets, (myr_event_shape){MYR_EVENT_USE_ENDED, capacity, 2});
  return MYR_OK;
}

static void release_user(myr_population *p, uint32_t row) {
  if (myr_users_of(p)->phases)
    myr_set_use(p, row, MYR_USE_NONE, MYR_NONE);
}

static void displace_user(myr_population *p, uint32_t row) {
  const myr_users *all = myr_users_of(p);
  if (all->phases && all->phases[row] >= MYR_USE_QUEUED &&
      myr_distance3(myr_position(p, row), all->own[row].spot) >
          myr_standing_pitch(p->radius[row]) * 3)
    all->orders[row] |= MYR_USE_STEP_OUT;
}

static void migrate_users(const myr_population *p, const myr_layout *from, const char *minds,
                          const myr_program *program) {
  const myr_users *all = myr_users_of(p);
  for (uint32_t row = 0; all->phases && row < myr_live(p); row++)
    if (all->phases[row] && !(all->orders[row] & MYR_USE_LEAVE) &&
        !(program && myr_keeper_survives(from, minds + (size_t)row * from->mind.state_size, program,
                                         MYR_NODE_USE)))
      all->orders[row] = MYR_USE_LEAVE;
}

/* ---- Stages ---- */

static void prepare_places(myr_world *world) {
  if (!world->def.place_capacity)
    return;
  myr_index_places(myr_places_of(world));
  myr_lapse_leases(&myr_places_of(world)->leases, world->state.now);
}

/* Queues come first, so that those who choose see no place that is gone. */
static void serve_places(myr_world *world) {
  if (!world->def.place_capacity)
    return;
  myr_serve_queues(world);
  myr_serve_choices(world);
}

/* ---- Facts, events and reasons ---- */

static float read_has_place(const myr_population *p, uint32_t row) {
  const myr_users *all = myr_users_of(p);
  if (!all->phases || all->phases[row] != MYR_USE_USING ||
      all->orders[row] & (MYR_USE_LEAVE | MYR_USE_STEP_OUT))
    return 0;
  return myr_truth(myr_has_slot(p, row));
}

static float read_queue_position(const myr_population *p, uint32_t row) {
  const myr_users *all = myr_users_of(p);
  return all->phases && all->phases[row] == MYR_USE_QUEUED && !(all->orders[row] & MYR_USE_LEAVE)
             ? (float)all->own[row].position + 1
             : 0;
}

static myr_place read_used_place(const myr_population *p, uint32_t row) {
  const myr_users *all = myr_users_of(p);
  if (!all->phases || !all->places[row])
    return (myr_place){0};
  const myr_place_summary *place = &myr_places_of(p->world)->summaries[all->places[row] - 1];
  return (myr_place){.position = place->position, .known = place->capacity != 0};
}

static void describe_use(const myr_world *world, const myr_stored_event *stored, myr_event *event) {
  const myr_place_record *place = &myr_places_of(world)->records[stored->detail];
  event->place = stored->detail;
  event->name = place->kind;
  event->position = place->position;
}

/* NULL unless its `use` has just failed. */
static const char *recent_failure(const myr_population *p, uint32_t row) {
  static const char *const causes[] = {NULL, "there is no place of that kind or name",
                                       "every such place is somebody else's",
                                       "it can get to no such place"};
  const myr_users *all = myr_users_of(p);
  return all->phases && all->phases[row] <= MYR_USE_CHOOSING &&
                 p->world->state.now - all->own[row].since < FAILURE_TOLD_FOR
             ? causes[all->own[row].failure]
             : NULL;
}

static bool explain_user(const myr_population *p, uint32_t row, myr_text *text) {
  if (recent_failure(p, row))
    myr_text_add(text, "its 'use' failed, as %s", recent_failure(p, row));
  return recent_failure(p, row) != NULL;
}

static void explain_failed_use(const myr_population *p, uint32_t row, myr_text *text) {
  if (recent_failure(p, row))
    myr_text_add(text, " (last use: %s)", recent_failure(p, row));
}

/* ---- Saves ---- */

static void visit_world_places(const myr_world *world, myr_visitor *visitor) {
  if (world->def.place_capacity)
    myr_visit_places(myr_places_of(world), visitor);
}

static void visit_user_turns(const myr_population *p, myr_visitor *visitor) {
  if (myr_users_of(p)->phases)
    MYR_VISIT(visitor, "use_cursor", MYR_PART_SCHEDULE, myr_any_bytes, &myr_users_of(p)->cursor);
}

static void settle_world_places(myr_world *world) {
  myr_places *places = myr_places_of(world);
  if (!places->capacity)
    return;
  myr_settle_places(places);
  myr_placing_of(world)->has_changes = true;
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_users *all = myr_users_of(world->populations[i]);
    for (uint32_t row = 0; row < myr_live(world->populations[i]); row++)
      if (all->places[row])
        ++*myr_load_in(&places->summaries[all->places[row] - 1].load, all->phases[row]);
  }
}

/* Only an edit that its members have yet to hear of can have taken a place or a slot away. */
static bool user_is_sound(const myr_population *p, uint32_t row) {
  const myr_users *all = myr_users_of(p);
  const myr_places *places = myr_places_of(p->world);
  uint32_t number = all->places[row] - 1;
  if (all->phases[row] < MYR_USE_COMING)
    return number == MYR_NONE;
  if (number >= places->capacity || p->def.flies)
    return false;
  if (places->states[number].changes & MYR_PLACE_EDITED)
    return true;
  return places->records[number].capacity &&
         (all->phases[row] < MYR_USE_CALLED || myr_has_slot(p, row));
}

static const char *find_user_flaw(const myr_population *p, uint8_t *seen) {
  (void)seen;
  for (uint32_t row = 0; myr_users_of(p)->phases && row < myr_live(p); row++)
    if (!user_is_sound(p, row))
      return "places";
  return NULL;
}

static bool slot_has_its_user(const myr_world *world, uint32_t slot) {
  const myr_places *places = myr_places_of(world);
  uint64_t holder = places->leases.tenancies[slot].holder;
  uint32_t row = myr_row_of(world, holder);
  if (row >= MYR_SLOT_PENDING)
    return false;
  const myr_population *p = myr_population_of(world, holder);
  return myr_users_of(p)->phases[row] >= MYR_USE_CALLED &&
         myr_users_of(p)->places[row] - 1 == places->slot_place[slot] &&
         myr_slot_of_user(p, row) == slot;
}

static const char *find_place_flaw(const myr_world *world) {
  const myr_places *places = myr_places_of(world);
  bool is_sound = !places->capacity || myr_places_are_sound(places);
  for (uint32_t slot = 0; is_sound && slot < places->capacity; slot++)
    is_sound = !myr_is_held(&places->leases, slot) || slot_has_its_user(world, slot);
  return is_sound ? NULL : "its places are impossible";
}

static void release_future_flyers(myr_population *p, const myr_population *next, myr_patch *patch) {
  (void)patch;
  for (uint32_t row = 0; next->def.flies && row < myr_live(p); row++)
    release_user(p, row);
}

static const myr_builtin_fact place_facts[] = {
    {{"has_place", MYR_FACT_NUMBER, 0}, .number = read_has_place},
    {{"queue_position", MYR_FACT_NUMBER, 0}, .number = read_queue_position},
    {{"place", MYR_FACT_POINT, 0}, .place = read_used_place},
    {.spec = {0}}};

static const myr_event_kind place_events[] = {
    {MYR_EVENT_USE_BEGAN, describe_use}, {MYR_EVENT_USE_ENDED, describe_use}, {0}};

const myr_system myr_place_system = {
    .tasks = {&myr_use_task},
    .facts = place_facts,
    .events = place_events,
    .stages = {[MYR_STAGE_COMMANDS] = {.end = prepare_places},
               [MYR_STAGE_ROUTE] = {.each = myr_tend_users, .end = serve_places}},
    .world_size = sizeof(myr_placing),
    .create = create_places,
    .destroy = destroy_places,
    .scratch_size = myr_queue_scratch_size,
    .population_size = sizeof(myr_users),
    .add = add_users,
    .migrate = migrate_users,
    .moved = displace_user,
    .released = release_user,
    .explain_stillness = explain_user,
    .explain_failure = explain_failed_use,
    .visit_world = visit_world_places,
    .visit = visit_user_turns,
    .settle = settle_world_places,
    .find_flaw = find_user_flaw,
    .find_world_flaw = find_place_flaw,
    .patch_world = myr_drop_lost_places,
    .patch = release_future_flyers,
    .adapt = myr_take_patched_places};
