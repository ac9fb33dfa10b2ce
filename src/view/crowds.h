/* A crowd as a whole: how dense it is, what it adds to a field's costs, and its turns at gaps and
 * round a subject. */
#ifndef MYR_VIEW_CROWDS_H
#define MYR_VIEW_CROWDS_H

#include "base/buffer.h"
#include "base/compiler.h"
#include "base/maths.h"
#include "myriad/population.h"

/* A square of one floor, with a value above zero. */
typedef struct myr_square {
  myr_vec3 middle;
  float value;
} myr_square;

typedef struct myr_square_query {
  myr_area area;
  float spacing; /* the least width that is wanted, in metres */
  uint32_t most; /* on one floor; they are made wider until so many cover the area */
  float ceiling; /* the floors above it are left out */
  bool only_top; /* and so are those under another */
} myr_square_query;

/* These three add myr_squares and return their width, which is 0 if the query covers no ground. */
/* Walkers and actors to a square metre of open ground, over at least 3 m by 3 m. */
MYR_PRIVATE_API float myr_view_density(const myr_world *world, const myr_square_query *query,
                                       myr_buffer *out);
/* The metres that the field in this slot adds to each metre walked, at the square's middle. */
MYR_PRIVATE_API float myr_view_tolls(const myr_world *world, uint32_t slot,
                                     const myr_square_query *query, myr_buffer *out);
/* The value of an influence layer there. */
MYR_PRIVATE_API float myr_view_influence(const myr_world *world, uint32_t layer,
                                         const myr_square_query *query, myr_buffer *out);

typedef struct myr_mouth_view {
  myr_vec2 outward;
  uint32_t coming; /* those nearby whose way goes in here */
  bool must_wait;
} myr_mouth_view;

typedef struct myr_turn_view {
  const myr_vec3 *points; /* along the gap's middle, from mouth 0 to mouth 1 */
  uint32_t point_count;
  float width;
  uint32_t entry;   /* the mouth whose turn it is, or has just been */
  bool is_clearing; /* nobody goes in until those inside have come out */
  myr_mouth_view mouths[2];
} myr_turn_view;

/* The gaps that are being taken by turns. False past the last. */
MYR_PRIVATE_API bool myr_view_turn(const myr_world *world, uint32_t nth, myr_turn_view *view);

typedef struct myr_spot_view {
  myr_spot spot;
  myr_vec3 member; /* where the attacker is */
  float radius;
} myr_spot_view;

/* Whether any brain has had a `surround` node. */
MYR_PRIVATE_API bool myr_view_has_spots(const myr_world *world);
/* Goes through the spots, and the places in rings, that attackers have in an area. Both cursors
 * start at 0. False past the last. */
MYR_PRIVATE_API bool myr_view_next_spot(const myr_world *world, myr_area area, uint32_t *population,
                                        uint32_t *row, myr_spot_view *view);

#endif
