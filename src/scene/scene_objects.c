/* Writing the objects of a Tiled map into a scene's document, as if the scene had given their
 * numbers itself. What is added keeps its place in the map file, for errors to point at. */
#include "scene/scene.h"

#include <math.h>
#include <string.h>

typedef struct placer {
  myr_scene_reader *r;
  myr_json *document;
  const myr_scene_map *map; /* whose objects are being written in */
  uint32_t *warnings;       /* how many there have been */
  myr_json *by_name;        /* name to the object's index; AMBIGUOUS where there are several */
} placer;

enum { AMBIGUOUS = -1, MOST_SPELLINGS_COMPARED = 16384, MOST_WARNINGS = 16 };

#define NO_MEMORY(p) myr_fail_memory((p)->r->json.error, "a scene")
/* A game may have classes of the same names, so an object that makes no sense is only left out. */
#define WARN_IN_MAP(p, value, ...)                                                                 \
  (++*(p)->warnings <= MOST_WARNINGS                                                               \
       ? myr_scene_warn((p)->r, &(myr_json){.offset = (p)->map->first_offset + (value)->offset},   \
                        __VA_ARGS__)                                                               \
       : (void)0)

static myr_status add(const placer *p, myr_json *parent, myr_json value, myr_json **added) {
  myr_json *child = myr_json_new(&p->r->scratch, value.type);
  value.key_offset = value.offset;
  if (child)
    *child = value;
  if (added)
    *added = child;
  return child && myr_json_append(&p->r->scratch, parent, child) ? MYR_OK : NO_MEMORY(p);
}

static myr_json from_map(const placer *p, const myr_json *source, const char *key,
                         myr_json_type type, const char *text) {
  return (myr_json){
      .type = type, .key = key, .text = text, .offset = p->map->first_offset + source->offset};
}

/* Makes `value` the object's bounds or centre. Bounds with no width or depth take their cell's. */
static myr_status write_place(const placer *p, const myr_tiled_object *o, myr_json *value) {
  bool is_area = !value->key || strcmp(value->key, "area") == 0;
  double tiles[] = {o->left, o->top, o->right, o->bottom};
  for (uint32_t axis = 0; axis < 2; axis++) {
    if (!is_area) {
      tiles[axis] = (tiles[axis] + tiles[axis + 2]) / 2;
    } else if (tiles[axis] == tiles[axis + 2]) {
      tiles[axis] = floor(tiles[axis]);
      tiles[axis + 2] = tiles[axis] + 1;
    }
  }
  value->type = MYR_JSON_ARRAY;
  value->text = NULL;
  for (uint32_t i = 0; i < (is_area ? 4U : 2U); i++) {
    double metres = (i % 2 ? p->map->origin.z : p->map->origin.x) + tiles[i] * p->map->cell_size;
    MYR_TRY(add(p, value,
                (myr_json){.type = MYR_JSON_NUMBER, .offset = value->offset, .number = metres},
                NULL));
  }
  return MYR_OK;
}

static myr_json *find_entry(const placer *p, const char *list_key, const char *name) {
  const myr_json *list = myr_json_get(p->document, list_key);
  for (myr_json *entry = list ? list->first : NULL; entry; entry = entry->next) {
    const myr_json *value = myr_json_get(entry, "name");
    if (value && value->text && strcmp(value->text, name) == 0)
      return entry;
  }
  return NULL;
}

static myr_status add_area(const placer *p, const myr_tiled_object *o, myr_json *list) {
  myr_json *area, value = from_map(p, o->json, NULL, MYR_JSON_ARRAY, NULL);
  if (list->count > MYR_MAX_SPAWN_AREAS) /* which is refused when the list is read */
    return MYR_OK;
  MYR_TRY(add(p, list, value, &area));
  return write_place(p, o, area);
}

/* Gives `entry` the object's place as `key`, unless the scene or an earlier map has. */
static myr_status supply(const placer *p, const myr_tiled_object *o, myr_json *entry,
                         const char *key) {
  myr_json *value = myr_json_get(entry, key);
  if (value && value->offset < p->map->first_offset)
    return MYR_OK;
  if (value && o->role != MYR_TILED_SPAWN) {
    WARN_IN_MAP(p, o->json, "an earlier object gives '%.200s' its %s, so this one is left out",
                myr_json_get(entry, "name")->text, key);
    return MYR_OK;
  }
  if (!value)
    MYR_TRY(add(p, entry, from_map(p, o->json, key, MYR_JSON_ARRAY, NULL), &value));
  return o->role == MYR_TILED_SPAWN ? add_area(p, o, value) : write_place(p, o, value);
}

/* A word that is no file's name, such as "aggressive", is some game's own. */
static bool names_a_brain(const placer *p, const myr_json *brain) {
  if (strpbrk(brain->text, "./\\"))
    return true;
  const myr_source *holder = myr_source_holding(p->map->tiled->in.source, &(size_t){brain->offset});
  const char *path = myr_path_beside(&p->r->scratch, holder->name, brain->text);
  const void *bytes;
  size_t size;
  myr_status status = myr_fetch_file(p->r->def, &p->r->scratch, path, MYR_JSON_MAX_SIZE, &bytes,
                                     &size, &p->r->cause);
  if (!path || status == MYR_OK || status == MYR_OUT_OF_MEMORY)
    return true;
  WARN_IN_MAP(p, brain, "there is no brain file '%.200s', so this actor has none", brain->text);
  return false;
}

static const char *fault_of_new_actor(const placer *p, const char *name) {
  const myr_json *actors = myr_json_get(p->document, "actors");
  const myr_json *populations = myr_json_get(p->document, "populations");
  uint32_t count = (actors ? actors->count : 0) + (populations ? populations->count : 0);
  return !*name                               ? "it has no name"
         : find_entry(p, "populations", name) ? "a population has its name"
         : count >= MYR_MAX_POPULATIONS       ? "a world has no room for so many"
                                              : NULL;
}

static myr_status place_actor(const placer *p, const myr_tiled_object *o) {
  myr_json *actors = myr_json_get(p->document, "actors");
  myr_json *entry = find_entry(p, "actors", o->name);
  const char *fault = entry ? NULL : fault_of_new_actor(p, o->name);
  if (fault) {
    WARN_IN_MAP(p, o->json, "this object of class 'actor' is left out, as %s", fault);
    return MYR_OK;
  }
  if (!actors)
    MYR_TRY(add(p, p->document, (myr_json){.type = MYR_JSON_ARRAY, .key = "actors"}, &actors));
  if (!entry) {
    MYR_TRY(add(p, actors, from_map(p, o->json, NULL, MYR_JSON_OBJECT, NULL), &entry));
    MYR_TRY(add(p, entry, from_map(p, o->json, "name", MYR_JSON_STRING, o->name), NULL));
  }
  const myr_json *position = myr_json_get(entry, "position");
  bool is_repeat = position && position->offset >= p->map->first_offset;
  if (o->brain && !is_repeat && !myr_json_get(entry, "brain") && names_a_brain(p, o->brain))
    MYR_TRY(add(p, entry, from_map(p, o->brain, "brain", MYR_JSON_STRING, o->brain->text), NULL));
  return supply(p, o, entry, "position");
}

static const char *key_supplied_by(const myr_tiled_object *o) {
  return o->role == MYR_TILED_SPAWN ? "spawn" : "goal";
}

static myr_status place_for_population(const placer *p, const myr_tiled_object *o) {
  myr_json *entry = find_entry(p, "populations", o->population ? o->population->text : o->name);
  return entry ? supply(p, o, entry, key_supplied_by(o)) : MYR_OK;
}

/* Scenes may share a map, so a population that this one lacks is worth a warning only if it looks
 * like a slip for one that is still in need. Comparing spellings is slow, so only so many are. */
static void check_spelling(const placer *p, const myr_tiled_object *o, uint32_t *compared) {
  const char *wanted = o->population ? o->population->text : o->name;
  if (*compared >= MOST_SPELLINGS_COMPARED || find_entry(p, "populations", wanted))
    return;
  myr_suggestion suggestion = myr_suggestion_make(wanted);
  MYR_JSON_EACH(entry, myr_json_get(p->document, "populations")) {
    const myr_json *name = myr_json_get(entry, "name");
    const myr_json *place = myr_json_get(entry, key_supplied_by(o));
    ++*compared;
    if (name && name->text &&
        (!place || (o->role == MYR_TILED_SPAWN && place->offset >= p->map->first_offset)))
      myr_suggestion_offer(&suggestion, name->text);
  }
  if (myr_suggestion_is_close(&suggestion))
    WARN_IN_MAP(p, o->population ? o->population : o->json,
                "the scene has no population '%.200s'%s", wanted, myr_suggestion_hint(&suggestion));
}

static myr_status place_roles(const placer *p) {
  const myr_tiled_object *objects = p->map->tiled->objects;
  for (uint32_t i = 0; i < p->map->tiled->object_count; i++)
    if (objects[i].role == MYR_TILED_ACTOR)
      MYR_TRY(place_actor(p, &objects[i]));
    else if (objects[i].role != MYR_TILED_PLACE)
      MYR_TRY(place_for_population(p, &objects[i]));
  for (uint32_t i = 0, compared = 0; i < p->map->tiled->object_count; i++)
    if (objects[i].role == MYR_TILED_SPAWN || objects[i].role == MYR_TILED_GOAL)
      check_spelling(p, &objects[i], &compared);
  return MYR_OK;
}

static myr_status index_names(placer *p) {
  p->by_name = myr_json_new(&p->r->scratch, MYR_JSON_OBJECT);
  if (!p->by_name)
    return NO_MEMORY(p);
  for (uint32_t i = 0; i < p->map->tiled->object_count; i++) {
    const char *name = p->map->tiled->objects[i].name;
    myr_json *known = myr_json_get(p->by_name, name);
    if (known)
      known->number = AMBIGUOUS;
    else if (*name)
      MYR_TRY(add(p, p->by_name, (myr_json){.key = name, .number = i}, NULL));
  }
  return MYR_OK;
}

static myr_status reject_name(const placer *p, const myr_json *value) {
  myr_suggestion suggestion = myr_suggestion_make(value->text);
  for (const myr_scene_map *map = p->r->maps; map <= p->map; map++)
    for (uint32_t i = 0; i < map->tiled->object_count; i++)
      if (*map->tiled->objects[i].name)
        myr_suggestion_offer(&suggestion, map->tiled->objects[i].name);
  return myr_reject(&p->r->json, value, "the map has no object '%.200s'%s", value->text,
                    myr_suggestion_hint(&suggestion));
}

static myr_status resolve_name(const placer *p, myr_json *value) {
  if (!value || value->type != MYR_JSON_STRING ||
      (strcmp(value->key, "position") == 0 && strcmp(value->text, "anywhere") == 0))
    return MYR_OK;
  const myr_json *found = myr_json_get(p->by_name, value->text);
  bool is_last_map = p->map == &p->r->maps[p->r->map_count - 1];
  if (!found)
    return is_last_map ? reject_name(p, value) : MYR_OK;
  if (found->number == AMBIGUOUS)
    return myr_reject(&p->r->json, value, "the map has more than one object called '%.200s'",
                      value->text);
  return write_place(p, &p->map->tiled->objects[(uint32_t)found->number], value);
}

/* A spawn takes every object of a name, and may be a list. */
static myr_status resolve_spawn(const placer *p, myr_json *value) {
  if (!value || (value->type != MYR_JSON_STRING && !myr_is_area_list(value)))
    return MYR_OK;
  myr_json name = {.type = MYR_JSON_STRING, .offset = value->offset, .text = value->text};
  if (value->type == MYR_JSON_STRING) {
    value->type = MYR_JSON_ARRAY;
    value->text = NULL;
    MYR_TRY(add(p, value, name, NULL));
  }
  const myr_tiled_map *tiled = p->map->tiled;
  for (myr_json *item = value->first; item && value->count <= MYR_MAX_SPAWN_AREAS;
       item = item->next) {
    const char *wanted = item->type == MYR_JSON_STRING ? item->text : NULL;
    const myr_json *found = wanted ? myr_json_get(p->by_name, wanted) : NULL;
    if (wanted && !found && p->map == &p->r->maps[p->r->map_count - 1])
      return reject_name(p, item);
    if (found && found->number != AMBIGUOUS)
      MYR_TRY(write_place(p, &tiled->objects[(uint32_t)found->number], item));
    for (uint32_t i = 0; found && found->number == AMBIGUOUS && i < tiled->object_count; i++)
      if (strcmp(tiled->objects[i].name, wanted) == 0)
        MYR_TRY(item->text ? write_place(p, &tiled->objects[i], item)
                           : add_area(p, &tiled->objects[i], value));
  }
  return MYR_OK;
}

static myr_status resolve_names(const placer *p, const myr_json *list) {
  static const char *const keys[] = {"position", "goal", "area"};
  MYR_JSON_EACH(entry, list) {
    for (uint32_t i = 0; i < MYR_COUNT_OF(keys); i++)
      MYR_TRY(resolve_name(p, myr_json_get(entry, keys[i])));
    MYR_TRY(resolve_spawn(p, myr_json_get(entry, "spawn")));
    MYR_TRY(resolve_names(p, myr_json_get(entry, "members")));
    MYR_TRY(resolve_name(p, myr_json_get(myr_json_get(entry, "to"), "area")));
  }
  return MYR_OK;
}

myr_status myr_place_doors(myr_scene_reader *r) {
  const myr_json *doors = myr_json_get(r->document, "doors");
  for (uint32_t m = 0; doors && m < r->map_count; m++) {
    placer p = {.r = r, .map = &r->maps[m]};
    MYR_TRY(index_names(&p));
    MYR_TRY(resolve_names(&p, doors));
  }
  return MYR_OK;
}

/* Makes offsets past the scene's own text run on into the maps' files. */
static void chain_sources(myr_scene_reader *r, myr_source *last) {
  uint32_t offset = (uint32_t)last->length + 1;
  for (uint32_t i = 0; i < r->map_count; i++) {
    myr_tiled_map *tiled = r->maps[i].tiled;
    tiled->in.error = r->json.error;
    r->maps[i].first_offset = offset;
    offset += tiled->offset_count;
    last->next = tiled->in.source;
    last = &tiled->last_file->source;
  }
}

myr_status myr_place_objects(myr_scene_reader *r, myr_source *source, myr_json *document) {
  static const char *const lists[] = {"actors", "populations", "events", "costs"};
  chain_sources(r, source);
  for (uint32_t m = 0; m < r->map_count; m++) {
    MYR_TRY(myr_check_population_count(r));
    placer p = {r, document, &r->maps[m], &(uint32_t){0}, NULL};
    MYR_TRY(index_names(&p));
    for (uint32_t i = 0; i < MYR_COUNT_OF(lists); i++)
      MYR_TRY(resolve_names(&p, myr_json_get(document, lists[i])));
    MYR_TRY(place_roles(&p));
  }
  return MYR_OK;
}
