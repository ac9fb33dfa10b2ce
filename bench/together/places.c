/* 100,000 members who use 10,000 places: each walks to a till, queues, is served, and goes on to a
 * bench before it shops again. */
#include "bench/together/together.h"

#include <string.h>

enum { ACROSS = 100, PLACES = ACROSS * ACROSS, MEMBERS = 100000, BENCH_SEATS = 4 };
enum { PITCH = 9, WARM_UP_TICKS = 250 }; /* metres between places; ticks of 0.1 s */

static const char shopper[] =
    "{\"root\": {\"type\": \"sequence\", \"children\": ["
    "{\"type\": \"use\", \"place\": \"till\", \"do\": {\"type\": \"wait\", \"seconds\": 3}},"
    "{\"type\": \"use\", \"place\": \"bench\", \"do\": {\"type\": \"wait\", \"seconds\": 12}}]}}";

/* A wall stands in every third gap, so that some ways are not straight. */
static myr_status make_town(myr_world **world, myr_error *error) {
  myr_terrain *terrain;
  myr_terrain_def map;
  myr_world_def def;
  myr_terrain_def_init(&map, sizeof map);
  myr_world_def_init(&def, sizeof def);
  map.width = map.depth = ACROSS * PITCH;
  myr_status status = myr_terrain_create(&map, &terrain, error);
  for (uint32_t i = 0; status == MYR_OK && i < PLACES; i += 3) {
    uint32_t row = i / ACROSS;
    float x = (float)(i % ACROSS * PITCH), z = (float)(row * PITCH);
    status = myr_terrain_fill(terrain, (myr_area){x, z + 2, x + 1, z + 7}, MYR_WALL, error);
  }
  def.terrain = terrain;
  def.place_capacity = PLACES / 2 * (1 + BENCH_SEATS);
  if (status == MYR_OK)
    status = myr_world_create(&def, world, error);
  myr_terrain_destroy(terrain);
  return status;
}

static myr_status fill_town(myr_world *world, const myr_brain *brain) {
  myr_status status = MYR_OK;
  for (uint32_t i = 0; status == MYR_OK && i < PLACES; i++) {
    uint32_t column = i % ACROSS, row = i / ACROSS;
    bool is_till = (column + row) % 2;
    myr_place_def place;
    myr_place_def_init(&place, sizeof place);
    place.kind = is_till ? "till" : "bench";
    place.capacity = is_till ? 1 : BENCH_SEATS;
    place.position = (myr_vec3){((float)column + 0.5F) * PITCH, 0, ((float)row + 0.5F) * PITCH};
    status = myr_world_set_places(world, &i, &place, 1);
  }
  myr_population_def def;
  myr_population_def_init(&def, sizeof def);
  def.name = "shoppers";
  def.count = MEMBERS;
  def.brain = brain;
  return status == MYR_OK ? myr_world_add_population(world, &def, NULL) : status;
}

static bool step_shoppers(myr_world *world, void *uses) {
  myr_event event;
  bool is_done = myr_world_step(world, 1.0 / 60) == MYR_OK;
  for (uint32_t i = 0; myr_world_event(world, i, &event, sizeof event); i++)
    *(uint32_t *)uses += event.type == MYR_EVENT_USE_BEGAN;
  return is_done;
}

static void measure_places(bench_run *run, myr_world *world) {
  uint32_t uses = 0, queued = 0;
  for (int tick = 0; tick < WARM_UP_TICKS; tick++)
    myr_world_step(world, 0.1);
  double start = myr_world_seconds(world);
  time_together(run, "places", world, MEMBERS, step_shoppers, &uses);
  for (uint32_t i = 0; i < PLACES; i++) {
    myr_place_load load;
    myr_world_place_loads(world, i, 1, &load);
    queued += load.queued;
  }
  double rate = uses / (myr_world_seconds(world) - start);
  report_figure(run, "places: uses begun", rate, "a second");
  report_figure(run, "places: in queues at the end", queued, "members");
  report_check(run, "places: each was used at least every 10 s, on average", rate > PLACES / 10.0);
}

void run_places(bench_run *run) {
  myr_brain *brain = NULL;
  myr_world *world = NULL;
  myr_error error;
  if (bench_ok(run, myr_brain_load(shopper, strlen(shopper), "shopper", NULL, &brain, &error),
               &error) &&
      bench_ok(run, make_town(&world, &error), &error) &&
      bench_ok(run, fill_town(world, brain), myr_world_error(world)))
    measure_places(run, world);
  myr_world_destroy(world);
  myr_brain_destroy(brain);
}
