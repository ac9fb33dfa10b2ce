/* A game's rules as one table: what a scene's `game` key names, and what tools show of a game.
 *
 * Keep all of a game's state in its columns and in myr_world_game_state. Then saves, snapshots, the
 * inspector's timeline and recordings hold the whole game. Nothing here needs myriad::scene. */
#ifndef MYRIAD_GAME_H
#define MYRIAD_GAME_H

#include "myriad/population.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum myr_graphic_type {
  MYR_GRAPHIC_DISC,      /* round `at`, of radius `extent` */
  MYR_GRAPHIC_RING,      /* its outline */
  MYR_GRAPHIC_LINE,      /* from `at` to `to`, and `extent` wide */
  MYR_GRAPHIC_RECTANGLE, /* filled, with opposite corners `at` and `to` */
  MYR_GRAPHIC_BAR,       /* the same, filled from the left by the share `extent`, from 0 to 1 */
  MYR_GRAPHIC_LABEL      /* `text`, centred on `at`, and `extent` high */
} myr_graphic_type;

/* In world coordinates and metres. Later ones cover earlier ones. */
typedef struct myr_graphic {
  myr_graphic_type type;
  uint32_t colour; /* 0xRRGGBBAA */
  myr_vec3 at, to;
  float extent;
  const char *text;
} myr_graphic;

/* A score. Give those of one `group` one after another; it is NULL for one that stands alone. */
typedef struct myr_figure {
  const char *group, *name;
  double value;
} myr_figure;

/* Asks for a subject's latest reason to be shown in a box `width` metres wide, whose top edge has
 * its middle at `at`. */
typedef struct myr_caption {
  myr_subject subject;
  const char *title;
  myr_vec3 at;
  float width;
} myr_caption;

enum { MYR_MAX_CAPTIONS = 8 }; /* further ones are not shown */

/* What these are given, texts included, need last only for the call. */
typedef void myr_graphic_fn(void *sink, const myr_graphic *graphic);
typedef void myr_figure_fn(void *sink, const myr_figure *figure);
typedef void myr_caption_fn(void *sink, const myr_caption *caption);

typedef struct myr_control {
  const char *name; /* on its button */
  const char *help; /* a sentence; may be NULL */
  bool takes_point; /* a tool, used by clicking in the world; otherwise a plain button */
} myr_control;

/* All zeros is the default of every field but `size` and `name`, so a game can be written out as a
 * constant. What it points to is not copied. Every callback runs between ticks, and may be NULL. */
typedef struct myr_game {
  uint32_t size;
  const char *name;

  const myr_task_def *tasks; /* for every brain in the scene */
  uint32_t task_count;
  const myr_column_spec *columns; /* for every population and actor */
  uint32_t column_count;
  uint32_t state_size; /* see myr_world_game_state */

  /* May change an actor or a population just before it is added, as to give it other columns or
   * events. It has no brain yet. */
  void (*adjust)(myr_population_def *def);
  /* Once the scene's world is made, when actors exist and members have yet to spawn. It may refuse
   * the scene, with the cause in `error`, which is never NULL. A save may be loaded afterwards. */
  myr_status (*start)(myr_world *world, myr_error *error);
  /* After each step of `dt` seconds. It reads that step's events, and its commands apply in the
   * next. */
  void (*tick)(myr_world *world, float dt);

  /* For tools. These three change nothing, and call `emit(sink, ...)` for each thing to show. */
  void (*draw)(myr_world *world, myr_graphic_fn *emit, void *sink);
  void (*figures)(myr_world *world, myr_figure_fn *emit, void *sink);
  void (*captions)(myr_world *world, myr_caption_fn *emit, void *sink);

  const myr_control *controls;
  uint32_t control_count;
  /* `controls[index]` was used. `point` is zero for a plain button. */
  void (*control)(myr_world *world, uint32_t index, myr_vec3 point);
  /* The player dragged a box while holding one of those tools. The corners are for
   * myr_world_find_in_box. */
  void (*select)(myr_world *world, myr_vec3 low, myr_vec3 high);

  void *context; /* a callback that has a world finds it as myr_world_game(world)->context */
  /* For languages whose callbacks need a context, or cannot take a struct by value. Each that is
   * given is called in place of `adjust`, `control` or `select`. */
  void (*adjust_with_context)(void *context, myr_population_def *def);
  void (*control_by_pointer)(myr_world *world, uint32_t index, const myr_vec3 *point);
  void (*select_by_pointer)(myr_world *world, const myr_vec3 *low, const myr_vec3 *high);
} myr_game;

MYR_API void myr_game_init(myr_game *game, size_t size);

/* Tells tools which game a world is playing, or with NULL that it has none. It calls nothing and
 * changes no result. myr_scene_open does this for a scene with a `game`. The world's game state
 * must be at least `state_size` bytes. */
MYR_API myr_status myr_world_set_game(myr_world *world, const myr_game *game);

/* NULL for none. */
MYR_API const myr_game *myr_world_game(const myr_world *world);

#ifdef __cplusplus
}
#endif
#endif
