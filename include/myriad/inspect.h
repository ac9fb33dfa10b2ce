/* The inspector: a page in the browser that shows a running world, says why its members act, edits
 * their brains, and goes back in time. Link myriad::inspect.
 *
 * The server has threads of its own, which never touch the world. All that the page reads or
 * changes is done inside myr_inspector_poll. Looking changes no result. */
#ifndef MYRIAD_INSPECT_H
#define MYRIAD_INSPECT_H

#include "myriad/recording.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct myr_inspector myr_inspector;

typedef struct myr_inspector_def {
  uint32_t size;
  /* One of these two. A replay is played by the inspector itself, and must outlive it. */
  myr_world *world;
  myr_replay *replay;
  const char *title; /* default "Myriad" */
  uint32_t port;     /* on 127.0.0.1; the default, 0, picks a free one */
  bool paused;       /* at first */
  uint32_t threads;  /* that step the world; only shown; default 1 */
  /* Memory for the timeline, from the world's allocator; default 256 MiB. With 0 there is no going
   * back. */
  uint64_t history_bytes;

  /* For a picker of scenes; all may be left out. `open_scene` is called inside a poll, with one of
   * `scenes`, and with MYR_NONE or the size wanted for its first population. If it succeeds, it may
   * destroy the old world, and the inspector turns to the new one. */
  const char *const *scenes; /* ended by NULL; not copied */
  myr_status (*open_scene)(void *context, const char *name, uint32_t count, myr_world **world,
                           myr_error *error);
  void *context;

  /* Ended by NULL; may be left out. A replay is shown with the graphics, figures and captions of
   * the first whose state and columns it has. A live world shows its own myr_world_game. */
  const myr_game *const *games;
} myr_inspector_def;

MYR_API void myr_inspector_def_init(myr_inspector_def *def, size_t size);

/* Starts serving. Gives MYR_SYSTEM_ERROR if the port is in use. Not allowed during a tick. */
MYR_API myr_status myr_inspector_create(const myr_inspector_def *def, myr_inspector **inspector,
                                        myr_error *error);
/* Before or after its world is destroyed, and not during a tick. Stopping the server takes up to
 * two seconds, so between levels use myr_inspector_set_world. */
MYR_API void myr_inspector_destroy(myr_inspector *inspector);

/* Turns to another world, such as the next level's, at the same address. The old one may be
 * destroyed before or after. `title` may be NULL. Not allowed during a tick of either. */
MYR_API myr_status myr_inspector_set_world(myr_inspector *inspector, myr_world *world,
                                           const char *title, myr_error *error);

/* "http://127.0.0.1:PORT/?token=TOKEN". Whoever has it can change the world and its brain files. */
MYR_API const char *myr_inspector_url(const myr_inspector *inspector);

/* Answers the page, and returns whether the game should run a tick. Call it before each tick, on
 * the thread that steps the world, and go on calling it while it returns false. It never waits for
 * the page.
 *
 * Going back in time restores the world, with its columns and game state, as it was at such a call.
 * What the game keeps elsewhere does not go back. With a NULL inspector it returns true. */
MYR_API bool myr_inspector_poll(myr_inspector *inspector);

/* How many times as fast as usual the page wants the game's clock to run. */
MYR_API double myr_inspector_speed(const myr_inspector *inspector);

#ifdef __cplusplus
}
#endif
#endif
