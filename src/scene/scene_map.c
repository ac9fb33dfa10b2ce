/* Reading a scene's map and its materials. */
#include "base/maths.h"
#include "scene/scene.h"

#include <string.h>

#define USUAL_DIG_COST 10.0F

static myr_status read_letter(const myr_reader *in, const myr_json *value, char *letter) {
  MYR_TRY(myr_expect(in, value, MYR_JSON_STRING));
  if (value && (*value->text <= ' ' || *value->text > '~' || value->text[1]))
    return myr_reject(in, value, "'letter' must be one printable ASCII character");
  if (value)
    *letter = *value->text;
  return MYR_OK;
}

/* By default a material costs the time that it takes to cross. */
static myr_status read_material(const myr_reader *in, const myr_json *json,
                                const char *const *names, myr_material_def *m) {
  static const char *const keys[] = {"solid",       "cost",   "speed",      "danger", "hit_points",
                                     "breaks_into", "letter", "unforeseen", NULL};
  const myr_json *solid = myr_json_get(json, "solid"),
                 *unforeseen = myr_json_get(json, "unforeseen");
  MYR_TRY(myr_expect_keys(in, json, keys));
  MYR_TRY(myr_expect(in, solid, MYR_JSON_BOOLEAN));
  MYR_TRY(myr_expect(in, unforeseen, MYR_JSON_BOOLEAN));
  m->unforeseen = unforeseen && unforeseen->number != 0;
  m->solid = solid ? solid->number != 0 : m->solid;
  MYR_TRY(myr_read_float(in, myr_json_get(json, "speed"), 0.05F, 10, &m->speed));
  m->cost = m->solid ? USUAL_DIG_COST : myr_max(1 / m->speed, 1);
  MYR_TRY(myr_read_float(in, myr_json_get(json, "cost"), 1, MYR_MAX_COST, &m->cost));
  MYR_TRY(myr_read_float(in, myr_json_get(json, "danger"), 0, 1, &m->danger));
  MYR_TRY(myr_read_float(in, myr_json_get(json, "hit_points"), 0, 1e9F, &m->hit_points));
  MYR_TRY(myr_read_choice(in, myr_json_get(json, "breaks_into"), names, &m->breaks_into));
  return read_letter(in, myr_json_get(json, "letter"), &m->letter);
}

static myr_status read_materials(myr_scene_reader *r, myr_terrain_def *def) {
  const myr_json *all = myr_json_get(r->document, "materials");
  const char *names[MYR_MAX_MATERIALS + 1] = {"ground", "wall"};
  uint32_t count = 2;
  MYR_TRY(myr_expect(&r->json, all, MYR_JSON_OBJECT));
  MYR_JSON_EACH(entry, all) {
    if (strcmp(entry->key, "ground") == 0 || strcmp(entry->key, "wall") == 0 ||
        myr_is_ignored_key(entry->key))
      continue;
    MYR_TRY(myr_expect_name(&r->json, entry, entry->key));
    if (count == MYR_MAX_MATERIALS)
      return myr_reject_key(&r->json, entry, "more materials than the limit of %d",
                            MYR_MAX_MATERIALS);
    names[count++] = entry->key;
  }
  myr_material_def *materials = MYR_TAKE(&r->scratch, myr_material_def, count);
  if (!materials)
    return myr_fail_memory(r->json.error, "a scene");
  for (uint32_t i = 0; i < count; i++) {
    const myr_json *entry = myr_json_get(all, names[i]);
    myr_material_def_init(&materials[i], sizeof *materials);
    materials[i].name = names[i];
    materials[i].solid = i == MYR_WALL;
    if (!entry)
      continue;
    MYR_TRY(read_material(&r->json, entry, names, &materials[i]));
    if (i <= MYR_WALL && materials[i].solid != (i == MYR_WALL))
      return myr_reject(&r->json, myr_json_get(entry, "solid"),
                        "'ground' is always open, and 'wall' always solid");
    for (uint32_t earlier = 0; materials[i].letter && earlier < i; earlier++)
      if (materials[earlier].letter == materials[i].letter)
        return myr_reject(&r->json, myr_json_get(entry, "letter"), "'%s' has this letter too",
                          names[earlier]);
  }
  def->materials = materials;
  def->material_count = count;
  return MYR_OK;
}

static myr_status read_open_ground(myr_scene_reader *r, const myr_json *size,
                                   myr_terrain_def *def) {
  if (size->type != MYR_JSON_ARRAY || size->count != 2)
    return myr_reject(&r->json, size, "'size' must be [width, depth], in cells");
  MYR_TRY(myr_read_count(&r->json, size->first, 1, MYR_MAX_TERRAIN_SIDE, &def->width));
  return myr_read_count(&r->json, size->last, 1, MYR_MAX_TERRAIN_SIDE, &def->depth);
}

static myr_status reject_tiled_keys(const myr_scene_reader *r, const myr_json *map) {
  static const char *const keys[][2] = {{"solid", "names layers"},
                                        {"solid_property", "names a property"},
                                        {"project", "names a project"},
                                        {"undrawn", "is for cells without tiles"}};
  for (uint32_t i = 0; i < MYR_COUNT_OF(keys); i++)
    if (myr_json_get(map, keys[i][0]))
      return myr_reject_key(&r->json, myr_json_get(map, keys[i][0]),
                            "'%s' %s, which only a Tiled map has", keys[i][0], keys[i][1]);
  return MYR_OK;
}

static bool is_level_path(const char *path) {
  return myr_has_mesh_ending(path) || myr_has_level_ending(path);
}

static myr_status open_map(myr_scene_reader *r, const char *path, const myr_terrain_def *def,
                           myr_map_file *file) {
  const myr_json *name = myr_json_get(myr_json_get(r->document, "map"), "project");
  const char *project = name ? myr_path_beside(&r->scratch, r->def->path, name->text) : NULL;
  if (name && !project)
    return myr_fail_memory(&r->cause, "a scene");
  MYR_TRY(myr_map_file_open(r->def, &r->scratch, path, project, file, &r->cause));
  if (file->tiled)
    r->maps[r->map_count++] = (myr_scene_map){.tiled = file->tiled,
                                              .origin = {def->origin_x, 0, def->origin_z},
                                              .cell_size = def->cell_size};
  return MYR_OK;
}

/* Where another map takes its place, the scene's own still lends the objects that the other lacks,
 * if it can be read. */
static myr_status read_files(myr_scene_reader *r, const myr_json *map, myr_terrain_def *def,
                             myr_terrain **terrain) {
  const myr_json *name = myr_json_get(map, "file");
  const char *own = name ? myr_path_beside(&r->scratch, r->def->path, name->text) : NULL;
  const char *other = r->def->map_path;
  const myr_json *blamed = other ? NULL : name;
  myr_map_file file = {0}, lender;
  if (name && !own)
    return myr_fail_memory(r->json.error, "a scene");
  const char *path = other ? other : own;
  if (!is_level_path(path))
    MYR_TRY(myr_scene_blame(r, blamed, open_map(r, path, def, &file), &r->cause));
  if (other && own && !is_level_path(own) && open_map(r, own, def, &lender) == MYR_OUT_OF_MEMORY)
    return myr_fail_memory(r->json.error, "a scene");
#ifndef MYR_LIBC_ONLY
  if (file.tiled)
    MYR_TRY(myr_tiled_read_settings(file.tiled, &r->json, r->document));
#endif
  if (!file.tiled && !other)
    MYR_TRY(reject_tiled_keys(r, map));
  MYR_TRY(myr_place_doors(r));
  MYR_TRY(myr_read_links(r, def));
  if (is_level_path(path))
    return myr_read_level(r, map, path, def, terrain);
  return myr_scene_blame(r, blamed, myr_map_file_terrain(&file, *def, terrain, &r->cause),
                         &r->cause);
}

myr_status myr_read_map(myr_scene_reader *r, myr_terrain **terrain) {
  static const char *const keys[] = {
      "file",    "size",           "solid",       "cell_size",
      "origin",  "body_height",    "step_height", "max_slope_degrees",
      "navmesh", "solid_property", "project",     "undrawn",
      NULL};
  const myr_json *map;
  MYR_TRY(myr_require(&r->json, r->document, "map", &map));
  if (map->type != MYR_JSON_OBJECT)
    return myr_reject_type(&r->json, map, "{\"file\": \"NAME.map\"} or {\"size\": [width, depth]}");
  MYR_TRY(myr_expect_keys(&r->json, map, keys));
  const myr_json *file = myr_json_get(map, "file"), *size = myr_json_get(map, "size");
  if (!file == !size)
    return myr_reject(&r->json, map, "'map' needs either 'file' or 'size'");
  if (size)
    MYR_TRY(reject_tiled_keys(r, map));
  myr_terrain_def def = {.size = sizeof def, .allocator = r->scratch.allocator, .cell_size = 1};
  myr_vec3 origin = {0};
  MYR_TRY(myr_expect(&r->json, file, MYR_JSON_STRING));
  MYR_TRY(myr_expect(&r->json, myr_json_get(map, "project"), MYR_JSON_STRING));
  if (!r->def->map_path && !(file && is_level_path(file->text)))
    MYR_TRY(myr_reject_level_keys(r, map));
  MYR_TRY(myr_read_float(&r->json, myr_json_get(map, "cell_size"), 0.01F, 1000, &def.cell_size));
  MYR_TRY(myr_read_point(&r->json, myr_json_get(map, "origin"), &origin));
  MYR_TRY(read_materials(r, &def));
  def.origin_x = origin.x;
  def.origin_z = origin.z;
  if (size)
    MYR_TRY(read_open_ground(r, size, &def));
  if (file || r->def->map_path)
    return read_files(r, map, &def, terrain);
  MYR_TRY(myr_read_links(r, &def));
  return myr_scene_blame(r, map, myr_terrain_create(&def, terrain, &r->cause), &r->cause);
}
