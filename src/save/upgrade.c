/* Reading the arrays that saves of format 1 have in another shape. */
#include "save/save.h"
#include "sense/inbox.h"
#include "systems/hear/hear.h"

/* NULL if the save has none, or after a failure. */
static void *former_array(myr_saved *saved, const char *name, const myr_field *fields,
                          size_t stride, uint32_t expected) {
  uint32_t count;
  if (!myr_saved_find(saved, name))
    return NULL;
  void *items = myr_saved_array(saved, name, fields, stride, &count);
  if (count != expected)
    myr_saved_fail(saved, "this save's '%s' has a size that this world cannot hold", name);
  return saved->status == MYR_OK ? items : NULL;
}

#define FORMER(saved, name, fields, type, count)                                                   \
  ((const type *)former_array(saved, name, fields, sizeof(type), count))

/* Whether the result is sound is checked later, as for any save. */
static void upgrade_slots(myr_saved *saved, myr_population *p) {
  const uint32_t pending = MYR_NONE - 1, capacity = p->def.capacity;
  const uint32_t *generations = FORMER(saved, "generations", myr_any_bytes, uint32_t, capacity);
  const uint32_t *free_slots =
      FORMER(saved, "free_slots", myr_any_bytes, uint32_t, p->state.free_count);
  uint32_t entry = myr_live(p);
  if (!generations || !free_slots)
    return;
  for (uint32_t slot = 0; slot < capacity && entry < capacity; slot++)
    if (p->row_of[slot] == pending)
      myr_put_spare_id(p, entry++, slot, generations[slot]);
  for (uint32_t i = p->state.free_count; i-- && entry < capacity && free_slots[i] < capacity;)
    myr_put_spare_id(p, entry++, free_slots[i], generations[free_slots[i]]);
}

bool myr_saved_has_own_points(myr_saved *saved, const myr_population_def *def) {
  const myr_entry *goals = myr_saved_find(saved, "goal"), *homes = myr_saved_find(saved, "home");
  uint32_t has_own = 0;
  MYR_VISIT(&saved->visitor, "population.has_own_points", MYR_PART_SCHEDULE, myr_any_bytes,
            &has_own);
  if (has_own || !goals || !homes || goals->head.size != homes->head.size)
    return has_own;
  for (size_t at = 0; at + sizeof(myr_vec3) <= goals->head.size; at += sizeof(myr_vec3)) {
    myr_vec3 goal, home;
    memcpy(&goal, goals->values + at, sizeof goal);
    memcpy(&home, homes->values + at, sizeof home);
    if (!myr_are_usual_points(def, (myr_own_points){goal, home.y}))
      return true;
  }
  return false;
}

static void upgrade_points(myr_saved *saved, myr_population *p) {
  const myr_vec3 *homes = FORMER(saved, "home", myr_position_fields, myr_vec3, myr_live(p));
  const myr_vec3 *goals = FORMER(saved, "goal", myr_point_fields, myr_vec3, myr_live(p));
  for (uint32_t row = 0; homes && goals && row < myr_live(p); row++) {
    p->home[row] = myr_flat(homes[row]);
    myr_set_points(p, row, (myr_own_points){goals[row], homes[row].y});
  }
}

/* Release 1.0.0 did not count deliveries, and left a noise in the inbox until each member's cursor
 * had passed it. */
static void upgrade_ears(myr_saved *saved, const myr_population *p) {
  myr_hearing *hearing = myr_hearing_of(p->world);
  const uint32_t *cursors = FORMER(saved, "heard_sequence", myr_any_bytes, uint32_t, myr_live(p));
  if (!cursors)
    return;
  hearing->delivered = hearing->inbox->state.sequence - hearing->inbox->state.count;
  for (uint32_t row = 0; row < myr_live(p); row++) {
    uint32_t missed = cursors[row] - hearing->delivered;
    myr_ears_of(p)->loudness[row] = missed && missed <= INT32_MAX ? -(float)missed : 0;
  }
}

void myr_upgrade_population(myr_saved *saved, myr_population *p) {
  upgrade_slots(saved, p);
  upgrade_points(saved, p);
  upgrade_ears(saved, p);
}
