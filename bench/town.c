#include "bench/town.h"

#include <math.h>
#include <stdlib.h>

#define AREA_EACH 8.0 /* square metres a member, houses included */

enum { BLOCK = 14, HOUSE = 5 }; /* metres */

static myr_status make_ground(uint32_t side, myr_terrain **terrain, myr_error *error) {
  uint8_t *cells = malloc((size_t)side * side);
  for (uint32_t i = 0; cells && i < side * side; i++)
    cells[i] = (i % side + BLOCK - 4) % BLOCK < HOUSE && (i / side + BLOCK - 4) % BLOCK < HOUSE;
  myr_terrain_def def;
  myr_terrain_def_init(&def, sizeof def);
  def.width = def.depth = side;
  def.cells = cells;
  myr_status status = cells ? myr_terrain_create(&def, terrain, error) : MYR_OUT_OF_MEMORY;
  free(cells);
  return status;
}

/* The crowd sample's brain, with a noise put first so that everybody who hears one shows it. */
static myr_status make_brain(myr_brain **brain, myr_error *error) {
  myr_builder *b = myr_builder_create(NULL);
  myr_builder_parameter(b, "search_seconds", 2);
  myr_builder_parameter(b, "patrol_radius", 15);
  myr_node root = myr_builder_node(b, "machine"), patrol = myr_builder_node(b, "patrol");
  myr_node investigate = myr_builder_node(b, "move_to"), search = myr_builder_node(b, "wait");
  myr_builder_set_text(b, patrol, "radius", "patrol_radius");
  myr_builder_set_text(b, investigate, "point", "noise");
  myr_builder_set_number(b, investigate, "within", 2);
  myr_builder_set_text(b, search, "seconds", "search_seconds");
  myr_builder_state(b, root, "patrol", patrol);
  myr_builder_state(b, root, "investigate", investigate);
  myr_builder_state(b, root, "search", search);
  myr_builder_state(b, root, "flee", myr_builder_node(b, "flee"));
  myr_builder_transition(b, root, NULL, "investigate", "noise_heard", MYR_RUNNING);
  myr_builder_transition(b, root, NULL, "flee", "target_seen", MYR_RUNNING);
  myr_builder_transition(b, root, "investigate", "search", NULL, MYR_SUCCEEDED);
  myr_builder_transition(b, root, "investigate", "patrol", NULL, MYR_FAILED);
  myr_builder_transition(b, root, "search", "patrol", NULL, MYR_SUCCEEDED);
  myr_builder_transition(b, root, "flee", "patrol", "target_age > 2", MYR_RUNNING);
  myr_status status = myr_builder_finish(b, root, brain, error);
  myr_builder_destroy(b);
  return status;
}

static myr_status add_cast(town *t, uint32_t members, const myr_brain *brain) {
  static const float hearing[] = {6, 11};
  static const myr_column_spec columns[] = {{.name = "patrol_radius", .type = MYR_COLUMN_FLOAT}};
  myr_population_def def;
  myr_actor_def_init(&def, sizeof def);
  def.name = "player";
  def.host_moves = true;
  def.sees = 0;
  myr_status status = myr_world_add_actor(t->world, &def, (myr_vec3){1, 0, 1}, &t->player);
  myr_population_def_init(&def, sizeof def);
  def.name = "crowd";
  def.brain = brain;
  def.capacity = def.count = members;
  def.columns = columns;
  def.column_count = 1;
  def.parameter_capacity = 1;
  def.speed = (myr_trait){.low = 1.2F, .high = 2};
  def.sight = (myr_trait){.low = 8, .high = 8};
  def.hearing = (myr_trait){.choices = hearing, .choice_count = 2};
  return status == MYR_OK ? myr_world_add_population(t->world, &def, &t->crowd) : status;
}

myr_status make_town(uint32_t members, town *out, myr_error *error) {
  /* For each 1,000 members: the crowd sample's budgets. */
  static const uint32_t budgets[] = {
      [MYR_WORK_DECISIONS] = 128, [MYR_WORK_PERCEPTION] = 128,   [MYR_WORK_RAYS] = 32,
      [MYR_WORK_ROUTES] = 8,      [MYR_WORK_ROUTE_NODES] = 4096, [MYR_WORK_LIFECYCLE] = 32};
  *out = (town){.side = (float)ceil(sqrt(members * AREA_EACH))};
  myr_terrain *terrain = NULL;
  myr_brain *brain = NULL;
  myr_world_def def;
  myr_world_def_init(&def, sizeof def);
  for (size_t work = 0; work < sizeof budgets / sizeof *budgets; work++)
    def.budgets[work] = budgets[work] * ((members + 999) / 1000);
  myr_status status = make_ground((uint32_t)out->side, &terrain, error);
  def.terrain = terrain;
  if (status == MYR_OK)
    status = make_brain(&brain, error);
  if (status == MYR_OK)
    status = myr_world_create(&def, &out->world, error);
  if (status == MYR_OK && (status = add_cast(out, members, brain)) != MYR_OK)
    *error = *myr_world_error(out->world);
  myr_brain_destroy(brain);
  myr_terrain_destroy(terrain);
  return status;
}
