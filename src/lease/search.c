/* Choosing a perch, a few scores at a time. */
#include "base/error.h"
#include "base/jobs.h"
#include "lease/perches.h"

#define LEAD_SECONDS 1.5F  /* it looks round where it will be, so that it has room to brake */
#define GLIDE_RATIO 2.0F   /* metres ahead for each that it must come down */
#define FIRST_REACH 6.0F   /* metres; doubled until there are enough candidates */
#define COMPANY_REACH 2.5F /* metres */

#define WEIGHT(member)                                                                             \
  MYR_FLOATS(myr_perch_wish, member, -MYR_MAX_PERCH_WEIGHT, MYR_MAX_PERCH_WEIGHT)
#define DISTANCE(member) MYR_FLOATS(myr_perch_wish, member, 0, MYR_MAX_COORDINATE)

const myr_field myr_wish_fields[] = {MYR_BYTES(myr_perch_wish, size),
                                     MYR_BYTES(myr_perch_wish, tags),
                                     DISTANCE(radius),
                                     DISTANCE(range),
                                     WEIGHT(nearness),
                                     WEIGHT(approach),
                                     WEIGHT(company),
                                     WEIGHT(safety),
                                     MYR_PLACE(myr_perch_wish, threat),
                                     DISTANCE(threat_range),
                                     DISTANCE(climb),
                                     MYR_BYTES(myr_perch_wish, unused),
                                     {0}};
const myr_field myr_search_fields[] = {MYR_WHOLE(myr_perch_search, rounds, MYR_PERCH_ROUNDS),
                                       MYR_PLACE(myr_perch_search, centre),
                                       MYR_FINITE(myr_perch_search, last_distance),
                                       MYR_BYTES(myr_perch_search, last_number),
                                       MYR_WHOLE(myr_perch_search, count, MYR_PERCH_CANDIDATES),
                                       MYR_WHOLE(myr_perch_search, scored, MYR_PERCH_CANDIDATES),
                                       MYR_BYTES(myr_perch_search, candidates),
                                       MYR_FINITE(myr_perch_search, scores),
                                       {0}};

void myr_perch_wish_init(myr_perch_wish *wish, size_t size) {
  myr_perch_wish full = {
      .radius = 0.15F, .range = 50, .nearness = 1, .approach = 1, .company = 0.5F, .safety = 2};
  myr_sized_write(wish, size, &full, sizeof full);
}

typedef struct seeker {
  const myr_perches *perches;
  const myr_perch_wish *wish;
  myr_vec3 position, velocity;
  myr_vec3 centre;
  myr_neighbour passed; /* the furthest of the last round */
  bool skips_excluded;  /* so that a full roost is gone through once, and not 12 at a time */
  uint32_t count;
  myr_neighbour nearest[MYR_PERCH_CANDIDATES];
} seeker;

static bool suits(const seeker *s, uint32_t number) {
  if (number >= s->perches->capacity || s->perches->leases.states[number] != MYR_LEASE_FREE)
    return false;
  const myr_perch *perch = &s->perches->perches[number];
  return myr_has_wanted_tag(s->wish, perch) && s->wish->radius <= perch->max_radius &&
         (s->wish->climb == 0 || fabsf(perch->position.y - s->position.y) <= s->wish->climb) &&
         myr_distance3_squared(perch->position, s->position) <= s->wish->range * s->wish->range;
}

static void offer(void *context, uint32_t number, float distance) {
  seeker *s = context;
  if ((s->count < MYR_PERCH_CANDIDATES || distance <= s->nearest[s->count - 1].distance) &&
      (distance > s->passed.distance ||
       (distance == s->passed.distance && number > s->passed.index)) &&
      suits(s, number) &&
      !(s->skips_excluded && myr_look_round_perch(s->perches, number, 0).is_excluded))
    myr_keep_nearest(s->nearest, &s->count, MYR_PERCH_CANDIDATES,
                     (myr_neighbour){number, distance});
}

static void find_nearest_perches(seeker *s, myr_vec3 centre) {
  s->centre = myr_is_position(centre) ? centre : s->position;
  float furthest = s->wish->range + myr_distance3(s->centre, s->position);
  float reach = myr_max(FIRST_REACH, s->passed.distance);
  do {
    reach = myr_min(reach * 2, furthest);
    s->count = 0;
    myr_each_perch_near(s->perches, s->centre, reach, offer, s);
  } while (s->count < MYR_PERCH_CANDIDATES && reach < furthest);
}

/* From high up the nearest are straight below, so it looks again where a glide would bring it. */
static void find_first(seeker *s) {
  myr_vec3 level = {s->velocity.x, 0, s->velocity.z};
  float lead = myr_min(myr_length3(level) * LEAD_SECONDS, s->wish->range / 2);
  find_nearest_perches(s, myr_add3(s->position, myr_with_length3(level, lead)));
  float drop = s->count ? s->position.y - s->perches->perches[s->nearest[0].index].position.y : 0;
  if (s->count < MYR_PERCH_CANDIDATES || lead == 0 || drop * GLIDE_RATIO <= lead)
    return;
  myr_vec3 glide = myr_with_length3(level, myr_min(drop * GLIDE_RATIO, s->wish->range * 0.7F));
  find_nearest_perches(s, myr_add3(s->position, (myr_vec3){glide.x, -drop, glide.z}));
}

static void gather_candidates(seeker *s, myr_perch_search *search) {
  s->passed = (myr_neighbour){search->last_number, search->rounds ? search->last_distance : -1};
  s->skips_excluded = search->rounds == MYR_PERCH_ROUNDS;
  if (search->rounds)
    find_nearest_perches(s, search->centre);
  else
    find_first(s);
  myr_neighbour last = s->nearest[s->count ? s->count - 1 : 0];
  *search = (myr_perch_search){myr_min_u32(search->rounds + 1, MYR_PERCH_ROUNDS), s->count,
                               .centre = s->centre, .last_distance = last.distance,
                               .last_number = last.index};
  for (uint32_t i = 0; i < s->count; i++)
    search->candidates[i] = s->nearest[i].index;
}

/* Each term is from 0 to 1. The best approach is straight on, and ends the way the perch faces. */
static float score(const seeker *s, uint32_t number, uint32_t company) {
  const myr_perch_wish *wish = s->wish;
  myr_vec3 at = s->perches->perches[number].position, offset = myr_sub3(at, s->position);
  myr_vec3 towards = myr_with_length3(offset, 1);
  float nearness = 1 - myr_length3(offset) / myr_max(wish->range, 1e-6F);
  float approach = (myr_dot3(towards, myr_with_length3(s->velocity, 1)) * 2 +
                    myr_dot3(towards, myr_facing_of(s->perches, number)) + 3) /
                   6;
  float danger =
      wish->threat_range > 0
          ? myr_max(1 - myr_distance3(at, wish->threat) / myr_max(wish->threat_range, 1e-6F), 0)
          : 0;
  return wish->nearness * nearness + wish->approach * approach +
         wish->company * (float)company / (float)(company + 1) + wish->safety * (1 - danger);
}

static void score_on(const seeker *s, myr_perch_search *search, uint32_t *scans) {
  for (; search->scored < search->count && *scans; search->scored++, --*scans) {
    uint32_t *number = &search->candidates[search->scored];
    myr_surroundings round = suits(s, *number)
                                 ? myr_look_round_perch(s->perches, *number, COMPANY_REACH)
                                 : (myr_surroundings){.is_excluded = true};
    if (round.is_excluded)
      *number = MYR_NONE;
    else
      search->scores[search->scored] = score(s, *number, round.company);
  }
}

static bool needs_a_round(const myr_perch_search *search) {
  for (uint32_t i = 0; i < search->count; i++)
    if (search->candidates[i] != MYR_NONE)
      return false;
  return myr_search_has_more(search);
}

bool myr_search_on(const myr_perches *perches, myr_perch_search *search, const myr_perch_wish *wish,
                   myr_vec3 position, myr_vec3 velocity, uint32_t *scans) {
  seeker s = {perches, wish, position, velocity, .count = 0};
  for (score_on(&s, search, scans); needs_a_round(search); score_on(&s, search, scans)) {
    if (!*scans)
      return false;
    gather_candidates(&s, search);
    *scans -= !search->count;
  }
  return search->scored >= search->count;
}

myr_status myr_perches_search(myr_perches *perches, myr_perch_search *search,
                              const myr_perch_wish *wish, myr_vec3 position, myr_vec3 velocity,
                              uint32_t *scans, myr_error *error) {
  myr_perch_wish full;
  myr_perch_wish_init(&full, sizeof full);
  MYR_TRY(myr_sized_read(&full, sizeof full, wish, "myr_perch_wish", error));
  for (const myr_field *field = myr_wish_fields; field->name; field++)
    if (!myr_field_accepts(field, (const char *)&full + field->offset, field->size))
      return myr_fail(error, MYR_INVALID, "a wish's %s must be from %g to %g", field->name,
                      (double)field->low, (double)field->high);
  if (!myr_is_position(position) || !myr_is_position(velocity))
    return myr_fail(error, MYR_INVALID, "a seeker's position and velocity must be finite");
  if (search->count > MYR_PERCH_CANDIDATES || !myr_is_position(search->centre))
    return myr_fail(error, MYR_INVALID, "a search must start as zeros");
  uint64_t mode = myr_float_mode_enter();
  myr_finish_perch_edits(perches);
  bool is_finished = myr_search_on(perches, search, &full, position, velocity, scans);
  myr_float_mode_leave(mode);
  return is_finished ? MYR_OK : MYR_PENDING;
}

uint32_t myr_perches_claim_best(myr_perches *perches, myr_perch_search *search, uint64_t holder,
                                myr_time now) {
  for (;;) {
    uint32_t best = MYR_NONE;
    for (uint32_t i = 0; i < myr_min_u32(search->scored, MYR_PERCH_CANDIDATES); i++)
      if (search->candidates[i] != MYR_NONE &&
          (best == MYR_NONE || search->scores[i] > search->scores[best]))
        best = i;
    if (best == MYR_NONE)
      return MYR_NONE;
    uint32_t number = search->candidates[best];
    search->candidates[best] = MYR_NONE;
    if (myr_perches_claim(perches, number, holder, now) == MYR_OK)
      return number;
  }
}
