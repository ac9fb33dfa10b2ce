/* Reading a scene's cost zones, and the events that change them. */
#include "scene/scene.h"
#include "view/routes.h"

static myr_status read_zone(const myr_scene_reader *r, const myr_json *json, myr_cost_zone *zone,
                            uint32_t *layer) {
  static const char *const keys[] = {"area", "cost", "for", "influence", NULL};
  const myr_terrain *terrain = myr_world_terrain(r->scene->world);
  const myr_json *area = myr_json_get(json, "area"), *cost, *names = myr_json_get(json, "for");
  myr_box box = myr_box_over(terrain ? myr_terrain_bounds(terrain) : (myr_area){0});
  MYR_TRY(myr_expect_keys(&r->json, json, keys));
  MYR_TRY(myr_read_layer_name(r, myr_json_get(json, "influence"), layer));
  if (*layer == MYR_NONE)
    MYR_TRY(myr_require(&r->json, json, "area", &area));
  MYR_TRY(myr_read_box(&r->json, area, &box));
  if (area && myr_terrain_level(terrain))
    MYR_TRY(myr_check_box_has_floor(r, terrain, area, box, "this cost zone's area"));
  if (names && !names->count)
    return myr_reject(&r->json, names, "'for' names nobody: leave it out to mean everybody");
  *zone = (myr_cost_zone){box.low, box.high, 0,
                          names ? myr_scene_categories(r, names) : MYR_ALL_CATEGORIES};
  MYR_TRY(myr_require(&r->json, json, "cost", &cost));
  return myr_read_float(&r->json, cost, 0, MYR_MAX_COST, &zone->cost);
}

/* Events may add zones, with numbers past those of the list. */
myr_status myr_count_costs(const myr_scene_reader *r, myr_world_def *def) {
  const myr_json *costs = myr_json_get(r->document, "costs");
  MYR_TRY(myr_expect(&r->json, costs, MYR_JSON_ARRAY));
  uint32_t count = costs ? costs->count : 0;
  if (count > MYR_MAX_COST_ZONES)
    return myr_reject(&r->json, costs, "a scene can have at most %d cost zones",
                      MYR_MAX_COST_ZONES);
  MYR_JSON_EACH(entry, myr_json_get(r->document, "events")) {
    const myr_json *value = myr_json_get(entry, "zone");
    uint32_t number = 0;
    MYR_TRY(myr_read_count(&r->json, value, 0, MYR_MAX_COST_ZONES - 1, &number));
    count = value && number >= count ? number + 1 : count;
  }
  def->cost_zone_capacity = myr_max_u32(def->cost_zone_capacity, count);
  return MYR_OK;
}

/* Like the map, they are there from the start, and pass through no command queue. */
myr_status myr_read_costs(myr_scene_reader *r) {
  MYR_JSON_EACH(entry, myr_json_get(r->document, "costs")) {
    myr_cost_zone zone;
    uint32_t layer;
    MYR_TRY(read_zone(r, entry, &zone, &layer));
    myr_status status =
        myr_view_place_cost_zone(r->scene->world, entry->index, layer, &zone, &r->cause);
    MYR_TRY(myr_scene_blame(r, entry, status, &r->cause));
  }
  return MYR_OK;
}

myr_status myr_read_cost_event(const myr_scene_reader *r, const myr_json *json,
                               myr_scene_event *event) {
  const myr_json *number, *to = myr_json_get(json, "to");
  MYR_TRY(myr_require(&r->json, json, "zone", &number));
  MYR_TRY(myr_read_count(&r->json, number, 0, MYR_MAX_COST_ZONES - 1, &event->index));
  if (!to)
    return MYR_OK;
  myr_cost_zone *zone = MYR_TAKE(&r->scene->arena, myr_cost_zone, 1);
  event->zone = zone;
  return zone ? read_zone(r, to, zone, &event->layer) : myr_fail_memory(r->json.error, "a scene");
}
