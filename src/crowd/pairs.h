/* Pairing each of a block of sorted bodies with the few candidates that can matter to it.
 *
 * The search only says yes or no of each pair. The kernels then take a body in each lane, each with
 * its own partners, so bodies that have none cost them nothing. A body's partners come in cell
 * order at any width. */
#ifndef MYR_CROWD_PAIRS_H
#define MYR_CROWD_PAIRS_H

#include "crowd/crowd.h"

enum { MYR_PAIR_BLOCK = 256, MYR_MOST_PARTNERS = 2048 };

/* Times the two radii: */
#define MYR_COMFORT 1.2F /* how near is taken for a collision */
#define MYR_LEAST_REACH                                                                            \
  4.0F /* a large body takes longer to get round, so is heeded from further                        \
        */
#define MYR_THRONG_REACH 3.0F

/* With so many that near, itself among them, a body leaves all to the contacts. */
enum { MYR_THRONG = 14 };

/* How far a body judges by its wish, and not by its velocity, so that one who is held up still
 * looks ahead. */
#define MYR_INTENT 0.8F

typedef enum myr_pairing { MYR_PAIR_CONTACTS, MYR_PAIR_THREATS } myr_pairing;

/* A place is a body's number within the block. */
typedef struct myr_pairs {
  const myr_crowd_pass *pass;
  myr_pairing pairing;
  myr_span block;
  uint8_t seekers[MYR_PAIR_BLOCK / 8 + 1]; /* a bit for each place that wants partners */
  /* By place, for those who seek threats: how many are within MYR_THRONG_REACH, and MYR_THRONG more
   * for one with nobody near. One in a throng gets no partners. */
  float throng[MYR_PAIR_BLOCK + MYR_MAX_LANES];

  /* A batch. Those with the most partners come first, and the last is repeated to fill a vector. */
  uint32_t count, total; /* bodies, and partners */
  uint8_t places[MYR_PAIR_BLOCK + MYR_MAX_LANES];
  uint16_t counts[MYR_PAIR_BLOCK], ends[MYR_PAIR_BLOCK]; /* by place, in `partners` */
  uint32_t partners[MYR_MOST_PARTNERS + MYR_MAX_LANES];
  bool are_equals; /* the radii alone decide who gives way, in all its pairs */
  bool overflows;  /* it is one body, whose partners may not fit at once */

  /* The search's own. */
  uint32_t next, end_of_singles; /* sorted; up to the second, bodies are taken one at a time */
  /* The first of the nine buckets round each; MYR_NONE if those wrap, or a giant is near. */
  uint32_t corners[MYR_PAIR_BLOCK + MYR_MAX_LANES];
  myr_candidates rest;
  bool may_have_giants;
} myr_pairs;

/* Makes the whole block seekers. The caller may then clear some of those bits. */
void myr_begin_pairs(myr_pairs *pairs, const myr_crowd_pass *pass, myr_pairing pairing,
                     myr_span block);
/* Finds the next batch, which is not empty. False once all seekers have been dealt with. */
bool myr_find_pairs(myr_pairs *pairs);
/* For a batch that overflows. Lists its next partners; or goes back to its first ones, and returns
 * false. */
bool myr_turn_page(myr_pairs *pairs);

/* Some bodies of a batch, one in each lane. In each round, every lane meets its next partner. */
typedef struct myr_paired {
  uint32_t own[MYR_MAX_LANES];  /* sorted */
  uint32_t ends[MYR_MAX_LANES]; /* in `partners` */
  uint32_t counts[MYR_MAX_LANES];
  uint32_t rounds;
} myr_paired;

static MYR_FORCE_INLINE void myr_fill_lanes(const myr_pairs *pairs, uint32_t from, uint32_t lanes,
                                            myr_paired *paired) {
  uint32_t rounds = 0;
  for (uint32_t lane = 0; lane < lanes; lane++) {
    uint32_t place = pairs->places[from + lane];
    paired->own[lane] = pairs->block.first + place;
    paired->ends[lane] = pairs->ends[place];
    paired->counts[lane] = pairs->counts[place];
    rounds = myr_max_u32(rounds, pairs->counts[place]);
  }
  paired->rounds = rounds;
}

/* False after the last of their partners, when they are ready to go through them again. */
static MYR_FORCE_INLINE bool myr_has_more_partners(myr_pairs *pairs, uint32_t lanes,
                                                   myr_paired *paired) {
  if (!pairs->overflows)
    return false;
  bool has_more = myr_turn_page(pairs);
  myr_fill_lanes(pairs, 0, lanes, paired);
  return has_more;
}

#endif
