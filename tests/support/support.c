#include "support.h"

#define GO(keys)                                                                                   \
  "{`root`: {`type`: `machine`, `states`: {`walk`: {`do`: {`type`: `move_to`, `within`: 0.2" keys  \
  "}, `transitions`: [{`on`: `succeeded`, `to`: `arrived`}, {`on`: `failed`, `to`: `failed`}]}, "  \
  "`arrived`: {}, `failed`: {}}}}"

const char *const go_to_goal = GO("");
const char *const go_by_field = GO(", `route`: `field`");
const char *const go_to_exit = GO(", `material`: `exit`");
const char *const stand_idle = "{`root`: {`type`: `idle`}}";

void check_between(double value, double low, double high, const char *what, const char *file,
                   int line) {
  if (value >= low && value <= high)
    return;
  print_error("%s is %.9g, and should be from %.9g to %.9g\n", what, value, low, high);
  _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line) {
  if (strstr(text, part))
    return;
  print_error("\"%s\" is not in:\n%s\n", part, text);
  _fail(file, line);
}

uint32_t next_random(uint64_t *seed) {
  *seed = *seed * 6364136223846793005ULL + 1442695040888963407ULL;
  return (uint32_t)(*seed >> 33);
}

float random_between(uint64_t *seed, float low, float high) {
  return low + (high - low) * (float)(next_random(seed) % 1000000) / 1e6F;
}

const char *json(const char *text) {
  static char buffer[1 << 16];
  size_t i = 0;
  for (; text[i] && i + 1 < sizeof buffer; i++)
    buffer[i] = (char)(text[i] == '`' ? '"' : text[i]);
  buffer[i] = 0;
  return buffer;
}

myr_brain *load_brain(const char *text) {
  myr_brain *brain;
  myr_error error;
  if (myr_brain_load(json(text), strlen(text), "test", NULL, &brain, &error) != MYR_OK)
    fail_msg("%s", error.message);
  return brain;
}

static uint64_t digest_of_block(const void *memory, size_t size) {
  return (uint64_t)(uintptr_t)memory * (size * 2ULL + 1);
}

static void *counted_allocate(void *context, size_t size, size_t alignment) {
  counter *count = context;
  if (++count->calls == count->fail_at ||
      (count->keeps_failing && count->fail_at && count->calls > count->fail_at))
    return NULL;
  void *memory = aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
  count->live_bytes += size;
  count->live_blocks++;
  count->digest += digest_of_block(memory, size);
  return memory;
}

static void counted_release(void *context, void *memory, size_t size) {
  counter *count = context;
  count->live_bytes -= size;
  count->live_blocks--;
  count->digest -= digest_of_block(memory, size);
  free(memory);
}

size_t failure_stride(size_t calls, coverage wanted) {
  bool is_spread = (IS_SANITIZED || wanted == A_SPREAD) && !getenv("MYRIAD_THOROUGH");
  return is_spread ? calls / (IS_SANITIZED ? 12 : 24) + 1 : 1;
}

void assert_all_released(const counter *count) {
  assert_int_equal(count->live_blocks, 0);
  assert_int_equal(count->live_bytes, 0);
  assert_int_equal(count->digest, 0);
}

myr_allocator counting_allocator(counter *count) {
  return (myr_allocator){counted_allocate, counted_release, count};
}

myr_vec3 at(float x, float z) {
  return (myr_vec3){x, 0, z};
}

float ground_distance(myr_vec3 a, myr_vec3 b) {
  return hypotf(a.x - b.x, a.z - b.z);
}

myr_terrain *open_ground(uint32_t width, uint32_t depth, float cell_size) {
  myr_terrain *terrain;
  myr_terrain_def def = {
      .size = sizeof def, .width = width, .depth = depth, .cell_size = cell_size};
  assert_ok(myr_terrain_create(&def, &terrain, NULL));
  return terrain;
}

myr_terrain *varied_ground(uint32_t width, uint32_t depth, float cell_size) {
  enum { SIZE = sizeof(myr_material_def) };
  const myr_material_def materials[] = {
      {SIZE, false, 0, "ground", 1, 1},
      {SIZE, true, 0, "wall", 1, 1},
      {SIZE, false, 0, "mud", 4, 0.5F},
      {SIZE, false, 0, "fire", 1, 1, .danger = 1},
      {SIZE, false, 0, "exit", 1, 1},
      {SIZE, true, 0, "dirt", 6, 1, .hit_points = 10},
      {SIZE, true, 0, "rock", 20, 1, .hit_points = 50, .breaks_into = DIRT}};
  myr_terrain_def def = {sizeof def, {0}, width, depth, cell_size, .materials = materials,
                         MATERIALS};
  myr_terrain *terrain;
  assert_ok(myr_terrain_create(&def, &terrain, NULL));
  return terrain;
}

void paint(myr_terrain *terrain, myr_material material, float x0, float z0, float x1, float z1) {
  assert_ok(myr_terrain_fill(terrain, (myr_area){x0, z0, x1, z1}, material, NULL));
}

bool is_solid_at(const myr_terrain *terrain, myr_vec3 position) {
  return myr_terrain_material(terrain, myr_terrain_at(terrain, position))->solid;
}

void add_wall(myr_terrain *terrain, float x0, float z0, float x1, float z1) {
  assert_ok(myr_terrain_fill(terrain, (myr_area){x0, z0, x1, z1}, MYR_WALL, NULL));
}

myr_world_def world_def(void) {
  myr_world_def def;
  myr_world_def_init(&def, sizeof def);
  return def;
}

myr_world *make_world(myr_world_def def, myr_terrain *terrain) {
  myr_world *world;
  def.terrain = terrain;
  assert_ok(myr_world_create(&def, &world, NULL));
  myr_terrain_destroy(terrain);
  return world;
}

myr_population_def swarm_def(uint32_t count) {
  myr_population_def def;
  myr_population_def_init(&def, sizeof def);
  def.name = "swarm";
  def.count = def.capacity = count;
  return def;
}

myr_population_id add_swarm(myr_world *world, myr_population_def def, const char *brain) {
  myr_population_id id;
  myr_brain *loaded = brain ? load_brain(brain) : NULL;
  def.brain = loaded ? loaded : def.brain;
  myr_status status = myr_world_add_population(world, &def, &id);
  myr_brain_destroy(loaded);
  if (status != MYR_OK)
    fail_msg("%s", myr_world_error(world)->message);
  return id;
}

myr_subject add_marker(myr_world *world, const char *name, myr_vec3 position) {
  myr_population_def def;
  myr_subject actor;
  myr_actor_def_init(&def, sizeof def);
  def.name = name;
  def.host_moves = true;
  def.avoidance = MYR_AVOID_NONE;
  def.sees = 0;
  assert_ok(myr_world_add_actor(world, &def, position, &actor));
  return actor;
}

void run_ticks(myr_world *world, uint32_t ticks) {
  while (ticks--)
    assert_ok(myr_world_step(world, DT));
}

myr_subject member(myr_world *world, myr_population_id population, uint32_t slot) {
  return myr_population_subject(world, population, slot);
}

myr_member_info inspect(myr_world *world, myr_subject subject) {
  myr_member_info info;
  assert_ok(myr_member_inspect(world, subject, &info, sizeof info));
  return info;
}

uint32_t live(myr_world *world, myr_population_id population) {
  return myr_population_members(world, population)->count;
}

uint32_t count_in_state(myr_world *world, myr_population_id population, const char *state) {
  const myr_members *members = myr_population_members(world, population);
  uint32_t count = 0;
  for (uint32_t row = 0; row < members->count; row++)
    count += strcmp(inspect(world, myr_members_subject(members, row)).state, state) == 0;
  return count;
}

uint32_t count_events(const myr_world *world, myr_event_type type) {
  uint32_t count = 0;
  myr_event event;
  for (uint32_t i = 0; myr_world_event(world, i, &event, sizeof event); i++)
    count += event.type == type;
  return count;
}

saved_game save_game(myr_world *world) {
  saved_game saved;
  assert_int_equal(myr_world_save(world, NULL, 0, &saved.size), MYR_FULL);
  saved.bytes = malloc(saved.size);
  assert_ok(myr_world_save(world, saved.bytes, saved.size, &saved.size));
  return saved;
}

myr_scene *open_crowd(const myr_world_def *world) {
  myr_scene *scene;
  myr_scene_def def = {
      .size = sizeof def, .path = SAMPLES "/crowd/crowd.scene.json", .world = world};
  assert_ok(myr_scene_open(&def, &scene, NULL));
  return scene;
}

void run_scene(myr_scene *scene, uint32_t ticks) {
  while (ticks--)
    assert_ok(myr_scene_step(scene, NULL));
}
