/* The game's commands to doors, links and keys. */
#include "systems/cross/cross.h"
#include "systems/dig/dig.h"

static myr_status for_way(myr_world *world, myr_command_type type, uint32_t number, bool open) {
  MYR_TRY(myr_refuse_in_parallel(world));
  MYR_TRY(myr_check_way(world->terrain, type == MYR_COMMAND_DOOR, number, &world->error));
  return myr_enqueue(world, (myr_command){.type = type, .index = number, .value = myr_truth(open)});
}

myr_status myr_world_open_door(myr_world *world, uint32_t door, bool open) {
  return for_way(world, MYR_COMMAND_DOOR, door, open);
}

myr_status myr_world_open_link(myr_world *world, uint32_t link, bool open) {
  return for_way(world, MYR_COMMAND_LINK, link, open);
}

static bool has_way(const myr_world *world, const myr_command *c) {
  return myr_check_way(world->terrain, c->type == MYR_COMMAND_DOOR, c->index, NULL) == MYR_OK;
}

static myr_fate apply_door(myr_order *o) {
  myr_terrain *terrain = o->world->terrain;
  const myr_door_def *door = myr_terrain_door(terrain, o->command.index);
  myr_box box = {door->low, door->high};
  if (o->command.value == 0)
    myr_prepare_to_bury(o->world, myr_columns_under(terrain, myr_box_area(box)));
  else if (!myr_terrain_is_door_open(terrain, o->command.index))
    myr_note_opening(o->world, box, box);
  myr_open_way(terrain, myr_links_of(terrain)->link_count + o->command.index,
               o->command.value != 0);
  return MYR_APPLIED;
}

static myr_fate apply_link(myr_order *o) {
  const myr_link_def *link = myr_terrain_link(o->world->terrain, o->command.index);
  if (o->command.value != 0 && !myr_terrain_is_link_open(o->world->terrain, o->command.index))
    myr_note_opening(o->world, (myr_box){link->from, link->from}, (myr_box){link->to, link->to});
  myr_open_way(o->world->terrain, o->command.index, o->command.value != 0);
  return MYR_APPLIED;
}

myr_status myr_member_set_keys(myr_world *world, myr_subject subject, uint32_t keys) {
  myr_order o;
  MYR_TRY(myr_address(world, subject, MYR_COMMAND_KEYS, &o));
  o.command.index = keys;
  return myr_enqueue(world, o.command);
}

static myr_fate apply_keys(myr_order *o) {
  const myr_walkers *w = myr_walkers_of(o->population);
  uint32_t had = myr_keys_of(w, o->row);
  if (w->keys)
    w->keys[o->row] = o->command.index;
  if (myr_keys_of(w, o->row) != had)
    myr_walk_displace(w, o->row, true);
  return MYR_APPLIED;
}

const myr_command_kind myr_cross_commands[] = {
    {MYR_COMMAND_DOOR, MYR_FOR_WORLD, apply_door, .is_sound = has_way},
    {MYR_COMMAND_LINK, MYR_FOR_WORLD, apply_link, .is_sound = has_way},
    {MYR_COMMAND_KEYS, MYR_FOR_MEMBER, .apply = apply_keys},
    {0}};
