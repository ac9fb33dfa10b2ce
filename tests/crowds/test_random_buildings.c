/* Crowds of any size and build cross random buildings, and everybody arrives in good time.
 * MYRIAD_SEEDS="FIRST COUNT" runs others than the quick set. */

#include "mesh_builder.h"

#include "systems/yield/yield.h"

enum { MOST_ROOMS = 3, MOST_CROWDS = 4, MOST_MEMBERS = 80, MOST_WALLS = 150 };

#define STOREY 3.0F
#define RAMP 9.0F /* its length */

typedef struct wall {
  myr_area area;
  int floor;
} wall;

/* A grid of rooms on each floor. A ramp along the outside joins two floors. All is in whole metres,
 * so that any size of cell gives the same building. */
typedef struct building {
  uint64_t seed;
  int rooms[2], floors; /* the former along x and z */
  float side, thickness, cell_size;
  float narrowest; /* of the doors */
  uint32_t wall_count;
  wall walls[MOST_WALLS];
} building;

static int pick(building *b, int low, int high) {
  return low + (int)(next_random(&b->seed) % (uint32_t)(high - low + 1));
}

static float start_of(const building *b, int room) {
  return (float)room * (b->side + b->thickness);
}

static void add_part(building *b, int floor, int axis, myr_area a) {
  assert_true(b->wall_count < MOST_WALLS);
  if (a.z1 > a.z0)
    b->walls[b->wall_count++] = (wall){axis ? (myr_area){a.z0, a.x0, a.z1, a.x1} : a, floor};
}

/* The wall after a room, along one axis. */
static void add_partition(building *b, int floor, int axis, int room, int row, bool has_door) {
  float x = start_of(b, room) + b->side, z = start_of(b, row), end = start_of(b, row + 1);
  float width = has_door ? (float)pick(b, b->floors > 1 ? 2 : 1, pick(b, 2, 5)) : 0;
  float door = z + (float)pick(b, 0, (int)(b->side - width));
  add_part(b, floor, axis, (myr_area){x, z, x + b->thickness, door});
  add_part(b, floor, axis, (myr_area){x, door + width, x + b->thickness, end});
  b->narrowest = has_door ? fminf(b->narrowest, width) : b->narrowest;
}

/* Each room has a door to one before it, so all are joined. Pillars stand 2 m from the walls. */
static void add_rooms(building *b, int floor) {
  for (int x = 0; x < b->rooms[0]; x++)
    for (int z = 0; z < b->rooms[1]; z++) {
      bool by_x = x && (!z || pick(b, 0, 1));
      if (x)
        add_partition(b, floor, 0, x - 1, z, by_x || !pick(b, 0, 2));
      if (z)
        add_partition(b, floor, 1, z - 1, x, !by_x || !pick(b, 0, 2));
      for (int i = 0; i < 4; i++) {
        float px = start_of(b, x) + (i % 2 ? 2 : b->side - 3),
              pz = start_of(b, z) + (i / 2 ? 2 : b->side - 3);
        if (!pick(b, 0, 3))
          add_part(b, floor, 0, (myr_area){px, pz, px + 1, pz + 1});
      }
    }
}

static building draw_building(uint64_t seed) {
  building b = {seed * 7919 + 1, .narrowest = 2};
  b.floors = pick(&b, 0, 3) ? 1 : 2;
  b.rooms[0] = pick(&b, 2, MOST_ROOMS);
  b.rooms[1] = pick(&b, 1, b.floors > 1 ? 2 : MOST_ROOMS);
  b.side = (float)pick(&b, 9, 15);
  b.thickness = (float)pick(&b, 1, pick(&b, 1, 6));
  b.cell_size = b.floors > 1 ? 0.25F : 1 / (float)(1 << pick(&b, 0, 2));
  for (int floor = 0; floor < b.floors; floor++)
    add_rooms(&b, floor);
  return b;
}

static float extent_of(const building *b, int axis) {
  return start_of(b, b->rooms[axis]) - b->thickness;
}

static myr_terrain *build_storeys(const building *b) {
  static built_mesh m;
  m.count = 0;
  for (int floor = 0; floor < 2; floor++) {
    add_floor(&m, 0, 0, extent_of(b, 0), extent_of(b, 1), (float)floor * STOREY);
    add_floor(&m, floor ? 3 + RAMP : 0, -4, floor ? extent_of(b, 0) : 3, 0, (float)floor * STOREY);
  }
  add_sheet(&m, (myr_vec3){3, 0, -4}, (myr_vec3){0, 0, 3}, (myr_vec3){RAMP, STOREY, 0});
  for (const wall *w = b->walls; w < b->walls + b->wall_count; w++)
    add_box(&m, w->area.x0, (float)w->floor * STOREY - 0.1F, w->area.z0, w->area.x1,
            (float)w->floor * STOREY + 2, w->area.z1);
  myr_level *level = bake_level(bake_def_of(&m));
  myr_terrain *terrain;
  assert_ok(myr_terrain_create(&(myr_terrain_def){sizeof(myr_terrain_def), .level = level},
                               &terrain, NULL));
  myr_level_destroy(level);
  return terrain;
}

static myr_terrain *build(const building *b) {
  if (b->floors > 1)
    return build_storeys(b);
  myr_terrain *terrain =
      open_ground(extent_of(b, 0) / b->cell_size, extent_of(b, 1) / b->cell_size, b->cell_size);
  for (const wall *w = b->walls; w < b->walls + b->wall_count; w++)
    add_wall(terrain, w->area.x0, w->area.z0, w->area.x1, w->area.z1);
  return terrain;
}

static myr_vec3 middle_of_a_room(building *b) {
  float x = start_of(b, pick(b, 0, b->rooms[0] - 1)), z = start_of(b, pick(b, 0, b->rooms[1] - 1));
  return (myr_vec3){x + b->side / 2, (float)pick(b, 0, b->floors - 1) * STOREY, z + b->side / 2};
}

typedef struct crowds {
  uint32_t count, members;
  myr_population_id ids[MOST_CROWDS];
  float widest, slowest;
} crowds;

/* They leave on arriving, or rest there in others' way. Those that leave may each have a goal. */
static void add_crowd(myr_world *world, building *b, crowds *all) {
  static const char *const names[] = {"a", "b", "c", "d"};
  myr_placement placements[MOST_MEMBERS];
  myr_population_def def = swarm_def(pick(b, 1, pick(b, 0, 3) ? MOST_MEMBERS : 5));
  float radius = random_between(&b->seed, 0.15F, 0.45F), speed = random_between(&b->seed, 1, 3);
  myr_vec3 home = middle_of_a_room(b);
  bool rests = !pick(b, 0, 2), by_field = pick(b, 0, 1),
       scatters = !rests && !by_field && pick(b, 0, 1);
  def.name = names[all->count];
  def.radius = (myr_trait){radius, radius};
  def.speed = (myr_trait){speed, speed * (pick(b, 0, 1) ? 1.3F : 1)};
  def.avoidance = pick(b, 0, 1) ? MYR_AVOID_CONTACT : MYR_AVOID_ANTICIPATE;
  def.spawn = (myr_area){home.x - b->side / 2, home.z - b->side / 2, home.x + b->side / 2,
                         home.z + b->side / 2};
  def.spawn_low = home.y - 1;
  def.spawn_high = home.y + 1;
  def.goal = middle_of_a_room(b);
  def.has_goal = true;
  for (uint32_t i = 0; scatters && i < def.count; i++) {
    placements[i] = (myr_placement){middle_of_a_room(b), middle_of_a_room(b), true};
    placements[i].position.x += random_between(&b->seed, -3.5F, 3.5F);
    placements[i].position.z += random_between(&b->seed, -1, 1);
    placements[i].goal.z += random_between(&b->seed, -3.5F, 3.5F);
  }
  def.placements = placements;
  def.placement_count = scatters ? def.count : 0;
  char brain[400];
  snprintf(
      brain, sizeof brain,
      "{`root`: {`type`: `machine`, `states`: {`going`: {`do`: {`type`: `move_to`, `route`: `%s`,"
      " `within`: 1, `pack`: %s}, `transitions`: [{`on`: `succeeded`, `to`: `arrived`},"
      " {`on`: `failed`, `to`: `failed`}]}, `arrived`: {`do`: {`type`: `%s`}}, `failed`: {}}}}",
      by_field ? "field" : "path", rests ? "true" : "false", rests ? "idle" : "retire");
  all->ids[all->count++] = add_swarm(world, def, brain);
  all->members += def.count;
  all->widest = fmaxf(all->widest, radius);
  all->slowest = fminf(all->slowest, speed);
}

/* The slowest walks through every room, having waited for all the rest to pass the narrowest door.
 * A lane of that door passes a body for each two diameters walked, and is open to either side for
 * half the time. */
static float seconds_allowed(const building *b, const crowds *all) {
  float rooms = (float)((b->rooms[0] * b->rooms[1] + 1) * b->floors);
  float lanes = fmaxf(floorf(b->narrowest / (all->widest * 2)), 1);
  return (rooms * (b->side + b->thickness) * 1.42F +
          (float)all->members * all->widest * 8 / lanes) /
         all->slowest;
}

static uint32_t count_all(myr_world *world, const crowds *all, const char *state) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < all->count; i++)
    count += count_in_state(world, all->ids[i], state);
  return count;
}

/* A gap that doubled back would seem long, and so would its turns. */
static void check_gaps(const myr_world *world) {
  const myr_yielding *all = myr_yielding_of(world);
  for (const myr_turn *turn = all->turns; turn < all->turns + all->turn_count; turn++)
    for (uint32_t i = 2; i < turn->gap.last; i++)
      assert_true(myr_distance3(turn->gap.points[i], turn->gap.points[i - 2]) > 0.05F);
}

static bool everybody_arrives(uint32_t seed) {
  building b = draw_building(seed);
  myr_world_def def = world_def();
  def.seed = seed;
  myr_world *world = make_world(def, build(&b));
  crowds all = {.slowest = INFINITY};
  for (int left = pick(&b, 1, MOST_CROWDS); left; left--)
    add_crowd(world, &b, &all);
  int rate = (int[]){10, 20, 30, 60}[pick(&b, 0, 3)], seconds = 0;
  float allowed = seconds_allowed(&b, &all);
  do {
    for (int tick = 0; tick < rate; tick++)
      assert_ok(myr_world_step(world, 1.0 / rate));
    seconds++;
    check_gaps(world);
  } while (count_all(world, &all, "going") && seconds < allowed);
  uint32_t late = count_all(world, &all, "going"), failed = count_all(world, &all, "failed");
  if (late || failed)
    print_error("seed %u: of %u, %u are late and %u have failed after %d s\n", seed, all.members,
                late, failed, seconds);
  myr_world_destroy(world);
  return !late && !failed;
}

TEST(everybody_arrives_in_good_time) {
  unsigned long first = 1, count = SEEDS(40), wrong = 0;
  char *given = getenv("MYRIAD_SEEDS");
  if (given) {
    first = strtoul(given, &given, 10);
    count = strtoul(given, NULL, 10);
  }
  for (uint32_t seed = first; seed < first + count; seed++)
    wrong += !everybody_arrives(seed);
  assert_int_equal(wrong, 0);
}

RUN_TESTS(T(everybody_arrives_in_good_time))
