#ifndef MYR_SCENE_SCENE_H
#define MYR_SCENE_SCENE_H

#include "base/reader.h"
#include "myriad/group.h"
#include "myriad/influence.h"
#include "myriad/place.h"
#include "scene/files.h"
#include "view/population.h"

enum { MYR_SCENE_VERSION = 1 };

typedef enum myr_scene_event_type {
  MYR_SCENE_NOISE,
  MYR_SCENE_MOVE,
  MYR_SCENE_RESIZE,
  MYR_SCENE_TERRAIN,
  MYR_SCENE_DAMAGE,
  MYR_SCENE_FOCUS,
  MYR_SCENE_CONTROL,
  MYR_SCENE_DOOR,
  MYR_SCENE_LINK,
  MYR_SCENE_OBSTACLE,
  MYR_SCENE_COST,
  MYR_SCENE_WAVE,
  MYR_SCENE_ORDER,
  MYR_SCENE_HALT,
  MYR_SCENE_PLACE
} myr_scene_event_type;

typedef struct myr_scene_wave {
  myr_wave wave;
  const char *actor; /* in the middle of its ring, or NULL */
} myr_scene_wave;

typedef struct myr_scene_event {
  uint64_t tick;    /* it is first issued when this many ticks have run */
  double at, every; /* seconds; `every` is 0 if it happens once */
  uint64_t issued;  /* how many times */
  uint32_t order;   /* in the file */
  myr_scene_event_type type;
  const char *population; /* by name, since a load may change its index */
  myr_vec3 position;
  bool anywhere, needs_ground, has_position, opens;
  float loudness, amount;
  uint32_t count, material;
  uint32_t index; /* of a focus, control, door, link, obstacle, cost zone, group or place */
  myr_box box;
  const myr_obstacle *shape;  /* NULL removes the obstacle */
  const myr_cost_zone *zone;  /* likewise */
  const myr_place_def *place; /* likewise; `population` is its owner */
  const myr_scene_wave *wave;
  uint32_t layer;                     /* the influence that multiplies its cost, or MYR_NONE */
  const myr_group_order *group_order; /* but for its position */
} myr_scene_event;

enum { MYR_MAX_KEYS = 32, MYR_MAX_SCENE_WARNINGS = 64 };

struct myr_scene {
  myr_arena arena;
  myr_world *world;
  uint64_t tick; /* that the events have been issued up to */
  double tick_rate;
  myr_scene_event *events; /* by first tick; those before `next_event` have begun */
  uint32_t event_count, next_event;
  uint32_t *repeating, repeating_count;
  /* Whether the definition's `count` is the file's own, and whether it has overridden any events.
   */
  bool has_own_count, ignores_resizes;
  const char *keys[MYR_MAX_KEYS + 1];           /* by bit, and then NULL */
  const char *warnings[MYR_MAX_SCENE_WARNINGS]; /* only with `allow_missing_tasks`, for checking */
  uint32_t warning_count;
};

/* A Tiled map whose objects a scene may use. */
typedef struct myr_scene_map {
  myr_tiled_map *tiled;
  myr_vec3 origin;
  float cell_size;
  uint32_t first_offset; /* of its files, among the scene's sources */
} myr_scene_map;

/* A scene file being read. */
typedef struct myr_scene_reader {
  myr_reader json;
  myr_arena scratch;
  myr_scene *scene;
  const myr_scene_def *def;
  const myr_json *document;
  myr_game game;           /* its name is NULL for none */
  const char *watched[30]; /* the names in "sees", "for" and "from" lists */
  uint32_t watched_count, actor_categories;
  myr_scene_map maps[2]; /* one given in place of the scene's own comes first */
  uint32_t map_count;
  myr_error cause; /* of a failed call, before it is given a place in the file */
} myr_scene_reader;

/* Passes a status on, and places its cause at `where` unless that already has a line. */
myr_status myr_scene_blame(const myr_scene_reader *r, const myr_json *where, myr_status status,
                           const myr_error *cause);

/* A random open place, for a position given as "anywhere". */
myr_vec3 myr_scene_anywhere(const myr_scene *scene, uint64_t purpose, float radius);
/* The nearest open place to one that is in a wall. */
myr_vec3 myr_scene_on_ground(const myr_scene *scene, myr_vec3 position, float radius);
myr_status myr_read_position(const myr_scene_reader *r, const myr_json *value, myr_vec3 *position,
                             bool *anywhere);

myr_status myr_read_map(myr_scene_reader *r, myr_terrain **terrain);
/* scene_level.c. `path` names a mesh or a .level file. */
myr_status myr_read_level(myr_scene_reader *r, const myr_json *map, const char *path,
                          const myr_terrain_def *def, myr_terrain **terrain);
/* Refuses a box that misses every floor of the scene's own map. `what` names it. */
myr_status myr_check_box_has_floor(const myr_scene_reader *r, const myr_terrain *terrain,
                                   const myr_json *value, myr_box box, const char *what);
/* For a map that is neither a mesh nor a level. */
myr_status myr_reject_level_keys(const myr_scene_reader *r, const myr_json *map);
/* Doors come before the other objects, since they are part of the terrain. */
myr_status myr_place_doors(myr_scene_reader *r);
myr_status myr_place_objects(myr_scene_reader *r, myr_source *source, myr_json *document);
myr_status myr_check_population_count(const myr_scene_reader *r);
myr_status myr_read_populations(myr_scene_reader *r);
/* Of those in a "sees" or "for" list, once the populations are being read. */
uint32_t myr_scene_categories(const myr_scene_reader *r, const myr_json *names);
/* The actor or the population that the value of `key` names. */
myr_status myr_read_scene_target(const myr_scene_reader *r, const myr_json *json, const char *key,
                                 bool is_actor, myr_population_view *found);
myr_status myr_read_events(myr_scene_reader *r);

/* spawns/spawns.c. Whether a position is in one of a Tiled map's implied walls. Whoever would start
 * there is to be moved to open ground, so it gives a warning at `where`. */
bool myr_leaves_implied_wall(const myr_scene_reader *r, const myr_json *where, myr_vec3 position);
/* `value` is a population's `spawn`, or NULL. */
myr_status myr_read_spawn(myr_scene_reader *r, const myr_json *value, myr_population_def *def);
/* Whether it is a list of areas, and not one area. */
static inline bool myr_is_area_list(const myr_json *value) {
  return value && value->type == MYR_JSON_ARRAY && value->first &&
         (value->first->type == MYR_JSON_ARRAY || value->first->type == MYR_JSON_STRING);
}

/* warnings/warnings.c. The first does nothing unless the scene is being checked, and the second is
 * for one that has been read whole. */
void myr_scene_warn(const myr_scene_reader *r, const myr_json *where, const char *format, ...)
    MYR_PRINTF(3, 4);
myr_status myr_list_scene_warnings(const myr_scene_reader *r);

/* scene_waves.c */
myr_status myr_read_wave_event(const myr_scene_reader *r, const myr_json *json,
                               myr_scene_event *event);
myr_status myr_issue_wave(const myr_scene *scene, const myr_scene_event *event, uint64_t times);

/* scene_groups.c. The first makes room in a world that is yet to be made. */
myr_status myr_count_groups(const myr_scene_reader *r, myr_world_def *def);
myr_status myr_read_groups(const myr_scene_reader *r);
myr_status myr_read_halt_event(const myr_scene_reader *r, const myr_json *json,
                               myr_scene_event *event);
myr_status myr_read_order_event(const myr_scene_reader *r, const myr_json *json,
                                myr_scene_event *event);

/* scene_scenery.c. The first adds to the capacities of a world that is yet to be made. */
myr_status myr_count_scenery(const myr_scene_reader *r, myr_world_def *def);
myr_status myr_read_scenery(myr_scene_reader *r);
myr_status myr_read_obstacle_event(const myr_scene_reader *r, const myr_json *json,
                                   myr_scene_event *event);
myr_status myr_read_flight(const myr_scene_reader *r, const myr_json *json,
                           myr_population_def *def);

/* scene_costs.c. The first makes room in a world that is yet to be made. */
myr_status myr_count_costs(const myr_scene_reader *r, myr_world_def *def);
myr_status myr_read_costs(myr_scene_reader *r);
myr_status myr_read_cost_event(const myr_scene_reader *r, const myr_json *json,
                               myr_scene_event *event);

/* scene_influence.c. The first is for a world that is yet to be made, and the second for one that
 * has its populations. A layer that is not named is MYR_NONE. */
myr_status myr_read_influence(myr_scene_reader *r, myr_world_def *def);
void myr_feed_influence(const myr_scene_reader *r);
myr_status myr_read_layer_name(const myr_scene_reader *r, const myr_json *value, uint32_t *layer);

/* scene_places.c. The first makes room in a world that is yet to be made. */
myr_status myr_count_places(const myr_scene_reader *r, myr_world_def *def);
myr_status myr_read_scene_places(myr_scene_reader *r);
myr_status myr_read_place_event(const myr_scene_reader *r, const myr_json *json,
                                myr_scene_event *event);
myr_status myr_issue_place_event(myr_world *world, const myr_scene_event *event);

/* scene_game.c, in the order in which they are called. */
myr_status myr_find_game(myr_scene_reader *r);
void myr_equip_for_game(const myr_scene_reader *r, myr_population_def *def);
myr_status myr_start_game(myr_scene_reader *r);
/* With no game, the event keeps MYR_NONE as its index, and does nothing. */
myr_status myr_read_control(const myr_scene_reader *r, const myr_json *json,
                            myr_scene_event *event);
void myr_use_control(const myr_scene *scene, uint32_t index, myr_vec3 point);
void myr_tick_game(const myr_scene *scene);

/* scene_links.c */
myr_status myr_read_links(myr_scene_reader *r, myr_terrain_def *def);
/* Refuses a link or a door that lies where there is no floor. */
myr_status myr_check_links(const myr_scene_reader *r, const myr_terrain *terrain);
myr_status myr_read_keys(const myr_scene_reader *r, const myr_json *list, uint32_t *keys);
myr_status myr_read_door_event(const myr_scene_reader *r, const myr_json *json,
                               myr_scene_event *event);
myr_status myr_read_link_event(const myr_scene_reader *r, const myr_json *json,
                               myr_scene_event *event);

#endif
