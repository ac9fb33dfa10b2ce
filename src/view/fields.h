/* A world's flow fields, and samples of them for drawing. */
#ifndef MYR_VIEW_FIELDS_H
#define MYR_VIEW_FIELDS_H

#include "base/compiler.h"
#include "base/maths.h"
#include "myriad/world.h"

/* The most that a world can have. */
enum { MYR_MAX_FIELD_VIEWS = 31 };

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

/* A square lattice of samples of one field. */
typedef struct myr_field_window {
  uint32_t slot;
  myr_vec2 first; /* where the first sample lies */
  float spacing;  /* metres */
  int32_t columns, rows;
  int32_t first_column, first_row, stride; /* in cells, for myr_view_field_sample */
} myr_field_window;

/* Covers `area` with samples about `spacing` metres apart, or further if there would be more than
 * `most`. */
MYR_PRIVATE_API myr_field_window myr_view_field_window(const myr_world *world, uint32_t slot,
                                                       myr_area area, float spacing, int32_t most);

/* The inspector's page knows these numbers, as FieldMark in web/src/protocol.ts. */
typedef enum myr_sample_mark {
  MYR_SAMPLE_BLOCKED,
  MYR_SAMPLE_UNREACHED,
  MYR_SAMPLE_SOUND,
  MYR_SAMPLE_STALE,
  MYR_SAMPLE_DIG,
  MYR_SAMPLE_GOAL
} myr_sample_mark;

typedef struct myr_field_sample {
  myr_sample_mark mark;
  float distance; /* metres times cost */
  myr_vec2 direction;
} myr_field_sample;

MYR_PRIVATE_API myr_field_sample myr_view_field_sample(const myr_world *world,
                                                       const myr_field_window *window,
                                                       int32_t column, int32_t row);

#endif
