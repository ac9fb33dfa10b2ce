/* Reading a scene's map when it is a mesh or a baked level. */
#include "base/maths.h"
#include "scene/scene.h"
#include "view/ground.h"

myr_status myr_reject_level_keys(const myr_scene_reader *r, const myr_json *map) {
  static const char *const keys[] = {"body_height", "step_height", "max_slope_degrees", "navmesh"};
  for (uint32_t i = 0; i < MYR_COUNT_OF(keys); i++) {
    const myr_json *value = myr_json_get(map, keys[i]);
    if (value)
      return myr_reject_key(&r->json, value,
                            "'%s' is only for a map whose 'file' ends in .obj, .gltf, .glb, .fbx "
                            "or .level",
                            keys[i]);
  }
  return MYR_OK;
}

myr_status myr_check_box_has_floor(const myr_scene_reader *r, const myr_terrain *terrain,
                                   const myr_json *value, myr_box box, const char *what) {
  if (r->def->map_path || myr_view_has_floor(terrain, box))
    return MYR_OK;
  if (myr_view_has_floor(terrain, myr_box_over(myr_box_area(box))))
    return myr_reject(&r->json, value,
                      "no floor lies in %s between the heights of %g and %g m: a box must take in "
                      "the floor's own height",
                      what, box.low.y, box.high.y);
  return myr_reject(&r->json, value, "no floor lies in %s: it is off the map%s", what,
                    myr_terrain_level(terrain) ? ", or inside a wall" : "");
}

static myr_status read_bake_settings(const myr_scene_reader *r, const myr_json *map,
                                     myr_bake_def *def) {
  const myr_json *navmesh = myr_json_get(map, "navmesh"),
                 *slope = myr_json_get(map, "max_slope_degrees");
  float degrees = 0;
  myr_bake_def_init(def, sizeof *def);
  def->allocator = r->scratch.allocator;
  MYR_TRY(myr_read_float(&r->json, myr_json_get(map, "cell_size"), 0.01F, 1000, &def->cell_size));
  MYR_TRY(
      myr_read_float(&r->json, myr_json_get(map, "body_height"), 0.1F, 1000, &def->body_height));
  MYR_TRY(myr_read_float(&r->json, myr_json_get(map, "step_height"), 0, 1000, &def->step_height));
  MYR_TRY(myr_read_float(&r->json, slope, 0, 75, &degrees));
  MYR_TRY(myr_expect(&r->json, navmesh, MYR_JSON_BOOLEAN));
  def->max_slope = slope ? degrees / 180 * MYR_PI : def->max_slope;
  def->is_navmesh = navmesh && navmesh->number != 0;
  return MYR_OK;
}

/* A scene may keep the keys that its level was baked with, but cannot change them. */
static myr_status check_baked_settings(myr_scene_reader *r, const myr_json *map,
                                       const myr_level *level) {
  myr_level_info info;
  MYR_TRY(myr_level_inspect(level, &info, sizeof info, r->json.error));
  const struct {
    const char *key;
    double baked;
  } settings[] = {{"cell_size", info.cell_size},
                  {"body_height", info.body_height},
                  {"step_height", info.step_height},
                  {"max_slope_degrees", info.max_slope / MYR_PI * 180},
                  {"navmesh", info.is_navmesh}};
  for (uint32_t i = 0; i < MYR_COUNT_OF(settings); i++) {
    const myr_json *value = myr_json_get(map, settings[i].key);
    if (value && fabs(value->number - settings[i].baked) > 1e-5 * settings[i].baked)
      return myr_reject(
          &r->json, value,
          "the level was baked with another '%s', of %g: bake it again, or leave this out",
          settings[i].key, settings[i].baked);
  }
  return MYR_OK;
}

static myr_status bake_scene_mesh(myr_scene_reader *r, const char *path,
                                  const myr_bake_def *settings, const myr_terrain_def *def,
                                  myr_level **level) {
  if (!r->def->bake_file)
    return myr_fail_at(&(myr_source){.name = path}, 0, &r->cause,
                       "this program cannot read meshes: bake it with 'myriad bake MESH -o "
                       "NAME.level' and name that file, or set the scene definition's bake_file");
  const char *names[MYR_MAX_MATERIALS + 1] = {0};
  for (uint32_t i = 0; i < def->material_count; i++)
    names[i] = def->materials[i].name;
  myr_error_set(&r->cause, MYR_INVALID, "the mesh could not be baked");
  return r->def->bake_file(r->def->bake_context, path, settings, names, level, &r->cause);
}

myr_status myr_read_level(myr_scene_reader *r, const myr_json *map, const char *path,
                          const myr_terrain_def *def, myr_terrain **terrain) {
  const myr_json *own = r->def->map_path ? NULL : myr_json_get(map, "file"),
                 *origin = myr_json_get(map, "origin");
  if (own && origin)
    return myr_reject_key(&r->json, origin, "a level has no 'origin': it lies where its mesh does");
  myr_bake_def settings;
  myr_level *level = NULL;
  bool is_mesh = myr_has_mesh_ending(path);
  MYR_TRY(read_bake_settings(r, map, &settings));
  MYR_TRY(myr_scene_blame(r, own,
                          is_mesh
                              ? bake_scene_mesh(r, path, &settings, def, &level)
                              : myr_fetch_level(r->def, path, &def->allocator, &level, &r->cause),
                          &r->cause));
  myr_status status = own && !is_mesh ? check_baked_settings(r, map, level) : MYR_OK;
  if (status == MYR_OK)
    status = myr_scene_blame(r, own, myr_level_make_terrain(level, path, *def, terrain, &r->cause),
                             &r->cause);
  myr_level_destroy(level);
  return status;
}
