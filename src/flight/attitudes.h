/* Turning a block of flyers towards the way that they go, and banking them. */
#ifndef MYR_FLIGHT_ATTITUDES_H
#define MYR_FLIGHT_ATTITUDES_H

#include "base/simd.h"

enum { MYR_ATTITUDE_BLOCK = 64 };

/* Each vector is a column for x, for y and for z. Whole SIMD vectors are read, so all are finite.
 */
typedef struct myr_attitudes {
  float forward[3][MYR_ATTITUDE_BLOCK], up[3][MYR_ATTITUDE_BLOCK];
  float facing[3][MYR_ATTITUDE_BLOCK]; /* level; it stays while `forward` is straight up or down */
  float aim[3][MYR_ATTITUDE_BLOCK];    /* such as its velocity; under 0.1 long, it levels out */
  float lift[3][MYR_ATTITUDE_BLOCK];   /* that its wings must give, in units of its weight */
} myr_attitudes;

/* Brings the first three that share of the way to what the last two ask for. */
void myr_turn_attitudes(myr_attitudes *block, uint32_t count, float share, myr_simd simd);

#endif
