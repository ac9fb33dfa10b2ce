/* A game's figures as JSON. */
#include "report/report.h"

#include <stdio.h>
#include <string.h>

typedef struct figure_writer {
  myr_json_writer *json;
  char group[256]; /* whose object is open, or "" */
} figure_writer;

static void put_figure(void *sink, const myr_figure *figure) {
  figure_writer *w = sink;
  const char *group = figure->group ? figure->group : "";
  if (strncmp(group, w->group, sizeof w->group - 1) != 0) {
    if (*w->group)
      myr_end_object(w->json);
    if (*group)
      myr_put_object(w->json, group);
    snprintf(w->group, sizeof w->group, "%s", group);
  }
  myr_put_number(w->json, figure->name ? figure->name : "", figure->value);
}

void myr_put_figures(myr_json_writer *json, const char *key, myr_world *world) {
  const myr_game *game = myr_world_game(world);
  figure_writer w = {.json = json};
  if (!game)
    return;
  myr_put_object(json, key);
  if (game->figures)
    game->figures(world, put_figure, &w);
  if (*w.group)
    myr_end_object(json);
  myr_end_object(json);
}
