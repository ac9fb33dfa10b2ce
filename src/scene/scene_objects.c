/* Writing the objects of a Tiled map into a scene's document, as if the scene had given their
 * numbers itself. What is added keeps its place in the map file, for errors to point at. */
#include "scene/scene.h"

#include <math.h>
#include <string.h>

typedef struct placer {
  myr_scene_reader *r;
  myr_json *document;
  const myr_scene_map *map; /* whose objects are being written in */
  myr_json *by_name;        /* name to the object's index; AMBIGUOUS where there are several */
} placer;

enum { AMBIGUOUS = -1, MOST_SPELLINGS_COMPARED = 16384 };

#define NO_MEMORY(p) myr_fail_memory((p)->r->json.error, "a scene")
#define REJECT_IN_MAP(p, value, ...) myr_reject(&(p)->map->tiled->in, value, __VA_ARGS__)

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
  bool is_area = strcmp(value->key, "spawn") == 0 || strcmp(value->key, "area") == 0;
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

/* Gives `entry` the object's place as `key`, unless the scene or an earlier map has. */
static myr_status supply(const placer *p, const myr_tiled_object *o, myr_json *entry,
                         const char *key) {
  myr_json *value = myr_json_get(entry, key);
  if (value && value->offset >= p->map->first_offset)
    return REJECT_IN_MAP(p, o->json, "another object already gives '%.200s' its %s",
                         myr_json_get(entry, "name")->text, key);
  if (value)
    return MYR_OK;
  MYR_TRY(add(p, entry, from_map(p, o->json, key, MYR_JSON_ARRAY, NULL), &value));
  return write_place(p, o, value);
}

static myr_status place_actor(const placer *p, const myr_tiled_object *o) {
  myr_json *actors = myr_json_get(p->document, "actors");
  myr_json *entry = find_entry(p, "actors", o->name);
  if (!*o->name)
    return REJECT_IN_MAP(p, o->json, "an object of class 'actor' needs a name");
  if (!actors)
    MYR_TRY(add(p, p->document, (myr_json){.type = MYR_JSON_ARRAY, .key = "actors"}, &actors));
  if (actors->count >= MYR_MAX_POPULATIONS && !entry)
    return REJECT_IN_MAP(p, o->json, "more actors than the limit of %d", MYR_MAX_POPULATIONS);
  if (!entry) {
    MYR_TRY(add(p, actors, from_map(p, o->json, NULL, MYR_JSON_OBJECT, NULL), &entry));
    MYR_TRY(add(p, entry, from_map(p, o->json, "name", MYR_JSON_STRING, o->name), NULL));
  }
  MYR_TRY(myr_expect(&p->map->tiled->in, o->brain, MYR_JSON_STRING));
  if (o->brain && !myr_json_get(entry, "brain"))
    MYR_TRY(add(p, entry, from_map(p, o->brain, "brain", MYR_JSON_STRING, o->brain->text), NULL));
  return supply(p, o, entry, "position");
}

static const char *key_supplied_by(const myr_tiled_object *o) {
  return o->role == MYR_TILED_SPAWN ? "spawn" : "goal";
}

static myr_status place_for_population(const placer *p, const myr_tiled_object *o) {
  const char *name = o->name;
  MYR_TRY(myr_read_name(&p->map->tiled->in, o->population, &name));
  myr_json *entry = find_entry(p, "populations", name);
  return entry ? supply(p, o, entry, key_supplied_by(o)) : MYR_OK;
}

/* Scenes may share a map, so a population that this one lacks is no error, unless it looks like a
 * slip for one that is still in need. Comparing spellings is slow, so only so many are compared. */
static myr_status check_spelling(const placer *p, const myr_tiled_object *o, uint32_t *compared) {
  if (!o->population || *compared >= MOST_SPELLINGS_COMPARED ||
      find_entry(p, "populations", o->population->text))
    return MYR_OK;
  myr_suggestion suggestion = myr_suggestion_make(o->population->text);
  MYR_JSON_EACH(entry, myr_json_get(p->document, "populations")) {
    const myr_json *name = myr_json_get(entry, "name");
    ++*compared;
    if (name && name->text && !myr_json_get(entry, key_supplied_by(o)))
      myr_suggestion_offer(&suggestion, name->text);
  }
  if (!myr_suggestion_is_close(&suggestion))
    return MYR_OK;
  return REJECT_IN_MAP(p, o->population, "the scene has no population '%.200s'%s",
                       o->population->text, myr_suggestion_hint(&suggestion));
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
      MYR_TRY(check_spelling(p, &objects[i], &compared));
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

static myr_status resolve_names(const placer *p, const myr_json *list) {
  static const char *const keys[] = {"position", "goal", "spawn", "area"};
  MYR_JSON_EACH(entry, list) {
    for (uint32_t i = 0; i < MYR_COUNT_OF(keys); i++)
      MYR_TRY(resolve_name(p, myr_json_get(entry, keys[i])));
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
    placer p = {r, document, &r->maps[m], NULL};
    MYR_TRY(index_names(&p));
    for (uint32_t i = 0; i < MYR_COUNT_OF(lists); i++)
      MYR_TRY(resolve_names(&p, myr_json_get(document, lists[i])));
    MYR_TRY(place_roles(&p));
  }
  return MYR_OK;
}
