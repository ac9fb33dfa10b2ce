/* The plain interpreter. It follows the manual, and makes no effort to be quick or small. */
#include "sketch.h"

#define NODE(index) (&m->sketch->nodes[index])
#define STATE(index) (&m->states[index])

static myr_result tick(sketch_mind *m, int index, bool is_quiet);

static void start_cooldown(sketch_mind *m, sketch_state *timer, int seconds) {
  timer->ready_at = m->now + seconds;
}

static int cooldown_of_option(const sketch_node *utility, int option) {
  return option == 1 ? utility->style / 2 * 2 : 0;
}

static void halt(sketch_mind *m, int index) {
  const sketch_node *n = NODE(index);
  sketch_state *s = STATE(index);
  if (!s->is_running)
    return;
  for (int i = 0; i < n->count; i++)
    halt(m, n->children[i]);
  if (n->kind == S_COOLDOWN)
    start_cooldown(m, s, n->amount);
  if (n->kind == S_UTILITY && cooldown_of_option(n, s->at))
    start_cooldown(m, s, cooldown_of_option(n, s->at));
  s->is_running = s->is_new = false;
}

static void halt_all_but(sketch_mind *m, const sketch_node *n, int kept) {
  for (int i = 0; i < n->count; i++)
    if (i != kept)
      halt(m, n->children[i]);
}

static myr_result tick_in_order(sketch_mind *m, const sketch_node *n, sketch_state *s,
                                bool is_quiet) {
  myr_result goes_on = n->kind == S_SEQUENCE ? MYR_SUCCEEDED : MYR_FAILED, result = goes_on;
  for (int i = s->is_running && n->style % 2 == 0 ? s->at : 0; i < n->count && result == goes_on;
       i++)
    result = tick(m, n->children[s->at = i], is_quiet);
  halt_all_but(m, n, s->at);
  return result;
}

static myr_result tick_parallel(sketch_mind *m, const sketch_node *n, sketch_state *s,
                                bool is_quiet) {
  int counts[3] = {0};
  for (int i = 0; i < n->count; i++) {
    if (!s->is_running || s->results[i] == MYR_RUNNING)
      s->results[i] = tick(m, n->children[i], is_quiet);
    counts[s->results[i]]++;
  }
  if (counts[MYR_FAILED] >= (n->style == 3 ? n->count : 1))
    return MYR_FAILED;
  return counts[MYR_SUCCEEDED] >= (n->style >= 2 ? 1 : n->count) ? MYR_SUCCEEDED : MYR_RUNNING;
}

static myr_result tick_loop(sketch_mind *m, const sketch_node *n, sketch_state *s, bool is_quiet) {
  myr_result goes_on = n->kind == S_REPEAT ? MYR_SUCCEEDED : MYR_FAILED;
  for (s->rounds = s->is_running ? s->rounds : 0; !n->style || s->rounds < n->amount; s->rounds++) {
    bool was_running = STATE(n->children[0])->is_running;
    myr_result result = tick(m, n->children[0], is_quiet);
    if (result != goes_on)
      return result;
    if (!n->style && !was_running)
      return MYR_RUNNING;
  }
  return goes_on;
}

static myr_result tick_cooldown(sketch_mind *m, const sketch_node *n, sketch_state *s,
                                bool is_quiet) {
  if (!s->is_running && m->now < s->ready_at)
    return MYR_FAILED;
  myr_result result = tick(m, n->children[0], is_quiet);
  if (result == MYR_SUCCEEDED || (result == MYR_FAILED && s->is_running))
    start_cooldown(m, s, n->amount);
  s->is_running = result == MYR_RUNNING;
  return result;
}

static myr_result go_to(sketch_mind *m, const sketch_node *n, sketch_state *s, int state) {
  halt_all_but(m, n, -1);
  s->since = m->now;
  s->result = tick(m, n->children[s->at = state], true);
  return MYR_RUNNING;
}

static myr_result tick_machine(sketch_mind *m, const sketch_node *n, sketch_state *s,
                               bool is_quiet) {
  if (!s->is_running)
    *s = (sketch_state){.since = m->now};
  if (!is_quiet && s->at && m->facts[n->facts[2]] && !m->facts[n->facts[0]])
    return go_to(m, n, s, 0);
  if (s->result == MYR_RUNNING)
    s->result = tick(m, n->children[s->at], is_quiet);
  if (s->at + 1 < n->count) {
    if (!is_quiet && s->result == (n->style % 2 ? MYR_FAILED : MYR_SUCCEEDED))
      return go_to(m, n, s, s->at + 1);
    if (!is_quiet && m->facts[n->facts[s->at]] && m->now - s->since >= n->amount)
      return go_to(m, n, s, s->at + n->style / 2);
    return MYR_RUNNING;
  }
  if (n != NODE(0) || s->result == MYR_RUNNING)
    return s->result;
  s->result = tick(m, n->children[s->at], true);
  return MYR_RUNNING;
}

static myr_result tick_utility(sketch_mind *m, const sketch_node *n, sketch_state *s,
                               bool is_quiet) {
  int holder = s->is_running ? s->at : -1;
  double ranks[SKETCH_CHILDREN] = {0};
  for (int i = 0; i < n->count; i++) {
    bool is_in = (m->facts[n->facts[(i + 1) % 3]] || m->facts[n->facts[(i + 2) % 3]]) &&
                 (i == holder || i != 1 || m->now >= s->ready_at);
    double favour = m->now < s->since + n->amount ? 100 : n->style % 2 + 0.5;
    ranks[i] = is_in ? 1 + 2 * m->facts[n->facts[i]] + i + (i == holder ? favour : 0) : 0;
  }
  bool goes_first = holder >= 0 && n != NODE(0);
  myr_result early = goes_first ? tick(m, n->children[holder], false) : MYR_FAILED;
  myr_result result = early == MYR_SUCCEEDED ? early : MYR_FAILED;
  int best = holder;
  while (result == MYR_FAILED) {
    for (int i = n->count; i--;)
      best = i == n->count - 1 || ranks[i] >= ranks[best] ? i : best;
    if (ranks[best] == 0)
      break;
    ranks[best] = 0;
    result = goes_first && best == holder ? early : tick(m, n->children[best], is_quiet);
    if (result == MYR_SUCCEEDED && best == 1)
      start_cooldown(m, s, cooldown_of_option(n, 1));
  }
  if (holder == 1 && (best != 1 || result != MYR_RUNNING))
    start_cooldown(m, s, cooldown_of_option(n, 1));
  s->since = best == holder ? s->since : m->now;
  s->at = result == MYR_RUNNING ? best : -1;
  halt_all_but(m, n, s->at);
  return result;
}

static bool applies(const sketch_node *n, int step, const bool *facts) {
  return step == 2 ? facts[n->facts[1]] : step == 1 || n->kind == S_PLAN || facts[n->facts[2]];
}

/* Every plan that the node could have is listed, the best first. */
static bool find_plan(const sketch_mind *m, const sketch_node *n, const bool *barred,
                      int better_than, sketch_state *found) {
  static const int methods[][3] = {{0, -1}, {2, 0, -1}, {1, 2, -1}};
  static const int plans[2][3][3] = {{{2, -1}, {0, -1}, {1, 2, -1}},
                                     {{2, -1}, {1, 2, -1}, {0, -1}}};
  for (found->method = 0; found->method < better_than; found->method++) {
    const int *steps =
        n->kind == S_HTN ? methods[found->method] : plans[m->facts[n->facts[2]]][found->method];
    bool facts[SKETCH_FACTS], works = n->kind == S_PLAN || found->method || m->facts[n->facts[0]];
    memcpy(facts, m->facts, sizeof facts);
    for (found->at = found->length = 0; *steps >= 0; steps++) {
      works &= !barred[*steps] && applies(n, *steps, facts);
      facts[n->facts[1]] |= *steps == 1;
      found->plan[found->length++] = *steps;
    }
    if (works)
      return true;
  }
  return false;
}

static myr_result follow(sketch_mind *m, const sketch_node *n, sketch_state *plan, int held,
                         bool *barred, bool is_quiet) {
  for (; plan->at < plan->length; plan->at++) {
    int step = plan->plan[plan->at];
    bool was_running = STATE(n->children[step])->is_running;
    if (step == held)
      return MYR_RUNNING;
    if (!was_running && !applies(n, step, m->facts))
      return MYR_FAILED;
    myr_result result = tick(m, n->children[step], is_quiet);
    barred[step] |= result == MYR_FAILED && !was_running;
    if (result != MYR_SUCCEEDED)
      return result == MYR_RUNNING && applies(n, step, m->facts) ? result : MYR_FAILED;
  }
  return MYR_SUCCEEDED;
}

static myr_result tick_planner(sketch_mind *m, const sketch_node *n, sketch_state *s,
                               bool is_quiet) {
  bool barred[SKETCH_CHILDREN] = {false};
  if (n->kind == S_PLAN && m->facts[n->facts[0]])
    return MYR_SUCCEEDED;
  myr_result result = s->is_running ? follow(m, n, s, -1, barred, false) : MYR_FAILED;
  if (result == (n->kind == S_PLAN ? MYR_RUNNING : MYR_SUCCEEDED))
    return result;
  int held = result == MYR_RUNNING ? s->plan[s->at] : -1;
  halt_all_but(m, n, held);
  for (sketch_state next = *s; find_plan(m, n, barred, held < 0 ? 3 : s->method, &next);) {
    result = follow(m, n, &next, held, barred, is_quiet);
    if (result == MYR_RUNNING)
      halt_all_but(m, n, (*s = next).plan[next.at]);
    if (result == MYR_RUNNING || (result == MYR_SUCCEEDED && n->kind == S_HTN))
      return result;
    barred[next.plan[next.at - (result == MYR_SUCCEEDED)]] = true;
  }
  return held < 0 ? MYR_FAILED : MYR_RUNNING;
}

static myr_result tick_simple(sketch_mind *m, const sketch_node *n, sketch_state *s,
                              bool is_quiet) {
  bool holds = m->facts[n->facts[0]] != n->style % 2;
  s->since = s->is_running ? s->since : m->now;
  bool is_due = m->now >= s->since + n->amount;
  if (n->kind == S_TASK || n->kind == S_WAIT) {
    s->is_new = !s->is_running;
    s->result = s->is_new ? MYR_RUNNING : n->kind == S_WAIT && is_due ? MYR_SUCCEEDED : s->result;
    return s->result;
  }
  if (n->kind == S_CONDITION || (n->kind == S_GUARD && !holds))
    return holds ? MYR_SUCCEEDED : MYR_FAILED;
  if (n->kind == S_RANDOM && !s->is_running)
    s->at = !m->facts[n->facts[0]];
  myr_result result = tick(m, n->children[s->at], is_quiet);
  if (result == MYR_RUNNING)
    return n->kind == S_TIMEOUT && is_due ? MYR_FAILED : result;
  if (n->kind == S_INVERT)
    return result == MYR_FAILED ? MYR_SUCCEEDED : MYR_FAILED;
  return n->kind == S_SUCCEED ? MYR_SUCCEEDED : result;
}

static myr_result tick(sketch_mind *m, int index, bool is_quiet) {
  static myr_result (*const ticks[S_KINDS])(sketch_mind *, const sketch_node *, sketch_state *,
                                            bool) = {
      [S_REPEAT] = tick_loop,       [S_RETRY] = tick_loop,        [S_COOLDOWN] = tick_cooldown,
      [S_SEQUENCE] = tick_in_order, [S_SELECTOR] = tick_in_order, [S_PARALLEL] = tick_parallel,
      [S_MACHINE] = tick_machine,   [S_UTILITY] = tick_utility,   [S_PLAN] = tick_planner,
      [S_HTN] = tick_planner};
  const sketch_node *n = NODE(index);
  sketch_state *s = STATE(index);
  myr_result result = (ticks[n->kind] ? ticks[n->kind] : tick_simple)(m, n, s, is_quiet);
  if (result != MYR_RUNNING)
    halt_all_but(m, n, -1);
  s->is_running = result == MYR_RUNNING;
  return result;
}

void decide_sketch(sketch_mind *m) {
  tick(m, 0, false);
}
