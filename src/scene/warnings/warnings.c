/* Where a scene and its brains do not fit together. A game could still add the place, send the
 * message or fill the group, so none of these is an error. */
#include "scene/scene.h"

#include <stdarg.h>
#include <string.h>

static void keep_warning(myr_scene *scene, const char *message) {
  for (uint32_t i = 0; i < scene->warning_count; i++)
    if (strcmp(scene->warnings[i], message) == 0)
      return;
  const char *kept = myr_arena_string(&scene->arena, message);
  if (kept && scene->warning_count < MYR_MAX_SCENE_WARNINGS)
    scene->warnings[scene->warning_count++] = kept;
}

void myr_scene_warn(const myr_scene_reader *r, const myr_json *where, const char *format, ...) {
  if (!r->def->allow_missing_tasks || r->scene->warning_count == MYR_MAX_SCENE_WARNINGS)
    return;
  myr_error warning;
  va_list arguments;
  va_start(arguments, format);
  myr_word_warning(&(myr_reader){r->json.source, &warning}, where, where->offset, format,
                   arguments);
  va_end(arguments);
  keep_warning(r->scene, warning.message);
}

static bool find_by_name(const myr_scene_reader *r, const myr_json *name, myr_population_view *p) {
  myr_population_id id = myr_world_find_population(r->scene->world, name->text);
  return id.generation && myr_view_population_at(r->scene->world, id.index, p);
}

/* The next built-in task of that type after `node`, or the first after NULL. */
static const myr_bound_node *next_task(const myr_program *program, const myr_bound_node *node,
                                       const char *type) {
  if (!program)
    return NULL;
  for (node = node ? node + 1 : program->nodes; node < program->nodes + program->node_count; node++)
    if (node->kind == MYR_NODE_TASK && node->host_task != MYR_NONE &&
        strcmp(node->info.type, type) == 0)
      return node;
  return NULL;
}

/* ---- Places ---- */

static bool offer_place(const char *own, myr_suggestion *suggestion) {
  if (own && *own)
    myr_suggestion_offer(suggestion, own);
  return own && strcmp(own, suggestion->wrong) == 0;
}

/* Looks among the kinds or the names of the scene's places, and of those that its events add. */
static bool has_place(const myr_scene *scene, bool is_kind, myr_suggestion *wanted) {
  myr_place_def place;
  for (uint32_t i = 0; i < myr_world_place_count(scene->world); i++)
    if (myr_world_place(scene->world, i, &place, sizeof place) &&
        offer_place(is_kind ? place.kind : place.name, wanted))
      return true;
  for (uint32_t i = 0; i < scene->event_count; i++) {
    const myr_place_def *added = scene->events[i].place;
    if (added && offer_place(is_kind ? added->kind : added->name, wanted))
      return true;
  }
  return false;
}

static void warn_of_place(const myr_scene_reader *r, const myr_json *brain, const char *text,
                          bool is_kind) {
  myr_suggestion own = myr_suggestion_make(text), other = own;
  if (!*text || has_place(r->scene, is_kind, &own))
    return;
  if (has_place(r->scene, !is_kind, &other))
    myr_scene_warn(r, brain, "this brain uses '%s' as %s", text,
                   is_kind
                       ? "a kind of place, and it is the name of one: write \"at\" for \"place\""
                       : "the name of a place, and it is a kind: write \"place\" for \"at\"");
  else
    myr_scene_warn(r, brain, "this brain uses '%s', and no place has that %s%s", text,
                   is_kind ? "kind" : "name", myr_suggestion_hint(&own));
}

static void warn_of_places(const myr_scene_reader *r, const myr_json *brain,
                           const myr_program *program) {
  for (const myr_bound_node *use = NULL; (use = next_task(program, use, "use"));) {
    const myr_bound_argument *kind = &use->arguments[0], *at = &use->arguments[1];
    warn_of_place(r, brain, kind->text, true);
    if (at->fact == MYR_NONE && !at->literal)
      warn_of_place(r, brain, at->text, false);
  }
}

/* ---- Other members ---- */

static bool is_told(const myr_world *world, const char *message) {
  myr_population_view p;
  for (uint32_t i = 0; myr_view_population(world, i, &p); i++)
    for (const myr_bound_node *tell = NULL; (tell = next_task(p.program, tell, "tell"));)
      if (strcmp(tell->arguments->text, message) == 0)
        return true;
  return false;
}

static bool has_number(const myr_population_view *p, const char *name) {
  myr_column_view column;
  for (uint32_t i = 0; myr_view_column(p, i, &column); i++)
    if (column.type == MYR_COLUMN_FLOAT && strcmp(column.name, name) == 0)
      return true;
  return false;
}

/* Among those that `seer` may see, or among all if that is NULL. */
static bool anybody_has(const myr_world *world, const myr_population_view *seer, const char *name) {
  myr_population_view p;
  for (uint32_t i = 0; myr_view_population(world, i, &p); i++)
    if ((!seer || seer->def->changes_bodies || p.def->changes_bodies ||
         p.def->category & seer->def->sees) &&
        has_number(&p, name))
      return true;
  return false;
}

/* The command has its own warning of a number that nobody at all has. */
static void warn_of_reads(const myr_scene_reader *r, const myr_json *brain,
                          const myr_population_view *p) {
  for (uint32_t i = 0; i < p->program->fact_count; i++) {
    const char *name = p->program->facts[i].name, *word = p->program->calls[i].word;
    if (word && myr_starts_with(name, "told(") && !is_told(p->world, word))
      myr_scene_warn(r, brain, "this brain reads %s, and no brain tells that, so only a game could",
                     name);
    if (word && myr_starts_with(name, "target" MYR_DOT) && anybody_has(p->world, NULL, word) &&
        !anybody_has(p->world, p, word))
      myr_scene_warn(r, brain, "this brain reads '%s', and nobody that '%s' sees has '%s'", name,
                     p->def->name, word);
  }
}

static void warn_of_adds(const myr_scene_reader *r, const myr_json *brain,
                         const myr_population_view *p) {
  for (const myr_bound_node *add = NULL; (add = next_task(p->program, add, "add"));) {
    bool is_seen = strcmp(p->program->facts[add->arguments[1].fact].name, "target") == 0;
    for (uint32_t i = 0; i < add->arguments->item_count; i++) {
      const char *name = add->arguments->items[i].arguments->text;
      if (!anybody_has(p->world, is_seen ? p : NULL, name))
        myr_scene_warn(r, brain, "this brain adds to '%s', and nobody%s has that number", name,
                       is_seen ? " that it sees" : "");
    }
  }
}

static void warn_of_brains(const myr_scene_reader *r, const myr_json *list) {
  MYR_JSON_EACH(entry, list) {
    const myr_json *brain = myr_json_get(entry, "brain");
    myr_population_view p;
    if (!brain || !find_by_name(r, myr_json_get(entry, "name"), &p) || !p.program)
      continue;
    warn_of_places(r, brain, p.program);
    warn_of_reads(r, brain, &p);
    warn_of_adds(r, brain, &p);
  }
}

/* ---- Groups ---- */

/* Groups fill in the order of their list. */
static double taken_before(const myr_json *groups, const myr_json *group,
                           const myr_population_view *p) {
  double taken = 0;
  for (const myr_json *other = groups->first; other != group; other = other->next) {
    const myr_json *count = myr_json_get(other, "count"), *from = myr_json_get(other, "population");
    if (from && from->text && strcmp(from->text, p->def->name) == 0)
      taken += count ? count->number : p->def->capacity;
  }
  return taken;
}

static bool is_ordered(const myr_scene *scene, uint32_t group) {
  for (uint32_t i = 0; i < scene->event_count; i++)
    if (scene->events[i].type == MYR_SCENE_ORDER && scene->events[i].index == group)
      return true;
  return false;
}

static void warn_of_groups(const myr_scene_reader *r) {
  const myr_json *groups = myr_json_get(r->document, "groups");
  MYR_JSON_EACH(group, groups) {
    const myr_json *from = myr_json_get(group, "population");
    const char *name = myr_json_get(group, "name")->text;
    myr_population_view p;
    if (!from || !from->text || !find_by_name(r, from, &p))
      continue;
    if (taken_before(groups, group, &p) >= p.def->capacity)
      myr_scene_warn(
          r, group,
          "the group '%s' gets no members, as earlier groups take all of '%s': see their 'count'",
          name, p.def->name);
    if (is_ordered(r->scene, group->index) && !next_task(p.program, NULL, "keep_formation"))
      myr_scene_warn(
          r, group,
          "the group '%s' is given orders, and '%s' has no brain with 'keep_formation' to "
          "follow them",
          name, p.def->name);
  }
}

myr_status myr_list_scene_warnings(const myr_scene_reader *r) {
  for (uint32_t i = 0; r->map_count && i < r->maps->tiled->warning_count; i++)
    keep_warning(r->scene, r->maps->tiled->warnings[i]);
  warn_of_brains(r, myr_json_get(r->document, "actors"));
  warn_of_brains(r, myr_json_get(r->document, "populations"));
  warn_of_groups(r);
  return r->scene->arena.failed ? myr_fail_memory(r->json.error, "a scene") : MYR_OK;
}
