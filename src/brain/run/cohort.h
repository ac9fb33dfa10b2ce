/* Deciding for many members with one run of the executor.
 *
 * Members who are at the same place in a brain, and give the same answer to all that it asks, make
 * the same decision. They are a cohort. The executor runs on a copy of one's mind, the probe. Each
 * time that it learns something of the probe, those of whom that is not so are split off, and wait
 * for a run of their own. At the end, the bits that it wrote are written to all who are left.
 *
 * Where members would hardly ever agree, as on a random draw, the cohort breaks up. The run then
 * ends as soon as it can, nothing comes of it, and each member decides alone. */
#ifndef MYR_BRAIN_COHORT_H
#define MYR_BRAIN_COHORT_H

#include "brain/run/block.h"
#include "brain/run/executor.h"

enum { MYR_LARGEST_PROBE = 1024 /* bytes */, MYR_WAITING_COHORTS = 48 };

/* The outcome of the latest ranking, which spares the probe from scoring. */
typedef struct myr_known_best {
  uint32_t question; /* or 0 */
  uint32_t node;     /* or 0, if none was left */
} myr_known_best;

typedef struct myr_waiting_cohort {
  myr_mask members;
  uint32_t settled; /* how many of a run's first questions they are known to agree on */
  myr_known_best best;
} myr_waiting_cohort;

typedef struct myr_cohort {
  const myr_block_of_minds *block;
  myr_mask members; /* empty once it has broken up */
  myr_mask alone;   /* those of the block who are left to decide alone */
  uint32_t probe;   /* its index in the block */
  uint32_t asked;   /* questions, in this run */
  uint32_t settled; /* UINT32_MAX once it has broken up */
  myr_known_best best;
  uint32_t waiting_count;
  myr_waiting_cohort waiting[MYR_WAITING_COHORTS];
  uint32_t rows[MYR_BLOCK]; /* the block's */
  /* These are laid out as a mind is. The agreed bits are the written, and those that were asked. */
  uint32_t mind[MYR_LARGEST_PROBE / 4];
  uint32_t written[MYR_LARGEST_PROBE / 4], agreed[MYR_LARGEST_PROBE / 4];
} myr_cohort;

/* Counts a question, and gives whether the members might differ on it. */
static inline bool myr_must_ask(myr_cohort *cohort) {
  return ++cohort->asked > cohort->settled;
}

/* `some` of the members leave. If `do_agree`, they all have the same answer to the last question.
 */
void myr_split_off(myr_cohort *cohort, myr_mask some, bool do_agree);

/* Whether the run has written any of the moment at this offset, but for its tag. */
static inline bool myr_has_written_moment(const myr_cohort *cohort, uint32_t offset) {
  const myr_moment *written = (const void *)((const char *)cohort->written + offset);
  return written->time[0];
}

/* Whether the members' own minds give an expression the value that it has at this point of the run,
 * and a block can evaluate it. */
bool myr_can_ask_block(const myr_cohort *cohort, uint32_t code);

/* What a block's cohorts report. Until they are put in order, member i's reports are from
 * `slots[i * track_count]`. */
typedef struct myr_block_reports {
  myr_report *slots;            /* or NULL */
  myr_plan_budget *plan_budget; /* or NULL */
  uint8_t counts[MYR_BLOCK];
} myr_block_reports;

/* Decides for as many of `members` as fall into cohorts, and gives the rest. myr_prepare_minds must
 * have been called for them. */
myr_mask myr_decide_in_cohorts(const myr_block_of_minds *block, myr_room *room, myr_mask members,
                               myr_block_reports *reports);

#endif
