#include "systems/zone/zone.h"

#include "systems/influence/influence.h"
#include "systems/walk/walk.h"

#include <string.h>

static myr_status create_zones(myr_world *world, myr_error *error) {
  uint32_t capacity = world->def.cost_zone_capacity;
  MYR_TRY(myr_check_range(capacity, 0, MYR_MAX_COST_ZONES, "cost_zone_capacity", error));
  myr_zones_of(world)->layers = myr_influences_of(world)->layers;
  myr_zones_of(world)->of = myr_world_take(world, capacity, sizeof(myr_zone));
  return myr_zones_of(world)->of ? MYR_OK : myr_fail_memory(error, "a world");
}

static myr_status check_zone_number(const myr_world *world, uint32_t number, myr_error *error) {
  if (!world->terrain)
    return myr_fail(error, MYR_INVALID, "a cost zone needs a terrain, and this world has none");
  if (number >= world->def.cost_zone_capacity)
    return myr_fail(error, MYR_INVALID,
                    "cost zone %u is beyond this world's cost_zone_capacity of %u", number,
                    world->def.cost_zone_capacity);
  return MYR_OK;
}

static myr_status check_zone(const myr_cost_zone *zone, myr_error *error) {
  MYR_TRY(myr_check_position(zone->low, "a cost zone's low corner", error));
  MYR_TRY(myr_check_position(zone->high, "a cost zone's high corner", error));
  if (!myr_is_at_most3(zone->low, zone->high))
    return myr_fail(error, MYR_INVALID,
                    "a cost zone's low corner must not be past its high one on any axis");
  if (!zone->categories)
    return myr_fail(error, MYR_INVALID,
                    "nobody would heed a cost zone with no categories: give MYR_ALL_CATEGORIES");
  return myr_check_range(zone->cost, 0, MYR_MAX_COST, "a cost zone's cost", error);
}

/* What lies past `top` may be left from a future that was rolled back. */
static void take_in_number(myr_zones *zones, uint32_t number) {
  while (zones->state.top <= number)
    zones->of[zones->state.top++] = (myr_zone){0};
}

/* `top` rises already, which tells whoever loads a save with this queued to reserve the same. */
static myr_status reserve_for_zone(myr_world *world, const myr_command *c) {
  MYR_TRY(myr_reserve_zone_tolls(world, &world->error));
  take_in_number(myr_zones_of(world), c->index);
  return MYR_OK;
}

static void put_zone(myr_world *world, uint32_t number, myr_zone zone) {
  myr_zones *zones = myr_zones_of(world);
  take_in_number(zones, number);
  myr_zone old = zones->of[number];
  zones->of[number] = zone;
  old.is_games = zone.is_games;
  if (memcmp((const void *)&old, (const void *)&zone, sizeof zone) == 0)
    return;
  zones->state.has_changed = true;
  myr_flow_pool_note_zone(&myr_routing_of(world)->flows, &old);
  myr_flow_pool_note_zone(&myr_routing_of(world)->flows, &zone);
  uint32_t more =
      zone.categories == MYR_ALL_CATEGORIES ? 0 : zone.categories & ~zones->state.singled_out;
  zones->state.singled_out |= more;
  myr_single_out(world, more);
}

void myr_note_new_influence(myr_world *world, uint32_t layer) {
  myr_zones *zones = myr_zones_of(world);
  for (const myr_zone *zone = zones->of; zone < zones->of + zones->state.top; zone++)
    if (zone->layer == layer + 1) {
      zones->state.has_changed = true;
      myr_flow_pool_note_zone(&myr_routing_of(world)->flows, zone);
    }
}

myr_status myr_place_zone(myr_world *world, uint32_t number, uint32_t layer,
                          const myr_cost_zone *zone, myr_error *error) {
  MYR_TRY(check_zone_number(world, number, error));
  MYR_TRY(check_zone(zone, error));
  MYR_TRY(myr_reserve_zone_tolls(world, error));
  put_zone(world, number,
           (myr_zone){{zone->low, zone->high}, zone->cost, zone->categories, false, layer + 1});
  return MYR_OK;
}

/* The command's `id` holds the categories, which are 0 for a removal, and its `subject` the layer
 * plus one. */
static myr_status order_zone(myr_world *world, uint32_t number, uint32_t layer,
                             const myr_cost_zone *zone) {
  MYR_TRY(check_zone_number(world, number, &world->error));
  if (zone)
    MYR_TRY(check_zone(zone, &world->error));
  myr_cost_zone z = zone ? *zone : (myr_cost_zone){0};
  return myr_enqueue(world, (myr_command){.type = MYR_COMMAND_COST_ZONE,
                                          .id = z.categories,
                                          .subject = zone ? layer + 1 : 0,
                                          .index = number,
                                          .value = z.cost,
                                          .point = z.low,
                                          .second_point = z.high});
}

myr_status myr_world_set_cost_zone(myr_world *world, uint32_t number, const myr_cost_zone *zone) {
  MYR_TRY(myr_refuse_in_parallel(world));
  return order_zone(world, number, MYR_NONE, zone);
}

myr_status myr_world_set_influence_cost(myr_world *world, uint32_t number, uint32_t layer,
                                        const myr_cost_zone *zone) {
  MYR_TRY(myr_refuse_in_parallel(world));
  MYR_TRY(myr_check_influence_layer(world, layer, &world->error));
  return order_zone(world, number, layer, zone);
}

bool myr_world_cost_zone(const myr_world *world, uint32_t number, myr_cost_zone *zone) {
  const myr_zones *zones = myr_zones_of(world);
  myr_zone z = number < zones->state.top ? zones->of[number] : (myr_zone){0};
  *zone = (myr_cost_zone){z.box.low, z.box.high, z.cost, z.categories};
  return z.categories != 0;
}

static bool is_zone_command(const myr_world *world, const myr_command *c) {
  myr_cost_zone zone = {c->point, c->second_point, c->value, MYR_ALL_CATEGORIES};
  return check_zone_number(world, c->index, NULL) == MYR_OK && check_zone(&zone, NULL) == MYR_OK &&
         c->subject <= world->def.influence_count;
}

static myr_fate apply_zone(myr_order *o) {
  const myr_command *c = &o->command;
  if (c->index >= myr_zones_of(o->world)->state.top) /* only in a damaged save */
    return MYR_DROPPED;
  put_zone(o->world, c->index,
           (myr_zone){
               {c->point, c->second_point}, c->value, (uint32_t)c->id, true, (uint32_t)c->subject});
  return MYR_APPLIED;
}

static void visit_zones(const myr_world *world, myr_visitor *visitor) {
  static const myr_field state[] = {MYR_BYTES(myr_zones_state, top),
                                    MYR_BYTES(myr_zones_state, singled_out),
                                    MYR_WHOLE(myr_zones_state, has_changed, 1),
                                    {0}};
  static const myr_field zone[] = {
      MYR_FLOATS(myr_zone, box, -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE),
      MYR_FLOATS(myr_zone, cost, 0, MYR_MAX_COST),
      MYR_BYTES(myr_zone, categories),
      MYR_WHOLE(myr_zone, is_games, 1),
      MYR_BYTES(myr_zone, layer),
      {0}};
  const myr_zones *zones = myr_zones_of(world);
  MYR_VISIT(visitor, "zoning", MYR_PART_TERRAIN, state, &zones->state);
  MYR_VISIT_ARRAY(visitor, "cost_zones", MYR_PART_TERRAIN, zone, zones->of, zones->state.top,
                  world->def.cost_zone_capacity);
}

static const char *find_zone_flaw(const myr_world *world) {
  const myr_zones *zones = myr_zones_of(world);
  bool is_sound = zones->state.top <= (world->terrain ? world->def.cost_zone_capacity : 0);
  for (uint32_t i = 0; is_sound && i < zones->state.top; i++)
    is_sound = myr_is_at_most3(zones->of[i].box.low, zones->of[i].box.high) &&
               zones->of[i].layer <= world->def.influence_count;
  return is_sound ? NULL : "its cost zones are impossible";
}

/* Returns how many of the game's own zones have lost their layer. */
static uint32_t renumber_layers(myr_patch *patch) {
  myr_world *old = patch->old;
  const myr_zones *zones = myr_zones_of(old);
  uint32_t lost = 0;
  for (myr_command *c = old->commands; c < old->commands + old->state.command_count; c++)
    if (c->type == MYR_COMMAND_COST_ZONE && c->subject)
      c->subject = myr_patched_influence(patch, (uint32_t)c->subject - 1) + 1ULL;
  for (uint32_t number = 0; number < zones->state.top; number++) {
    myr_zone zone = zones->of[number];
    if (!zone.layer)
      continue;
    zone.layer = myr_patched_influence(patch, zone.layer - 1) + 1;
    lost += zone.is_games && !zone.layer;
    put_zone(old, number, zone.layer ? zone : (myr_zone){0});
  }
  return lost;
}

static void drop_lost_zones(myr_patch *patch) {
  myr_zones *zones = myr_zones_of(patch->old);
  uint32_t capacity = patch->model->def.cost_zone_capacity, lost = renumber_layers(patch);
  for (uint32_t number = capacity; number < zones->state.top; number++) {
    lost += zones->of[number].is_games && zones->of[number].categories;
    put_zone(patch->old, number, (myr_zone){0});
  }
  zones->state.top = myr_min_u32(zones->state.top, capacity);
  myr_leave_out(patch, MYR_OMITTED_COST_ZONES, lost, "", "");
}

/* A patched scene's zones replace the old scene's, and never the game's own. */
static void take_patched_zones(myr_world *world, myr_patch *patch) {
  const myr_zones *zones = myr_zones_of(world), *model = myr_zones_of(patch->model);
  for (uint32_t i = 0; i < myr_max_u32(zones->state.top, model->state.top); i++) {
    myr_zone patched = i < model->state.top ? model->of[i] : (myr_zone){0};
    if (!patched.is_games && (i < zones->state.top ? !zones->of[i].is_games : patched.categories))
      put_zone(world, i, patched);
  }
}

static const myr_command_kind zone_commands[] = {{MYR_COMMAND_COST_ZONE, MYR_FOR_WORLD, apply_zone,
                                                  .is_sound = is_zone_command,
                                                  .reserve = reserve_for_zone},
                                                 {0}};

const myr_system myr_zone_system = {.commands = zone_commands,
                                    .world_size = sizeof(myr_zones),
                                    .create = create_zones,
                                    .visit_world = visit_zones,
                                    .find_world_flaw = find_zone_flaw,
                                    .patch_world = drop_lost_zones,
                                    .adapt = take_patched_zones};
