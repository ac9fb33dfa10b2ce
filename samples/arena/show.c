/* What tools show of the arena. */
#include "samples/arena/duel.h"

#include <stdio.h>

#define HERO_COLOUR 0x5fd3ffffU
#define ENEMY_COLOUR 0xff6b5effU
#define HEALTH_COLOUR 0x5fd68affU
#define CHARGE_COLOUR 0xffc94dffU
#define TEXT_COLOUR 0xc9d1dcffU
#define SHADE_COLOUR 0x0b0e13ffU
#define SHOT_SECONDS 0.45F /* for which a shot shows */

typedef struct canvas {
  myr_graphic_fn *emit;
  void *sink;
} canvas;

static uint32_t faded(uint32_t colour, float opacity) {
  return (colour & ~0xffU) | (opacity > 0 ? (uint32_t)((opacity < 1 ? opacity : 1) * 255) : 0);
}

static void put(canvas c, myr_graphic_type type, uint32_t colour, myr_vec3 at, myr_vec3 to,
                float extent) {
  c.emit(c.sink, &(myr_graphic){type, colour, at, to, extent, NULL});
}

static void put_label(canvas c, uint32_t colour, myr_vec3 at, float height, const char *text) {
  c.emit(c.sink, &(myr_graphic){MYR_GRAPHIC_LABEL, colour, at, at, height, text});
}

static void draw_place(canvas c, myr_vec3 at, uint32_t colour, float fullness, const char *name) {
  put(c, MYR_GRAPHIC_DISC, faded(colour, 0.3F), at, at, PLACE_RADIUS * fullness);
  put(c, MYR_GRAPHIC_RING, colour, at, at, PLACE_RADIUS);
  put_label(c, colour, shifted(at, 0, PLACE_RADIUS + 0.6F), 0.75F, name);
}

static void draw_fighter(canvas c, const duel *d, arena_side side) {
  const fighter *f = &d->fighters[side];
  uint32_t colour = side == ARENA_HERO ? HERO_COLOUR : ENEMY_COLOUR;
  float aim = *factor_of(f, AIM);
  myr_vec3 bar = shifted(f->at, -1, -f->radius - 0.75F);
  if (aim > 0)
    put(c, MYR_GRAPHIC_LINE, faded(colour, 0.15F + 0.4F * aim), f->at,
        d->fighters[other_side(side)].at, 0.06F);
  /* This covers the colour of its state, so that the sides are told apart at a glance. */
  put(c, MYR_GRAPHIC_DISC, colour, f->at, f->at, f->radius + 0.1F);
  put(c, MYR_GRAPHIC_BAR, side == ARENA_HERO ? HEALTH_COLOUR : ENEMY_COLOUR, bar,
      shifted(bar, 2, 0.35F), *factor_of(f, HEALTH));
  for (int i = 0; side == ARENA_HERO && i < FULL_STAFF; i++) {
    myr_vec3 pip = shifted(bar, 0.2F + 0.4F * (float)i, -0.3F);
    put(c, MYR_GRAPHIC_DISC, faded(CHARGE_COLOUR, *factor_of(f, CHARGES) > (float)i ? 1 : 0.2F),
        pip, pip, 0.15F);
  }
}

static void draw_shot(canvas c, const arena_shots *shots, uint32_t colour) {
  if (!shots->fired || !(shots->age < SHOT_SECONDS))
    return;
  colour = faded(colour, 1.3F - shots->age / SHOT_SECONDS);
  put(c, MYR_GRAPHIC_LINE, colour, shots->from, shots->to, shots->end == ARENA_HIT ? 0.22F : 0.1F);
  if (shots->end == ARENA_HIT)
    put(c, MYR_GRAPHIC_RING, colour, shots->to, shots->to, 0.6F + 2 * shots->age);
  else
    put_label(c, colour, shifted(shots->to, 0, 1.1F + shots->age), 0.8F,
              shots->end == ARENA_MISSED ? "miss" : "blocked");
}

static void draw_outcome(canvas c, const duel *d) {
  bool won = d->bout->outcome == ARENA_WON, lost = d->bout->outcome == ARENA_LOST;
  myr_vec3 middle = shifted(d->corner, RING_WIDTH / 2.0F, RING_DEPTH / 2.0F);
  char text[64];
  int tenths = (int)(d->bout->seconds * 10 + 0.5F); /* "%f" would follow the locale */
  snprintf(text, sizeof text, "%s %d.%d s",
           won    ? "Won in"
           : lost ? "Lost in"
                  : "Drawn at",
           tenths / 10, tenths % 10);
  put(c, MYR_GRAPHIC_RECTANGLE, faded(SHADE_COLOUR, 0.45F), d->corner,
      shifted(d->corner, RING_WIDTH, RING_DEPTH), 0);
  put(c, MYR_GRAPHIC_RECTANGLE, faded(SHADE_COLOUR, 0.85F),
      shifted(middle, -RING_WIDTH / 2.0F, -1.3F), shifted(middle, RING_WIDTH / 2.0F, 1.3F), 0);
  put_label(c, won ? HEALTH_COLOUR : lost ? ENEMY_COLOUR : TEXT_COLOUR, middle, 1.3F, text);
}

void arena_draw(myr_world *world, myr_graphic_fn *emit, void *sink) {
  canvas c = {emit, sink};
  for (uint32_t ring = 0; ring < ARENA_RINGS; ring++) {
    duel d;
    bool has_fighters = arena_find_duel(world, ring, &d);
    draw_place(c, in_ring(&d, SPRING_PLACE), HEALTH_COLOUR, d.bout->water / SPRING_WATER, "spring");
    draw_place(c, in_ring(&d, SHRINE_PLACE), CHARGE_COLOUR, 1, "shrine");
    if (!has_fighters)
      continue;
    draw_fighter(c, &d, ARENA_ENEMY);
    draw_fighter(c, &d, ARENA_HERO);
    draw_shot(c, &d.bout->shots[ARENA_ENEMY], ENEMY_COLOUR);
    draw_shot(c, &d.bout->shots[ARENA_HERO], HERO_COLOUR);
    if (d.bout->outcome != ARENA_UNDECIDED)
      draw_outcome(c, &d);
  }
}

void arena_figures(myr_world *world, myr_figure_fn *emit, void *sink) {
  const arena_state *state = myr_world_game_state(world);
  emit(sink, &(myr_figure){NULL, "fights", state->scored_rounds});
  for (uint32_t ring = 0; ring < ARENA_RINGS; ring++) {
    const arena_score *score = &state->scores[ring];
    emit(sink, &(myr_figure){arena_brains[ring], "wins", score->wins});
    emit(sink, &(myr_figure){arena_brains[ring], "losses", score->losses});
    emit(sink, &(myr_figure){arena_brains[ring], "draws", score->draws});
  }
}

void arena_captions(myr_world *world, myr_caption_fn *emit, void *sink) {
  for (uint32_t ring = 0; ring < ARENA_RINGS; ring++) {
    myr_population_id brain = myr_world_find_population(world, arena_brains[ring]);
    myr_vec3 below = shifted(arena_corner(world, ring), RING_WIDTH / 2.0F, RING_DEPTH + 1.5F);
    emit(sink, &(myr_caption){myr_population_subject(world, brain, 0), arena_brains[ring], below,
                              RING_WIDTH + 0.5F});
  }
}
