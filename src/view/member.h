/* One member: where it is stored, and what its brain reads. */
#ifndef MYR_VIEW_MEMBER_H
#define MYR_VIEW_MEMBER_H

#include "view/population.h"

/* Finds a member's population and row. False if it is not alive. */
MYR_PRIVATE_API bool myr_view_member(const myr_world *world, myr_subject subject,
                                     myr_population_view *p, uint32_t *row);
/* Whether it is neither alive nor waiting to spawn. */
MYR_PRIVATE_API bool myr_view_is_gone(const myr_world *world, myr_subject subject);

/* A declared fact has a column. A built-in one has none, and is a number or a point by its type. */
typedef struct myr_fact_view {
  myr_column_view column; /* its data is NULL for none */
  float number;
  myr_vec3 point; /* x is NaN if it is unknown */
} myr_fact_view;

MYR_PRIVATE_API myr_fact_view myr_view_fact(const myr_population_view *p, uint32_t row,
                                            uint32_t fact);

#endif
