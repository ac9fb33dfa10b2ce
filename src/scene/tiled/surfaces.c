/* What the properties of a tile, a layer or an object say about the ground. A game may use the same
 * names for its own ends, so a value that means nothing here is passed over. */
#include "scene/tiled/painter.h"

#include <string.h>

myr_material myr_tiled_find_material(const myr_tiled_painter *p, const char *name) {
  for (uint32_t i = 0; p->names[i]; i++)
    if (strcmp(p->names[i], name) == 0)
      return i;
  return MYR_NONE;
}

/* Comparing spellings is slow, so each name is compared once, and only so many. */
static void warn_of_material(myr_tiled_painter *p, const myr_json *name) {
  enum { MOST_NAMES = 256 };
  if (p->foreign_materials.count == MOST_NAMES || myr_json_get(&p->foreign_materials, name->text))
    return;
  myr_tiled_add_once(p->map, &p->foreign_materials, (myr_json){.key = name->text});
  myr_suggestion suggestion = myr_suggestion_make(name->text);
  for (uint32_t i = 0; p->names[i]; i++)
    myr_suggestion_offer(&suggestion, p->names[i]);
  if (myr_suggestion_is_close(&suggestion))
    myr_tiled_warn(p->map, name->text, name, "the scene has no material '%.200s'%s", name->text,
                   myr_suggestion_hint(&suggestion));
}

myr_tiled_surface myr_tiled_read_surface(myr_tiled_painter *p,
                                         const myr_tiled_properties *properties) {
  myr_tiled_map *map = p->map;
  const myr_json *name = myr_tiled_property(properties, "material");
  const myr_json *solid = myr_tiled_property(properties, map->solid_property);
  bool is_solid = false, is_said = solid && myr_tiled_read_truth(solid, &is_solid);
  myr_tiled_surface surface = {
      .material = MYR_NONE, .is_solid = is_said && is_solid, .is_not_solid = is_said && !is_solid};
  if (myr_tiled_word(name)) {
    surface.material = myr_tiled_find_material(p, name->text);
    surface.is_guessed = surface.material == MYR_NONE && p->takes_any_name && !is_said;
    if (surface.material == MYR_NONE)
      warn_of_material(p, name);
  }
  if (solid && !is_said)
    myr_tiled_warn(map, myr_tiled_word(solid) ? solid->text : solid->key, solid,
                   "'%.200s' is neither true nor false here, so it makes no wall", solid->key);
  const myr_json *cause = surface.material == MYR_NONE ? solid : name;
  surface.is_by_class = cause && cause->parent == properties->of_class;
  /* Many games mark every tile that is not a wall as false, or have that as a class's default. Only
   * a `solid` that was set to false on purpose opens what lies under it. */
  bool opens =
      surface.is_not_solid && !surface.is_by_class && strcmp(map->solid_property, "solid") == 0;
  if (surface.material == MYR_NONE && (is_solid || opens || surface.is_guessed))
    surface.material = is_solid ? MYR_WALL : MYR_GROUND;
  return surface;
}

void myr_tiled_note_unknown(myr_tiled_painter *p, const myr_tiled_picture *picture) {
  myr_tileset *set = picture->tileset;
  if (set->lacks_a_used_tile)
    return;
  set->lacks_a_used_tile = true;
  const myr_json *name = myr_tiled_value(set->json, "name");
  if (set->failure) {
    p->missing = p->missing ? p->missing : set;
    myr_tiled_warn(p->map, set->failure, set->json,
                   "any walls, shapes and sizes in this tileset are left out: %s", set->failure);
  } else if (set->tile_count) {
    const char *text = name && name->text ? name->text : "";
    myr_tiled_warn(p->map, text, p->current,
                   "a tile here is past the end of the tileset '%.200s', which may be out of date; "
                   "it counts as a tile with no properties",
                   text);
  }
}
