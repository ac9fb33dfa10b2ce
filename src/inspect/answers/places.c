/* The places in view, and where their queues stand. */
#include "view/places.h"
#include "inspect/inspector.h"
#include "view/ground.h"

#include <string.h>

enum { MOST_PLACES = 4096, MOST_KINDS = 32, MOST_SPOTS = 1024 };

/* The 3D view asks for no area, and gets all. */
static bool is_outside(myr_area area, myr_vec3 at) {
  return at.x < area.x0 || at.x > area.x1 || at.z < area.z0 || at.z > area.z1;
}

static void put_coordinates(myr_json_writer *json, myr_vec3 at) {
  myr_put_digits(json, NULL, at.x, 7);
  myr_put_digits(json, NULL, at.y, 5);
  myr_put_digits(json, NULL, at.z, 7);
}

typedef struct kind_list {
  const char *names[MOST_KINDS];
  uint32_t counts[MOST_KINDS], count;
} kind_list;

/* Kinds beyond the most share the last number. */
static uint32_t count_kind(kind_list *kinds, const char *name) {
  uint32_t kind = 0;
  while (kind < kinds->count && strcmp(kinds->names[kind], name) != 0)
    kind++;
  if (kind == MOST_KINDS)
    kinds->names[--kind] = "others";
  else if (kind == kinds->count)
    kinds->names[kinds->count++] = name;
  kinds->counts[kind]++;
  return kind;
}

static void put_place(myr_json_writer *json, const myr_world *world, uint32_t number,
                      const myr_place_def *place, uint32_t kind) {
  myr_place_load load;
  myr_world_place_loads(world, number, 1, &load);
  put_coordinates(json, myr_view_on_floor(myr_world_terrain(world), place->position));
  myr_put_whole(json, NULL, kind);
  myr_put_whole(json, NULL, place->capacity);
  myr_put_whole(json, NULL, load.users);
  myr_put_whole(json, NULL, load.queued);
}

static void put_queue_spots(myr_json_writer *json, const myr_world *world, myr_area area) {
  myr_spot_cursor cursor = {0};
  myr_vec3 spot;
  myr_put_list(json, "queue_spots");
  for (uint32_t left = MOST_SPOTS; left && myr_view_next_queue_spot(world, &cursor, &spot);)
    if (!is_outside(area, spot)) {
      put_coordinates(json, spot);
      left--;
    }
  myr_end_list(json);
}

void myr_put_places(myr_json_writer *json, const myr_world *world, const myr_outlook *outlook) {
  kind_list kinds = {0};
  myr_place_def place;
  myr_put_list(json, "places");
  for (uint32_t number = 0, shown = 0; number < myr_world_place_count(world); number++) {
    if (!myr_world_place(world, number, &place, sizeof place))
      continue;
    uint32_t kind = count_kind(&kinds, place.kind);
    if (!is_outside(outlook->area, place.position) && shown++ < MOST_PLACES)
      put_place(json, world, number, &place, kind);
  }
  myr_end_list(json);
  myr_put_list(json, "place_kinds");
  for (uint32_t i = 0; i < kinds.count; i++) {
    myr_put_object(json, NULL);
    myr_put_text(json, "name", kinds.names[i]);
    myr_put_whole(json, "count", kinds.counts[i]);
    myr_end_object(json);
  }
  myr_end_list(json);
  put_queue_spots(json, world, outlook->area);
}
