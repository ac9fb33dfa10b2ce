/* Reading a scene's places, and the events that change them. */
#include "base/jobs.h"
#include "base/vec3.h"
#include "scene/scene.h"
#include "view/places.h"
#include "view/population.h"

#include <string.h>

enum { MOST_IN_A_ROW = 65536 };

/* Places spread evenly along a line, from the first to the last. */
typedef struct row_of_places {
  myr_place_def first;
  myr_vec3 last;
  uint32_t count;
} row_of_places;

static myr_status read_place_text(const myr_reader *in, const myr_json *value, const char **text) {
  MYR_TRY(myr_read_name(in, value, text));
  if (value && strlen(*text) > MYR_MAX_PLACE_TEXT)
    return myr_reject(in, value, "a place's '%s' can have at most %d bytes", value->key,
                      MYR_MAX_PLACE_TEXT);
  return MYR_OK;
}

/* All but its owner, for whom there must be a world. */
static myr_status read_one_place(const myr_reader *in, const myr_json *json, myr_place_def *def) {
  const myr_json *value, *facing = myr_json_get(json, "facing_degrees");
  myr_place_def_init(def, sizeof *def);
  MYR_TRY(myr_require(in, json, "kind", &value));
  MYR_TRY(read_place_text(in, value, &def->kind));
  MYR_TRY(read_place_text(in, myr_json_get(json, "name"), &def->name));
  MYR_TRY(myr_require(in, json, "position", &value));
  MYR_TRY(myr_read_point(in, value, &def->position));
  MYR_TRY(myr_read_float(in, facing, -360, 360, &def->facing));
  def->facing *= MYR_PI / 180;
  def->has_facing = facing != NULL;
  return myr_read_count(in, myr_json_get(json, "capacity"), 1, MYR_MAX_PLACE_USERS, &def->capacity);
}

static myr_status read_places_in_row(const myr_reader *in, const myr_json *json,
                                     row_of_places *row) {
  static const char *const keys[] = {"kind",  "position", "name",  "capacity", "facing_degrees",
                                     "owner", "to",       "count", NULL};
  MYR_TRY(myr_expect_keys(in, json, keys));
  MYR_TRY(read_one_place(in, json, &row->first));
  row->count = 1;
  if (!myr_json_get(json, "to") != !myr_json_get(json, "count"))
    return myr_reject(in, json, "a row of places needs both 'to' and 'count'");
  MYR_TRY(myr_read_point(in, myr_json_get(json, "to"), &row->last));
  return myr_read_count(in, myr_json_get(json, "count"), 1, MOST_IN_A_ROW, &row->count);
}

static myr_status read_changed_place(const myr_reader *in, const myr_json *json,
                                     myr_place_def *def) {
  static const char *const keys[] = {"kind",           "position", "capacity",
                                     "facing_degrees", "owner",    NULL};
  MYR_TRY(myr_expect_keys(in, json, keys));
  return read_one_place(in, json, def);
}

static myr_status add_place_room(const myr_scene_reader *r, const myr_json *entry, uint32_t more,
                                 myr_world_def *def) {
  if ((uint64_t)def->place_capacity + more > MYR_MAX_PLACE_CAPACITY)
    return myr_reject(&r->json, entry, "the places' capacities pass the limit of %d in all",
                      MYR_MAX_PLACE_CAPACITY);
  def->place_capacity += more;
  return MYR_OK;
}

/* The change that an event makes to a place, or NULL. */
static const myr_json *place_change_in(const myr_json *event) {
  return myr_json_get(event, "place") ? myr_json_get(event, "to") : NULL;
}

/* The host's definition asks for room beyond the scene's. */
myr_status myr_count_places(const myr_scene_reader *r, myr_world_def *def) {
  const myr_json *places = myr_json_get(r->document, "places");
  row_of_places row;
  MYR_TRY(myr_expect(&r->json, places, MYR_JSON_ARRAY));
  MYR_JSON_EACH(entry, places) {
    MYR_TRY(read_places_in_row(&r->json, entry, &row));
    MYR_TRY(add_place_room(r, entry, row.count * row.first.capacity, def));
  }
  MYR_JSON_EACH(entry, myr_json_get(r->document, "events")) {
    if (!place_change_in(entry))
      continue;
    MYR_TRY(read_changed_place(&r->json, place_change_in(entry), &row.first));
    MYR_TRY(add_place_room(r, entry, row.first.capacity, def));
  }
  return MYR_OK;
}

static myr_status read_owner(const myr_scene_reader *r, const myr_json *json, myr_place_def *def,
                             const char **name) {
  myr_population_view actor;
  if (!myr_json_get(json, "owner"))
    return MYR_OK;
  MYR_TRY(myr_read_scene_target(r, json, "owner", true, &actor));
  *name = actor.def->name;
  myr_world *world = r->scene->world;
  def->owner = myr_population_subject(world, myr_world_find_population(world, *name), 0);
  return MYR_OK;
}

static myr_status check_standing_room(const myr_scene_reader *r, const myr_json *json,
                                      myr_vec3 position) {
  if (r->def->map_path || myr_view_has_ground_for_place(r->scene->world, position))
    return MYR_OK;
  return myr_reject(&r->json, myr_json_get(json, "position"),
                    "there is no open ground near (%g, %g, %g), so nobody could use this place",
                    (double)position.x, (double)position.y, (double)position.z);
}

static myr_status put_places(myr_scene_reader *r) {
  uint32_t number = 0;
  MYR_JSON_EACH(entry, myr_json_get(r->document, "places")) {
    row_of_places row;
    const char *owner;
    MYR_TRY(read_places_in_row(&r->json, entry, &row));
    MYR_TRY(read_owner(r, entry, &row.first, &owner));
    for (uint32_t i = 0; i < row.count; i++) {
      myr_place_def def = row.first;
      if (i)
        def.position = myr_mix3(def.position, row.last, (float)i / (float)(row.count - 1));
      MYR_TRY(check_standing_room(r, entry, def.position));
      myr_status status = myr_view_put_scene_place(r->scene->world, number++, &def);
      MYR_TRY(myr_scene_blame(r, entry, status, myr_world_error(r->scene->world)));
    }
  }
  return MYR_OK;
}

myr_status myr_read_scene_places(myr_scene_reader *r) {
  uint64_t mode = myr_float_mode_enter();
  myr_status status = put_places(r);
  myr_float_mode_leave(mode);
  return status;
}

/* A name that the list lacks has a number past the list's, by the first event that adds it. */
static uint32_t number_for_event(const myr_scene_reader *r, const char *name) {
  uint32_t number = myr_world_find_place(r->scene->world, name);
  uint32_t next = myr_world_place_count(r->scene->world);
  MYR_JSON_EACH(entry, myr_json_get(r->document, "events")) {
    const char *other = place_change_in(entry) ? myr_json_get(entry, "place")->text : NULL;
    if (number == MYR_NONE && other && strcmp(other, name) == 0)
      number = next;
    next += other != NULL;
  }
  return number;
}

myr_status myr_read_place_event(const myr_scene_reader *r, const myr_json *json,
                                myr_scene_event *event) {
  myr_arena *arena = &r->scene->arena;
  const myr_json *value, *to = myr_json_get(json, "to");
  const char *name = "", *owner = NULL;
  MYR_TRY(myr_require(&r->json, json, "place", &value));
  MYR_TRY(read_place_text(&r->json, value, &name));
  event->index = number_for_event(r, name);
  if (event->index == MYR_NONE)
    return myr_reject(&r->json, value, "no place is called '%s', so it cannot be removed", name);
  if (!to)
    return MYR_OK;
  myr_place_def *def = MYR_TAKE(arena, myr_place_def, 1);
  if (!def)
    return myr_fail_memory(r->json.error, "a scene");
  uint64_t mode = myr_float_mode_enter();
  myr_status status = read_changed_place(&r->json, to, def);
  myr_float_mode_leave(mode);
  MYR_TRY(status);
  MYR_TRY(read_owner(r, to, def, &owner));
  def->kind = myr_arena_string(arena, def->kind);
  def->name = myr_arena_string(arena, name);
  event->population = owner ? myr_arena_string(arena, owner) : NULL;
  event->place = def;
  return check_standing_room(r, to, def->position);
}

myr_status myr_issue_place_event(myr_world *world, const myr_scene_event *event) {
  if (!event->place)
    return myr_world_remove_places(world, &event->index, 1);
  myr_place_def def = *event->place;
  def.owner = myr_population_subject(world, myr_world_find_population(world, event->population), 0);
  return myr_world_set_places(world, &event->index, &def, 1);
}
