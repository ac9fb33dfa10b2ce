/* Any plan for a goal, where the search for the cheapest has run out of nodes. It goes forwards
 * from the facts, guided by a plan that ignores what actions undo (Hoffmann and Nebel, "The FF
 * Planning System", 2001).
 *
 * Some of its moves are random (Valenzano and others, "A Comparison of Knowledge-Based GBFS
 * Enhancements and Knowledge-Free Exploration", 2014). So every plan has a chance in each search,
 * and repeating one that failed tries new ways with no memory of the old. */
#include "base/hash.h"
#include "brain/plan/planner.h"

enum { ACTION_WORDS = MYR_MAX_ACTIONS / 64, GREEDY_BUCKETS = 512 };

/* Its sets follow it: its literals, and its untried actions that are in the relaxed plan and not.
 */
typedef struct greedy_node {
  float estimate;
  uint16_t parent, same_bucket;
  uint8_t action, depth;
  uint64_t sets[];
} greedy_node;

/* Lower goes first. */
#define RANK_OF_UNHELPFUL 1e12F
#define RANK_OF_CLOSED FLT_MAX

typedef struct greedy {
  const myr_planning *p;
  const myr_planner *planner;
  const uint64_t *want;
  uint32_t words, action_words, count;
  uint64_t random;
  bool was_cut_short;
  float least_price; /* it is added to each action's, so that a free one still counts */
  float prices[MYR_MAX_ACTIONS];
  /* Of the relaxed plan in hand: */
  float needs_cost[MYR_MAX_ACTIONS];
  uint16_t unmet[MYR_MAX_ACTIONS];
  float costs[MYR_MAX_PLAN_FACTS]; /* of the fact's literal that does not hold */
  uint8_t givers[MYR_MAX_PLAN_FACTS];
  uint64_t settled[MYR_MAX_LITERAL_WORDS], offered[MYR_MAX_LITERAL_WORDS];
  uint16_t buckets[GREEDY_BUCKETS]; /* plus one */
  float ranks[MYR_USUAL_PLAN_NODES + 1];
  char *nodes;
  uint64_t needers[]; /* for each literal, a set of actions */
} greedy;

static uint32_t action_words_of(const myr_planner *planner) {
  return (planner->step_count + 63) / 64;
}

static size_t greedy_node_size(const myr_planner *planner) {
  return sizeof(greedy_node) + sizeof(uint64_t) * (planner->words + 2 * action_words_of(planner));
}

static size_t needers_size(const myr_planner *planner) {
  return sizeof(uint64_t) * planner->fact_count * 2 * action_words_of(planner);
}

uint32_t myr_greedy_search_size(const myr_planner *planner) {
  return (uint32_t)(sizeof(greedy) + needers_size(planner) +
                    (MYR_USUAL_PLAN_NODES + 1) * greedy_node_size(planner));
}

static greedy_node *greedy_node_at(const greedy *s, size_t index) {
  return (greedy_node *)(void *)(s->nodes + index * greedy_node_size(s->planner));
}

static uint64_t *untried_of(const greedy *s, greedy_node *node, bool helpful) {
  return node->sets + s->words + (helpful ? 0 : s->action_words);
}

static uint32_t count_members(const uint64_t *set, uint32_t words) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < words; i++)
    count += myr_count_bits(set[i]);
  return count;
}

static bool holds_all(const uint64_t *literals, const uint64_t *set, uint32_t words) {
  uint64_t lacking = 0;
  for (uint32_t i = 0; i < words; i++)
    lacking |= set[i] & ~literals[i];
  return !lacking;
}

static const uint64_t *needs_of(const greedy *s, size_t action) {
  return s->planner->needs + action * s->words;
}

/* Returns whether it gives anything that is wanted and not yet settled. */
static bool offer_gifts(greedy *s, uint32_t action) {
  float cost = s->needs_cost[action] + s->prices[action] + s->least_price;
  uint64_t gifts[MYR_MAX_LITERAL_WORDS] = {0}, any = 0;
  for (uint32_t i = 0; i < s->words; i++)
    any |= gifts[i] =
        s->planner->gives[action * s->words + i] & s->planner->wanted[i] & ~s->settled[i];
  MYR_EACH_MEMBER (literal, gifts, s->words)
    if (!myr_has_member(s->offered, literal) || cost < s->costs[literal / 2]) {
      myr_add_member(s->offered, literal);
      s->costs[literal / 2] = cost;
      s->givers[literal / 2] = (uint8_t)action;
    }
  return any;
}

/* Settles the cheapest literals that are on offer, as in Dijkstra's algorithm. False if none is. */
static bool settle_cheapest(greedy *s) {
  uint64_t open[MYR_MAX_LITERAL_WORDS] = {0}, any = 0;
  float least = INFINITY;
  for (uint32_t i = 0; i < s->words; i++)
    any |= open[i] = s->offered[i] & ~s->settled[i];
  MYR_EACH_MEMBER (literal, open, s->words)
    least = myr_min(least, s->costs[literal / 2]);
  MYR_EACH_MEMBER (literal, open, s->words) {
    if (s->costs[literal / 2] > least)
      continue;
    myr_add_member(s->settled, literal);
    MYR_EACH_MEMBER (action, s->needers + (size_t)literal * s->action_words, s->action_words) {
      s->needs_cost[action] += least;
      if (!--s->unmet[action])
        offer_gifts(s, action);
    }
  }
  return any;
}

/* Finds the cheapest giver of each literal, if nothing were ever undone, and lists the actions that
 * are worth taking now. False if even so the goal cannot be met. */
static bool relax_goal(greedy *s, const uint64_t *literals, uint64_t *actions) {
  memcpy(s->settled, literals, s->words * sizeof *literals);
  memset(s->offered, 0, sizeof s->offered);
  for (uint32_t action = 0; action < s->planner->step_count; action++) {
    uint32_t unmet = myr_is_excluded(s->p, action);
    for (uint32_t i = 0; i < s->words; i++)
      unmet += myr_count_bits(needs_of(s, action)[i] & ~literals[i]);
    s->unmet[action] = (uint16_t)unmet;
    s->needs_cost[action] = 0;
    if (!unmet && offer_gifts(s, action))
      myr_add_member(actions, action);
  }
  while (!holds_all(s->settled, s->want, s->words))
    if (!settle_cheapest(s))
      return false;
  return true;
}

/* Follows the givers back from the goal, and returns what they cost. */
static float gather_relaxed_plan(const greedy *s, const uint64_t *literals, uint64_t *actions) {
  uint8_t list[MYR_MAX_ACTIONS];
  float cost = 0;
  for (uint32_t done = 0, count = 0; done <= count; done++)
    MYR_EACH_MEMBER (literal, done ? needs_of(s, list[done - 1]) : s->want, s->words) {
      if (myr_has_member(literals, literal) || myr_has_member(actions, s->givers[literal / 2]))
        continue;
      myr_add_member(actions, list[count++] = s->givers[literal / 2]);
      cost += s->prices[s->givers[literal / 2]] + s->least_price;
    }
  return cost;
}

static void rank_node(greedy *s, uint32_t index) {
  greedy_node *node = greedy_node_at(s, index);
  s->ranks[index] = count_members(untried_of(s, node, true), s->action_words) ? node->estimate
                    : count_members(untried_of(s, node, false), s->action_words)
                        ? node->estimate * RANK_OF_UNHELPFUL
                        : RANK_OF_CLOSED;
}

/* Keeps the node after the last, unless its literals have been reached in as few steps. */
static void keep_node(greedy *s) {
  greedy_node *node = greedy_node_at(s, s->count);
  uint64_t key = 0, *helpful = untried_of(s, node, true), *others = untried_of(s, node, false);
  for (uint32_t i = 0; i < s->words; i++)
    key = myr_mix(key, node->sets[i]);
  uint16_t *bucket = &s->buckets[key % GREEDY_BUCKETS];
  bool counts_steps = s->planner->max_length < MYR_LONGEST_PLAN || s->was_cut_short;
  for (uint32_t at = *bucket; at; at = greedy_node_at(s, at - 1)->same_bucket)
    if (holds_all(greedy_node_at(s, at - 1)->sets, node->sets, s->words) &&
        (!counts_steps || greedy_node_at(s, at - 1)->depth <= node->depth))
      return;
  memset(helpful, 0, sizeof *helpful * 2 * s->action_words);
  bool may_lead_on = relax_goal(s, node->sets, others),
       is_full = node->depth == s->planner->max_length;
  node->estimate = may_lead_on ? gather_relaxed_plan(s, node->sets, helpful) : 0;
  s->was_cut_short |= may_lead_on && is_full;
  for (uint32_t i = 0; i < s->action_words; i++) {
    others[i] = may_lead_on && !is_full ? others[i] : 0;
    helpful[i] &= others[i];
    others[i] &= ~helpful[i];
  }
  node->same_bucket = *bucket;
  rank_node(s, s->count);
  *bucket = (uint16_t)++s->count;
}

static uint32_t draw_below(greedy *s, uint32_t count) {
  return myr_pick(s->random = myr_mix(s->random, count), count);
}

/* The newest of the best, or any that is open. MYR_NONE if none is. */
static uint32_t choose_node(greedy *s, bool at_random) {
  uint32_t best = 0, first = at_random ? draw_below(s, s->count) : 0;
  for (uint32_t i = first; at_random && i < s->count; i++)
    if (s->ranks[i] != RANK_OF_CLOSED)
      return i;
  float least = RANK_OF_CLOSED;
  for (uint32_t i = s->count; i--;)
    if (s->ranks[i] < least) {
      least = s->ranks[i];
      best = i;
    }
  return least == RANK_OF_CLOSED ? MYR_NONE : best;
}

static uint32_t take_action(greedy *s, uint32_t index, bool at_random) {
  uint64_t *untried = untried_of(s, greedy_node_at(s, index), true);
  uint32_t helpful = count_members(untried, s->action_words), taken = 0,
           nth = draw_below(s, helpful && !at_random ? helpful
                                                     : count_members(untried, 2 * s->action_words));
  MYR_EACH_MEMBER (place, untried, 2 * s->action_words)
    taken = nth-- ? taken : place;
  untried[taken / 64] ^= 1ULL << taken % 64;
  rank_node(s, index);
  return taken < s->action_words * 64 ? taken : taken - s->action_words * 64;
}

/* Where it finds a plan, that ends at the node after the last. */
static myr_search_end explore(greedy *s, uint32_t *nodes) {
  enum { ODDS = 1024 };
  uint32_t allowance = *nodes, share = draw_below(s, ODDS); /* mostly small */
  share = share * share / ODDS * share / ODDS / 2 + 1;
  for (*nodes = 0; *nodes < allowance; keep_node(s)) {
    bool at_random = draw_below(s, ODDS) < share;
    uint32_t parent = choose_node(s, at_random);
    if (parent == MYR_NONE)
      return s->was_cut_short ? MYR_SEARCH_TOO_LONG : MYR_SEARCH_IMPOSSIBLE;
    greedy_node *node = memcpy(greedy_node_at(s, s->count), greedy_node_at(s, parent),
                               greedy_node_size(s->planner));
    node->parent = (uint16_t)parent;
    node->action = (uint8_t)take_action(s, parent, at_random);
    node->depth++;
    ++*nodes;
    myr_apply_action(s->planner, node->action, node->sets);
    if (holds_all(node->sets, s->want, s->words))
      return MYR_SEARCH_FOUND;
  }
  return MYR_SEARCH_OVER_BUDGET;
}

/* Drops a step, with any that then lack what they need, if the rest still meet the goal. */
static bool drop_step(const greedy *s, myr_action_list *list, uint32_t step) {
  uint64_t literals[MYR_MAX_LITERAL_WORDS];
  myr_action_list rest = {0};
  memcpy(literals, greedy_node_at(s, 0)->sets, s->words * sizeof *literals);
  for (uint32_t i = 0; i < list->length; i++)
    if (i != step && holds_all(literals, needs_of(s, list->actions[i]), s->words))
      myr_apply_action(s->planner, rest.actions[rest.length++] = list->actions[i], literals);
  bool is_enough = holds_all(literals, s->want, s->words);
  *list = is_enough ? rest : *list;
  return is_enough;
}

static void list_plan(const greedy *s, myr_action_list *list) {
  const greedy_node *node = greedy_node_at(s, s->count);
  for (list->length = node->depth; node->depth; node = greedy_node_at(s, node->parent))
    list->actions[node->depth - 1] = node->action;
  for (uint32_t step = 0; step < list->length;)
    step += !drop_step(s, list, step);
  for (uint32_t i = 0; i < list->length; i++)
    list->cost += s->prices[list->actions[i]];
}

static void study_actions(greedy *s) {
  s->least_price = MYR_VERY_LARGE;
  for (uint32_t action = 0; action < s->planner->step_count; action++) {
    float price = s->prices[action] =
        myr_clamp(myr_value(s->p->d, s->planner->costs[action]), 0, MYR_VERY_LARGE);
    s->least_price = price > 0 ? myr_min(s->least_price, price) : s->least_price;
    MYR_EACH_MEMBER (literal, needs_of(s, action), s->words)
      myr_add_member(s->needers + (size_t)literal * s->action_words, action);
  }
}

myr_search_end myr_search_greedily(const myr_planning *p, const uint64_t *want, const uint64_t *now,
                                   uint32_t *nodes, myr_action_list *list) {
  const myr_planner *planner = p->planner;
  greedy *s = memset(myr_search_room(p->d->room), 0, sizeof *s + needers_size(planner));
  s->p = p;
  s->planner = planner;
  s->want = want;
  s->words = planner->words;
  s->action_words = action_words_of(planner);
  s->nodes = (char *)s->needers + needers_size(planner);
  for (int i = 0; i < 2; i++) /* a draw has 24 bits */
    s->random =
        s->random << 24 | (uint32_t)(myr_draw_for(p->d, myr_node_of(p->d, p->node)) * (1 << 24));
  study_actions(s);
  greedy_node *root = memset(s->nodes, 0, sizeof *root);
  memcpy(root->sets, now, s->words * sizeof *now);
  keep_node(s);
  myr_search_end end = explore(s, nodes);
  if (end == MYR_SEARCH_FOUND)
    list_plan(s, list);
  return end;
}
