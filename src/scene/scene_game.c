/* A scene's `game`: finding its rules in the host's table, and running them. */
#include "base/jobs.h"
#include "scene/scene.h"
#include "view/world.h"

#include <string.h>

myr_status myr_find_game(myr_scene_reader *r) {
  const myr_json *name = myr_json_get(r->document, "game");
  const myr_game *const *games = r->def->games;
  MYR_TRY(myr_expect(&r->json, name, MYR_JSON_STRING));
  if (!name || (!games && r->def->allow_missing_tasks))
    return MYR_OK;
  myr_suggestion suggestion = myr_suggestion_make(name->text);
  for (; games && *games; games++) {
    MYR_TRY(myr_view_read_game(&r->game, *games, r->json.error));
    if (strcmp(r->game.name, name->text) == 0)
      return MYR_OK;
    myr_suggestion_offer(&suggestion, r->game.name);
  }
  return myr_reject(&r->json, name, "there is no game '%.200s'%s", name->text,
                    myr_suggestion_hint(&suggestion));
}

void myr_equip_for_game(const myr_scene_reader *r, myr_population_def *def) {
  const myr_game *game = &r->game;
  def->columns = game->name ? game->columns : r->def->columns;
  def->column_count = game->name ? game->column_count : r->def->column_count;
  def->tasks = game->name ? game->tasks : r->def->tasks;
  def->task_count = game->name ? game->task_count : r->def->task_count;
  def->allow_missing_tasks = r->def->allow_missing_tasks;
  myr_adjust_for_game(game, def);
}

myr_status myr_start_game(myr_scene_reader *r) {
  myr_world *world = r->scene->world;
  const myr_json *where = myr_json_get(r->document, "game");
  if (!r->game.name)
    return MYR_OK;
  MYR_TRY(myr_scene_blame(r, where, myr_world_set_game(world, &r->game), myr_world_error(world)));
  r->cause = (myr_error){0};
  uint64_t mode = myr_float_mode_enter();
  myr_status status = r->game.start ? r->game.start(world, &r->cause) : MYR_OK;
  myr_float_mode_leave(mode);
  return myr_scene_blame(r, where, status, &r->cause);
}

myr_status myr_read_control(const myr_scene_reader *r, const myr_json *json,
                            myr_scene_event *event) {
  const myr_json *value;
  const char *name = "";
  MYR_TRY(myr_require(&r->json, json, "control", &value));
  MYR_TRY(myr_read_name(&r->json, value, &name));
  if (!myr_json_get(r->document, "game"))
    return myr_reject(&r->json, value, "only a scene with a 'game' has controls");
  myr_suggestion suggestion = myr_suggestion_make(name);
  event->index = MYR_NONE;
  for (uint32_t i = 0; i < r->game.control_count; i++) {
    myr_suggestion_offer(&suggestion, r->game.controls[i].name);
    event->index = strcmp(r->game.controls[i].name, name) == 0 ? i : event->index;
  }
  if (!r->game.name)
    return MYR_OK;
  if (event->index == MYR_NONE)
    return myr_reject(&r->json, value, "the game has no control '%s'%s", name,
                      myr_suggestion_hint(&suggestion));
  if (r->game.controls[event->index].takes_point != event->has_position)
    return myr_reject(&r->json, value, "the control '%s' %s 'position'", name,
                      event->has_position ? "takes no" : "needs a");
  return MYR_OK;
}

void myr_use_control(const myr_scene *scene, uint32_t index, myr_vec3 point) {
  const myr_game *game = myr_world_game(scene->world);
  if (!game || !game->control || index >= game->control_count)
    return;
  uint64_t mode = myr_float_mode_enter();
  game->control(scene->world, index, point);
  myr_float_mode_leave(mode);
}

void myr_tick_game(const myr_scene *scene) {
  const myr_game *game = myr_world_game(scene->world);
  if (!game || !game->tick)
    return;
  uint64_t mode = myr_float_mode_enter();
  game->tick(scene->world, (float)(1 / scene->tick_rate));
  myr_float_mode_leave(mode);
}
