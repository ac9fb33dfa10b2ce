/* What a brain, or the game, can ask about what a member has seen. */
#include "systems/sight/sight.h"

static const myr_sighting *sighting_of(const myr_population *p, uint32_t row, uint64_t id) {
  const myr_sighting *held = myr_held_targets(p);
  return held && held[row].id == id
             ? &held[row]
             : myr_find_sighting(myr_memory_of(p, row), p->def.memory_capacity, id);
}

/* The one that the brain has picked, or else the first. */
static MYR_FORCE_INLINE const myr_sighting *target_of(const myr_population *p, uint32_t row) {
  const myr_sighting *memory = myr_memory_of(p, row);
  const myr_binding *b = p->binding;
  uint64_t picked = b && b->program->mind.target_offset
                        ? myr_mind_target(b->program, myr_mind_at(b->program, &b->minds, row))
                        : 0;
  if (picked)
    return sighting_of(p, row, picked);
  return memory->id ? memory : NULL;
}

uint32_t myr_list_targets(void *host, uint32_t row, uint64_t *targets) {
  const myr_population *p = host;
  const myr_sighting *memory = myr_memory_of(p, row);
  uint32_t count = 0;
  for (; count < p->def.memory_capacity && memory[count].id; count++)
    targets[count] = memory[count].id;
  uint64_t held = myr_held_targets(p) ? myr_held_targets(p)[row].id : 0;
  if (!held || myr_find_sighting(memory, count, held))
    return count;
  count = myr_min_u32(count, MYR_MAX_TARGETS - 1);
  targets[count] = held;
  return count + 1;
}

static bool is_from_latest_look(const myr_population *p, uint32_t row, const myr_sighting *seen) {
  return seen->time == myr_seers_of(p)->observers.looked[row];
}

static void read_target_seen(const myr_population *p, const uint32_t *rows, uint32_t count,
                             void *out) {
  for (uint32_t i = 0; i < count; i++) {
    const myr_sighting *target = target_of(p, rows[i]);
    ((float *)out)[i] = myr_truth(target && is_from_latest_look(p, rows[i], target));
  }
}

static float read_target_distance(const myr_population *p, uint32_t row) {
  const myr_sighting *target = target_of(p, row);
  return target ? sqrtf(myr_distance3_squared(myr_position(p, row), target->position))
                : MYR_VERY_LARGE;
}

static float read_target_age(const myr_population *p, uint32_t row) {
  const myr_sighting *target = target_of(p, row);
  return target ? myr_seconds(p->state.now - target->time) : MYR_VERY_LARGE;
}

/* Where it was last seen, not where it is. */
static myr_place read_target_place(const myr_population *p, uint32_t row) {
  const myr_sighting *target = target_of(p, row);
  return target ? (myr_place){target->position, true, myr_subject_of(p->world, target->id)}
                : (myr_place){0};
}

/* A look stops once it has filled the memory, and may not have come to everybody in view. */
static bool has_stopped_early(const myr_population *p, uint32_t row) {
  const myr_sighting *last = &myr_memory_of(p, row)[p->def.memory_capacity - 1];
  return last->id && is_from_latest_look(p, row, last);
}

static bool is_in_plain_view(const myr_population *p, uint32_t row, uint64_t id) {
  const myr_world *world = p->world;
  const myr_population *other = myr_population_of(world, id);
  uint32_t other_row = myr_row_of(world, id);
  if (other_row >= MYR_SLOT_PENDING || id == p->ids[row] ||
      !(MYR_OWN(other, other_row, category) & MYR_OWN(p, row, sees)))
    return false;
  myr_vec3 eye = myr_position(p, row), point = myr_position(other, other_row);
  myr_vec2 facing = {p->members.facing_x[row], p->members.facing_z[row]};
  return myr_sight_covers(myr_seers_of(p)->sight, eye, facing, p->sight_range[row], point) &&
         myr_ground_can_see(world->ground, eye, point);
}

static float read_sees(const myr_population *p, uint32_t row, const myr_place *a,
                       const myr_place *b) {
  (void)b;
  if (!a->subject.generation)
    return 0;
  uint64_t id = myr_id_of(a->subject);
  const myr_sighting *seen = sighting_of(p, row, id);
  return myr_truth(
      (seen && is_from_latest_look(p, row, seen)) ||
      (has_stopped_early(p, row) && !p->world->def.request_rays && is_in_plain_view(p, row, id)));
}

const myr_builtin_fact myr_sight_facts[] = {
    {{"target_seen", MYR_FACT_NUMBER, 0}, .batch = read_target_seen},
    {{"target_distance", MYR_FACT_NUMBER, 0},
     .number = read_target_distance,
     .usual = MYR_VERY_LARGE},
    {{"target_age", MYR_FACT_NUMBER, 0}, .number = read_target_age, .usual = MYR_VERY_LARGE},
    {{"sees", MYR_FACT_NUMBER, 1}, .of_points = read_sees},
    {{"target", MYR_FACT_SUBJECT, 0}, .place = read_target_place, .is_reserved = true},
    {.spec = {0}}};

uint32_t myr_member_memory(myr_world *world, myr_subject subject, myr_memory *memories,
                           uint32_t capacity) {
  myr_population *p;
  uint32_t row, count = 0;
  if (myr_get_member(world, subject, &p, &row) != MYR_OK || row == MYR_SLOT_PENDING ||
      !myr_seers_of(p))
    return 0;
  const myr_sighting *seen = myr_memory_of(p, row);
  for (; count < myr_min_u32(capacity, p->def.memory_capacity) && seen->id; count++, seen++)
    memories[count] =
        (myr_memory){myr_subject_of(world, seen->id), seen->position,
                     myr_seconds(p->state.now - seen->time), is_from_latest_look(p, row, seen)};
  return count;
}
