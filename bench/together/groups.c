/* Groups that march to and fro among walls, and through each other. */
#include "base/hash.h"
#include "bench/together/together.h"

enum { ACROSS = 20, DOWN = 10, GROUPS = ACROSS * DOWN, EACH = 100, MEMBERS = GROUPS * EACH };
enum { PLOT = 40 }; /* metres each way, for each group */
enum { WARM_UP = 900, TICKS_A_DEATH = 20 };

static const char brain_text[] = "{\"root\": {\"type\": \"keep_formation\"}}";

typedef struct parade {
  myr_population_id soldiers;
  uint64_t marching, narrowed, looks; /* groups, added up over the ticks */
} parade;

/* Every other plot has a wall down one side, with a gate of 5 m. */
static myr_status make_grounds(myr_terrain **terrain, myr_error *error) {
  myr_terrain_def def = {
      .size = sizeof def, .width = ACROSS * PLOT, .depth = DOWN * PLOT, .cell_size = 1};
  myr_status status = myr_terrain_create(&def, terrain, error);
  for (uint32_t plot = 1; status == MYR_OK && plot < GROUPS; plot += 2) {
    uint32_t line = plot / ACROSS;
    float x = (float)(plot % ACROSS * PLOT), z = (float)(line * PLOT);
    status = myr_terrain_fill(*terrain, (myr_area){x, z, x + 1, z + 18}, MYR_WALL, error);
    if (status == MYR_OK)
      status = myr_terrain_fill(*terrain, (myr_area){x, z + 23, x + 1, z + PLOT}, MYR_WALL, error);
  }
  return status;
}

static myr_vec3 middle_of_plot(uint32_t plot) {
  uint32_t line = plot / ACROSS;
  return (myr_vec3){((float)(plot % ACROSS) + 0.5F) * PLOT, 0, ((float)line + 0.5F) * PLOT};
}

static myr_status add_soldiers(myr_world *world, parade *p, const myr_brain *brain) {
  static myr_placement placements[MEMBERS];
  for (uint32_t i = 0; i < MEMBERS; i++) {
    myr_vec3 at = middle_of_plot(i / EACH);
    placements[i].position = (myr_vec3){at.x + myr_unit(myr_mix(1, i)) * 14 - 7, 0,
                                        at.z + myr_unit(myr_mix(2, i)) * 14 - 7};
  }
  myr_population_def def;
  myr_population_def_init(&def, sizeof def);
  def.name = "soldiers";
  def.count = def.placement_count = MEMBERS;
  def.placements = placements;
  def.brain = brain;
  def.sees = 0;
  def.speed = (myr_trait){.low = 2, .high = 3};
  myr_status status = myr_world_add_population(world, &def, &p->soldiers);
  for (uint32_t group = 0; status == MYR_OK && group < GROUPS; group++) {
    static const uint32_t widths[] = {10, 20, 4, 12, MYR_AUTOMATIC};
    myr_group_shape shape = {sizeof shape, (myr_formation)(group % 5), widths[group % 5],
                             .spacing = 1};
    status = myr_group_set_shape(world, group, &shape);
    if (status == MYR_OK)
      status = myr_group_recruit(world, group, p->soldiers, EACH);
  }
  return status;
}

/* To anywhere within two plots of its own. */
static bool order_about(myr_world *world, uint32_t group) {
  uint64_t random = myr_mix(group, myr_world_tick_count(world));
  myr_vec3 at = middle_of_plot(group);
  myr_group_order order = {
      .size = sizeof order,
      .position = {
          myr_clamp(at.x + (myr_unit(random) - 0.5F) * 4 * PLOT, 9, ACROSS * PLOT - 9), 0,
          myr_clamp(at.z + (myr_second_unit(random) - 0.5F) * 4 * PLOT, 9, DOWN * PLOT - 9)}};
  return myr_group_move(world, group, &order) == MYR_OK;
}

static bool step_parade(myr_world *world, void *context) {
  parade *p = context;
  uint64_t tick = myr_world_tick_count(world);
  bool is_fine = true;
  for (uint32_t group = 0; tick && group < GROUPS; group++) {
    myr_group_info info;
    is_fine &= myr_group_get(world, group, &info, sizeof info);
    is_fine &= info.status != MYR_GROUP_STANDING || order_about(world, group);
    p->marching += info.status == MYR_GROUP_MARCHING;
    p->narrowed += info.narrowed_to != 0;
    p->looks++;
  }
  if (tick % TICKS_A_DEATH == 1)
    myr_member_retire(
        world, myr_population_subject(world, p->soldiers, myr_pick(myr_mix(3, tick), MEMBERS)));
  return is_fine && myr_world_step(world, 1.0 / 60) == MYR_OK;
}

static void measure_parade(bench_run *run, myr_world *world, parade *p) {
  bool is_fine = true;
  for (int tick = 0; tick < WARM_UP; tick++)
    is_fine &= step_parade(world, p);
  *p = (parade){.soldiers = p->soldiers};
  time_together(run, "groups", world, MEMBERS, step_parade, p);
  report_check(run, "groups: 95% were marching", is_fine && p->marching * 100 >= p->looks * 95);
  report_figure(run, "groups: narrowed at any time",
                (double)p->narrowed * GROUPS / (double)p->looks, "groups");
}

void run_groups(bench_run *run) {
  myr_terrain *terrain = NULL;
  myr_brain *brain = NULL;
  myr_world *world = NULL;
  myr_world_def def;
  myr_error error;
  parade p = {0};
  myr_world_def_init(&def, sizeof def);
  def.group_capacity = GROUPS;
  bool is_ready =
      bench_ok(run, make_grounds(&terrain, &error), &error) &&
      bench_ok(run,
               myr_brain_load(brain_text, sizeof brain_text - 1, "soldier", NULL, &brain, &error),
               &error);
  def.terrain = terrain;
  if (is_ready && bench_ok(run, myr_world_create(&def, &world, &error), &error) &&
      bench_ok(run, add_soldiers(world, &p, brain), myr_world_error(world)))
    measure_parade(run, world, &p);
  myr_world_destroy(world);
  myr_brain_destroy(brain);
  myr_terrain_destroy(terrain);
}
