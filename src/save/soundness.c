/* Checking that a loaded world's arrays agree, so that whatever loads also steps safely. */
#include "route/pathfinder.h"
#include "save/save.h"
#include "sense/sense.h"
#include "world/flight.h"

#include <string.h>

static bool is_within(float value, float low, float high) {
  return value >= low && value <= high;
}

static bool is_position_or_unset(myr_vec3 point) {
  return isnan(point.x) || myr_is_position(point);
}

static bool has_sound_values(const myr_world *world, const myr_command *c) {
  switch (c->type) {
  case MYR_COMMAND_NOISE:
    return myr_check_noise((myr_noise){c->point, c->value, c->index}, NULL) == MYR_OK;
  case MYR_COMMAND_FILL:
  case MYR_COMMAND_DAMAGE:
    return world->terrain && c->index < world->terrain->material_count &&
           myr_check_damage(myr_area_of(c), c->value, NULL) == MYR_OK;
  case MYR_COMMAND_FOCUS: return c->index < MYR_MAX_FOCI && is_position_or_unset(c->point);
  case MYR_COMMAND_OBSTACLE:
  case MYR_COMMAND_PERCH: return myr_scenery_command_is_sound(world, c);
  case MYR_COMMAND_PAUSE:
  case MYR_COMMAND_ENABLE: return c->index <= 1;
  case MYR_COMMAND_SHARED_PARAMETER: return !isinf(c->value);
  case MYR_COMMAND_SPAWN:
    return myr_is_position(c->point) && is_position_or_unset(c->second_point) &&
           !(fabsf(c->value) > MYR_MAX_ANGLE);
  case MYR_COMMAND_TELEPORT:
  case MYR_COMMAND_PUSH: return myr_is_position(c->point);
  case MYR_COMMAND_FACE: return fabsf(c->value) <= MYR_MAX_ANGLE;
  case MYR_COMMAND_SPEED: return is_within(c->value, 0, MYR_MAX_SPEED);
  case MYR_COMMAND_SENSES:
    return is_within(c->point.x, 0, MYR_MAX_COORDINATE) &&
           is_within(c->point.y, 0, MYR_MAX_COORDINATE);
  default: return c->type < MYR_COMMAND_TYPES && is_position_or_unset(c->point);
  }
}

static bool names_something(const myr_population *p, const myr_command *c) {
  const myr_binding *binding = c->serial == p->state.brain_serial        ? p->binding
                               : c->serial == p->state.next_brain_serial ? p->next_binding
                                                                         : NULL;
  if (!binding) /* it will be dropped */
    return c->serial != p->state.brain_serial;
  myr_layout layout = myr_layout_of(binding->program);
  return c->index < layout.counts[myr_kind_named_by(c)];
}

bool myr_command_is_sound(const myr_world *world, const myr_command *c) {
  const myr_population *p = myr_population_of(world, c->id);
  bool needs_brain = myr_kind_named_by(c) != MYR_ENTRY_KINDS;
  if (!has_sound_values(world, c) || needs_brain != (c->serial != 0) ||
      (c->serial > world->state.binding_serial && c->serial != MYR_NONE))
    return false;
  if (p && c->type == MYR_COMMAND_RESIZE &&
      c->id >> 32 == world->slots[p->host.members.population.index].generation)
    return c->index <= p->def.capacity;
  return !p || !needs_brain || names_something(p, c);
}

/* Marks the slots that spawns are waiting for. */
static bool mark_pending(const myr_population *p, uint8_t *seen) {
  const myr_world *world = p->world;
  for (const myr_command *c = world->commands; c < world->commands + world->state.command_count;
       c++) {
    if (c->type != MYR_COMMAND_SPAWN || myr_population_of(world, c->id) != p ||
        c->id >> 32 < world->slots[p->host.members.population.index].first_member_generation)
      continue;
    if (myr_row_of(world, c->id) != MYR_SLOT_PENDING || seen[myr_slot_of(c->id)]++)
      return false;
  }
  return true;
}

/* Each slot is live, free or awaited by a spawn, and only one of those. */
static bool slots_are_sound(const myr_population *p, uint8_t *seen) {
  uint32_t index = p->host.members.population.index, capacity = p->def.capacity, retiring = 0;
  uint32_t first_generation = myr_max_u32(p->world->slots[index].first_member_generation, 1);
  for (uint32_t row = 0; row < myr_live(p); row++) {
    uint32_t slot = myr_slot_of(p->host.ids[row]);
    if (slot >= capacity || p->row_of[slot] != row ||
        p->host.ids[row] != myr_make_id(index, slot, p->generation[slot]))
      return false;
    seen[slot] = true;
    retiring += (p->host.flags[row] & MYR_RETIRING) != 0;
  }
  for (uint32_t i = 0; i < p->state.free_count; i++) {
    uint32_t slot = p->free_slots[i];
    if (slot >= capacity || p->row_of[slot] != MYR_SLOT_FREE || seen[slot]++)
      return false;
  }
  bool sound = retiring == p->state.retiring && mark_pending(p, seen);
  for (uint32_t slot = 0; sound && slot < capacity; slot++)
    sound = seen[slot] && p->generation[slot] >= first_generation &&
            (slot < p->state.slot_top || p->row_of[slot] == MYR_SLOT_FREE);
  return sound;
}

static bool bodies_are_sound(const myr_population *p) {
  const myr_walkers *w = &p->host.walkers;
  for (uint32_t row = 0; row < myr_live(p); row++) {
    if (!myr_ground_admits(w->foreseen, p->radius[row]) ||
        (!myr_ground_has_walls(w->ground) && w->guide[row]))
      return false;
    if (w->request[row] == MYR_FLOW_WANTED && !(w->guide[row] & MYR_GUIDE_BY_FLOW))
      return false;
  }
  return true;
}

static const char *find_flaw(const myr_population *p, uint8_t *seen) {
  const myr_population_state *state = &p->state;
  memset(seen, 0, p->def.capacity);
  if (!p->world->slots[p->host.members.population.index].generation || !slots_are_sound(p, seen))
    return "slots";
  memset(seen, 0, p->def.capacity);
  if (!myr_routes_are_sound(&p->host.walkers, myr_live(p), seen))
    return "routes";
  if (!bodies_are_sound(p))
    return "bodies";
  if (!myr_perchers_are_sound(p))
    return "perches";
  if (p->sight && !myr_sight_is_sound(p->sight))
    return "rays";
  if (myr_max_u32(state->brain_serial, state->next_brain_serial) > p->world->state.binding_serial ||
      (p->next_binding && state->brain_serial == state->next_brain_serial))
    return "brains";
  return NULL;
}

myr_status myr_check_soundness(myr_saved *saved, const myr_world *world) {
  if (world->state.binding_serial > INT32_MAX)
    myr_saved_damaged(saved, "it has had too many brains");
  if (!(world->state.carried >= 0 && world->state.carried < 1))
    myr_saved_damaged(saved, "its clock is impossible");
  if (world->state.searcher &&
      (!world->pathfinder || !myr_search_is_sound(world->pathfinder, world->terrain)))
    myr_saved_damaged(saved, "its route search is impossible");
  if (!myr_flow_pool_is_sound(&world->flows))
    myr_saved_damaged(saved, "its flow fields are impossible");
  for (uint32_t i = 0; i < world->state.command_count; i++)
    if (!myr_command_is_sound(world, &world->commands[i]))
      myr_saved_damaged(saved, "a queued command is impossible");
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    uint8_t *seen = MYR_TAKE(&saved->arena, uint8_t, p->def.capacity);
    if (!seen)
      return myr_fail_memory(saved->error, "room to read a save");
    const char *flaw = find_flaw(p, seen);
    if (flaw)
      myr_saved_fail(saved, "this save is damaged: the %s of '%s' are impossible", flaw,
                     p->def.name);
  }
  if (world->obstacles && !myr_obstacles_are_sound(world->obstacles))
    myr_saved_damaged(saved, "its obstacles are impossible");
  if (world->perches && saved->status == MYR_OK &&
      !(myr_perches_are_sound(world->perches) && myr_holders_are_sound(world)))
    myr_saved_damaged(saved, "its perches are impossible");
  return saved->status;
}
