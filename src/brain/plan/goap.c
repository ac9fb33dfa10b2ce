/* The `plan` node's choice of goal. */
#include "base/hash.h"
#include "brain/plan/planner.h"
#include "brain/utility.h"

bool myr_literals_hold(const myr_planning *p, const uint64_t *literals) {
  for (uint32_t word = 0; word < p->planner->words; word++)
    for (uint64_t left = literals[word]; left; left &= left - 1) {
      uint32_t literal = word * 64 + myr_lowest_bit(left);
      if (myr_is_so(p->d, p->planner->facts[literal / 2]) != literal % 2)
        return false;
    }
  return true;
}

/* What searches start from. */
typedef struct situation {
  bool is_read;
  uint64_t literals[MYR_MAX_LITERAL_WORDS];
} situation;

/* Most facts of a plan are the host's columns as they stand, which need no evaluating. */
static uint64_t read_word(const myr_planning *p, uint32_t first, uint32_t end) {
  const myr_thinker *thinker = &p->d->thinker;
  const myr_fact_source *sources = thinker->minds->facts;
  const uint32_t *codes = p->planner->facts;
  const myr_instruction *code = thinker->program->code;
  size_t row = thinker->row;
  uint64_t bits = 0;
  for (size_t fact = end; fact-- > first;) {
    const myr_instruction *in = &code[codes[fact]];
    float value;
    if (in->op == MYR_OP_FACT && sources && sources[in->a].data)
      memcpy(&value, (const char *)sources[in->a].data + row * sources[in->a].stride, sizeof value);
    else
      value = myr_evaluate(thinker, codes[fact]);
    bits = bits * 4 + 1 + myr_is_true(value);
  }
  return bits;
}

static MYR_FORCE_INLINE void read_situation(const myr_planning *p, situation *now) {
  const myr_planner *planner = p->planner;
  for (uint32_t fact = 0; p->d->cohort && !now->is_read && fact < planner->fact_count; fact++)
    myr_is_so(p->d, planner->facts[fact]); /* so that they all start from the same */
  for (uint32_t word = 0; !now->is_read && word < planner->words; word++)
    now->literals[word] = read_word(p, word * 32, myr_min_u32(planner->fact_count, word * 32 + 32));
  now->is_read = true;
}

/* With no plan running, a search is likely, and that needs every fact anyway. */
static bool is_met(const myr_planning *p, uint32_t goal, situation *now) {
  const uint64_t *want =
      p->planner->wants + (size_t)myr_node_of(p->d, goal)->place * p->planner->words;
  uint64_t lacking = 0;
  if (p->running || p->d->cohort)
    return myr_literals_hold(p, want);
  read_situation(p, now);
  for (uint32_t word = 0; word < p->planner->words; word++)
    lacking |= want[word] & ~now->literals[word];
  return !lacking;
}

/* A fact that nothing needs cannot make a plan possible, so it is left out. */
static uint32_t hash_of(const myr_planning *p, const situation *now) {
  uint64_t hash = 0;
  for (uint32_t word = 0; word < p->planner->words; word++)
    hash = myr_mix(hash, now->literals[word] & p->planner->wanted[word]);
  for (uint32_t word = 0; word * 64 < p->planner->step_count; word++)
    hash = myr_mix(hash, p->excluded[word]);
  return (uint32_t)hash | 1;
}

/* While a turn is unfinished, its failures stand whatever the facts do. Otherwise hard goals could
 * use up the budget at every decision, and an easy one after them would never be reached. */
enum { TURN_IS_UNFINISHED = 0 };

static myr_plan_memo *memo_of(const myr_planning *p) {
  return myr_mind_bytes(p->d->thinker.mind, myr_node_of(p->d, p->node)->timer);
}

static uint64_t failures_in(const myr_plan_memo *memo) {
  return (uint64_t)memo->failed_goals[1] << 32 | memo->failed_goals[0];
}

/* A search that has failed is not made again until the facts change, or the timer ends. */
static uint64_t resting_goals(const myr_planning *p, const situation *now) {
  const myr_plan_memo *memo = memo_of(p);
  myr_recall(p->d, memo->failed_goals, sizeof memo->failed_goals);
  if (!failures_in(memo))
    return 0;
  bool stands =
      MYR_RECALL(p->d, memo->situation) == TURN_IS_UNFINISHED ||
      (myr_timer_runs(p->d, myr_node_of(p->d, p->node)) && memo->situation == hash_of(p, now));
  return stands ? failures_in(memo) : 0;
}

static void remember_failures(const myr_planning *p, uint32_t hash) {
  myr_plan_memo *memo = memo_of(p);
  bool is_news = !myr_timer_runs(p->d, myr_node_of(p->d, p->node)) ||
                 MYR_RECALL(p->d, memo->situation) != hash;
  *memo = (myr_plan_memo){
      memo->timer, 0, hash, {(uint32_t)p->failed_goals, (uint32_t)(p->failed_goals >> 32)}};
  myr_wrote(p->d, &memo->unused, sizeof *memo - sizeof memo->timer);
  if (is_news)
    myr_start_timer(p->d, myr_node_of(p->d, p->node));
}

static myr_search_end search_unless_resting(myr_planning *p, uint32_t goal, situation *now,
                                            myr_plan_ref *plan) {
  uint64_t bit = 1ULL << myr_node_of(p->d, goal)->place;
  read_situation(p, now);
  if (p->is_first_search)
    p->failed_goals |= resting_goals(p, now);
  myr_search_end end =
      p->failed_goals & bit ? MYR_SEARCH_RESTING : myr_search_plan(p, goal, now->literals, plan);
  if (end == MYR_SEARCH_RESTING && p->is_first_search)
    myr_end_search(p, goal, end, 0, 0);
  if (end != MYR_SEARCH_FOUND && end != MYR_SEARCH_PUT_OFF)
    p->failed_goals |= bit;
  return end;
}

/* With no scores, the goals are in order already. */
static bool next_goal(const myr_planning *p, const myr_ranking *ranking, myr_candidate *goal) {
  if (p->planner->is_scored)
    return myr_next_candidate(p->d, ranking, goal);
  for (goal->node = goal->node ? goal->node + 1 : p->node + 1;
       myr_node_of(p->d, goal->node)->kind == MYR_NODE_GOAL; goal->node++)
    if (myr_test(p->d, goal->node))
      return true;
  return false;
}

static myr_plan_outcome choose_goal(myr_planning *p, situation *now, myr_plan_ref *plan,
                                    bool *is_put_off) {
  const myr_planner *planner = p->planner;
  myr_decision *d = p->d;
  myr_ranking ranking = {.node = p->node, .current.node = p->goal, .margin = planner->margin};
  if (planner->is_scored)
    ranking.bonus = myr_clamp(myr_operand(&d->thinker, planner->margin), 0, MYR_VERY_LARGE);
  if (d->trace && planner->is_scored && p->is_first_search)
    myr_trace_ranking(d, &ranking);
  bool any_met = false, any_failed = false;
  for (myr_candidate goal = {0}; next_goal(p, &ranking, &goal);) {
    if (p->running && goal.node == p->goal)
      return MYR_KEEP_PLAN;
    if (is_met(p, goal.node, now)) {
      myr_note(d, goal.node, "is met");
      any_met = true;
      continue;
    }
    if (!myr_may_share_search(p) && myr_must_be_alone(d))
      return MYR_KEEP_PLAN;
    myr_search_end end = search_unless_resting(p, goal.node, now, plan);
    *is_put_off = end == MYR_SEARCH_PUT_OFF;
    if (end == MYR_SEARCH_FOUND || end == MYR_SEARCH_PUT_OFF)
      return end == MYR_SEARCH_FOUND ? MYR_TAKE_NEW_PLAN : MYR_KEEP_PLAN;
    any_failed = true;
  }
  if (!any_met && !any_failed)
    myr_note(d, p->node, "has no goal that applies");
  return any_met && !any_failed ? MYR_NOTHING_TO_DO : MYR_NO_PLAN;
}

MYR_NEVER_INLINE myr_plan_outcome myr_plan_for_goal(myr_planning *p, myr_plan_ref *plan) {
  situation now; /* large, and set when it is read */
  bool is_put_off = false;
  now.is_read = false;
  myr_plan_outcome outcome = choose_goal(p, &now, plan, &is_put_off);
  /* Later searches of a turn have more excluded, so their failures say nothing of the next turn's.
   */
  if (p->failed_goals && now.is_read && (is_put_off || p->is_first_search))
    remember_failures(p, is_put_off ? TURN_IS_UNFINISHED : hash_of(p, &now));
  return outcome;
}
