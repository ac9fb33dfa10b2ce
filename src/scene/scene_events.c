/* A scene's timed events: reading them, and issuing them as ticks run. */
#include "myriad/commands.h"
#include "myriad/flight.h"
#include "scene/scene.h"
#include "view/ground.h"
#include "view/population.h"
#include "view/world.h"

#include <math.h>
#include <stdlib.h>

#define LATEST 1e9 /* seconds */
#define TICK_ROUNDING 0.9999
#define MOST_DAMAGE 1e9F

myr_status myr_read_scene_target(const myr_scene_reader *r, const myr_json *json, const char *key,
                                 bool is_actor, myr_population_view *found) {
  const myr_world *world = r->scene->world;
  const char *name = "";
  const myr_json *value;
  MYR_TRY(myr_require(&r->json, json, key, &value));
  MYR_TRY(myr_read_name(&r->json, value, &name));
  myr_population_id id = myr_world_find_population(world, name);
  if (id.generation && myr_view_population_at(world, id.index, found) &&
      found->is_actor == is_actor)
    return MYR_OK;
  myr_suggestion suggestion = myr_suggestion_make(name);
  myr_population_view p;
  for (uint32_t i = 0; myr_view_population(world, i, &p); i++)
    if (p.is_actor == is_actor)
      myr_suggestion_offer(&suggestion, p.def->name);
  return myr_reject(&r->json, value, "there is no %s '%s'%s", is_actor ? "actor" : "population",
                    name, myr_suggestion_hint(&suggestion));
}

static myr_status read_place(const myr_scene_reader *r, const myr_json *json,
                             myr_scene_event *event) {
  const myr_json *position;
  MYR_TRY(myr_require(&r->json, json, "position", &position));
  event->needs_ground |= r->def->map_path != NULL;
  return myr_read_position(r, position, &event->position, &event->anywhere);
}

static myr_status check_on_map(const myr_scene_reader *r, const myr_json *json,
                               const myr_scene_event *event) {
  myr_area map = myr_terrain_bounds(myr_world_terrain(r->scene->world));
  myr_vec3 at = event->position;
  if (event->anywhere || r->def->map_path ||
      (at.x >= map.x0 && at.x <= map.x1 && at.z >= map.z0 && at.z <= map.z1))
    return MYR_OK;
  return myr_reject(&r->json, myr_json_get(json, "position"),
                    "(%g, %g) is off the map, which runs from (%g, %g) to (%g, %g)", (double)at.x,
                    (double)at.z, (double)map.x0, (double)map.z0, (double)map.x1, (double)map.z1);
}

static myr_status read_details(const myr_scene_reader *r, const myr_json *json,
                               myr_scene_event *event) {
  myr_population_view target;
  const myr_json *value;
  switch (event->type) {
  case MYR_SCENE_NOISE:
    event->tick += !event->tick; /* so that the members who spawn in the first tick hear it */
    MYR_TRY(myr_read_float(&r->json, myr_json_get(json, "loudness"), 0, 1e6F, &event->loudness));
    return read_place(r, json, event);
  case MYR_SCENE_MOVE:
    MYR_TRY(myr_read_scene_target(r, json, "actor", true, &target));
    event->population = myr_arena_string(&r->scene->arena, target.def->name);
    event->needs_ground = !target.def->host_moves;
    return read_place(r, json, event);
  case MYR_SCENE_RESIZE:
    MYR_TRY(myr_read_scene_target(r, json, "population", false, &target));
    event->population = myr_arena_string(&r->scene->arena, target.def->name);
    MYR_TRY(myr_require(&r->json, json, "count", &value));
    MYR_TRY(myr_read_count(&r->json, value, 0, MYR_MAX_CAPACITY, &event->count));
    if (event->count > target.def->capacity)
      return myr_reject(&r->json, value, "%u members are more than the capacity of %u",
                        event->count, target.def->capacity);
    return MYR_OK;
  case MYR_SCENE_DOOR: return myr_read_door_event(r, json, event);
  case MYR_SCENE_LINK: return myr_read_link_event(r, json, event);
  case MYR_SCENE_OBSTACLE: return myr_read_obstacle_event(r, json, event);
  case MYR_SCENE_COST: return myr_read_cost_event(r, json, event);
  case MYR_SCENE_WAVE: return myr_read_wave_event(r, json, event);
  case MYR_SCENE_ORDER:
    MYR_TRY(myr_read_order_event(r, json, event));
    MYR_TRY(read_place(r, json, event));
    return check_on_map(r, json, event);
  case MYR_SCENE_HALT: return myr_read_halt_event(r, json, event);
  case MYR_SCENE_PLACE: return myr_read_place_event(r, json, event);
  case MYR_SCENE_FOCUS:
  case MYR_SCENE_CONTROL:
    event->has_position = myr_json_get(json, "position") != NULL;
    if (event->has_position)
      MYR_TRY(read_place(r, json, event));
    return event->type == MYR_SCENE_CONTROL ? myr_read_control(r, json, event)
                                            : myr_read_count(&r->json, myr_json_get(json, "focus"),
                                                             0, MYR_MAX_FOCI - 1, &event->index);
  default:
    MYR_TRY(myr_require(&r->json, json, "area", &value));
    event->box = myr_box_over((myr_area){0});
    MYR_TRY(myr_read_box(&r->json, value, &event->box));
    if (myr_terrain_level(myr_world_terrain(r->scene->world)))
      MYR_TRY(myr_check_box_has_floor(r, myr_world_terrain(r->scene->world), value, event->box,
                                      "this event's area"));
    MYR_TRY(myr_require(&r->json, json, event->type == MYR_SCENE_DAMAGE ? "amount" : "material",
                        &value));
    if (event->type == MYR_SCENE_DAMAGE)
      return myr_read_float(&r->json, value, 0, MOST_DAMAGE, &event->amount);
    return myr_read_choice(&r->json, value,
                           myr_view_material_names(myr_world_terrain(r->scene->world)),
                           &event->material);
  }
}

/* The first tick that starts at or after `seconds`, forgiving the rounding of a decimal. */
static uint64_t tick_at(const myr_scene *scene, double seconds) {
  return (uint64_t)(seconds * scene->tick_rate + TICK_ROUNDING);
}

static myr_status read_event(const myr_scene_reader *r, const myr_json *json,
                             myr_scene_event *event) {
  static const char *const types[] = {"noise",   "move", "resize", "terrain",  "damage", "focus",
                                      "control", "door", "link",   "obstacle", "cost",   "wave",
                                      "order",   "halt", "place",  NULL};
  static const char *const keys[][13] = {{"at", "every", "type", "position", "loudness", NULL},
                                         {"at", "every", "type", "actor", "position", NULL},
                                         {"at", "every", "type", "population", "count", NULL},
                                         {"at", "every", "type", "area", "material", NULL},
                                         {"at", "every", "type", "area", "amount", NULL},
                                         {"at", "every", "type", "focus", "position", NULL},
                                         {"at", "every", "type", "control", "position", NULL},
                                         {"at", "every", "type", "door", "open", NULL},
                                         {"at", "every", "type", "link", "open", NULL},
                                         {"at", "every", "type", "obstacle", "shape", NULL},
                                         {"at", "every", "type", "zone", "to", NULL},
                                         {"at", "every", "type", "population", "count", "edge",
                                          "area", "position", "actor", "radius", "width",
                                          "hidden_from", NULL},
                                         {"at", "every", "type", "group", "position",
                                          "facing_degrees", "formation", "width", "spacing", NULL},
                                         {"at", "every", "type", "group", NULL},
                                         {"at", "every", "type", "place", "to", NULL}};
  const myr_json *type_value, *at;
  uint32_t type = 0;
  double seconds = 0, every = 0;
  MYR_TRY(myr_expect(&r->json, json, MYR_JSON_OBJECT));
  MYR_TRY(myr_require(&r->json, json, "type", &type_value));
  MYR_TRY(myr_read_choice(&r->json, type_value, types, &type));
  MYR_TRY(myr_expect_keys(&r->json, json, keys[type]));
  MYR_TRY(myr_require(&r->json, json, "at", &at));
  MYR_TRY(myr_read_double(&r->json, at, 0, LATEST, &seconds));
  MYR_TRY(myr_read_double(&r->json, myr_json_get(json, "every"), 0.001, LATEST, &every));
  *event = (myr_scene_event){.tick = tick_at(r->scene, seconds),
                             .at = seconds,
                             .every = every,
                             .order = json->index,
                             .type = (myr_scene_event_type)type,
                             .loudness = 1};
  return read_details(r, json, event);
}

static int compare_events(const void *left, const void *right) {
  const myr_scene_event *a = left, *b = right;
  if (a->tick != b->tick)
    return a->tick < b->tick ? -1 : 1;
  return a->order < b->order ? -1 : a->order > b->order;
}

myr_status myr_read_events(myr_scene_reader *r) {
  myr_scene *scene = r->scene;
  const myr_json *list = myr_json_get(r->document, "events");
  const myr_json *actors = myr_json_get(r->document, "actors");
  MYR_TRY(myr_expect(&r->json, list, MYR_JSON_ARRAY));
  scene->events = MYR_TAKE(&scene->arena, myr_scene_event, list ? list->count : 0);
  scene->repeating = MYR_TAKE(&scene->arena, uint32_t, list ? list->count : 0);
  if (scene->arena.failed)
    return myr_fail_memory(r->json.error, "a scene");
  MYR_JSON_EACH(entry, list) {
    myr_scene_event *event = &scene->events[scene->event_count];
    MYR_TRY(read_event(r, entry, event));
    bool is_overridden = r->def->has_count && event->type == MYR_SCENE_RESIZE &&
                         myr_world_find_population(scene->world, event->population).index ==
                             (actors ? actors->count : 0);
    scene->event_count += !is_overridden;
    scene->ignores_resizes |= is_overridden;
  }
  if (scene->arena.failed)
    return myr_fail_memory(r->json.error, "a scene");
  qsort(scene->events, scene->event_count, sizeof *scene->events, compare_events);
  return MYR_OK;
}

/* How often an event falls on the ticks before `tick`. Each time is rounded by itself, so that a
 * period which is no whole number of ticks does not drift. */
static uint64_t times_before(const myr_scene *scene, const myr_scene_event *event, uint64_t tick) {
  if (tick <= event->tick || event->every == 0)
    return tick > event->tick;
  double periods = (((double)tick - TICK_ROUNDING) / scene->tick_rate - event->at) / event->every;
  return 1 + (uint64_t)(periods < 0 ? 0 : periods < 1e18 ? periods : 1e18);
}

static myr_status issue_order(myr_world *world, const myr_scene_event *event, myr_vec3 position) {
  myr_group_order order = *event->group_order;
  order.position = position;
  return myr_group_move(world, event->index, &order);
}

/* Only damage, controls and waves add up when they fall on one tick several times. */
static myr_status issue(const myr_scene *scene, const myr_scene_event *event, uint64_t times) {
  myr_world *world = scene->world;
  myr_vec3 at = event->anywhere       ? myr_scene_anywhere(scene, event->order, 0)
                : event->needs_ground ? myr_scene_on_ground(scene, event->position, 0)
                                      : event->position;
  myr_population_id population = myr_world_find_population(world, event->population);
  switch (event->type) {
  case MYR_SCENE_NOISE:
    return myr_world_post_noise(world, (myr_noise){at, event->loudness, MYR_ALL_CATEGORIES});
  case MYR_SCENE_MOVE:
    return myr_member_teleport(world, myr_population_subject(world, population, 0), at);
  case MYR_SCENE_RESIZE: return myr_population_resize(world, population, event->count);
  case MYR_SCENE_DAMAGE:
    return myr_world_damage_box(world, event->box.low, event->box.high,
                                myr_min(event->amount * (float)times, MOST_DAMAGE));
  case MYR_SCENE_FOCUS:
    return myr_world_set_focus(world, event->index, event->has_position ? &at : NULL);
  case MYR_SCENE_CONTROL:
    while (times--)
      myr_use_control(scene, event->index, at);
    return MYR_OK;
  case MYR_SCENE_DOOR: return myr_world_open_door(world, event->index, event->opens);
  case MYR_SCENE_LINK: return myr_world_open_link(world, event->index, event->opens);
  case MYR_SCENE_OBSTACLE: return myr_world_set_obstacle(world, event->index, event->shape);
  case MYR_SCENE_WAVE: return myr_issue_wave(scene, event, times);
  case MYR_SCENE_PLACE: return myr_issue_place_event(world, event);
  case MYR_SCENE_COST:
    return event->zone && event->layer != MYR_NONE
               ? myr_world_set_influence_cost(world, event->index, event->layer, event->zone)
               : myr_world_set_cost_zone(world, event->index, event->zone);
  case MYR_SCENE_HALT: return myr_group_halt(world, event->index);
  case MYR_SCENE_ORDER: return issue_order(world, event, at);
  default: return myr_world_fill_box(world, event->box.low, event->box.high, event->material);
  }
}

/* An event for an actor that has retired, or a population that the game destroyed, is skipped. */
static myr_status issue_if_due(const myr_scene *scene, myr_scene_event *event) {
  uint64_t due = times_before(scene, event, scene->tick + 1);
  myr_status status = due > event->issued ? issue(scene, event, due - event->issued) : MYR_OK;
  if (status != MYR_FULL && due > event->issued)
    event->issued = due;
  return status == MYR_STALE ? MYR_OK : status;
}

static myr_status issue_events(myr_scene *scene) {
  for (uint32_t i = 0; i < scene->repeating_count; i++)
    MYR_TRY(issue_if_due(scene, &scene->events[scene->repeating[i]]));
  while (scene->next_event < scene->event_count &&
         scene->events[scene->next_event].tick <= scene->tick) {

    MYR_TRY(issue_if_due(scene, &scene->events[scene->next_event]));
    if (scene->events[scene->next_event].every > 0)
      scene->repeating[scene->repeating_count++] = scene->next_event;
    scene->next_event++;
  }
  return MYR_OK;
}

/* How often an event falls at or before so many seconds. */
static uint64_t times_by(const myr_scene_event *event, double seconds) {
  if (seconds < event->at || event->every == 0)
    return seconds >= event->at;
  return 1 + (uint64_t)((seconds - event->at) / event->every);
}

/* After a load or a restore, takes the events of the ticks that have run as issued. It goes by the
 * world's time, since a save may have been made at another tick rate. */
static void follow_clock(myr_scene *scene) {
  const double unit = 1.0 / MYR_TIME_UNITS_PER_SECOND;
  myr_world_view world = myr_view_world(scene->world);
  double dt = fmin(1 / scene->tick_rate, world.def->max_dt), last_dt = world.dt * unit,
         now = myr_world_seconds(scene->world);
  uint64_t tick = (uint64_t)(now / dt + 0.5);
  bool has_kept_rate = fabs(last_dt - dt) <= unit || !world.dt;
  if (tick == scene->tick && has_kept_rate)
    return;
  scene->tick = tick;
  scene->next_event = scene->repeating_count = 0;
  for (myr_scene_event *event = scene->events; event < scene->events + scene->event_count; event++)
    event->issued =
        has_kept_rate ? times_before(scene, event, tick) : times_by(event, now - last_dt + unit);
}

myr_status myr_scene_step(myr_scene *scene, myr_error *error) {
  follow_clock(scene);
  myr_status status = issue_events(scene);
  if (status == MYR_OK || status == MYR_FULL) /* with the queue full, the rest wait a tick */
    status = myr_world_step(scene->world, 1 / scene->tick_rate);
  if (status != MYR_OK && error)
    *error = *myr_world_error(scene->world);
  if (status != MYR_OK && status != MYR_GAME_FAILED)
    return status;
  scene->tick++;
  myr_tick_game(scene);
  if (myr_view_take_failure(scene->world) == MYR_OK || status != MYR_OK)
    return status;
  if (error)
    *error = *myr_world_error(scene->world);
  return MYR_GAME_FAILED;
}
