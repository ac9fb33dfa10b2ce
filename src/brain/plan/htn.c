/* When the `htn` node searches, and how it spreads a long search over decisions.
 *
 * A member keeps only a cursor: the method at each compound on the way to where the search stopped.
 * The next search walks back down that way, testing each `when` again, and goes on from there. */
#include "brain/plan/planner.h"

/* Decisions for which the node waits. It then fails, and goes on searching at each retry. */
enum { PATIENCE = 16 };

static myr_search_end end_of_stretch(const myr_stretch *s, bool has_rival) {
  return s->is_found        ? MYR_SEARCH_FOUND
         : s->is_unfinished ? MYR_SEARCH_OVER_BUDGET
         : has_rival        ? MYR_SEARCH_NO_BETTER
         : s->was_cut_short ? MYR_SEARCH_TOO_LONG
                            : MYR_SEARCH_IMPOSSIBLE;
}

static myr_stretch whole_search(const myr_planning *p, uint32_t last_chance, uint32_t allowance) {
  return (myr_stretch){.max_steps = p->planner->max_steps,
                       .max_depth = p->planner->max_depth,
                       .last_chance = last_chance,
                       .allowance = allowance};
}

static void begin_network_pass(const myr_planner *planner, myr_network_memo *memo, uint8_t pass) {
  memset(memo->cursor, 0, planner->cursor_size);
  memo->pass = pass;
  memo->was_cut_short = false;
}

/* Each further step that a recursion may take multiplies its plans, so where there are too many,
 * the short ones are tried first. */
static myr_stretch go_on(myr_planning *p, myr_network_memo *memo, myr_stretch s,
                         myr_plan_ref *plan) {
  bool is_narrow = memo->pass == MYR_NARROW_PASS;
  s.max_steps = is_narrow ? p->planner->named_steps : s.max_steps;
  s.max_depth = is_narrow ? p->planner->narrow_depth : s.max_depth;
  s.from = s.stop = memo->cursor;
  myr_decompose(p, &s, plan);
  memo->was_cut_short = s.was_cut_short = s.was_cut_short || memo->was_cut_short;
  if (is_narrow && !s.is_found && !s.is_unfinished && s.was_cut_short) {
    begin_network_pass(p->planner, memo, MYR_WIDE_PASS);
    s.is_unfinished = true;
    s.used = s.allowance;
  }
  return s;
}

/* A search belongs to the plan that it is to beat, or to one stay in the node. */
static void forget_stale_search(const myr_planning *p, myr_network_memo *memo, bool has_rival) {
  bool is_waiting = memo->rounds && memo->rounds < PATIENCE && !memo->has_rival;
  if (memo->has_rival && !has_rival)
    memo->timer = (myr_moment){.top = MYR_TIMER_OFF};
  if (memo->has_rival != has_rival ||
      (p->is_first_search && (memo->is_found || (is_waiting && !p->is_resumed))))
    memo->pass = memo->rounds = 0;
  memo->has_rival = has_rival;
}

/* Between retries the facts may have made an early method possible, so each starts from the top. */
static myr_stretch search_at_length(myr_planning *p, myr_network_memo *memo, uint32_t last_chance,
                                    myr_plan_ref *plan) {
  const myr_planner *planner = p->planner;
  uint32_t allowance = myr_search_allowance(p), used = 0;
  if (!memo->pass || (p->is_first_search && (memo->has_rival || memo->rounds >= PATIENCE))) {
    myr_stretch s = whole_search(
        p, last_chance, myr_min_u32(memo->pass ? allowance / 2 : allowance, planner->max_nodes));
    s.stop = memo->pass ? NULL : memo->cursor;
    myr_decompose(p, &s, plan);
    if (!s.is_unfinished)
      memo->pass = memo->rounds = 0;
    if (!s.is_unfinished ||
        (!memo->pass && s.used < planner->max_nodes && !myr_had_whole_budget(p, s.used)))
      return s;
    if (!memo->pass && planner->narrow_depth) {
      begin_network_pass(planner, memo, MYR_NARROW_PASS);
    } else if (!memo->pass) {
      memo->pass = MYR_WIDE_PASS;
      memo->was_cut_short = s.was_cut_short;
    }
    used = s.used;
  }
  myr_stretch s = go_on(p, memo, whole_search(p, last_chance, allowance - used), plan);
  s.used += used;
  s.was_long = true;
  return s;
}

static MYR_NEVER_INLINE myr_search_end search_by_memo(myr_planning *p, myr_network_memo *memo,
                                                      uint32_t last_chance, myr_plan_ref *plan,
                                                      myr_stretch *s) {
  *s = search_at_length(p, memo, last_chance, plan);
  myr_search_end end = end_of_stretch(s, memo->has_rival);
  memo->is_found = s->is_found;
  if (s->was_long && !s->is_found && !s->is_unfinished) { /* it stays failed while it looks again */
    memo->pass = 0;
    memo->rounds = PATIENCE;
    myr_start_timer(p->d, myr_node_of(p->d, p->node));
  }
  if (!s->is_unfinished || memo->has_rival || memo->rounds >= PATIENCE)
    return end;
  memo->rounds = (uint8_t)myr_max_u32(memo->rounds + (uint32_t)myr_had_whole_budget(p, s->used),
                                      memo->pass != 0);
  return memo->rounds < PATIENCE ? MYR_SEARCH_PUT_OFF : end;
}

/* Past this many choices, the running plan took every first method. */
static uint32_t last_chance_of(const myr_plan_ref *running) {
  uint32_t last_chance = 0;
  for (uint32_t i = 0; i < running->choice_count; i++)
    last_chance = running->choices[i] ? i + 1 : last_chance;
  return last_chance;
}

MYR_NEVER_INLINE myr_plan_outcome myr_plan_from_network(myr_planning *p, myr_plan_ref *plan) {
  const myr_bound_node *htn = myr_node_of(p->d, p->node);
  bool has_rival = p->running && p->running->choice_count != MYR_STALE_CHOICES;
  myr_plan_outcome otherwise = has_rival ? MYR_KEEP_PLAN : MYR_NO_PLAN;
  uint32_t last_chance = has_rival ? last_chance_of(p->running) : 0;
  if (has_rival && !last_chance)
    return MYR_KEEP_PLAN;
  if ((p->planner->goes_on || !myr_may_share_search(p)) && myr_must_be_alone(p->d))
    return MYR_KEEP_PLAN;
  myr_network_memo *memo =
      p->planner->goes_on ? myr_mind_bytes(p->d->thinker.mind, htn->timer) : NULL;
  if (memo)
    forget_stale_search(p, memo, has_rival);
  if (myr_timer_runs(p->d, htn)) {
    myr_end_search(p, p->node, MYR_SEARCH_RESTING, 0, 0);
    return otherwise;
  }
  myr_stretch s = whole_search(p, last_chance, myr_search_allowance(p));
  if (!memo)
    myr_decompose(p, &s, plan);
  myr_search_end end =
      memo ? search_by_memo(p, memo, last_chance, plan, &s) : end_of_stretch(&s, has_rival);
  end = myr_end_search(p, p->node, end, s.used, 0);
  if (end == MYR_SEARCH_OVER_BUDGET)
    myr_start_timer(p->d, htn);
  if (s.is_found && s.was_cut_short)
    myr_note(p->d, p->node, "passed over an earlier way that had too many steps or compounds");
  return s.is_found ? MYR_TAKE_NEW_PLAN : end == MYR_SEARCH_PUT_OFF ? MYR_KEEP_PLAN : otherwise;
}
