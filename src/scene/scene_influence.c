/* Reading a scene's influence layers. */
#include "scene/scene.h"
#include "view/influence.h"

static myr_status read_layer(const myr_scene_reader *r, const myr_json *json,
                             myr_influence_def *def) {
  static const char *const keys[] = {"from", "radius", "fade_seconds", "capacity", NULL};
  const myr_reader *in = &r->json;
  myr_influence_def_init(def, sizeof *def);
  def->name = json->key;
  MYR_TRY(myr_expect_keys(in, json, keys));
  MYR_TRY(myr_expect(in, myr_json_get(json, "from"), MYR_JSON_ARRAY));
  MYR_TRY(myr_read_float(in, myr_json_get(json, "radius"), 0.5F, 1000, &def->radius));
  MYR_TRY(myr_read_float(in, myr_json_get(json, "fade_seconds"), 0, 10000, &def->fade_seconds));
  return myr_read_count(in, myr_json_get(json, "capacity"), 256, 1 << 24, &def->capacity);
}

myr_status myr_read_influence(myr_scene_reader *r, myr_world_def *def) {
  const myr_json *json = myr_json_get(r->document, "influence");
  MYR_TRY(myr_expect(&r->json, json, MYR_JSON_OBJECT));
  if (!json)
    return MYR_OK;
  if (json->count > MYR_MAX_INFLUENCE_LAYERS)
    return myr_reject(&r->json, json, "a scene can have at most %d influence layers",
                      MYR_MAX_INFLUENCE_LAYERS);
  myr_influence_def *layers = MYR_TAKE(&r->scratch, myr_influence_def, json->count);
  if (r->scratch.failed)
    return myr_fail_memory(r->json.error, "a scene");
  MYR_JSON_EACH(entry, json) {
    MYR_TRY(read_layer(r, entry, &layers[entry->index]));
    if (myr_view_check_influence(layers, entry->index, &r->cause) != MYR_OK)
      return myr_reject_key(&r->json, entry, "%s", r->cause.message);
  }
  def->influence = layers;
  def->influence_count = json->count;
  return MYR_OK;
}

void myr_feed_influence(const myr_scene_reader *r) {
  MYR_JSON_EACH(entry, myr_json_get(r->document, "influence")) {
    myr_view_set_influence_sources(r->scene->world, entry->index,
                                   myr_scene_categories(r, myr_json_get(entry, "from")));
  }
}

myr_status myr_read_layer_name(const myr_scene_reader *r, const myr_json *value, uint32_t *layer) {
  const char *name = NULL;
  MYR_TRY(myr_read_name(&r->json, value, &name));
  *layer = myr_world_find_influence(r->scene->world, name);
  if (!value || *layer != MYR_NONE)
    return MYR_OK;
  myr_suggestion suggestion = myr_suggestion_make(name);
  MYR_JSON_EACH(entry, myr_json_get(r->document, "influence")) {
    myr_suggestion_offer(&suggestion, entry->key);
  }
  return myr_reject(&r->json, value, "there is no influence layer '%s'%s", name,
                    myr_suggestion_hint(&suggestion));
}
