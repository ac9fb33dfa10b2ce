/* A world's flow fields, and samples of them for drawing. */
#ifndef MYR_VIEW_FIELDS_H
#define MYR_VIEW_FIELDS_H

#include "base/compiler.h"
#include "base/field_samples.h"
#include "myriad/world.h"

/* The most that a world can have. */
enum { MYR_MAX_FIELD_VIEWS = 255 };

typedef struct myr_field_view {
  uint32_t slot;
  const char *material; /* that it leads to, or NULL if it leads to `goal` */
  myr_vec3 goal;
  float within, body_width; /* metres */
  bool digs;
  const char *state; /* "building", "ready", "repairing" or "idle" */
  uint32_t followers;
} myr_field_view;

typedef struct myr_field_list {
  uint32_t count, capacity;                   /* in use, and reserved */
  myr_field_view fields[MYR_MAX_FIELD_VIEWS]; /* in order of slot */
} myr_field_list;

/* It passes over every member, to count the followers. */
MYR_PRIVATE_API void myr_view_fields(const myr_world *world, myr_field_list *list);

/* Covers `area` with samples about `spacing` metres apart, or further if there would be more than
 * `most`. On a level they are of the top floor that is not above `ceiling`. */
MYR_PRIVATE_API myr_field_window myr_view_field_window(const myr_world *world, uint32_t slot,
                                                       myr_area area, float ceiling, float spacing,
                                                       int32_t most);

MYR_PRIVATE_API myr_field_sample myr_view_field_sample(const myr_world *world,
                                                       const myr_field_window *window,
                                                       int32_t column, int32_t row);
/* The same place on the next floor below `*height`, which becomes that floor's. Start it at
 * FLT_MAX. False if there is none. */
MYR_PRIVATE_API bool myr_view_field_sample_below(const myr_world *world,
                                                 const myr_field_window *window, int32_t column,
                                                 int32_t row, float *height,
                                                 myr_field_sample *sample);

#endif
