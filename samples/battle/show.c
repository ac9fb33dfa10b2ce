/* What tools show of the battle. */
#include "samples/battle/rules.h"

#define SELECTED 0xffffffffU
#define ARROW_SECONDS 0.15F
#define ARM_LENGTH 3.0F /* metres: a blow from further off is an arrow */

static const uint32_t side_colours[BATTLE_SIDES] = {0x4f9dffffU, 0xff5f56ffU};

static void draw_members(const myr_members *members, myr_graphic_fn *emit, void *sink) {
  myr_world *world = members->world;
  const battle_unit *units = units_of(world, members->population);
  const float *health =
      myr_population_column(world, members->population, "health", MYR_COLUMN_FLOAT);
  uint32_t colour = side_colours[side_of(world, members->population)];
  for (uint32_t row = 0; health && row < members->count; row++) {
    const battle_unit *unit = &units[row];
    myr_vec3 at = place_of(members, row);
    if (health[row] <= 0)
      continue;
    emit(sink, &(myr_graphic){MYR_GRAPHIC_RING, unit->is_selected ? SELECTED : colour, at, at,
                              members->radius[row] + 0.1F, NULL});
    if (unit->struck_at > 0 && myr_world_seconds(world) - unit->struck_at < ARROW_SECONDS &&
        metres_between(at, unit->struck) > ARM_LENGTH)
      emit(sink,
           &(myr_graphic){MYR_GRAPHIC_LINE, colour & 0xffffff70U, at, unit->struck, 0.05F, NULL});
  }
}

void battle_draw(myr_world *world, myr_graphic_fn *emit, void *sink) {
  myr_population_id id;
  for (uint32_t i = 0; (id = myr_world_population(world, i)).generation; i++)
    draw_members(myr_population_members(world, id), emit, sink);
}

void battle_figures(myr_world *world, myr_figure_fn *emit, void *sink) {
  const battle_state *state = battle_of(world);
  uint32_t selected = 0;
  myr_population_id id;
  for (uint32_t i = 0; (id = myr_world_population(world, i)).generation; i++) {
    const battle_unit *units = units_of(world, id);
    for (uint32_t row = 0, count = myr_population_members(world, id)->count; row < count; row++)
      selected += units[row].is_selected;
  }
  const myr_figure figures[] = {{NULL, "blue_fallen", state->fallen[BATTLE_BLUE]},
                                {NULL, "red_fallen", state->fallen[BATTLE_RED]},
                                {NULL, "selected", selected}};
  for (size_t i = 0; i < sizeof figures / sizeof *figures; i++)
    emit(sink, &figures[i]);
}
