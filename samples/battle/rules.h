/* What the battle's files share. */
#ifndef SAMPLES_BATTLE_RULES_H
#define SAMPLES_BATTLE_RULES_H

#include "samples/battle/battle.h"

#include <math.h>
#include <string.h>

enum { UNIT_COLUMN, VICTIM_COLUMN };
enum { MOST_SELECTED = 2048 };

/* Values of the brains' fact `stance`. */
enum { STANCE_ATTACK, STANCE_MARCH, STANCE_HOLD };

#define SPACING 1.2F /* metres, which lets the wounded through the ranks */

static inline battle_state *battle_of(myr_world *world) {
  return myr_world_game_state(world);
}

static inline const char *name_of(myr_world *world, myr_population_id population) {
  myr_population_info info;
  return myr_population_inspect(world, population, &info, sizeof info) == MYR_OK ? info.name : "";
}

static inline uint32_t side_of(myr_world *world, myr_population_id population) {
  return strncmp(name_of(world, population), "blue", 4) == 0 ? BATTLE_BLUE : BATTLE_RED;
}

static inline battle_unit *units_of(myr_world *world, myr_population_id population) {
  return myr_population_column(world, population, "unit", MYR_COLUMN_BYTES);
}

static inline myr_vec3 place_of(const myr_members *members, uint32_t row) {
  return (myr_vec3){members->x[row], members->y[row], members->z[row]};
}

static inline float metres_between(myr_vec3 a, myr_vec3 b) {
  return sqrtf((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}

/* orders.c */
void battle_select(myr_world *world, myr_vec3 low, myr_vec3 high);
void battle_command(myr_world *world, uint32_t control, myr_vec3 point);

/* generals.c */
void battle_deploy(myr_world *world);
void battle_plan(myr_world *world);

/* show.c */
void battle_draw(myr_world *world, myr_graphic_fn *emit, void *sink);
void battle_figures(myr_world *world, myr_figure_fn *emit, void *sink);

#endif
