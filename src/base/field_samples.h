/* Samples of a flow field, which route/ takes and tools draw. */
#ifndef MYR_BASE_FIELD_SAMPLES_H
#define MYR_BASE_FIELD_SAMPLES_H

#include "base/maths.h"

/* A square lattice of samples of one field. */
typedef struct myr_field_window {
  uint32_t slot;
  myr_vec2 first; /* where the first sample lies */
  float height;   /* that its floors are not above */
  float spacing;  /* metres */
  int32_t columns, rows;
  int32_t first_column, first_row, stride; /* in cells, for myr_view_field_sample */
} myr_field_window;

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

#endif
