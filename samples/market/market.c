/* The brain and the scene are the whole game. This only keeps score, and opens and shuts tills. */
#include "samples/market/market.h"

#include "myriad/place.h"

#include <math.h>
#include <string.h>

#define CLICK_REACH 8.0F /* metres */

typedef struct market_state {
  double queue_seconds; /* for which tills have had a queue, added up */
  double busy_seconds;  /* those of them in which somebody was being served */
  uint32_t sales, shop_places;
} market_state;

static bool is_of_shop(const myr_place_def *place) {
  return strcmp(place->kind, "till") == 0 || strcmp(place->kind, "shut_till") == 0;
}

/* So that a tick need not look at every bed. */
static myr_status find_shops(myr_world *world, myr_error *error) {
  market_state *state = myr_world_game_state(world);
  myr_place_def place;
  (void)error;
  for (uint32_t i = 0; i < myr_world_place_count(world); i++)
    if (myr_world_place(world, i, &place, sizeof place) && is_of_shop(&place))
      state->shop_places = i + 1;
  return MYR_OK;
}

static void keep_score(myr_world *world, float dt) {
  market_state *state = myr_world_game_state(world);
  myr_place_def place;
  myr_place_load load;
  myr_event event;
  for (uint32_t i = 0; i < state->shop_places; i++) {
    myr_world_place_loads(world, i, 1, &load);
    if (!load.queued || !myr_world_place(world, i, &place, sizeof place) || !is_of_shop(&place))
      continue;
    state->queue_seconds += dt;
    state->busy_seconds += load.users ? dt : 0;
  }
  for (uint32_t i = 0; myr_world_event(world, i, &event, sizeof event); i++)
    state->sales += event.type == MYR_EVENT_USE_BEGAN && strcmp(event.name, "till") == 0;
}

static void tell_figures(myr_world *world, myr_figure_fn *emit, void *sink) {
  const market_state *state = myr_world_game_state(world);
  myr_population_id id = myr_world_find_population(world, "citizens");
  const myr_members *citizens = myr_population_members(world, id);
  const float *starved = myr_population_column(world, id, "starved_seconds", MYR_COLUMN_FLOAT);
  double count = 0;
  for (uint32_t row = 0; starved && row < citizens->count; row++)
    count += starved[row] > 0;
  double busy = state->queue_seconds > 0 ? state->busy_seconds / state->queue_seconds : 0;
  emit(sink, &(myr_figure){NULL, "sales", state->sales});
  emit(sink, &(myr_figure){NULL, "tills_busy_percent", round(busy * 1000) / 10});
  emit(sink, &(myr_figure){NULL, "have_starved", count});
}

/* No brain asks for a shut till, so its queue goes elsewhere. */
static void open_or_shut(myr_world *world, uint32_t control, myr_vec3 point) {
  const market_state *state = myr_world_game_state(world);
  myr_place_def place;
  for (uint32_t i = 0; i < state->shop_places; i++) {
    if (!myr_world_place(world, i, &place, sizeof place) || !is_of_shop(&place) ||
        fabsf(place.position.x - point.x) > CLICK_REACH ||
        fabsf(place.position.z - point.z) > CLICK_REACH)
      continue;
    place.kind = control ? "till" : "shut_till";
    myr_world_set_places(world, &i, &place, 1);
  }
}

static const myr_control market_controls[] = {
    {"Shut tills", "Shuts those within 8 m, and their customers go elsewhere.", true},
    {"Open tills", "Opens those within 8 m again.", true}};

const myr_game market_game = {.size = sizeof(myr_game),
                              .name = "market",
                              .state_size = sizeof(market_state),
                              .start = find_shops,
                              .tick = keep_score,
                              .figures = tell_figures,
                              .controls = market_controls,
                              .control_count = sizeof market_controls / sizeof *market_controls,
                              .control = open_or_shut};
