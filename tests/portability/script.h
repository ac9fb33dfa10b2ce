/* What a scene did to its world, in a form that the core alone can repeat on any platform. */
#ifndef PORTABILITY_SCRIPT_H
#define PORTABILITY_SCRIPT_H

#include "myriad/myriad.h"

typedef enum cue_type {
  CUE_NOISE,
  CUE_MOVE,
  CUE_RESIZE,
  CUE_FILL,
  CUE_DAMAGE,
  CUE_FOCUS,
  CUE_CONTROL,
  CUE_DOOR
} cue_type;

/* One issue of a timed event. */
typedef struct cue {
  uint32_t tick; /* counted from the start of the script */
  uint32_t type, population;
  uint32_t index; /* the categories, count, material, focus, control or door */
  float value;    /* the loudness, the damage, or whether a door opens */
  myr_vec3 point; /* NaN for a focus that is taken away */
  myr_vec3 high;  /* of a box, whose low corner is `point` */
} cue;

enum { MAX_CUES = 256, WORLD_TAG = 1 /* saves hold it, so it must not come from an address */ };

/* It has no padding, so it is its own file format. */
typedef struct script {
  char game[16]; /* "" for none */
  double dt;
  uint32_t ticks, cue_count;
  cue cues[MAX_CUES];
} script;

/* NULL if the script has no game. */
const myr_game *game_of(const script *s);

/* Gives the world the cues of one tick, steps it, and runs its game. */
void play_tick(myr_world *world, const script *s, uint32_t tick);

/* Call it after each tick. The end alone would miss a difference that a new round wipes out. */
uint64_t add_to_history(uint64_t history, const myr_world *world);

uint64_t fold(uint64_t hash, uint64_t value);

#endif
