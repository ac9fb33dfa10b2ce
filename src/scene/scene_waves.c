/* Reading a scene's `wave` events, and issuing them. */
#include "scene/scene.h"

/* It lies just inside the map. North is towards low z, which is up in pictures. */
static myr_status read_edge(const myr_scene_reader *r, const myr_json *edge, myr_wave *wave) {
  static const char *const sides[] = {"west", "east", "north", "south", NULL};
  uint32_t side = 0;
  wave->shape = MYR_WAVE_LINE;
  if (edge->type == MYR_JSON_ARRAY && edge->count == 2) {
    MYR_JSON_EACH(end, edge) {
      MYR_TRY(myr_read_point(&r->json, end, end->index ? &wave->to : &wave->from));
    }
    return MYR_OK;
  }
  if (edge->type != MYR_JSON_STRING)
    return myr_reject_type(&r->json, edge, "a side of the map, or a list of two points");
  MYR_TRY(myr_read_choice(&r->json, edge, sides, &side));
  myr_area map = myr_terrain_bounds(myr_world_terrain(r->scene->world));
  float half = wave->width / 2;
  const myr_vec3 ends[][2] = {{{map.x0 + half, 0, map.z0}, {map.x0 + half, 0, map.z1}},
                              {{map.x1 - half, 0, map.z0}, {map.x1 - half, 0, map.z1}},
                              {{map.x0, 0, map.z0 + half}, {map.x1, 0, map.z0 + half}},
                              {{map.x0, 0, map.z1 - half}, {map.x1, 0, map.z1 - half}}};
  wave->from = ends[side][0];
  wave->to = ends[side][1];
  return MYR_OK;
}

static myr_status read_ring(const myr_scene_reader *r, const myr_json *json, myr_scene_wave *out) {
  const myr_json *radius, *position = myr_json_get(json, "position");
  myr_population_view actor;
  out->wave.shape = MYR_WAVE_RING;
  MYR_TRY(myr_require(&r->json, json, "radius", &radius));
  MYR_TRY(myr_read_float(&r->json, radius, 0, MYR_MAX_COORDINATE, &out->wave.radius));
  if (position)
    return myr_read_point(&r->json, position, &out->wave.from);
  MYR_TRY(myr_read_scene_target(r, json, "actor", true, &actor));
  out->actor = myr_arena_string(&r->scene->arena, actor.def->name);
  return MYR_OK;
}

static myr_status read_wave_shape(const myr_scene_reader *r, const myr_json *json,
                                  myr_scene_wave *out) {
  const myr_json *edge = myr_json_get(json, "edge"), *area = myr_json_get(json, "area");
  int middles = !!myr_json_get(json, "position") + !!myr_json_get(json, "actor");
  if (!!edge + !!area + middles > 1)
    return myr_reject(&r->json, json,
                      "a wave takes only one of 'edge', 'area', 'position' and 'actor'");
  if (!middles && myr_json_get(json, "radius"))
    return myr_reject(&r->json, json, "a 'radius' needs a 'position' or an 'actor' to go round");
  if (middles)
    return read_ring(r, json, out);
  if (!area)
    return edge ? read_edge(r, edge, &out->wave) : MYR_OK;
  myr_box box = myr_box_over((myr_area){0});
  MYR_TRY(myr_read_box(&r->json, area, &box));
  out->wave.shape = MYR_WAVE_BOX;
  out->wave.from = box.low;
  out->wave.to = box.high;
  return MYR_OK;
}

myr_status myr_read_wave_event(const myr_scene_reader *r, const myr_json *json,
                               myr_scene_event *event) {
  myr_scene_wave *out = MYR_TAKE(&r->scene->arena, myr_scene_wave, 1);
  myr_population_view target;
  const myr_json *count;
  myr_error cause;
  if (!out)
    return myr_fail_memory(r->json.error, "a scene");
  myr_wave *wave = &out->wave;
  event->wave = out;
  myr_wave_init(wave, sizeof *wave);
  MYR_TRY(myr_read_scene_target(r, json, "population", false, &target));
  event->population = myr_arena_string(&r->scene->arena, target.def->name);
  MYR_TRY(myr_require(&r->json, json, "count", &count));
  MYR_TRY(myr_read_count(&r->json, count, 0, MYR_MAX_CAPACITY, &wave->count));
  if (wave->count > target.def->capacity)
    return myr_reject(&r->json, count, "%u members are more than the capacity of %u", wave->count,
                      target.def->capacity);
  MYR_TRY(
      myr_read_float(&r->json, myr_json_get(json, "width"), 0, MYR_MAX_COORDINATE, &wave->width));
  wave->hidden_from = myr_scene_categories(r, myr_json_get(json, "hidden_from"));
  MYR_TRY(read_wave_shape(r, json, out));
  if (out->actor || r->def->map_path)
    return MYR_OK;
  return myr_scene_blame(
      r, json, myr_view_check_wave(r->scene->world, target.members->population.index, wave, &cause),
      &cause);
}

/* Where edits or another map have left it no ground, its members come from where they usually do.
 */
myr_status myr_issue_wave(const myr_scene *scene, const myr_scene_event *event, uint64_t times) {
  myr_world *world = scene->world;
  myr_population_id population = myr_world_find_population(world, event->population);
  myr_wave wave = event->wave->wave;
  uint64_t count = (times < MYR_MAX_CAPACITY ? times : MYR_MAX_CAPACITY) * wave.count;
  wave.count = count < MYR_MAX_CAPACITY ? (uint32_t)count : MYR_MAX_CAPACITY;
  if (event->wave->actor) {
    const myr_members *actor =
        myr_population_members(world, myr_world_find_population(world, event->wave->actor));
    if (!actor || !actor->count)
      return MYR_STALE;
    wave.from = (myr_vec3){actor->x[0], actor->y[0], actor->z[0]};
  }
  if (myr_view_check_wave(world, population.index, &wave, NULL) == MYR_INVALID)
    wave.shape = MYR_WAVE_USUAL;
  return myr_population_spawn_wave(world, population, &wave);
}
