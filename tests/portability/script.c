#include "script.h"

#include "files.h"
#include "samples/games.h"
#include "wrong_mode.h"

#include <math.h>
#include <string.h>

const myr_game *game_of(const script *s) {
  for (const myr_game *const *game = sample_games; *game; game++)
    if (strcmp((*game)->name, s->game) == 0)
      return *game;
  return NULL;
}

static myr_status give_cue(myr_world *world, const cue *c) {
  myr_population_id population = myr_world_population(world, c->population);
  switch (c->type) {
  case CUE_NOISE: return myr_world_post_noise(world, (myr_noise){c->point, c->value, c->index});
  case CUE_MOVE:
    return myr_member_teleport(world, myr_population_subject(world, population, 0), c->point);
  case CUE_RESIZE: return myr_population_resize(world, population, c->index);
  case CUE_FILL: return myr_world_fill_box(world, c->point, c->high, c->index);
  case CUE_DAMAGE: return myr_world_damage_box(world, c->point, c->high, c->value);
  case CUE_FOCUS: return myr_world_set_focus(world, c->index, isnan(c->point.x) ? NULL : &c->point);
  case CUE_DOOR: return myr_world_open_door(world, c->index, c->value != 0);
  default: myr_world_game(world)->control(world, c->index, c->point); return MYR_OK;
  }
}

void play_tick(myr_world *world, const script *s, uint32_t tick) {
  const myr_game *game = myr_world_game(world);
  for (const cue *c = s->cues; c < s->cues + s->cue_count; c++)
    if (c->tick == tick)
      require_ok(give_cue(world, c), myr_world_error(world));
  enter_wrong_mode();
  myr_status status = myr_world_step(world, s->dt);
  leave_wrong_mode();
  require_ok(status, myr_world_error(world));
  if (game && game->tick)
    game->tick(world, (float)s->dt);
}

uint64_t add_to_history(uint64_t history, const myr_world *world) {
  return myr_world_tick_count(world) % 60 ? history : fold(history, myr_world_hash(world));
}

uint64_t fold(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15ULL;
  return hash ^ hash >> 32;
}
