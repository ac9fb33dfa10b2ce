/* Reading an action, and answering it with its error, or else mostly with null. */
#include "inspect/actions/actions.h"

#include <string.h>

myr_status myr_action_number(const myr_action *action, const char *key, double low, double high,
                             double *number) {
  const myr_json *value;
  MYR_TRY(myr_require(&action->in, action->json, key, &value));
  return myr_read_double(&action->in, value, low, high, number);
}

myr_status myr_action_text(const myr_action *action, const char *key, const char **text) {
  const myr_json *value;
  MYR_TRY(myr_require(&action->in, action->json, key, &value));
  *text = value->text ? value->text : "";
  return myr_expect(&action->in, value, MYR_JSON_STRING);
}

myr_status myr_action_point(const myr_action *action, myr_vec3 *point) {
  const myr_json *value;
  MYR_TRY(myr_require(&action->in, action->json, "point", &value));
  return myr_read_point(&action->in, value, point);
}

myr_status myr_action_population(const myr_action *action, myr_population_view *population) {
  double index = -1;
  MYR_TRY(myr_action_number(action, "population", 0, MYR_MAX_POPULATIONS, &index));
  return myr_view_population_at(action->world, index, population)
             ? MYR_OK
             : myr_fail(action->in.error, MYR_STALE, "that population is gone");
}

static const myr_action_def *find(const myr_action_def *list, const char *name) {
  while (list->name && strcmp(list->name, name) != 0)
    list++;
  return list->name ? list : NULL;
}

static myr_status take(const myr_action *action, const myr_action_def *def) {
  const myr_inspector *inspector = action->inspector;
  bool is_edit = def == find(myr_edit_actions, def->name);
  if (is_edit && inspector->def.replay)
    return myr_fail(action->in.error, MYR_INVALID, "a recording cannot be changed");
  if (is_edit && inspector->is_seeking)
    return myr_fail(action->in.error, MYR_BUSY, "the timeline is still on its way to a tick");
  return def->take(action);
}

static myr_status read_action(myr_action *action, myr_arena *arena, const myr_buffer *body,
                              myr_source *source, const myr_action_def **def) {
  myr_json *json;
  const char *name = "";
  MYR_TRY(myr_source_decode(arena, "action", body->bytes ? body->bytes : "", body->size,
                            MYR_JSON_MAX_SIZE, source, action->in.error));
  MYR_TRY(myr_json_parse(arena, source, &json, action->in.error));
  action->json = json;
  MYR_TRY(myr_expect(&action->in, json, MYR_JSON_OBJECT));
  MYR_TRY(myr_action_text(action, "do", &name));
  *def = find(myr_playback_actions, name) ? find(myr_playback_actions, name)
                                          : find(myr_edit_actions, name);
  return *def ? MYR_OK
              : myr_fail(action->in.error, MYR_INVALID, "there is no action '%.100s'", name);
}

/* An action that is understood and refused is an ordinary answer, which the page shows. */
void myr_take_action(myr_inspector *inspector, myr_exchange *exchange) {
  myr_arena arena = myr_arena_make(NULL);
  myr_error error = {MYR_OK, 0, 0, ""};
  myr_source source;
  myr_action action = {inspector, inspector->world, {&source, &error}, NULL, &exchange->answer};
  const myr_action_def *def = NULL;
  if (read_action(&action, &arena, &exchange->body, &source, &def) != MYR_OK || !def) {
    myr_refuse(exchange, 400, &error);
  } else {
    error.status = take(&action, def);
    if (error.status != MYR_OK)
      exchange->answer.size = 0;
    if (!exchange->answer.size)
      myr_put_error(&(myr_json_writer){.out = &exchange->answer}, NULL, &error);
    inspector->revision++;
  }
  myr_arena_free(&arena);
}
