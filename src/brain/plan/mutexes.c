/* Showing that a goal has no plan, by finding which pairs of literals can never hold together
 * (Haslum and Geffner, "Admissible Heuristics for Optimal Planning", 2000). */
#include "brain/plan/planner.h"

typedef struct pairing {
  uint32_t words;
  uint64_t reached[MYR_MAX_LITERAL_WORDS];
  uint64_t companions[]; /* for each literal, the set of those that it may hold with */
} pairing;

uint32_t myr_mutex_search_size(const myr_planner *planner) {
  return (uint32_t)(sizeof(pairing) + sizeof(uint64_t) * planner->fact_count * 2 * planner->words);
}

static uint64_t *companions_of(pairing *s, size_t literal) {
  return s->companions + literal * s->words;
}

/* Whether all of `set` may hold at once. `beside` gets what else may hold then. */
static bool may_all_hold(pairing *s, const uint64_t *set, uint64_t *beside) {
  uint64_t lacking = 0;
  memcpy(beside, s->reached, sizeof s->reached);
  MYR_EACH_MEMBER (literal, set, s->words)
    for (uint32_t i = 0; i < s->words; i++)
      beside[i] &= companions_of(s, literal)[i];
  for (uint32_t i = 0; i < s->words; i++)
    lacking |= set[i] & ~beside[i];
  return !lacking;
}

/* Pairs each of `given` with each of `after`, and returns whether any pair is new. */
static bool add_pairs(pairing *s, const uint64_t *given, const uint64_t *after) {
  bool has_grown = false;
  MYR_EACH_MEMBER (literal, given, s->words) {
    uint64_t added[MYR_MAX_LITERAL_WORDS] = {0};
    for (uint32_t i = 0; i < s->words; i++)
      added[i] = after[i] & ~companions_of(s, literal)[i];
    MYR_EACH_MEMBER (other, added, s->words) {
      myr_add_member(companions_of(s, literal), other);
      myr_add_member(companions_of(s, other), literal);
      has_grown = true;
    }
    myr_add_member(s->reached, literal);
  }
  return has_grown;
}

bool myr_goal_is_ruled_out(const myr_planning *p, const uint64_t *want, const uint64_t *now) {
  const myr_planner *planner = p->planner;
  uint64_t after[MYR_MAX_LITERAL_WORDS];
  pairing *s = memset(myr_search_room(p->d->room), 0, myr_mutex_search_size(planner));
  s->words = planner->words;
  for (bool has_grown = add_pairs(s, now, now); has_grown;) {
    has_grown = false;
    for (uint32_t action = 0; action < planner->step_count; action++) {
      const uint64_t *gives = planner->gives + (size_t)action * s->words;
      if (myr_is_excluded(p, action) ||
          !may_all_hold(s, planner->needs + (size_t)action * s->words, after))
        continue;
      myr_apply_action(planner, action, after);
      has_grown |= add_pairs(s, gives, after);
    }
    if (may_all_hold(s, want, after))
      return false;
  }
  return true;
}
