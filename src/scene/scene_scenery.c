/* Reading a scene's obstacles and perches, and the keys of those who use them. */
#include "base/jobs.h"
#include "base/vec3.h"
#include "scene/scene.h"
#include "view/air.h"

enum { MAX_IN_A_ROW = 65536, MAX_PERCHES = 1 << 24, LAST_OBSTACLE = 65535 };
enum { MAX_TAGS = (1 << 24) - 1 }; /* a brain's numbers hold no more bits */

static myr_status read_needed_point(const myr_reader *in, const myr_json *json, const char *key,
                                    myr_vec3 *point) {
  const myr_json *value;
  MYR_TRY(myr_require(in, json, key, &value));
  return myr_read_point(in, value, point);
}

static myr_status read_degrees(const myr_reader *in, const myr_json *value, float *radians) {
  float degrees = 0;
  MYR_TRY(myr_read_float(in, value, -360, 360, &degrees));
  *radians = degrees * (MYR_PI / 180);
  return MYR_OK;
}

static myr_status read_obstacle(const myr_reader *in, const myr_json *json, myr_obstacle *o) {
  static const char *const types[] = {"sphere", "capsule", "box", "ground", NULL};
  static const char *const keys[][7] = {
      {"type", "position", "radius", NULL},
      {"type", "from", "to", "radius", NULL},
      {"type", "position", "size", "radius", "tilt_degrees", "turn_degrees", NULL},
      {"type", "height", NULL}};
  const myr_json *value;
  uint32_t type = 0;
  MYR_TRY(myr_expect(in, json, MYR_JSON_OBJECT));
  MYR_TRY(myr_require(in, json, "type", &value));
  MYR_TRY(myr_read_choice(in, value, types, &type));
  MYR_TRY(myr_expect_keys(in, json, keys[type]));
  *o = (myr_obstacle){.type = (myr_obstacle_type)type};
  if (type == MYR_OBSTACLE_GROUND)
    return myr_read_float(in, myr_json_get(json, "height"), -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE,
                          &o->position.y);
  if (type != MYR_OBSTACLE_BOX)
    MYR_TRY(myr_require(in, json, "radius", &value));
  MYR_TRY(myr_read_float(in, myr_json_get(json, "radius"), 0, MYR_MAX_COORDINATE, &o->radius));
  bool is_line = type == MYR_OBSTACLE_CAPSULE;
  MYR_TRY(read_needed_point(in, json, is_line ? "from" : "position", &o->position));
  if (type != MYR_OBSTACLE_SPHERE)
    MYR_TRY(read_needed_point(in, json, is_line ? "to" : "size", &o->extent));
  value = myr_json_get(json, "size");
  if (value && (value->count != 3 || !myr_is_at_most3((myr_vec3){0}, o->extent)))
    return myr_reject(in, value, "a box's 'size' must be [x, y, z], with none negative");
  o->extent = myr_scale3(is_line ? myr_sub3(o->extent, o->position) : o->extent, 0.5F);
  o->position = is_line ? myr_add3(o->position, o->extent) : o->position;
  MYR_TRY(read_degrees(in, myr_json_get(json, "tilt_degrees"), &o->tilt));
  return read_degrees(in, myr_json_get(json, "turn_degrees"), &o->turn);
}

/* Perches spread evenly along a line, from the first to the last. */
typedef struct row_of_perches {
  myr_perch first;
  myr_vec3 last;
  uint32_t count;
} row_of_perches;

static myr_status read_row(const myr_reader *in, const myr_json *json, row_of_perches *row) {
  static const char *const keys[] = {"position",       "to",        "count",
                                     "facing_degrees", "normal",    "tags",
                                     "max_radius",     "exclusion", NULL};
  myr_perch *perch = &row->first;
  *row = (row_of_perches){{.normal = {0, 1, 0}, .tags = 1, .max_radius = 0.5F, .exclusion = 0.25F},
                          .count = 1};
  MYR_TRY(myr_expect_keys(in, json, keys));
  MYR_TRY(read_needed_point(in, json, "position", &perch->position));
  if (!myr_json_get(json, "to") != !myr_json_get(json, "count"))
    return myr_reject(in, json, "a row of perches needs both 'to' and 'count'");
  MYR_TRY(myr_read_point(in, myr_json_get(json, "to"), &row->last));
  MYR_TRY(myr_read_count(in, myr_json_get(json, "count"), 1, MAX_IN_A_ROW, &row->count));
  MYR_TRY(read_degrees(in, myr_json_get(json, "facing_degrees"), &perch->facing));
  MYR_TRY(myr_read_point(in, myr_json_get(json, "normal"), &perch->normal));
  MYR_TRY(myr_read_count(in, myr_json_get(json, "tags"), 0, MAX_TAGS, &perch->tags));
  MYR_TRY(myr_read_float(in, myr_json_get(json, "max_radius"), 0, 1000, &perch->max_radius));
  return myr_read_float(in, myr_json_get(json, "exclusion"), 0, 1000, &perch->exclusion);
}

/* A sum too large for any world must not wrap round to a small one. */
static void add_capacity(uint32_t *capacity, uint32_t more) {
  *capacity += myr_min_u32(more, UINT32_MAX - *capacity);
}

/* Events may add obstacles, with numbers past those of the list. */
static myr_status count_obstacles(const myr_scene_reader *r, uint32_t *capacity) {
  const myr_json *obstacles = myr_json_get(r->document, "obstacles");
  MYR_TRY(myr_expect(&r->json, obstacles, MYR_JSON_ARRAY));
  uint32_t count = obstacles ? obstacles->count : 0;
  MYR_JSON_EACH(entry, myr_json_get(r->document, "events")) {
    const myr_json *value = myr_json_get(entry, "obstacle");
    uint32_t number = 0;
    MYR_TRY(myr_read_count(&r->json, value, 0, LAST_OBSTACLE, &number));
    count = value && number >= count ? number + 1 : count;
  }
  add_capacity(capacity, count);
  return MYR_OK;
}

/* The host's definition asks for room beyond the scene's. */
myr_status myr_count_scenery(const myr_scene_reader *r, myr_world_def *def) {
  const myr_json *perches = myr_json_get(r->document, "perches");
  MYR_TRY(count_obstacles(r, &def->obstacle_capacity));
  MYR_TRY(myr_expect(&r->json, perches, MYR_JSON_ARRAY));
  MYR_JSON_EACH(entry, perches) {
    row_of_perches row;
    MYR_TRY(read_row(&r->json, entry, &row));
    add_capacity(&def->perch_capacity, row.count);
    if (def->perch_capacity > MAX_PERCHES)
      return myr_reject(&r->json, entry, "the perches pass the limit of %d", MAX_PERCHES);
  }
  return MYR_OK;
}

static myr_status place_scenery(myr_scene_reader *r) {
  myr_world *world = r->scene->world;
  uint32_t number = 0;
  MYR_JSON_EACH(entry, myr_json_get(r->document, "obstacles")) {
    myr_obstacle obstacle;
    MYR_TRY(read_obstacle(&r->json, entry, &obstacle));
    myr_status status = myr_view_place_obstacle(world, entry->index, &obstacle, &r->cause);
    MYR_TRY(myr_scene_blame(r, entry, status, &r->cause));
  }
  MYR_JSON_EACH(entry, myr_json_get(r->document, "perches")) {
    row_of_perches row;
    MYR_TRY(read_row(&r->json, entry, &row));
    for (uint32_t i = 0; i < row.count; i++) {
      myr_perch perch = row.first;
      if (i)
        perch.position = myr_mix3(perch.position, row.last, (float)i / (float)(row.count - 1));
      myr_status status = myr_view_place_perch(world, number++, &perch, &r->cause);
      MYR_TRY(myr_scene_blame(r, entry, status, &r->cause));
    }
  }
  return MYR_OK;
}

/* Like the map, they are there from the start, and pass through no command queue. */
myr_status myr_read_scenery(myr_scene_reader *r) {
  uint64_t mode = myr_float_mode_enter();
  myr_status status = place_scenery(r);
  myr_float_mode_leave(mode);
  myr_view_finish_scenery(r->scene->world);
  return status;
}

myr_status myr_read_obstacle_event(const myr_scene_reader *r, const myr_json *json,
                                   myr_scene_event *event) {
  const myr_json *number, *shape = myr_json_get(json, "shape");
  MYR_TRY(myr_require(&r->json, json, "obstacle", &number));
  MYR_TRY(myr_read_count(&r->json, number, 0, LAST_OBSTACLE, &event->index));
  if (!shape)
    return MYR_OK;
  myr_obstacle *obstacle = MYR_TAKE(&r->scene->arena, myr_obstacle, 1);
  if (!obstacle)
    return myr_fail_memory(r->json.error, "a scene");
  event->shape = obstacle;
  uint64_t mode = myr_float_mode_enter();
  myr_status status = read_obstacle(&r->json, shape, obstacle);
  myr_float_mode_leave(mode);
  return status;
}

myr_status myr_read_flight(const myr_scene_reader *r, const myr_json *json,
                           myr_population_def *def) {
  static const char *const keys[] = {"area", "floor", "ceiling", "alarm_range", NULL};
  const myr_reader *in = &r->json;
  const myr_json *flight = myr_json_get(json, "flight"),
                 *takes = myr_json_get(json, "takes_perches");
  myr_area area = myr_terrain_bounds(myr_world_terrain(r->scene->world));
  myr_box box = {{area.x0, def->flight_low.y, area.z0}, {area.x1, def->flight_high.y, area.z1}};
  MYR_TRY(myr_expect(in, takes, MYR_JSON_BOOLEAN));
  def->takes_perches = takes && takes->number != 0;
  if (!flight)
    return MYR_OK;
  MYR_TRY(myr_expect_keys(in, flight, keys));
  MYR_TRY(myr_read_box(in, myr_json_get(flight, "area"), &box));
  float floor = box.low.y, ceiling = box.high.y;
  MYR_TRY(myr_read_float(in, myr_json_get(flight, "floor"), -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE,
                         &floor));
  MYR_TRY(myr_read_float(in, myr_json_get(flight, "ceiling"), -MYR_MAX_COORDINATE,
                         MYR_MAX_COORDINATE, &ceiling));
  if (floor > ceiling)
    return myr_reject(in, flight, "the floor of %g m is above the ceiling of %g m", (double)floor,
                      (double)ceiling);
  def->flies = true;
  def->host_moves = false;
  def->flight_low = (myr_vec3){box.low.x, floor, box.low.z};
  def->flight_high = (myr_vec3){box.high.x, ceiling, box.high.z};
  return myr_read_float(in, myr_json_get(flight, "alarm_range"), 0, 1000, &def->alarm_range);
}
