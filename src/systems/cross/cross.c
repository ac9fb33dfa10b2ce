#include "systems/cross/cross.h"

static myr_status create_traffic(myr_world *world, myr_error *error) {
  if (!myr_links_of(world->terrain))
    return MYR_OK;
  myr_link_use_of(world)->links =
      myr_world_take(world, myr_links_of(world->terrain)->link_count + 1, sizeof(myr_link_traffic));
  return myr_link_use_of(world)->links ? MYR_OK : myr_fail_memory(error, "a world");
}

static bool has_queues(const myr_links *links) {
  for (uint32_t i = 0; i < links->link_count; i++)
    if (links->links[i].capacity != MYR_UNLIMITED)
      return true;
  return false;
}

static myr_status add_crossers(myr_population *p, myr_error *error) {
  static const myr_field fields[] = {MYR_BYTES(myr_crossing, passage),
                                     MYR_WHOLE(myr_crossing, is_under_way, 1),
                                     MYR_FLOATS(myr_crossing, seconds, 0, FLT_MAX),
                                     {0}};
  static const myr_field ticket_fields[] = {MYR_BYTES(myr_ticket, passage),
                                            MYR_WHOLE(myr_ticket, is_suspended, 1),
                                            MYR_FLOATS(myr_ticket, seconds, 0, FLT_MAX),
                                            {0}};
  myr_walkers *w = myr_walkers_of(p);
  const myr_links *links = myr_links_of(p->world->terrain);
  (void)error;
  if (!links)
    return MYR_OK;
  if (links->keys && MYR_ADD_COLUMN(p, w->keys, "keys", WALKS, myr_any_bytes))
    myr_last_column(p)->initial = &p->def.keys;
  MYR_ADD_COLUMN(p, w->crossings, "crossing", WALKS, fields);
  if (has_queues(links))
    MYR_ADD_COLUMN(p, myr_crossers_of(p)->tickets, "link_ticket", WALKS, ticket_fields);
  myr_expect_events(p, &p->arena, &p->sheets,
                    (myr_event_shape){MYR_EVENT_LINK_LEFT, MYR_MAX_PASSAGES, 0});
  myr_expect_events(p, &p->arena, &p->sheets,
                    (myr_event_shape){MYR_EVENT_LINK_ENTERED, MYR_MAX_PASSAGES, 0});
  return MYR_OK;
}

static void stop_crossing(myr_population *p, uint32_t row) {
  myr_drop_ticket(p, row);
  if (myr_is_crossing(myr_walkers_of(p), row))
    myr_leave_passage(p, row);
}

static void describe_crosser(const myr_population *p, uint32_t row, myr_member_info *info) {
  const myr_walkers *w = myr_walkers_of(p);
  info->keys = w->keys ? w->keys[row] : p->def.keys;
  if (!myr_is_crossing(w, row))
    return;
  info->link = myr_passage_of(w, row)->link;
  info->door = myr_passage_of(w, row)->door;
  info->link_progress = myr_crossing_progress(p, row);
}

static const char *name_of_passage(const myr_terrain *terrain, const myr_passage *passage) {
  return passage->link == MYR_NONE ? myr_links_of(terrain)->doors[passage->door].name
                                   : myr_links_of(terrain)->links[passage->link].kind;
}

static bool explain_crosser(const myr_population *p, uint32_t row, myr_text *text) {
  const myr_walkers *w = myr_walkers_of(p);
  const myr_ticket *tickets = myr_crossers_of(p)->tickets;
  uint32_t passage = myr_is_crossing(w, row)                 ? w->crossings[row].passage
                     : tickets && !tickets[row].is_suspended ? tickets[row].passage
                                                             : 0;
  if (!passage)
    return false;
  myr_text_add(
      text, myr_is_crossing(w, row) ? "it is crossing a '%s'" : "it is waiting its turn at a '%s'",
      name_of_passage(p->world->terrain, &myr_links_of(p->world->terrain)->passages[passage - 1]));
  return true;
}

static void describe_crossing(const myr_world *world, const myr_stored_event *stored,
                              myr_event *event) {
  const myr_terrain *terrain = myr_terrain_of_events(world);
  const myr_passage *passage = &myr_links_of(terrain)->passages[stored->detail];
  event->link = passage->link;
  event->door = passage->door;
  event->name = name_of_passage(world->terrain, passage);
  event->position = passage->to;
}

static const char *
find_crossing_flaw(const myr_population *p,
                   uint8_t *seen) { /* NOLINT(readability-non-const-parameter): the hook's type */
  const myr_walkers *w = myr_walkers_of(p);
  const myr_ticket *tickets = myr_crossers_of(p)->tickets;
  bool runs_back;
  (void)seen;
  for (uint32_t row = 0; w->crossings && row < myr_live(p); row++) {
    myr_crossing c = w->crossings[row];
    if (c.passage > myr_passage_count(p->world->terrain) || (c.is_under_way && !c.passage))
      return "crossings";
    if (tickets && tickets[row].passage &&
        (tickets[row].passage > myr_passage_count(p->world->terrain) ||
         !myr_traffic_on(p->world, tickets[row].passage - 1U, &runs_back)))
      return "places in queues";
  }
  return NULL;
}

static float read_on_link(const myr_population *p, uint32_t row) {
  return myr_truth(myr_is_crossing(myr_walkers_of(p), row));
}

static const myr_builtin_fact cross_facts[] = {
    {{"on_link", MYR_FACT_NUMBER, 0}, .number = read_on_link},
    {{"link_progress", MYR_FACT_NUMBER, 0}, .number = myr_crossing_progress},
    {.spec = {0}}};

static const myr_event_kind cross_events[] = {
    {MYR_EVENT_LINK_ENTERED, describe_crossing}, {MYR_EVENT_LINK_LEFT, describe_crossing}, {0}};

const myr_system myr_cross_system = {.facts = cross_facts,
                                     .commands = myr_cross_commands,
                                     .events = cross_events,
                                     .stages = {[MYR_STAGE_INDEX] = {.begin = myr_take_shortcuts},
                                                [MYR_STAGE_COLLIDE] = {.begin = myr_move_crossers}},
                                     .world_size = sizeof(myr_link_use),
                                     .create = create_traffic,
                                     .population_size = sizeof(myr_crossers),
                                     .add = add_crossers,
                                     .moved = stop_crossing,
                                     .describe = describe_crosser,
                                     .explain_stillness = explain_crosser,
                                     .find_flaw = find_crossing_flaw,
                                     .patch_world = myr_renumber_ways,
                                     .patch = myr_patch_crossers,
                                     .adapt_ground = myr_keep_doors_as_they_were};
