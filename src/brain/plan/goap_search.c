/* The cheapest plan for a goal: A* backwards from it, over the sets of literals still to be made
 * true (Orkin, "Three States and a Plan", 2006).
 *
 * The estimate never errs high. An action's cost is shared among the literals that it gives (Karpas
 * and Domshlak, "Cost-Optimal Planning with Landmarks", 2009), so it can add up what must be spent
 * on different literals: on the landmarks, which every plan makes true at some point, or on
 * subgoals whose ways have nothing in common. A node stores one successor at a time, and only those
 * whose estimate is the lowest in the search (Yoshizumi, Miura and Ishida, "A* with Partial
 * Expansion", 2000), so that many actions do not fill the budget.  */
#include "base/hash.h"
#include "brain/plan/planner.h"

/* Costs are integers, so that ties are exact. SHARES divides by every count up to 8. */
enum {
  COST_STEPS = 65536,
  SHARES = 840,
  BUCKET_BITS = 9,
  FEW = 16,
  PASSES_A_NODE = 4,
  WORDS = MYR_MAX_LITERAL_WORDS
};
#define NEVER UINT64_MAX

/* A node is expanded in passes over its successors, each of which takes those with one estimate. */
typedef struct search_node {
  uint64_t total;      /* the estimate that this pass takes */
  uint64_t next_total; /* the least above it, so far */
  uint64_t spent;
  uint64_t key; /* its set, or a hash of a wider one */
  uint16_t parent, same_bucket;
  uint16_t passed; /* successors, in this pass */
  uint8_t action, depth;
  bool is_first_pass; /* which also takes any lower estimate */
} search_node;

/* Of a literal or a set: those that every plan for it makes true, and all that one might. */
typedef struct outlook {
  uint64_t landmarks[WORDS], ways[WORDS];
} outlook;

/* A literal whose givers are being looked through. */
typedef struct inquiry {
  uint32_t literal, giver;
  uint64_t least_share, bound;
  outlook all;
} inquiry;

/* Its room goes on with the arrays that it points to. */
typedef struct search {
  myr_planning *p;
  const myr_planner *planner;
  const uint64_t *now, *want;
  search_node *nodes;
  uint16_t *heap;
  uint32_t count, allowance;
  uint32_t heap_count, sifted; /* those from `sifted` on are not in their places yet */
  uint32_t passes;
  bool was_cut_short; /* by max_length */
  uint64_t studied[WORDS];
  uint64_t priced[MYR_MAX_ACTIONS / 64];
  uint16_t
      buckets[1 << BUCKET_BITS]; /* plus one; until there are FEW nodes, only the first is used */
  /* Filled as needed. Of each fact, only the literal that is false now has entries. */
  uint64_t prices[MYR_MAX_ACTIONS];
  uint64_t shares[MYR_MAX_PLAN_FACTS]; /* the least of an action that gives it */
  uint64_t bounds[MYR_MAX_PLAN_FACTS]; /* the least that making it true spends on its ways */
  inquiry *inquiries;                  /* a stack, with room for every fact */
  uint64_t outlooks[]; /* for each fact, `words` of landmarks and then as many of ways */
} search;

static size_t outlook_words(const myr_planner *planner) {
  return (size_t)planner->fact_count * planner->words * 2;
}

uint32_t myr_plan_search_size(const myr_planner *planner) {
  uint32_t size = (uint32_t)(sizeof(search) + outlook_words(planner) * sizeof(uint64_t) +
                             planner->fact_count * sizeof(inquiry) +
                             planner->max_nodes * (sizeof(search_node) + sizeof(uint16_t)));
  return planner->goes_on ? myr_max_u32(size, myr_max_u32(myr_mutex_search_size(planner),
                                                          myr_greedy_search_size(planner)))
                          : size;
}

static MYR_FORCE_INLINE uint64_t *landmarks_of(search *s, size_t fact, uint32_t words) {
  return s->outlooks + fact * words * 2;
}

static MYR_FORCE_INLINE uint64_t *ways_of(search *s, size_t fact, uint32_t words) {
  return landmarks_of(s, fact, words) + words;
}

uint64_t myr_price_of_cost(float cost) {
  return (uint64_t)(int64_t)(myr_clamp(cost, 0, MYR_VERY_LARGE) * COST_STEPS);
}

static MYR_FORCE_INLINE uint64_t price_of(search *s, uint32_t action) {
  if (s->planner->fixed_prices[action] != MYR_PRICE_VARIES)
    return s->planner->fixed_prices[action];
  if (!(s->priced[action / 64] >> action % 64 & 1)) {
    s->prices[action] = myr_price_of_cost(myr_value(s->p->d, s->planner->costs[action]));
    s->priced[action / 64] |= 1ULL << action % 64;
  }
  return s->prices[action];
}

static void study_narrow(search *s, uint32_t literal);
static void study_wide(search *s, uint32_t literal);

static MYR_FORCE_INLINE uint64_t add_shares(const search *s, uint64_t literals, uint32_t word) {
  uint64_t sum = 0;
  for (; literals; literals &= literals - 1)
    sum += s->shares[word * 32 + myr_lowest_bit(literals) / 2];
  return sum;
}

static MYR_FORCE_INLINE uint64_t estimate_many(search *s, const uint64_t *set, outlook *out,
                                               uint32_t words) {
  uint64_t counted[WORDS], apart = 0, together = 0, overlaps = 0;
  for (uint32_t i = 0; i < words; i++)
    out->landmarks[i] = out->ways[i] = counted[i] = 0;
  for (uint32_t word = 0; word < words; word++)
    for (uint64_t left = set[word] & ~s->now[word]; left; left &= left - 1) {
      uint32_t bit = myr_lowest_bit(left), fact = word * 32 + bit / 2;
      if (!(s->studied[word] >> bit & 1))
        (words == 1 ? study_narrow : study_wide)(s, word * 64 + bit);
      if (s->bounds[fact] == NEVER)
        return NEVER;
      const uint64_t *ways = ways_of(s, fact, words);
      uint64_t overlap = 0;
      for (uint32_t i = 0; i < words; i++) {
        out->landmarks[i] |= landmarks_of(s, fact, words)[i];
        out->ways[i] |= ways[i];
        overlap |= counted[i] & ways[i];
      }
      for (uint32_t i = 0; !overlap && i < words; i++)
        counted[i] |= ways[i];
      apart += overlap ? 0 : s->bounds[fact];
      overlaps |= overlap;
    }
  for (uint32_t i = 0; overlaps && i < words; i++) {
    uint64_t others = add_shares(s, out->landmarks[i] & ~counted[i], i);
    apart += others;
    together += others + add_shares(s, out->landmarks[i] & counted[i], i);
  }
  return apart > together ? apart : together;
}

static MYR_NEVER_INLINE uint64_t estimate_many_narrow(search *s, uint64_t set, outlook *out) {
  return estimate_many(s, &set, out, 1);
}

/* Gives NEVER if one of the literals can never be made true. Most sets lack one at most. */
static MYR_FORCE_INLINE uint64_t estimate(search *s, const uint64_t *set, outlook *out,
                                          uint32_t words) {
  if (words > 1)
    return estimate_many(s, set, out, words);
  uint64_t lacking = set[0] & ~s->now[0];
  if (lacking & (lacking - 1))
    return estimate_many_narrow(s, set[0], out);
  if (!lacking) {
    out->landmarks[0] = out->ways[0] = 0;
    return 0;
  }
  uint32_t literal = myr_lowest_bit(lacking);
  if (!(s->studied[0] & lacking))
    study_narrow(s, literal);
  out->landmarks[0] = *landmarks_of(s, literal / 2, 1);
  out->ways[0] = *ways_of(s, literal / 2, 1);
  return s->bounds[literal / 2];
}

static MYR_FORCE_INLINE uint64_t share_of(search *s, uint32_t action, uint32_t words) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < words; i++)
    for (uint64_t left = s->planner->gives[action * words + i] & s->planner->wanted[i] & ~s->now[i];
         left; left &= left - 1)
      count++;
  return price_of(s, action) * (count > 1 ? SHARES / count : SHARES);
}

/* The first literal that an estimate of the set would have to study, or MYR_NONE. */
static MYR_FORCE_INLINE uint32_t first_unstudied(const search *s, const uint64_t *set,
                                                 uint32_t words) {
  for (uint32_t word = 0; word < words; word++)
    for (uint64_t left = set[word] & ~s->now[word]; left; left &= left - 1) {
      uint32_t bit = myr_lowest_bit(left);
      if (!(s->studied[word] >> bit & 1))
        return word * 64 + bit;
      if (s->bounds[word * 32 + bit / 2] == NEVER)
        return MYR_NONE;
    }
  return MYR_NONE;
}

/* One that is met again while being studied counts as free, which errs low. */
static MYR_FORCE_INLINE void open_inquiry(search *s, inquiry *in, uint32_t literal,
                                          uint32_t words) {
  size_t fact = literal / 2;
  in->literal = literal;
  in->giver = s->planner->first_giver[literal];
  in->least_share = in->bound = NEVER;
  for (uint32_t i = 0; i < words; i++) {
    uint64_t itself = (uint64_t)(words == 1 || i == literal / 64) << literal % 64;
    in->all.ways[i] = landmarks_of(s, fact, words)[i] = ways_of(s, fact, words)[i] = itself;
    in->all.landmarks[i] = ~0ULL;
    s->studied[i] |= itself;
  }
  s->shares[fact] = s->bounds[fact] = 0;
}

static MYR_FORCE_INLINE void weigh_giver(search *s, inquiry *in, uint32_t action, uint32_t words) {
  outlook one;
  uint64_t rest = estimate(s, s->planner->needs + (size_t)action * words, &one, words);
  if (rest == NEVER)
    return;
  for (uint32_t i = 0; i < words; i++) {
    in->all.landmarks[i] &= one.landmarks[i];
    in->all.ways[i] |= one.ways[i];
  }
  uint64_t share = share_of(s, action, words);
  in->least_share = share < in->least_share ? share : in->least_share;
  in->bound = share + rest < in->bound ? share + rest : in->bound;
}

/* A literal's landmarks are itself, and those that all its givers' needs have in common. */
static MYR_FORCE_INLINE void close_inquiry(search *s, const inquiry *in, uint32_t words) {
  size_t fact = in->literal / 2;
  s->bounds[fact] = in->bound;
  s->shares[fact] = in->bound == NEVER ? 0 : in->least_share;
  for (uint32_t i = 0; in->bound != NEVER && i < words; i++) {
    landmarks_of(s, fact, words)[i] |= in->all.landmarks[i];
    ways_of(s, fact, words)[i] = in->all.ways[i];
  }
}

/* What a giver needs is studied before it is weighed, so its estimate never calls back here. */
static MYR_FORCE_INLINE void study(search *s, uint32_t literal, uint32_t words) {
  const myr_planner *planner = s->planner;
  inquiry *in = s->inquiries;
  for (open_inquiry(s, in, literal, words);;) {
    if (in->giver == planner->first_giver[in->literal + 1]) {
      close_inquiry(s, in, words);
      if (in == s->inquiries)
        return;
      in--;
    }
    uint32_t action = planner->givers[in->giver];
    if (!myr_is_excluded(s->p, action)) {
      literal = first_unstudied(s, planner->needs + (size_t)action * words, words);
      if (literal != MYR_NONE) {
        open_inquiry(s, ++in, literal, words);
        continue;
      }
      weigh_giver(s, in, action, words);
    }
    in->giver++;
  }
}

static void study_narrow(search *s, uint32_t literal) {
  study(s, literal, 1);
}

static void study_wide(search *s, uint32_t literal) {
  study(s, literal, s->planner->words);
}

/* What must hold before the action for `after` to hold after it. False if nothing would do. */
static MYR_FORCE_INLINE bool regress(const search *s, const uint64_t *after, uint32_t action,
                                     uint64_t *before, uint32_t words) {
  uint64_t clashes = 0;
  for (uint32_t i = 0; i < words; i++) {
    uint64_t gives = s->planner->gives[action * words + i], both = after[i] | gives;
    before[i] = (after[i] & ~gives) | s->planner->needs[action * words + i];
    clashes |= (both & both >> 1) | (before[i] & before[i] >> 1);
  }
  return !(clashes & MYR_FALSE_BITS);
}

static MYR_FORCE_INLINE void set_of(const search *s, const search_node *node, uint64_t *set,
                                    uint32_t words) {
  uint8_t actions[MYR_LONGEST_PLAN];
  uint32_t count = 0;
  for (uint32_t i = 0; i < words; i++)
    set[i] = words == 1 ? node->key : s->want[i];
  for (; words > 1 && node->depth; node = &s->nodes[node->parent])
    actions[count++] = node->action;
  while (count)
    regress(s, set, actions[--count], set, words);
}

/* Of two that tie, the newer goes first, which takes the search straight down. */
static bool goes_before(const search *s, uint32_t a, uint32_t b) {
  return s->nodes[a].total < s->nodes[b].total || (s->nodes[a].total == s->nodes[b].total && a > b);
}

/* Sifting is left to `pop`, as many searches go straight down and never come back. */
static void push_open(search *s, uint32_t node) {
  s->heap[s->heap_count++] = (uint16_t)node;
}

static void sift_up(search *s, uint32_t at) {
  uint16_t node = s->heap[at];
  for (; at && goes_before(s, node, s->heap[(at - 1) / 2]); at = (at - 1) / 2)
    s->heap[at] = s->heap[(at - 1) / 2];
  s->heap[at] = node;
}

static uint32_t pop(search *s) {
  while (s->sifted < s->heap_count)
    sift_up(s, s->sifted++);
  s->sifted = --s->heap_count;
  uint32_t top = s->heap[0], last = s->heap[s->heap_count], at = 0;
  for (uint32_t child; (child = at * 2 + 1) < s->heap_count; at = child) {
    child += child + 1 < s->heap_count && goes_before(s, s->heap[child + 1], s->heap[child]);
    if (goes_before(s, last, s->heap[child]))
      break;
    s->heap[at] = s->heap[child];
  }
  s->heap[at] = (uint16_t)last;
  return top;
}

typedef enum storing { STORED, PASSED_OVER, NO_ROOM } storing;

static uint16_t *bucket_of(search *s, uint64_t key) {
  return &s->buckets[s->count < FEW ? 0 : key * 0x9e3779b97f4a7c15ULL >> (64 - BUCKET_BITS)];
}

static void spread_buckets(search *s) {
  memset(s->buckets, 0, sizeof s->buckets);
  for (uint32_t i = 0; i < s->count; i++) {
    uint16_t *bucket = bucket_of(s, s->nodes[i].key);
    s->nodes[i].same_bucket = *bucket;
    *bucket = (uint16_t)(i + 1);
  }
}

/* A dearer way to the same set is still worth keeping if it has more steps to spare. */
static MYR_FORCE_INLINE storing store(search *s, search_node node, const uint64_t *set,
                                      uint32_t words) {
  node.key = set[0];
  for (uint32_t i = 1; i < words; i++)
    node.key = myr_mix(myr_mix(node.key, i), set[i]);
  uint16_t *bucket = bucket_of(s, node.key);
  /* Among a few nodes a repeat does no harm, unless it is free and so could pad the plan. */
  bool may_repeat = s->count < FEW && s->count && node.spent > s->nodes[node.parent].spent;
  for (uint32_t at = may_repeat ? 0 : *bucket; at; at = s->nodes[at - 1].same_bucket) {
    const search_node *old = &s->nodes[at - 1];
    if (old->key == node.key && old->spent <= node.spent && old->depth <= node.depth)
      return PASSED_OVER;
  }
  if (s->count == s->allowance)
    return NO_ROOM;
  node.same_bucket = *bucket;
  s->nodes[s->count++] = node;
  *bucket = (uint16_t)s->count;
  if (s->count == FEW)
    spread_buckets(s);
  return STORED;
}

static MYR_FORCE_INLINE storing try_action(search *s, uint32_t index, const uint64_t *set,
                                           uint32_t action, uint32_t words) {
  search_node *node = &s->nodes[index];
  uint64_t before[WORDS];
  outlook unused;
  uint64_t rest =
      regress(s, set, action, before, words) ? estimate(s, before, &unused, words) : NEVER;
  if (rest == NEVER)
    return PASSED_OVER;
  uint64_t spent = node->spent + price_of(s, action) * SHARES, total = spent + rest;
  if (total > node->total && total < node->next_total)
    node->next_total = total;
  if (total > node->total || (total < node->total && !node->is_first_pass))
    return PASSED_OVER;
  return store(s,
               (search_node){node->total, NEVER, spent, 0, (uint16_t)index, 0, 0, (uint8_t)action,
                             (uint8_t)(node->depth + 1), true},
               before, words);
}

/* Goes on with the node's pass until a successor is stored. What is false now comes before what
 * might be undone, and later facts first, so that a plan serves a goal's in the order written. */
static MYR_FORCE_INLINE storing expand(search *s, uint32_t index, const uint64_t *set,
                                       uint32_t words) {
  const myr_planner *planner = s->planner;
  search_node *node = &s->nodes[index];
  uint64_t seen[MYR_MAX_ACTIONS / 64];
  uint32_t met = 0;
  memcpy(seen, s->p->excluded, sizeof seen);
  for (uint32_t turn = words * 2; turn--;) {
    uint32_t word = turn < words ? turn : turn - words;
    for (uint64_t left = set[word] & (turn < words ? s->now[word] : ~s->now[word]); left;) {
      uint32_t bit = myr_highest_bit(left);
      const uint32_t *span = &planner->first_giver[word * 64 + bit];
      left ^= 1ULL << bit;
      for (uint32_t at = span[0]; at < span[1]; at++) {
        uint32_t action = planner->givers[at];
        bool is_new = !(seen[action / 64] >> action % 64 & 1) && met++ >= node->passed;
        seen[action / 64] |= 1ULL << action % 64;
        storing outcome = is_new ? try_action(s, index, set, action, words) : PASSED_OVER;
        if (outcome == PASSED_OVER)
          continue;
        node->passed = (uint16_t)met;
        push_open(s, index);
        return outcome;
      }
    }
  }
  node->total = node->next_total;
  node->next_total = NEVER;
  node->passed = 0;
  node->is_first_pass = false;
  if (node->total != NEVER)
    push_open(s, index);
  return ++s->passes > s->allowance * PASSES_A_NODE ? NO_ROOM : PASSED_OVER;
}

/* Sets `found` to the node whose set holds now. One just stored is always the next to go. */
static MYR_FORCE_INLINE myr_search_end run_search(search *s, uint32_t *found, uint32_t words) {
  outlook unused;
  search_node goal = {estimate(s, s->want, &unused, words), NEVER, .is_first_pass = true};
  if (goal.total == NEVER)
    return MYR_SEARCH_IMPOSSIBLE;
  for (storing last = store(s, goal, s->want, words); last != NO_ROOM;) {
    if (last != STORED && !s->heap_count)
      return s->was_cut_short ? MYR_SEARCH_TOO_LONG : MYR_SEARCH_IMPOSSIBLE;
    *found = last == STORED ? s->count - 1 : pop(s);
    uint64_t set[WORDS], lacking = 0;
    set_of(s, &s->nodes[*found], set, words);
    for (uint32_t i = 0; i < words; i++)
      lacking |= set[i] & ~s->now[i];
    if (!lacking)
      return MYR_SEARCH_FOUND;
    bool is_full = s->nodes[*found].depth == s->planner->max_length;
    s->was_cut_short |= is_full;
    last = is_full ? PASSED_OVER : expand(s, *found, set, words);
  }
  s->count = s->allowance; /* also where it was the passes that ran out */
  return MYR_SEARCH_OVER_BUDGET;
}

static MYR_NEVER_INLINE myr_search_end settle_for_any(myr_planning *p, uint32_t goal,
                                                      const uint64_t *want, const uint64_t *now,
                                                      myr_plan_ref *plan) {
  uint32_t spent = p->planner->max_nodes, nodes = myr_search_allowance(p) - spent;
  if (myr_must_be_alone(p->d)) /* its random moves are each member's own */
    return MYR_SEARCH_PUT_OFF;
  if (myr_goal_is_ruled_out(p, want, now))
    return myr_end_search(p, goal, MYR_SEARCH_IMPOSSIBLE, spent, 0);
  myr_action_list list = {0};
  myr_search_end end = myr_search_greedily(p, want, now, &nodes, &list);
  plan->goal = goal;
  plan->length = myr_min_u32(list.length, p->planner->max_steps);
  for (uint32_t i = 0; i < plan->length; i++)
    plan->steps[i] = p->planner->steps[list.actions[i]];
  if (end == MYR_SEARCH_FOUND)
    myr_note(p->d, goal, "has too many ways to compare, so its plan may not be the cheapest");
  return myr_end_search(p, goal, end, spent + nodes, list.cost);
}

static myr_search_end search_in(search *s, uint32_t goal, myr_plan_ref *plan) {
  uint32_t found = 0, words = s->planner->words;
  myr_search_end end = words == 1 ? run_search(s, &found, 1) : run_search(s, &found, words);
  if (end == MYR_SEARCH_OVER_BUDGET && s->planner->goes_on && s->count == s->planner->max_nodes)
    return settle_for_any(s->p, goal, s->want, s->now, plan);
  float cost = 0;
  if (end == MYR_SEARCH_FOUND) {
    const search_node *node = &s->nodes[found];
    cost = (float)((double)(int64_t)node->spent / ((double)COST_STEPS * SHARES));
    plan->goal = goal;
    plan->length = myr_min_u32(node->depth, s->planner->max_steps);
    for (uint16_t *step = plan->steps, *last = step + plan->length; step < last;
         node = &s->nodes[node->parent])
      *step++ = s->planner->steps[node->action];
    if (s->was_cut_short)
      myr_note(s->p->d, goal, "may have a cheaper plan that has too many steps");
  }
  return myr_end_search(s->p, goal, end, s->count, cost);
}

myr_search_end myr_search_plan(myr_planning *p, uint32_t goal, const uint64_t *now,
                               myr_plan_ref *plan) {
  const myr_planner *planner = p->planner;
  search *s = myr_search_room(p->d->room); /* large, so only its head is set */
  s->inquiries = (inquiry *)(s->outlooks + outlook_words(planner));
  s->nodes = (search_node *)(s->inquiries + planner->fact_count);
  s->heap = (uint16_t *)(s->nodes + planner->max_nodes);
  memset(s->studied, 0, sizeof s->studied);
  memset(s->priced, 0, sizeof s->priced);
  s->count = s->heap_count = s->sifted = s->passes = s->buckets[0] = 0;
  s->was_cut_short = false;
  s->p = p;
  s->planner = planner;
  s->now = now;
  s->want = planner->wants + (size_t)myr_node_of(p->d, goal)->place * planner->words;
  s->allowance = myr_min_u32(myr_search_allowance(p), planner->max_nodes);
  return search_in(s, goal, plan);
}
