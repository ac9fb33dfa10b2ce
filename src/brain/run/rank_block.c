/* Ranking options or goals for all the members of a cohort at once, which splits it by their best.
 * Nodes are held as floats, in which they are exact. */
#include "brain/run/cohort.h"
#include "brain/utility.h"

#include <string.h>

#define NO_CANDIDATE 1e9F /* as an order */

/* A column each, for the members of a cohort. */
typedef struct standings {
  uint32_t count; /* with padding */
  bool has_previous;
  myr_temporary current, bonus;
  myr_temporary score, factor; /* of the candidate in hand */
  myr_temporary rank, order; /* of the best so far. The order is its node, or 0 if it is running. */
  myr_temporary previous_rank, previous_order;
} standings;

#define SIMD_KERNEL_FILE "brain/run/rank_kernel.h"
#include "base/simd_each.h"

typedef struct ranker {
  const myr_decision *d;
  const myr_ranking *ranking;
  myr_block_of_minds block; /* the cohort's members alone */
  myr_mask everybody;
  standings *standings;
  myr_temporary *columns;
} ranker;

/* Larger expressions would take too much stack. There are two more columns than one may need, since
 * a consideration holds three results. */
enum { TALLEST_SCORED = 10, SCORING_TEMPORARIES = 5, RANKING_COLUMNS = SCORING_TEMPORARIES + 2 };

#define KERNEL(r, name) SIMD_CHOOSE((r)->block.minds->simd, name)

static bool can_evaluate(const myr_cohort *cohort, uint32_t code) {
  const myr_instruction *in = &cohort->block->program->code[code];
  return in->op == MYR_OP_CONSTANT ||
         (in->height <= TALLEST_SCORED && in->temporaries <= SCORING_TEMPORARIES &&
          myr_can_ask_block(cohort, code));
}

static bool can_score(const myr_cohort *cohort, const myr_bound_node *node) {
  bool can = can_evaluate(cohort, node->when) && can_evaluate(cohort, node->weight);
  for (const myr_consideration *c = node->parts; c < node->parts + node->part_count; c++)
    can = can && can_evaluate(cohort, c->input) && can_evaluate(cohort, c->low) &&
          can_evaluate(cohort, c->high);
  return can;
}

/* A curve whose shape is each member's own is rare, and left to them. */
static void bend(const ranker *r, const myr_consideration *c, const myr_mask *hopeful) {
  float *x = r->standings->factor;
  if (myr_curve_is_shared(&r->d->thinker, c)) {
    for (size_t word = 0; word < MYR_BLOCK_WORDS; word++)
      if (hopeful->words[word])
        myr_curve_at_each(&r->d->thinker, c, x + word * 64, 64);
  } else {
    myr_cohort_break_up(r->d->cohort);
  }
}

/* Scores a candidate for the `hopeful`, and makes it the best of those for whom it is. */
static void rank_candidate(const ranker *r, uint32_t index, myr_mask hopeful) {
  const myr_bound_node *node = myr_node_of(r->d, index);
  standings *s = r->standings;
  KERNEL(r, take_weights)(s, myr_block_values(&r->block, node->weight, &hopeful, r->columns));
  myr_mask left_out = myr_mask_but_not(r->everybody, hopeful);
  MYR_EACH_IN_MASK (i, &left_out)
    s->score[i] = 0;
  for (const myr_consideration *c = node->parts; c < node->parts + node->part_count; c++) {
    KERNEL(r, find_hopeful)(s, (float)index, &hopeful);
    if (myr_mask_is_empty(hopeful))
      return;
    myr_values operands[3];
    operands[0] = myr_block_values(&r->block, c->input, &hopeful, r->columns);
    operands[1] = myr_block_values(&r->block, c->low, &hopeful, r->columns + 1);
    operands[2] = myr_block_values(&r->block, c->high, &hopeful, r->columns + 2);
    KERNEL(r, place_in_range)(s, operands);
    if (!c->is_straight)
      bend(r, c, &hopeful);
    KERNEL(r, multiply_scores)(s, myr_share_made_up(node));
  }
  KERNEL(r, keep_best)(s, (float)index);
}

/* Those for whom it is running, or is not cooling down. */
static myr_mask find_rested(const ranker *r, uint32_t index) {
  const myr_bound_node *node = myr_node_of(r->d, index);
  if (!node->timer)
    return r->everybody;
  bool is_written = myr_has_written_moment(r->d->cohort, node->timer);
  if (is_written && (index == r->ranking->current.node || !myr_timer_runs(r->d, node)))
    return r
        ->everybody; /* a run writes an option's timer only once they agree on the running one */
  uint8_t is_rested[MYR_BLOCK] = {0};
  for (size_t i = 0; !is_written && i < r->block.rows.count; i++) {
    const myr_moment *timer = myr_mind_bytes(myr_mind_in_block(&r->block, i), node->timer);
    is_rested[i] = (timer->top == MYR_TIMER_OFF) | (r->standings->current[i] == (float)index);
  }
  myr_mask rested;
  for (size_t word = 0; word < MYR_BLOCK_WORDS; word++)
    rested.words[word] = myr_gather_flags(is_rested + word * 64);
  return rested;
}

static void read_current(const ranker *r) {
  const myr_ranking *ranking = r->ranking;
  standings *s = r->standings;
  myr_values margins = myr_block_values(&r->block, ranking->margin, &r->everybody, r->columns);
  for (size_t first = 0; first < s->count; first += 64)
    for (size_t i = 0; i < 64; i++) {
      s->bonus[first + i] =
          myr_clamp((margins.values + (first & margins.index_mask))[i], 0, MYR_VERY_LARGE);
      s->current[first + i] = (float)ranking->current.node;
    }
  myr_block_of_minds block = r->block;
  for (size_t i = 0, offset = ranking->state_offset; offset && i < block.rows.count; i++) {
    const myr_utility_state *own = myr_mind_bytes(myr_mind_in_block(&block, i), (uint32_t)offset);
    s->current[i] = (float)own->option;
    s->bonus[i] = myr_max(s->bonus[i], (float)(int)!myr_has_come(block.now, &own->committed_until) *
                                           MYR_COMMITTED_BONUS);
  }
}

static void forget_best(standings *s) {
  for (size_t i = 0; i < s->count; i++) {
    s->rank[i] = FLT_MIN;
    s->order[i] = NO_CANDIDATE;
  }
}

/* Apart, so that no one frame is too large. */
static MYR_NEVER_INLINE void rank_all(ranker *r, uint32_t previous) {
  myr_temporary columns[RANKING_COLUMNS];
  standings *s = r->standings;
  r->columns = columns;
  s->has_previous = false;
  read_current(r);
  forget_best(s);
  if (previous) {
    rank_candidate(r, previous, r->everybody);
    memcpy(s->previous_rank, s->rank, s->count * sizeof(float));
    memcpy(s->previous_order, s->order, s->count * sizeof(float));
    s->has_previous = true;
    forget_best(s);
  }
  MYR_EACH_CHILD(child, r->block.program, r->ranking->node) {
    const myr_bound_node *node = myr_node_of(r->d, child);
    if (node->kind == MYR_NODE_STEP || node->is_per_target)
      continue;
    myr_mask open = find_rested(r, child);
    if (!myr_mask_is_empty(open))
      open = myr_block_test_in(&r->block, node->when, &open, columns);
    if (!myr_mask_is_empty(open))
      rank_candidate(r, child, open);
  }
  r->columns = NULL;
}

/* `indices` has the place in the cohort's block of each in the ranker's, unless those are one. */
static void split_by_best(const ranker *r, const uint8_t *indices) {
  myr_cohort *cohort = r->d->cohort;
  myr_known_best own = {0};
  for (myr_mask left = r->everybody; !myr_mask_is_empty(left);) {
    myr_mask alike = left, some = {{0}};
    uint32_t first = myr_mask_first(&left);
    KERNEL(r, find_alike)(r->standings, first, &alike);
    left = myr_mask_but_not(left, alike);
    float order = r->standings->order[first];
    float best = order == 0 ? r->standings->current[first] : order == NO_CANDIDATE ? 0 : order;
    cohort->best = (myr_known_best){cohort->asked, (uint32_t)best};
    if (!first) { /* the probe is the first of its cohort */
      own = cohort->best;
      continue;
    }
    if (indices)
      MYR_EACH_IN_MASK (i, &alike)
        myr_mask_add(&some, indices[i]);
    myr_split_off(cohort, indices ? some : alike, true);
  }
  cohort->best = own;
}

static bool can_rank(const myr_decision *d, const myr_ranking *ranking) {
  bool can = can_evaluate(d->cohort, ranking->margin);
  MYR_EACH_CHILD(child, d->thinker.program, ranking->node) {
    const myr_bound_node *node = myr_node_of(d, child);
    can = can && (node->kind == MYR_NODE_STEP || node->is_per_target || can_score(d->cohort, node));
  }
  return can;
}

static MYR_NEVER_INLINE void rank_cohort(const myr_decision *d, const myr_ranking *ranking,
                                         uint32_t previous) {
  myr_cohort *cohort = d->cohort;
  standings s;
  uint32_t rows[MYR_BLOCK], count = myr_mask_count(cohort->members), listed = 0;
  uint8_t indices[MYR_BLOCK];
  ranker r = {d, ranking, *cohort->block, myr_mask_of_first(count), &s, NULL};
  bool is_whole_block = count == r.block.rows.count;
  if (!is_whole_block) {
    MYR_EACH_IN_MASK (i, &cohort->members) {
      indices[listed] = (uint8_t)i;
      rows[listed++] = cohort->rows[i];
    }
    r.block.rows = (myr_rows){.rows = rows, .count = count};
    r.block.cache = NULL;
  }
  s.count = myr_padded_count(&r.block);
  rank_all(&r, previous);
  if (!myr_cohort_is_broken(cohort))
    split_by_best(&r, is_whole_block ? NULL : indices);
}

uint32_t myr_cohort_ask_best(const myr_decision *d, const myr_ranking *ranking, uint32_t previous) {
  myr_cohort *cohort = d->cohort;
  if (myr_must_ask(cohort)) {
    if (can_rank(d, ranking))
      rank_cohort(d, ranking, previous);
    else
      myr_cohort_break_up(cohort);
  }
  if (myr_cohort_is_broken(cohort))
    return 0;
  return cohort->best.question == cohort->asked ? cohort->best.node : MYR_NONE;
}

#undef KERNEL
#undef NO_CANDIDATE
