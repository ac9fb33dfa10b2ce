/* The cheapest plan for a goal: A* backwards from it, over the sets of literals still to be made
 * true (Orkin, "Three States and a Plan", 2006).
 *
 * The estimate never errs high. An action's cost is shared among the literals that it gives (Karpas
 * and Domshlak, "Cost-Optimal Planning with Landmarks", 2009), so it can add up what must be spent
 * on different literals: on the landmarks, which every plan makes true at some point, or on
 * subgoals whose ways have nothing in common. A node stores only its best successor each time it
 * comes up (Yoshizumi, Miura and Ishida, "A* with Partial Expansion", 2000), so that many actions
 * do not fill the budget. All memory is on the stack. */
#include "base/hash.h"
#include "brain/planner.h"

/* Costs are integers, so that ties are exact. SHARES divides by every count up to 8. */
enum { COST_STEPS = 65536, SHARES = 840, BUCKET_BITS = 7, WORDS = MYR_MAX_LITERAL_WORDS };
#define NEVER UINT64_MAX
#define FALSE_BITS 0x5555555555555555ULL

typedef struct search_node {
  uint64_t total; /* the estimate through it, or through its next successor once expanded */
  uint64_t spent;
  uint64_t key; /* its set, or a hash of a wider one */
  uint16_t parent, same_bucket;
  uint16_t next_successor; /* plus one; 0 until expanded */
  uint8_t action, depth;
} search_node;

typedef struct search {
  const myr_planning *p;
  const myr_planner *planner;
  const uint64_t *now, *want;
  search_node *nodes;
  uint16_t *heap;
  uint32_t count, heap_count, allowance;
  bool was_cut_short; /* by max_steps */
  uint64_t studied[WORDS];
  uint64_t priced[MYR_MAX_ACTIONS / 64];
  uint16_t buckets[1 << BUCKET_BITS]; /* plus one */
  /* Filled as needed. Of each fact, only the literal that is false now has entries. */
  uint64_t prices[MYR_MAX_ACTIONS];
  uint64_t shares[MYR_MAX_PLAN_FACTS]; /* the least of an action that gives it */
  uint64_t bounds[MYR_MAX_PLAN_FACTS]; /* the least that making it true spends on its ways */
  uint64_t landmarks[MYR_MAX_PLAN_FACTS * WORDS];
  uint64_t ways[MYR_MAX_PLAN_FACTS * WORDS]; /* every literal that making it true might take */
} search;

/* In 1 / COST_STEPS. */
static MYR_FORCE_INLINE uint64_t price_of(search *s, uint32_t action) {
  if (!(s->priced[action / 64] >> action % 64 & 1)) {
    float cost = myr_clamp(myr_value(s->p->d, s->planner->costs[action]), 0, MYR_VERY_LARGE);
    s->prices[action] = (uint64_t)(int64_t)(cost * COST_STEPS);
    s->priced[action / 64] |= 1ULL << action % 64;
  }
  return s->prices[action];
}

static void study_narrow(search *s, uint32_t literal);
static void study_wide(search *s, uint32_t literal);

/* The same for a set as `search` has for a literal. */
typedef struct outlook {
  uint64_t landmarks[WORDS], ways[WORDS];
} outlook;

static MYR_FORCE_INLINE uint64_t add_shares(const search *s, uint64_t literals, uint32_t word) {
  uint64_t sum = 0;
  for (; literals; literals &= literals - 1)
    sum += s->shares[word * 32 + myr_lowest_bit(literals) / 2];
  return sum;
}

/* Gives NEVER if one of the literals can never be made true. */
static MYR_FORCE_INLINE uint64_t estimate(search *s, const uint64_t *set, outlook *out,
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
      const uint64_t *ways = &s->ways[(size_t)fact * words];
      uint64_t overlap = 0;
      for (uint32_t i = 0; i < words; i++) {
        out->landmarks[i] |= s->landmarks[fact * words + i];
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

static MYR_FORCE_INLINE uint64_t share_of(search *s, uint32_t action, uint32_t words) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < words; i++)
    for (uint64_t left = s->planner->gives[action * words + i] & s->planner->wanted[i] & ~s->now[i];
         left; left &= left - 1)
      count++;
  return price_of(s, action) * (count > 1 ? SHARES / count : SHARES);
}

/* A literal's landmarks are itself, and those that all its givers' needs have in common. One that
 * is met again while being studied counts as free, which errs low. */
static MYR_FORCE_INLINE void study(search *s, uint32_t literal, uint32_t words) {
  const myr_planner *planner = s->planner;
  size_t fact = literal / 2;
  uint64_t *landmarks = &s->landmarks[fact * words], *ways = &s->ways[fact * words];
  uint64_t least_share = NEVER, bound = NEVER;
  outlook all, one;
  for (uint32_t i = 0; i < words; i++) {
    all.ways[i] = landmarks[i] = ways[i] = (uint64_t)(i == literal / 64) << literal % 64;
    all.landmarks[i] = ~0ULL;
    s->studied[i] |= ways[i];
  }
  s->shares[fact] = s->bounds[fact] = 0;
  for (uint32_t at = planner->first_giver[literal]; at < planner->first_giver[literal + 1]; at++) {
    uint32_t action = planner->givers[at];
    uint64_t rest = myr_is_barred(s->p, action)
                        ? NEVER
                        : estimate(s, planner->needs + (size_t)action * words, &one, words);
    if (rest == NEVER)
      continue;
    for (uint32_t i = 0; i < words; i++) {
      all.landmarks[i] &= one.landmarks[i];
      all.ways[i] |= one.ways[i];
    }
    uint64_t share = share_of(s, action, words);
    least_share = share < least_share ? share : least_share;
    bound = share + rest < bound ? share + rest : bound;
  }
  s->bounds[fact] = bound;
  s->shares[fact] = bound == NEVER ? 0 : least_share;
  for (uint32_t i = 0; bound != NEVER && i < words; i++) {
    landmarks[i] |= all.landmarks[i];
    ways[i] = all.ways[i];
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
  return !(clashes & FALSE_BITS);
}

static MYR_FORCE_INLINE void set_of(const search *s, const search_node *node, uint64_t *set,
                                    uint32_t words) {
  uint8_t actions[MYR_MAX_PLAN_STEPS];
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

static void push(search *s, uint32_t node) {
  uint32_t at = s->heap_count++;
  for (; at && goes_before(s, node, s->heap[(at - 1) / 2]); at = (at - 1) / 2)
    s->heap[at] = s->heap[(at - 1) / 2];
  s->heap[at] = (uint16_t)node;
}

static uint32_t pop(search *s) {
  uint32_t top = s->heap[0], last = s->heap[--s->heap_count], at = 0;
  for (uint32_t child; (child = at * 2 + 1) < s->heap_count; at = child) {
    child += child + 1 < s->heap_count && goes_before(s, s->heap[child + 1], s->heap[child]);
    if (goes_before(s, last, s->heap[child]))
      break;
    s->heap[at] = s->heap[child];
  }
  s->heap[at] = (uint16_t)last;
  return top;
}

typedef enum storing { STORED, OUTDONE, NO_ROOM } storing;

/* A dearer way to the same set is still worth keeping if it has more steps to spare. */
static MYR_FORCE_INLINE storing store(search *s, search_node node, const uint64_t *set,
                                      uint32_t words) {
  node.key = set[0];
  for (uint32_t i = 1; i < words; i++)
    node.key = myr_mix(myr_mix(node.key, i), set[i]);
  uint16_t *bucket = &s->buckets[node.key * 0x9e3779b97f4a7c15ULL >> (64 - BUCKET_BITS)];
  for (uint32_t at = *bucket; at; at = s->nodes[at - 1].same_bucket) {
    const search_node *old = &s->nodes[at - 1];
    if (old->key == node.key && old->spent <= node.spent && old->depth <= node.depth)
      return OUTDONE;
  }
  if (s->count == s->allowance)
    return NO_ROOM;
  node.same_bucket = *bucket;
  s->nodes[s->count++] = node;
  *bucket = (uint16_t)s->count;
  return STORED;
}

typedef struct successors {
  uint32_t count;
  uint8_t actions[MYR_MAX_ACTIONS];
  uint64_t totals[MYR_MAX_ACTIONS]; /* NEVER once taken */
} successors;

/* Later facts come first, so that a plan serves the goal's facts in the order written. */
static MYR_FORCE_INLINE void list_successors(search *s, const search_node *node,
                                             const uint64_t *set, successors *list,
                                             uint32_t words) {
  const myr_planner *planner = s->planner;
  uint64_t seen[MYR_MAX_ACTIONS / 64], before[WORDS];
  outlook unused;
  memcpy(seen, s->p->barred, sizeof seen);
  list->count = 0;
  for (uint32_t word = words; word--;)
    for (uint64_t left = set[word]; left;) {
      uint32_t bit = myr_highest_bit(left);
      const uint32_t *span = &planner->first_giver[word * 64 + bit];
      left ^= 1ULL << bit;
      for (uint32_t at = span[0]; at < span[1]; at++) {
        uint32_t action = planner->givers[at];
        if (seen[action / 64] >> action % 64 & 1)
          continue;
        seen[action / 64] |= 1ULL << action % 64;
        uint64_t rest =
            regress(s, set, action, before, words) ? estimate(s, before, &unused, words) : NEVER;
        if (rest == NEVER)
          continue;
        uint64_t total = node->spent + price_of(s, action) * SHARES + rest;
        bool is_taken =
            node->next_successor && total < node->total + (list->count + 1 < node->next_successor);
        list->actions[list->count] = (uint8_t)action;
        list->totals[list->count++] = is_taken ? NEVER : total;
      }
    }
}

static MYR_FORCE_INLINE uint32_t cheapest(const successors *list) {
  uint32_t best = MYR_NONE;
  uint64_t least = NEVER;
  for (uint32_t i = 0; i < list->count; i++) {
    best = list->totals[i] < least ? i : best;
    least = list->totals[i] < least ? list->totals[i] : least;
  }
  return best;
}

/* Stores the node's best successor, and queues the node again if it has more. */
static MYR_FORCE_INLINE storing expand(search *s, uint32_t index, const uint64_t *set,
                                       uint32_t words) {
  search_node *node = &s->nodes[index];
  successors list;
  storing outcome = OUTDONE;
  list_successors(s, node, set, &list, words);
  uint32_t best = cheapest(&list);
  for (; outcome == OUTDONE && best != MYR_NONE; best = cheapest(&list)) {
    uint64_t before[WORDS];
    uint8_t action = list.actions[best];
    regress(s, set, action, before, words);
    outcome = store(s,
                    (search_node){.total = list.totals[best],
                                  .spent = node->spent + s->prices[action] * SHARES,
                                  .parent = (uint16_t)index,
                                  .action = action,
                                  .depth = (uint8_t)(node->depth + 1)},
                    before, words);
    list.totals[best] = NEVER;
  }
  if (best != MYR_NONE) {
    node->total = list.totals[best];
    node->next_successor = (uint16_t)(best + 1);
    push(s, index);
  }
  return outcome;
}

/* Sets `found` to the node whose set holds now. */
static MYR_FORCE_INLINE myr_search_end run_search(search *s, uint32_t *found, uint32_t words) {
  storing last = store(s, (search_node){0}, s->want, words);
  while (last != NO_ROOM) {
    uint32_t index = s->count - 1;
    if (last != STORED && !s->heap_count)
      return s->was_cut_short ? MYR_SEARCH_TOO_LONG : MYR_SEARCH_IMPOSSIBLE;
    if (last != STORED || (s->heap_count && goes_before(s, s->heap[0], index))) {
      if (last == STORED)
        push(s, index);
      index = pop(s);
    }
    uint64_t set[WORDS], lacking = 0;
    set_of(s, &s->nodes[index], set, words);
    for (uint32_t i = 0; i < words; i++)
      lacking |= set[i] & ~s->now[i];
    *found = index;
    if (!lacking)
      return MYR_SEARCH_FOUND;
    bool is_full = s->nodes[index].depth == s->planner->max_steps;
    s->was_cut_short |= is_full;
    last = is_full ? OUTDONE : expand(s, index, set, words);
  }
  return MYR_SEARCH_OVER_BUDGET;
}

static myr_search_end search_in(search *s, uint32_t goal, myr_course *course) {
  uint32_t found = 0, words = s->planner->words;
  myr_search_end end = words == 1 ? run_search(s, &found, 1) : run_search(s, &found, words);
  float cost = 0;
  if (end == MYR_SEARCH_FOUND) {
    const search_node *node = &s->nodes[found];
    cost = (float)((double)(int64_t)node->spent / ((double)COST_STEPS * SHARES));
    course->head = (myr_plan_state){.goal = (uint16_t)goal, .length = node->depth};
    for (uint16_t *step = course->steps; node->depth; node = &s->nodes[node->parent])
      *step++ = s->planner->steps[node->action];
  }
  return myr_end_search(s->p, goal, end, s->count, cost);
}

/* Each size has its own frame, so that only a brain that asks for more nodes needs more stack. */
#define SEARCH_WITH_ROOM_FOR(name, capacity)                                                       \
  static MYR_NEVER_INLINE myr_search_end name(search *s, uint32_t goal, myr_course *course) {      \
    search_node nodes[capacity];                                                                   \
    uint16_t heap[capacity];                                                                       \
    s->nodes = nodes;                                                                              \
    s->heap = heap;                                                                                \
    myr_search_end end = search_in(s, goal, course);                                               \
    s->nodes = NULL;                                                                               \
    s->heap = NULL;                                                                                \
    return end;                                                                                    \
  }
SEARCH_WITH_ROOM_FOR(search_usual, MYR_USUAL_PLAN_NODES)
SEARCH_WITH_ROOM_FOR(search_large, MYR_MAX_PLAN_NODES)

myr_search_end myr_search_plan(const myr_planning *p, uint32_t goal, const uint64_t *now,
                               myr_course *course) {
  search s; /* large, so only its head is set */
  memset(&s, 0, offsetof(search, prices));
  s.p = p;
  s.planner = p->planner;
  s.now = now;
  s.want = p->planner->wants + (size_t)myr_node_of(p->d, goal)->place * p->planner->words;
  s.allowance = myr_search_allowance(p);
  return (s.allowance <= MYR_USUAL_PLAN_NODES ? search_usual : search_large)(&s, goal, course);
}
