/* A world as tools see it, beyond what the public API gives. Whatever view/ lends lasts until the
 * world next changes. */
#ifndef MYR_VIEW_WORLD_H
#define MYR_VIEW_WORLD_H

#include "base/compiler.h"
#include "base/vec3.h"
#include "myriad/game.h"

typedef struct myr_world_view {
  const myr_world_def *def;
  const myr_allocator *allocator; /* the host's own, whose use the world does not count */
  myr_time dt;                    /* of the latest tick */
  uint32_t population_count;
  uint32_t index_count; /* every population's index is below this */
  uint32_t waiting_commands;
  uint32_t capped_commands; /* of those, the ones that count against `command_capacity` */
  bool is_mid_tick, is_replaying;
} myr_world_view;

MYR_PRIVATE_API myr_world_view myr_view_world(const myr_world *world);

/* A recent noise, and its age in seconds. False past the last. */
MYR_PRIVATE_API bool myr_view_noise(const myr_world *world, uint32_t nth, myr_noise *noise,
                                    float *age);

/* As much of a command as tools draw before it has had its turn. */
typedef struct myr_command_view {
  bool is_noise, is_fill, is_door;
  myr_vec3 position; /* these two of a noise */
  float loudness;
  myr_box box; /* these two of a fill */
  myr_material material;
  uint32_t door; /* these two of a door */
  bool opens;
} myr_command_view;

/* False past the last that is waiting. */
MYR_PRIVATE_API bool myr_view_command(const myr_world *world, uint32_t nth,
                                      myr_command_view *command);

/* NULL for one that is not set. */
MYR_PRIVATE_API const myr_vec3 *myr_view_focus(const myr_world *world, uint32_t focus);

/* Replaces the definition's `clock`. */
MYR_PRIVATE_API void myr_view_set_clock(myr_world *world, double (*clock)(void *context));
/* Replaces all the statistics but `reserved_bytes`. */
MYR_PRIVATE_API void myr_view_set_stats(myr_world *world, const myr_stats *stats);

/* Gives MYR_GAME_FAILED once, if the game has called myr_world_fail since the last step ended. */
MYR_PRIVATE_API myr_status myr_view_take_failure(myr_world *world);

/* Runs whichever of its two `adjust` callbacks the game has. */
static inline void myr_adjust_for_game(const myr_game *game, myr_population_def *def) {
  if (game->adjust_with_context)
    game->adjust_with_context(game->context, def);
  else if (game->adjust)
    game->adjust(def);
}

/* Checks a game, and fills in what an older caller's lacks. */
MYR_PRIVATE_API myr_status myr_view_read_game(myr_game *full, const myr_game *given,
                                              myr_error *error);

#endif
