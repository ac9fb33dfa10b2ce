/* What tools show of the siege. */
#include "samples/siege/rules.h"

#define CORE_COLOUR 0x5fd3ffffU
#define HEALTH_COLOUR 0x5fd68affU

/* Rounded up, so that it is 0 only for the dead. */
static double health_left(const myr_members *members) {
  double health = members && members->count ? *health_of(members, 0) : 0;
  return health > 0 ? ceil(health) : 0;
}

static void draw_health(const myr_members *members, float full, uint32_t colour,
                        myr_graphic_fn *emit, void *sink) {
  for (uint32_t row = 0; members && row < members->count; row++) {
    myr_vec3 at = position_of(members, row);
    float radius = members->radius[row], half = radius + 0.6F, top = at.z - radius - 1;
    float share = *health_of(members, row) / full;
    emit(sink, &(myr_graphic){MYR_GRAPHIC_RING, colour, at, at, radius + 0.2F, NULL});
    emit(sink, &(myr_graphic){MYR_GRAPHIC_BAR,
                              colour,
                              {at.x - half, 0, top},
                              {at.x + half, 0, top + 0.45F},
                              share > 0 ? share : 0,
                              NULL});
  }
}

void siege_draw(myr_world *world, myr_graphic_fn *emit, void *sink) {
  const siege_state *state = state_of(world);
  const myr_members *core = members_called(world, "core");
  for (uint32_t i = 0; i < state->turret_count && i < SIEGE_TURRETS; i++) {
    myr_vec3 at = {state->turrets[i].x, 0, state->turrets[i].z};
    emit(sink, &(myr_graphic){MYR_GRAPHIC_RING, FRIENDLY_FIRE, at, at, 0.9F, NULL});
  }
  for (const siege_burst *b = state->bursts; b < state->bursts + SIEGE_BURSTS; b++) {
    if (!(b->seconds_left > 0))
      continue;
    emit(sink, &(myr_graphic){MYR_GRAPHIC_LINE, b->colour, b->from, b->to, 0.1F, NULL});
    emit(sink,
         &(myr_graphic){MYR_GRAPHIC_DISC, b->colour & 0xffffff50U, b->to, b->to, b->radius, NULL});
  }
  draw_health(members_called(world, siege_enemies[MONSTERS].name), MONSTER_HEALTH, HOSTILE_FIRE,
              emit, sink);
  draw_health(members_called(world, "player"), PLAYER_HEALTH, HEALTH_COLOUR, emit, sink);
  draw_health(core, CORE_HEALTH, CORE_COLOUR, emit, sink);
  if (state->has_fallen && core && core->count) {
    myr_vec3 above = {core->x[0], 0, core->z[0] - 20};
    emit(sink,
         &(myr_graphic){MYR_GRAPHIC_LABEL, HOSTILE_FIRE, above, above, 6, "The core has fallen"});
  }
}

void siege_figures(myr_world *world, myr_figure_fn *emit, void *sink) {
  const siege_state *state = state_of(world);
  const myr_figure figures[] = {
      {NULL, "core_health", health_left(members_called(world, "core"))},
      {NULL, "player_health", health_left(members_called(world, "player"))},
      {NULL, "waves", state->waves},
      {NULL, "kills", state->kills},
      {NULL, "walls_destroyed", state->walls_destroyed},
      {NULL, "player_deaths", state->deaths}};
  for (size_t i = 0; i < sizeof figures / sizeof *figures; i++)
    emit(sink, &figures[i]);
}
