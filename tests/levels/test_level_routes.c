/* Paths and fields on random levels with random links and edits, beside a plain Dijkstra search
 * over the level's own columns. */
#include "floor_watch.h"
#include "level/level.h"
#include "mesh_builder.h"
#include "route/pathfinder.h"

enum { LINKS = 6 };

typedef struct model {
  const myr_level *level;
  myr_terrain *terrain;
  uint32_t count, *columns; /* of each floor */
  int32_t reach;            /* cells that a body needs on each side */
  uint32_t ends[LINKS][2];
  myr_link_def links[LINKS];
  bool *fits;
  double *cost; /* from the start, in metres */
} model;

static myr_vec3 place_of(const model *m, uint32_t floor) {
  const myr_level *level = m->level;
  uint32_t row = m->columns[floor] / level->width;
  return (myr_vec3){level->origin.x + (m->columns[floor] % level->width + 0.5F) * level->cell_size,
                    level->lowest + level->surfaces[floor].height * level->height_unit,
                    level->origin.z + (row + 0.5F) * level->cell_size};
}

static uint32_t beside(const model *m, uint32_t floor, int dx, int dz) {
  if (floor == MYR_NONE)
    return floor;
  uint32_t x = m->columns[floor] % m->level->width + dx,
           z = m->columns[floor] / m->level->width + dz;
  return x < m->level->width && z < m->level->depth
             ? myr_level_joined(m->level, z * m->level->width + x, m->level->surfaces[floor].height)
             : MYR_NONE;
}

static void find_fits(model *m) {
  for (uint32_t floor = 0; floor < m->count; floor++) {
    m->fits[floor] = true;
    for (int dz = -m->reach; dz <= m->reach; dz++)
      for (int dx = -m->reach; dx <= m->reach; dx++) {
        uint32_t other = dz ? beside(m, floor, 0, dz) : floor;
        other = dx ? beside(m, other, dx, 0) : other;
        m->fits[floor] &= other != MYR_NONE && !is_solid_at(m->terrain, place_of(m, other));
      }
  }
}

static uint32_t open_beside(const model *m, uint32_t floor, int dx, int dz) {
  uint32_t other = beside(m, floor, dx, dz);
  return other != MYR_NONE && m->fits[other] ? other : MYR_NONE;
}

static bool lower(const model *m, uint32_t from, uint32_t to, double cost) {
  if (to == MYR_NONE || !m->fits[to] || m->cost[from] + cost >= m->cost[to] - 1e-9)
    return false;
  m->cost[to] = m->cost[from] + cost;
  return true;
}

/* The links are teleporters of one second, which counts as 1.4 m. */
static void solve(model *m, uint32_t start, uint32_t keys) {
  for (uint32_t floor = 0; floor < m->count; floor++)
    m->cost[floor] = floor == start ? 0 : INFINITY;
  for (uint32_t pass = 0, has_changed = true; has_changed; pass++) {
    has_changed = false;
    for (uint32_t i = 0; i < m->count; i++) {
      uint32_t floor = pass % 2 ? m->count - 1 - i : i;
      for (int side = 0; side < 4 && m->cost[floor] < INFINITY; side++) {
        int dx = side & 1 ? 1 : -1, dz = side & 2 ? 1 : -1;
        uint32_t across = open_beside(m, floor, dx, 0), down = open_beside(m, floor, 0, dz),
                 corner = open_beside(m, across, 0, dz);
        has_changed |= lower(m, floor, across, m->level->cell_size);
        has_changed |= lower(m, floor, down, m->level->cell_size);
        if (corner == open_beside(m, down, dx, 0))
          has_changed |= lower(m, floor, corner, m->level->cell_size * sqrt(2));
      }
    }
    for (uint32_t i = 0; i < LINKS * 2; i++)
      if ((i % 2 == 0 || m->links[i / 2].two_way) && (!m->links[i / 2].keys || keys) &&
          myr_terrain_is_link_open(m->terrain, i / 2))
        has_changed |= lower(m, m->ends[i / 2][i % 2], m->ends[i / 2][1 - i % 2], 1.4);
  }
}

static uint32_t any_floor(const model *m, uint64_t *seed) {
  for (;;) {
    uint32_t floor = next_random(seed) % m->count;
    if (m->fits[floor] && (place_of(m, floor).y > 0.5F || next_random(seed) % 8 == 0))
      return floor;
  }
}

/* A search takes other steps over a seam where no material has a cost. */
static myr_terrain *ground_of(myr_terrain_def def, bool has_costs) {
  myr_terrain *terrain;
  if (has_costs)
    return ground_with(def);
  assert_ok(myr_terrain_create(&def, &terrain, NULL));
  myr_level_destroy((myr_level *)def.level);
  return terrain;
}

static model make_model(uint64_t *seed, int32_t reach, bool has_costs) {
  static built_mesh mesh;
  mesh.count = 0;
  add_yard(&mesh, seed, at(0, 0));
  for (int i = 0; i < 4; i++) { /* decks with ramps, so that floors lie over one another */
    float x = random_between(seed, -6, 4), z = random_between(seed, -11, 5), y = 2.5F * (1 + i % 2);
    add_floor(&mesh, x, z, x + 7, z + 6, y);
    add_sheet(&mesh, (myr_vec3){x - 5, y - 2.5F, z}, at(0, 2), (myr_vec3){5, 2.5F, 0});
  }
  myr_bake_def def = bake_def_of(&mesh);
  def.materials = NULL;
  model m = {.terrain = level_ground(bake_level(def)), .reach = reach};
  m.level = myr_terrain_level(m.terrain);
  m.count = m.level->first_surface[myr_level_column_count(m.level)];
  m.columns = calloc(m.count, sizeof *m.columns);
  m.fits = calloc(m.count, sizeof *m.fits);
  m.cost = calloc(m.count, sizeof *m.cost);
  for (uint32_t column = 0; column < myr_level_column_count(m.level); column++)
    for (uint32_t i = m.level->first_surface[column]; i < m.level->first_surface[column + 1]; i++)
      m.columns[i] = column;
  find_fits(&m);
  for (uint32_t i = 0; i < LINKS; i++) {
    m.ends[i][0] = any_floor(&m, seed);
    m.ends[i][1] = any_floor(&m, seed);
    m.links[i] = (myr_link_def){
        sizeof(myr_link_def),       i % 2, true, "pad",     place_of(&m, m.ends[i][0]),
        place_of(&m, m.ends[i][1]), 1,     1,    i % 3 == 0};
  }
  myr_terrain_destroy(m.terrain);
  m.terrain = ground_of((myr_terrain_def){sizeof(myr_terrain_def), .level = bake_level(def),
                                          .links = m.links, .link_count = LINKS},
                        has_costs);
  m.level = myr_terrain_level(m.terrain);
  return m;
}

/* It keeps clear of the links, whose ends would otherwise shift to where there is room. */
static void edit(model *m, uint64_t *seed) {
  myr_vec3 p = place_of(m, any_floor(m, seed));
  myr_area area = {p.x, p.z, p.x + random_between(seed, 0, 4), p.z + random_between(seed, 0, 4)};
  bool is_clear = true;
  for (uint32_t i = 0; i < LINKS * 2; i++) {
    myr_vec3 end = place_of(m, m->ends[i / 2][i % 2]);
    is_clear &=
        end.x < area.x0 - 1 || end.x > area.x1 + 1 || end.z < area.z0 - 1 || end.z > area.z1 + 1;
  }
  if (is_clear)
    assert_ok(
        myr_terrain_fill(m->terrain, area, next_random(seed) % 3 ? MYR_WALL : MYR_GROUND, NULL));
  if (next_random(seed) % 3 == 0)
    assert_ok(
        myr_terrain_open_link(m->terrain, next_random(seed) % LINKS, next_random(seed) % 2, NULL));
  find_fits(m);
}

/* It finds the grid's shortest way. Its legs are clear, and are no longer in all than that. */
static void check_path(const model *m, myr_pathfinder *finder, myr_path_query query,
                       double shortest) {
  myr_vec3 points[256], from = query.from;
  uint32_t links[256], count;
  double cost = 0;
  myr_pathfinder_begin(finder, m->terrain, &query, NULL);
  myr_pathfinder_advance(finder, m->terrain, &(uint32_t){MYR_UNLIMITED});
  assert_int_equal(myr_pathfinder_points_and_links(finder, m->terrain, points, links, 256, &count),
                   shortest < INFINITY ? MYR_OK : MYR_UNREACHABLE);
  for (uint32_t i = 0; i < count; from = points[i++]) {
    cost += links[i] == MYR_NONE ? ground_distance(from, points[i]) : 1.4;
    assert_true(links[i] != MYR_NONE ||
                myr_terrain_is_clear(m->terrain, from, points[i], query.radius * 0.7F));
  }
  if (!count)
    return;
  assert_between(cost, shortest * 0.75 - 0.3, shortest + 1e-3);
  assert_near((double)finder->nodes[finder->search.end].cost / MYR_STRAIGHT * m->level->cell_size,
              shortest, 1e-3);
}

static myr_flow *field_to(const model *m, myr_vec3 goal, float radius, uint32_t keys) {
  myr_flow *flow;
  assert_ok(myr_flow_create(
      &(myr_flow_def){sizeof(myr_flow_def), {0}, m->terrain, radius, false, 1, .keys = keys}, &flow,
      NULL));
  assert_ok(myr_flow_set_goals(flow, &(myr_flow_goal){{goal.x, goal.z, goal.x, goal.z}, 0}, 1,
                               MYR_NONE, NULL));
  assert_ok(myr_flow_set_goal_height(flow, &goal.y, NULL));
  return flow;
}

static void check_repair(const model *m, myr_flow *repaired, myr_flow *fresh) {
  assert_ok(myr_flow_advance(repaired, &(uint32_t){MYR_UNLIMITED}));
  assert_ok(myr_flow_advance(fresh, &(uint32_t){MYR_UNLIMITED}));
  for (uint32_t floor = 0; floor < m->count; floor++) {
    myr_flow_sample a, b;
    if (!m->fits[floor])
      continue;
    assert_int_equal(myr_flow_at(repaired, place_of(m, floor), &a),
                     myr_flow_at(fresh, place_of(m, floor), &b));
    assert_near(a.distance, b.distance, 0);
  }
  myr_flow_destroy(fresh);
}

TEST(paths_and_fields_agree_with_a_plain_search) {
  uint32_t verdicts[2] = {0};
  myr_pathfinder *finder;
  assert_ok(myr_pathfinder_create(&(myr_pathfinder_def){sizeof(myr_pathfinder_def), {0}, 65536},
                                  &finder, NULL));
  for (uint64_t round = 0, seed = 3; round < SEEDS(24); round++) {
    model m = make_model(&seed, round % 2, round / 4 % 2);
    float radius = round % 2 ? 0.35F : 0.1F;
    uint32_t goal = any_floor(&m, &seed), keys = round / 2 % 2;
    assert_ok(myr_terrain_add_body(m.terrain, radius, NULL));
    myr_flow *flow = field_to(&m, place_of(&m, goal), radius, keys);
    for (uint32_t k = 0; k < 5; k++) {
      edit(&m, &seed);
      myr_flow_advance(flow, &(uint32_t){next_random(&seed) % 9000});
      edit(&m, &seed);
      check_repair(&m, flow, field_to(&m, place_of(&m, goal), radius, keys));
      uint32_t start = any_floor(&m, &seed);
      myr_flow_sample sample;
      solve(&m, start, keys);
      assert_int_equal(myr_flow_at(flow, place_of(&m, start), &sample),
                       m.cost[goal] < INFINITY ? MYR_OK : MYR_UNREACHABLE);
      if (m.cost[goal] < INFINITY)
        assert_between(sample.distance, m.cost[goal] * 0.9, m.cost[goal] * 1.15 + 0.3);
      for (uint32_t i = 0; i < 40; i++) {
        uint32_t to = any_floor(&m, &seed);
        check_path(&m, finder,
                   (myr_path_query){sizeof(myr_path_query), place_of(&m, start), place_of(&m, to),
                                    radius, 0, 1e30F, keys},
                   m.cost[to]);
        verdicts[m.cost[to] < INFINITY]++;
      }
    }
    myr_flow_destroy(flow);
    myr_terrain_destroy(m.terrain);
    free(m.columns);
    free(m.fits);
    free(m.cost);
  }
  assert_true(verdicts[0] > 20 && verdicts[1] > 20);
  myr_pathfinder_destroy(finder);
}

RUN_TESTS(T(paths_and_fields_agree_with_a_plain_search))
