/* What a game shows of itself: its controls, graphics, figures and captions. */
#include "inspect/inspector.h"

#include <string.h>

enum { MOST_GRAPHICS = 8192 }; /* a frame; the page says how many more there were */

typedef struct listing {
  myr_json_writer *json;
  const myr_inspector *inspector;
  uint32_t count;
} listing;

static bool has_columns_of(const myr_population_view *p, const myr_game *game) {
  myr_population_def wanted = *p->def;
  wanted.columns = game->columns;
  wanted.column_count = game->column_count;
  myr_adjust_for_game(game, &wanted);
  for (uint32_t i = 0; i < wanted.column_count && i < p->def->column_count; i++) {
    const myr_column_spec *a = &wanted.columns[i], *b = &p->def->columns[i];
    if (strcmp(a->name, b->name) != 0 || a->type != b->type ||
        (a->type == MYR_COLUMN_BYTES && a->byte_size != b->byte_size))
      return false;
  }
  return wanted.column_count == p->def->column_count;
}

/* A game's name would not do: its code would read out of bounds in a recording of an older layout.
 */
void myr_recognise_game(myr_world *world, const myr_game *const *games) {
  for (; games && *games && !myr_world_game(world); games++) {
    myr_game game;
    bool fits = myr_view_read_game(&game, *games, NULL) == MYR_OK && game.state_size &&
                game.state_size == myr_view_world(world).def->game_state_size;
    myr_population_view p;
    for (uint32_t i = 0; fits && myr_view_population(world, i, &p); i++)
      fits = has_columns_of(&p, &game);
    if (fits)
      myr_world_set_game(world, &game);
  }
}

void myr_put_game(myr_json_writer *json, const myr_world *world) {
  const myr_game *game = myr_world_game(world);
  if (!game)
    return;
  myr_put_object(json, "game");
  myr_put_text(json, "name", game->name);
  myr_put_flag(json, "has_captions", game->captions != NULL);
  myr_put_flag(json, "selects", game->select != NULL);
  myr_put_list(json, "controls");
  for (uint32_t i = 0; i < game->control_count; i++) {
    myr_put_object(json, NULL);
    myr_put_text(json, "name", game->controls[i].name ? game->controls[i].name : "");
    myr_put_text(json, "help", game->controls[i].help ? game->controls[i].help : "");
    myr_put_flag(json, "takes_point", game->controls[i].takes_point);
    myr_end_object(json);
  }
  myr_end_list(json);
  myr_end_object(json);
}

static void put_graphic(void *sink, const myr_graphic *g) {
  listing *list = sink;
  const float numbers[] = {g->at.x, g->at.z, g->to.x, g->to.z, g->extent};
  if (!isfinite(g->at.x + g->at.z + g->to.x + g->to.z + g->extent) ||
      list->count++ >= MOST_GRAPHICS)
    return;
  myr_put_list(list->json, NULL);
  myr_put_whole(list->json, NULL, g->type);
  myr_put_whole(list->json, NULL, g->colour);
  for (uint32_t i = 0; i < MYR_COUNT_OF(numbers); i++)
    myr_put_number(list->json, NULL, numbers[i]);
  if (g->type == MYR_GRAPHIC_LABEL && g->text)
    myr_put_text(list->json, NULL, g->text);
  myr_end_list(list->json);
}

static void put_figure(void *sink, const myr_figure *figure) {
  myr_json_writer *json = sink;
  myr_put_object(json, NULL);
  myr_put_text(json, "group", figure->group ? figure->group : "");
  myr_put_text(json, "name", figure->name ? figure->name : "");
  myr_put_number(json, "value", figure->value);
  myr_end_object(json);
}

static void put_caption(void *sink, const myr_caption *caption) {
  listing *list = sink;
  myr_json_writer *json = list->json;
  const myr_world *world = list->inspector->world;
  if (list->count++ >= MYR_MAX_CAPTIONS ||
      !isfinite(caption->at.x + caption->at.z + caption->width))
    return;
  myr_put_object(json, NULL);
  myr_put_text(json, "title", caption->title ? caption->title : "");
  myr_put_point(json, "at", caption->at);
  myr_put_number(json, "width", caption->width);
  if (myr_member_row(world, caption->subject) != MYR_NONE) {
    myr_put_whole(json, "population", caption->subject.population);
    myr_put_whole(json, "slot", caption->subject.slot);
  }
  myr_put_caption_reason(json, &list->inspector->captions, world, caption->subject);
  myr_end_object(json);
}

void myr_put_game_frame(myr_json_writer *json, const myr_inspector *inspector) {
  myr_world *world = inspector->world;
  const myr_game *game = myr_world_game(world);
  listing graphics = {json, inspector, 0}, captions = graphics;
  if (!game)
    return;
  myr_put_object(json, "game");
  myr_put_list(json, "graphics");
  if (game->draw)
    game->draw(world, put_graphic, &graphics);
  myr_end_list(json);
  myr_put_whole(json, "graphics_left_out",
                graphics.count - myr_min_u32(graphics.count, MOST_GRAPHICS));
  myr_put_list(json, "figures");
  if (game->figures)
    game->figures(world, put_figure, json);
  myr_end_list(json);
  myr_put_list(json, "captions");
  if (game->captions)
    game->captions(world, put_caption, &captions);
  myr_end_list(json);
  myr_end_object(json);
}
