/* A member's coming and going. */
#include "members/world.h"

float myr_draw_trait(const myr_world *world, uint64_t id, uint64_t purpose,
                     const myr_trait *trait) {
  uint64_t random = myr_draw(world, id, purpose);
  if (trait->choice_count)
    return trait->choices[myr_pick(random, trait->choice_count)];
  return myr_min(trait->low + (trait->high - trait->low) * myr_unit(random), trait->high);
}

static void start_body(myr_population *p, uint32_t row, myr_vec3 position) {
  const myr_world *world = p->world;
  uint64_t id = p->ids[row];
  p->home[row] = myr_flat(position);
  p->as_drawn[row] = MYR_DRAWN_SPEED | MYR_DRAWN_SIGHT | MYR_DRAWN_HEARING;
  p->x[row] = position.x;
  p->y[row] = position.y;
  p->z[row] = position.z;
  myr_widen_row_bounds(p, row);
  p->speed[row] = myr_draw_trait(world, id, MYR_DRAW_SPEED, &p->def.speed);
  p->sight_range[row] = myr_draw_trait(world, id, MYR_DRAW_SIGHT, &p->def.sight);
  p->hearing[row] = myr_draw_trait(world, id, MYR_DRAW_HEARING, &p->def.hearing);
}

static bool find_position(const myr_population *p, uint64_t id, const myr_placement *placement,
                          float radius, myr_vec3 *position) {
  myr_ground ground = p->world->ground;
  if (placement) {
    *position = placement->position;
    return !myr_heeds_walls(&p->def) || myr_ground_find_open(ground, radius, position);
  }
  return myr_find_spawn_place(p, radius, myr_draw(p->world, id, MYR_DRAW_POSITION), position);
}

bool myr_spawn(myr_population *p, uint32_t slot, const myr_placement *placement) {
  const myr_population_def *def = &p->def;
  uint64_t id = myr_make_id(p->members.population.index, slot, myr_generation_of(p, slot));
  float radius = myr_draw_trait(p->world, id, MYR_DRAW_RADIUS, &def->radius);
  if (!placement && slot < def->placement_count)
    placement = &def->placements[slot];
  myr_vec3 position;
  if (!find_position(p, id, placement, radius, &position)) {
    p->world->stats.blocked_spawns++;
    return false;
  }
  uint32_t row = myr_give_row(p, slot);
  myr_clear_row(p, row);
  p->ids[row] = id;
  p->radius[row] = radius;
  myr_vec3 goal = placement && placement->has_goal ? placement->goal : myr_usual_points(def).goal;
  myr_set_points(p, row, (myr_own_points){myr_goal_for(p, goal), position.y});
  start_body(p, row, position);
  MYR_EACH_HOOK_OF (system, p, spawned)
    system->spawned(p, row, placement);
  myr_wake_member(p, row);
  myr_binding_start_row(p->binding, row);

  myr_add_event(p, MYR_EVENT_SPAWNED, row, MYR_NONE, MYR_RUNNING);
  return true;
}

void myr_wake_member(myr_population *p, uint32_t row) {
  MYR_EACH_HOOK_OF (system, p, woken)
    system->woken(p, row);
}

void myr_move_member(myr_population *p, uint32_t row, myr_vec3 to) {
  p->x[row] = to.x;
  p->y[row] = to.y;
  p->z[row] = to.z;
  myr_widen_row_bounds(p, row);
  MYR_EACH_HOOK_OF (system, p, moved)
    system->moved(p, row);
}

void myr_release_member(myr_population *p, uint32_t row) {
  MYR_EACH_HOOK_OF (system, p, released)
    system->released(p, row);
  uint32_t slot = myr_slot_of(p->ids[row]);
  p->world->retired |= MYR_OWN(p, row, category);
  p->world->retired_slots[slot / 64 % MYR_RETIRED_WORDS] |= 1ULL << slot % 64;
}

void myr_remove_member(myr_population *p, uint32_t row) {
  myr_release_member(p, row);
  p->world->epoch++; /* rows move between one cancelled task and the next */
  p->state.retiring -= (p->flags[row] & MYR_RETIRING) != 0;
  uint32_t slot = myr_slot_of(p->ids[row]), generation = myr_generation_of(p, slot);
  myr_move_row(p, --p->members.count, row);
  myr_put_spare_id(p, myr_live(p), slot, generation);
  myr_free_slot(p, slot);
}
