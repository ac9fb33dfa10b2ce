/* Real levels beside Detour's answers. It borrows the command's reader of meshes. */
#include "cli/bake/mesh.h"
#include "floor_watch.h"
#include "level/level.h"
#include "mesh_builder.h"
#include "recast_oracle.h"

typedef struct flooded {
  const myr_level *level;
  uint32_t *columns, *islands; /* of each floor; island 0 is where the body does not fit */
} flooded;

static uint32_t beside(const flooded *f, uint32_t floor, int dx, int dz) {
  const myr_level *level = f->level;
  if (floor == MYR_NONE)
    return floor;
  uint32_t x = f->columns[floor] % level->width + dx, z = f->columns[floor] / level->width + dz;
  return x < level->width && z < level->depth
             ? myr_level_joined(level, z * level->width + x, level->surfaces[floor].height)
             : MYR_NONE;
}

/* A body three cells wide, or a point on a navmesh. */
static bool fits(const flooded *f, uint32_t floor) {
  for (int i = 0; i < 4 && !f->level->is_navmesh; i++) {
    int dx = i & 1 ? 1 : -1, dz = i & 2 ? 1 : -1;
    uint32_t corner = beside(f, beside(f, floor, dx, 0), 0, dz);
    if (corner == MYR_NONE || corner != beside(f, beside(f, floor, 0, dz), dx, 0))
      return false;
  }
  return floor != MYR_NONE;
}

static flooded flood(const myr_level *level) {
  uint32_t count = level->first_surface[myr_level_column_count(level)];
  flooded f = {level, calloc(count, sizeof(uint32_t)), calloc(count, sizeof(uint32_t))};
  uint32_t *open = calloc(count, sizeof *open);
  for (uint32_t column = 0; column < myr_level_column_count(level); column++)
    for (uint32_t i = level->first_surface[column]; i < level->first_surface[column + 1]; i++)
      f.columns[i] = column;
  for (uint32_t start = 0; start < count; start++) {
    uint32_t waiting = !f.islands[start] && fits(&f, start);
    f.islands[start] += waiting * (start + 1);
    for (open[0] = start; waiting;) {
      uint32_t floor = open[--waiting];
      for (int side = 0; side < 4; side++) {
        uint32_t next = beside(&f, floor, (side == 0) - (side == 1), (side == 2) - (side == 3));
        if (next == MYR_NONE || f.islands[next] || !fits(&f, next))
          continue;
        f.islands[next] = start + 1;
        open[waiting++] = next;
      }
    }
  }
  free(open);
  return f;
}

/* That of the nearest floor that is less than `within` metres away, or 0. */
static uint32_t island_at(const flooded *f, const float *p, float within) {
  const myr_level *level = f->level;
  uint32_t island = 0;
  float least = within;
  for (int i = 0; i < 25; i++) {
    int dx = i % 5 - 2, dz = i / 5 - 2;
    uint32_t x = myr_floor((p[0] - level->origin.x) / level->cell_size) + dx,
             z = myr_floor((p[2] - level->origin.z) / level->cell_size) + dz;
    if (x >= level->width || z >= level->depth)
      continue;
    const uint32_t *first = level->first_surface + z * level->width + x;
    for (uint32_t k = first[0]; k < first[1]; k++) {
      float y = level->lowest + (float)level->surfaces[k].height * level->height_unit,
            cost = fabsf(y - p[1]) + (float)(abs(dx) + abs(dz)) * level->cell_size;
      island = f->islands[k] && cost < least ? f->islands[k] : island;
      least = f->islands[k] ? fminf(least, cost) : least;
    }
  }
  return island;
}

static void check_pairs(const char *name, float cell_size, bool is_navmesh, uint32_t count) {
  myr_bake_def def;
  myr_level *level;
  myr_bake_def_init(&def, sizeof def);
  def.cell_size = cell_size;
  def.step_height = 0.9F;
  def.is_navmesh = is_navmesh;
  assert_ok(bake_mesh_file(NULL, level_data_path(name, ".obj"), &def, NULL, &level, NULL));
  flooded f = flood(level);
  FILE *file = fopen(level_data_path(name, ".pairs.csv"), "r");
  char line[256];
  assert_non_null(fgets(line, sizeof line, file));
  for (; fgets(line, sizeof line, file); count--) {
    float ends[6];
    char *at = line;
    for (int i = 0; i < 6; i++, at++)
      ends[i] = strtof(at, &at);
    /* Some points lie inside closed boxes, where Recast leaves a floor. */
    uint32_t from = island_at(&f, ends, INFINITY), to = island_at(&f, ends + 3, INFINITY);
    if (!from || !to || (from != to) != (*at == 'u'))
      fail_msg("%s: islands %u and %u for %s", name, from, to, line);
  }
  assert_int_equal(count, 0);
  fclose(file);
  free(f.columns);
  free(f.islands);
  myr_level_destroy(level);
}

TEST(floors_are_connected_as_detour_has_them) {
  check_pairs("nav_test", 0.2F, false, 240);
  check_pairs("dungeon", 0.2F, false, 240);
  check_pairs("undulating", 0.2F, false, 240);
  check_pairs("iron_harvest", 0.125F, true, 2000);
}

#ifdef HAS_RECAST
typedef struct body_settings {
  float cell_size, body_height, step_height, radius;
} body_settings;

/* Gives how many polygons it checked. */
static uint32_t check_beside_recast(const char *name, body_settings body) {
  static navmesh_polygon polygons[1 << 14];
  mesh m;
  myr_bake_def def;
  myr_bake_def_init(&def, sizeof def);
  def.cell_size = body.cell_size;
  def.body_height = body.body_height;
  def.step_height = body.step_height;
  assert_ok(read_mesh(level_data_path(name, ""), NULL, &m, NULL));
  lend_mesh(&m, &def);
  myr_level *level = bake_level(def);
  flooded f = flood(level);
  uint32_t count = make_recast_navmesh(&def, body.radius, polygons, COUNT_OF(polygons));
  float within = body.step_height + 0.4F; /* a polygon may span a dip that is a step deep */
  for (const navmesh_polygon *p = polygons; p < polygons + count; p++) {
    uint32_t island = island_at(&f, p->middle, within);
    if (!island || island != island_at(&f, polygons[p->island - 1].middle, within))
      fail_msg("%s in cells of %g m: (%g, %g, %g) is cut off", name, body.cell_size, p->middle[0],
               p->middle[1], p->middle[2]);
  }
  free(f.columns);
  free(f.islands);
  myr_level_destroy(level);
  free_mesh(&m);
  return count;
}
#endif

/* The levels were made for small bodies, so a person reaches only part of them. */
TEST(every_floor_that_detour_reaches_is_joined) {
#ifdef HAS_RECAST
  static const body_settings bodies[] = {{0.25F, 1.8F, 0.4F, 0.3F}, {0.2F, 1.8F, 0.9F, 0.3F},
                                         {0.1F, 1.8F, 0.4F, 0.15F}, {0.15F, 0.5F, 0.4F, 0.15F},
                                         {0.1F, 1, 0.5F, 0.1F},     {0.1F, 0.5F, 0.3F, 0.2F}};
  uint32_t tower = 0, bridges = 0;
  for (size_t i = 0; i < COUNT_OF(bodies); i++) {
    tower += check_beside_recast("tower-big.glb", bodies[i]);
    bridges += check_beside_recast("bridges.glb", bodies[i]);
  }
  assert_true(tower > 200 && bridges > 400);
#else
  skip();
#endif
}

static void assert_cause(const myr_bake_def *def, const char *name, const char *cause) {
  myr_level *level;
  myr_error error = {.message = "none"};
  myr_level_bake(def, &level, &error);
  myr_level_destroy(level);
  if (!strstr(error.message, cause))
    fail_msg("%s: wanted '%s', and the cause was: %s", name, cause, error.message);
}

TEST(mistakes_in_exporting_them_are_named) {
  static const char *const names[] = {"nav_test.obj", "dungeon.obj", "undulating.obj",
                                      "tower-big.glb", "bridges.glb"};
  enum { TWO_SIDED = 4 }; /* so that no winding is wrong */
  static const char *const causes[] = {"none", "in centimetres", "be Z-up", "be wound"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    for (size_t kind = 0; kind < COUNT_OF(causes) - (i == TWO_SIDED); kind++) {
      mesh m;
      myr_bake_def def;
      myr_bake_def_init(&def, sizeof def);
      assert_ok(read_mesh(level_data_path(names[i], ""), NULL, &m, NULL));
      lend_mesh(&m, &def);
      myr_vec3 *p = (myr_vec3 *)(void *)m.vertices.bytes;
      for (uint32_t k = 0; k < def.vertex_count; k++, p++)
        *p = (myr_vec3[]){*p,
                          {p->x * 100, p->y * 100, p->z * 100},
                          {p->x, -p->z, p->y},
                          {-p->x, p->y, p->z}}[kind];
      assert_cause(&def, names[i], causes[kind]);
      free_mesh(&m);
    }
}

RUN_TESTS(T(floors_are_connected_as_detour_has_them), T(every_floor_that_detour_reaches_is_joined),
          T(mistakes_in_exporting_them_are_named))
