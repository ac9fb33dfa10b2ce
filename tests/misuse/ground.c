/* Terrains, flow fields and the pathfinder. */
#include "misuse.h"

enum { BODIES = 9, MOST_POINTS = 16 };

static myr_terrain *try_terrain(const myr_level *level) {
  static const char *const names[] = {"ground", "wall", "mud", "fire", "exit", "dirt", "rock"};
  myr_material_def materials[MATERIALS];
  for (uint32_t i = 0; i < MATERIALS; i++) {
    CALL(myr_material_def_init, &materials[i], sizeof *materials);
    materials[i].name = names[i];
    materials[i].solid = i == MYR_WALL || i >= DIRT;
    materials[i].hit_points = i >= DIRT ? 10 : 0;
  }
  myr_material_def *odd = &PICK(materials);
  *odd = (myr_material_def){.size = any_item_size(sizeof *odd),
                            .solid = odd->solid,
                            .letter = (char)any_whole(0, 0),
                            .name = any_name(odd->name),
                            .cost = any_float(1, 9),
                            .speed = any_float(0.1F, 3),
                            .danger = any_float(0, 1),
                            .hit_points = odd->solid ? any_float(0, 20) : 0,
                            .breaks_into = any_whole(0, MATERIALS - 1),
                            .unforeseen = one_in(3)};
  myr_terrain_def def;
  myr_terrain *terrain;
  CALL(myr_terrain_def_init, &def, sizeof def);
  def.size = any_size(sizeof def);
  def.allocator = small_allocator();
  def.width = any_whole(EXTENT - 2, EXTENT + 2);
  def.depth = any_whole(EXTENT - 2, EXTENT + 2);
  def.cell_size = any_float(0.7F, 1.5F);
  def.origin_x = any_float(-2, 2);
  def.origin_z = any_float(-2, 2);
  def.materials = OR_NULL(materials);
  def.material_count = is_bad_turn() ? below(MATERIALS) : MATERIALS;
  def.level = level;
  if (one_in(2))
    add_any_ways(&def);
  TRY(myr_terrain_create, OR_NULL(&def), &terrain);
  return terrain;
}

myr_terrain *any_terrain(void) {
  myr_terrain *terrain = NULL;
  while (!terrain) {
    myr_level *level = one_in(3) ? any_level() : NULL;
    terrain = try_terrain(level);
    myr_level_destroy(level);
  }
  for (uint32_t edits = below(20); edits; edits--)
    TRY(myr_terrain_fill, terrain, any_area(), any_whole(0, MATERIALS - 1));
  return terrain;
}

static void use_terrain(myr_terrain *t) {
  myr_vec3 found, from = any_position(), to = any_position();
  uint32_t broken;
  int32_t column = (int32_t)any_whole(0, EXTENT), row = (int32_t)any_whole(0, EXTENT);
  switch (below(12)) {
  case 0: TRY(myr_terrain_fill, t, any_area(), any_whole(0, MATERIALS - 1)); break;
  case 1: TRY(myr_terrain_damage, t, any_area(), any_float(0, 20), OR_NULL(&broken)); break;
  case 2: TRY(myr_terrain_add_body, t, any_float(0, 1.5F)); break;
  default: break;
  }
  if (TRY(myr_terrain_nearest_open, t, from, any_float(0, 1), any_float(0, 9), &found) == MYR_OK)
    EXPECT(is_finite3(found) && !is_solid_at(t, found));
  myr_terrain_height(t, from, &from.y);
  myr_terrain_height(t, to, &to.y);
  float radius = any_float(0, 1); /* with none, the line on a level runs through the air */
  if (CALL(myr_terrain_is_clear, t, from, to, radius) && (radius > 0 || !myr_terrain_level(t)))
    EXPECT(!is_solid_at(t, from) && !is_solid_at(t, to));
  EXPECT(CALL(myr_terrain_material, t, CALL(myr_terrain_at, t, from)));
  EXPECT(myr_terrain_material(t, CALL(myr_terrain_cell, t, column, row)));
  EXPECT(CALL(myr_terrain_hit_points, t, column, row) >= 0);
  myr_material dirt = CALL(myr_terrain_find_material, t, any_name("dirt"));
  EXPECT(dirt == MYR_NONE || myr_terrain_material(t, dirt));
  myr_area bounds = CALL(myr_terrain_bounds, t);
  float cell = CALL(myr_terrain_cell_size, t);
  EXPECT(fabsf((bounds.x1 - bounds.x0) / cell - CALL(myr_terrain_width, t)) < 0.1F);
  EXPECT(fabsf((bounds.z1 - bounds.z0) / cell - CALL(myr_terrain_depth, t)) < 0.1F);
}

static myr_flow *any_flow(const myr_terrain *terrain) {
  myr_flow_def def;
  myr_flow *flow;
  CALL(myr_flow_def_init, &def, sizeof def);
  def.size = any_size(sizeof def);
  def.allocator = small_allocator();
  def.terrain = OR_NULL(terrain);
  def.radius = any_float(0, 0.6F);
  def.digs = one_in(2);
  def.goal_capacity = any_whole(1, 3);
  def.keys = any_keys();
  TRY(myr_flow_create, OR_NULL(&def), &flow);
  return flow;
}

static void read_flow(const myr_flow *flow, const myr_terrain *terrain) {
  myr_flow_sample sample;
  if (STATUS(myr_flow_at, flow, any_position(), &sample) == MYR_OK)
    EXPECT(is_finite3(sample.direction) && sample.distance >= 0);
  const myr_link_def *near = myr_terrain_link(terrain, below(MOST_WAYS));
  uint32_t link;
  myr_vec3 end;
  if (CALL(myr_flow_crossing_at, flow, near ? near->from : any_position(), &link, &end))
    EXPECT(is_finite3(end) && (link == MYR_NONE || myr_terrain_link(terrain, link)));
  float x[BODIES], y[BODIES], z[BODIES], to_x[BODIES], to_z[BODIES];
  fill_column(x, BODIES, 0, EXTENT);
  fill_column(y, BODIES, 0, 6);
  fill_column(z, BODIES, 0, EXTENT);
  if (one_in(2))
    CALL(myr_flow_directions, flow, x, z, BODIES, to_x, to_z);
  else
    CALL(myr_flow_directions_at, flow, x, y, z, BODIES, to_x, to_z);
  for (uint32_t i = 0; i < BODIES; i++)
    EXPECT(hypotf(to_x[i], to_z[i]) < 1.01F);
}

static void use_flow(myr_flow *flow, const myr_terrain *terrain) {
  myr_flow_goal goals[] = {{any_area(), any_float(0, 3)}, {any_area(), any_float(0, 3)}};
  if (one_in(6))
    TRY(myr_flow_set_goals, flow, OR_NULL(goals), below(3),
        one_in(2) ? MYR_NONE : any_whole(0, MATERIALS - 1));
  float height = any_float(0, 6);
  if (one_in(12))
    TRY(myr_flow_set_goal_height, flow, one_in(3) ? NULL : &height);
  uint32_t budget = any_whole(0, 400), given = budget;
  myr_status status = STATUS(myr_flow_advance, flow, &budget);
  EXPECT(budget <= given && (status == MYR_OK || given != MYR_UNLIMITED));
  read_flow(flow, terrain);
}

static myr_pathfinder *any_pathfinder(void) {
  myr_pathfinder_def def;
  myr_pathfinder *finder;
  CALL(myr_pathfinder_def_init, &def, sizeof def);
  def.size = any_size(sizeof def);
  def.allocator = small_allocator();
  def.node_capacity = any_whole(1, 60);
  TRY(myr_pathfinder_create, OR_NULL(&def), &finder);
  return finder;
}

static void use_pathfinder(myr_pathfinder *finder, const myr_terrain *terrain) {
  myr_path_query query;
  CALL(myr_path_query_init, &query, sizeof query);
  query = (myr_path_query){
      any_size(sizeof query), any_position(),     any_position(), any_float(0, 0.7F),
      any_float(0, 3),        any_float(10, 200), any_keys()};
  if (one_in(3))
    TRY(myr_pathfinder_begin, finder, terrain, OR_NULL(&query));
  uint32_t budget = any_whole(0, 20), given = budget, count, capacity = below(MOST_POINTS + 1);
  STATUS(myr_pathfinder_advance, finder, terrain, &budget);
  EXPECT(budget <= given);
  EXPECT(CALL(myr_pathfinder_grid_length, finder) >= 0);
  myr_vec3 points[MOST_POINTS];
  STATUS(myr_pathfinder_points, finder, terrain, points, capacity, &count);
  EXPECT(count <= capacity);
  for (uint32_t i = 0; i < count; i++)
    EXPECT(is_finite3(points[i]));
  uint32_t links[MOST_POINTS], linked_count;
  STATUS(myr_pathfinder_points_and_links, finder, terrain, points, links, capacity, &linked_count);
  EXPECT(linked_count == count);
  for (uint32_t i = 0; i < count; i++)
    EXPECT(links[i] == MYR_NONE || myr_terrain_link(terrain, links[i]));
}

void misuse_ground(void) {
  myr_terrain *terrain = any_terrain(), *other = any_terrain();
  myr_flow *flow = any_flow(terrain);
  myr_pathfinder *finder = any_pathfinder();
  for (uint32_t round = 0; round < 60; round++) {
    use_terrain(terrain);
    use_ways(terrain);
    if (flow)
      use_flow(flow, terrain);
    if (finder) /* sometimes in the middle of a search on the other terrain */
      use_pathfinder(finder, is_bad_turn() ? other : terrain);
  }
  CALL(myr_pathfinder_destroy, finder);
  CALL(myr_flow_destroy, flow);
  CALL(myr_terrain_destroy, terrain);
  myr_terrain_destroy(other);
}
