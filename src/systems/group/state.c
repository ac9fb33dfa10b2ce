/* How groups are saved, checked and carried over a patch. */
#include "systems/group/group.h"

#include <string.h>

/* What lies past `top` may be left from a future that was rolled back. */
void myr_take_in_group(myr_grouping *all, uint32_t number) {
  for (; all->top <= number; all->top++) {
    all->groups[all->top] = (myr_group){0};
    memset(all->lanes + (size_t)all->top * MYR_LANE_POINTS, 0,
           MYR_LANE_POINTS * sizeof *all->lanes);
    all->has_roster = false;
  }
}

void myr_take_in_offsets(myr_grouping *all, uint32_t number) {
  for (; all->offsets_top <= number; all->offsets_top++)
    memset(all->offsets + (size_t)all->offsets_top * MYR_MAX_OFFSETS, 0,
           MYR_MAX_OFFSETS * sizeof *all->offsets);
}

/* For one that is empty. A group that is kept remembers what the game has asked of it, so those who
 * join it later carry out its order. */
void myr_clear_group(myr_world *world, uint32_t number) {
  myr_group *g = &myr_grouping_of(world)->groups[number];
  bool has_goal = g->is_kept && myr_status_of_group(g) >= MYR_GROUP_PLANNING;
  size_t kept = g->is_kept ? offsetof(myr_group, status) : 0;
  memset((char *)g + kept, 0, sizeof *g - kept);
  g->status = has_goal ? MYR_GROUP_PLANNING : MYR_GROUP_UNFORMED;
  g->changes = has_goal ? MYR_NEW_ORDER : 0;
  g->is_under_orders = has_goal;
}

#define FAR_PLACE 1e12F /* a column of millions, each a kilometre apart */
#define LENGTH(member) MYR_FLOATS(myr_group, member, 0, FAR_PLACE)
#define UNIT(type, member) MYR_FLOATS(type, member, -1.01F, 1.01F)
#define POSITION(type, member) MYR_FLOATS(type, member, -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE)

static const myr_field group_fields[] = {MYR_BYTES(myr_group, name),
                                         MYR_BYTES(myr_group, recruits),
                                         MYR_BYTES(myr_group, quota),
                                         MYR_WHOLE(myr_group, is_kept, 1),
                                         MYR_WHOLE(myr_group, formation, MYR_FORMATION_OFFSETS),
                                         MYR_WHOLE(myr_group, width, MYR_MAX_CAPACITY),
                                         MYR_WHOLE(myr_group, offset_count, MYR_MAX_OFFSETS),
                                         MYR_FLOATS(myr_group, spacing, 0, MYR_MOST_SPACING),
                                         POSITION(myr_group, goal),
                                         UNIT(myr_group, facing),
                                         MYR_WHOLE(myr_group, status, MYR_GROUP_BLOCKED),
                                         MYR_BYTES(myr_group, changes),
                                         MYR_WHOLE(myr_group, is_under_orders, 1),
                                         MYR_BYTES(myr_group, count),
                                         MYR_BYTES(myr_group, slot_count),
                                         MYR_BYTES(myr_group, stragglers),
                                         MYR_BYTES(myr_group, keys),
                                         MYR_BYTES(myr_group, large_count),
                                         MYR_WHOLE(myr_group, waits, 1),
                                         MYR_BYTES(myr_group, swap_cursor),
                                         MYR_BYTES(myr_group, categories),
                                         MYR_BYTES(myr_group, sees),
                                         LENGTH(mustered),
                                         MYR_FLOATS(myr_group, radius, 0, MYR_MAX_COORDINATE),
                                         MYR_FLOATS(myr_group, pace, 0, MYR_MAX_SPEED),
                                         MYR_FLOATS(myr_group, usual_radius, 0, MYR_MAX_COORDINATE),
                                         LENGTH(stood),
                                         LENGTH(disorder),
                                         MYR_FLOATS(myr_group, pitch, 0, MYR_MAX_PLACE),
                                         MYR_WHOLE(myr_group, files, 1.1e9F),
                                         MYR_FLOATS(myr_group, extent, -FAR_PLACE, FAR_PLACE),
                                         MYR_FLOATS(myr_group, full_extent, -FAR_PLACE, FAR_PLACE),
                                         MYR_PLACE(myr_group, position),
                                         UNIT(myr_group, heading),
                                         UNIT(myr_group, wheel),
                                         MYR_FLOATS(myr_group, front, -FAR_PLACE, FAR_PLACE),
                                         MYR_FLOATS(myr_group, stop, -FAR_PLACE, FAR_PLACE),
                                         MYR_FLOATS(myr_group, speed, 0, MYR_MAX_SPEED),
                                         LENGTH(wheel_rate),
                                         MYR_PLACE(myr_group, aside),
                                         MYR_PLACE(myr_group, wanted_aside),
                                         MYR_BYTES(myr_group, attempt),
                                         MYR_WHOLE(myr_group, heeds_zones, 1),
                                         MYR_FLOATS(myr_group, toll, 0, FLT_MAX),
                                         MYR_WHOLE(myr_group, goes_on, 1),
                                         MYR_WHOLE(myr_group, resumes, 1),
                                         MYR_PLACE(myr_group, resume),
                                         MYR_BYTES(myr_group, ground_version),
                                         MYR_WHOLE(myr_group, corner_count, MYR_GROUP_CORNERS),
                                         MYR_WHOLE(myr_group, point_count, MYR_LANE_POINTS),
                                         MYR_WHOLE(myr_group, is_laid, 1),
                                         LENGTH(length),
                                         MYR_PLACE(myr_group, corners),
                                         {0}};

void myr_visit_groups(const myr_world *world, myr_visitor *visitor) {
  static const myr_field lane[] = {MYR_PLACE(myr_lane_point, position),
                                   UNIT(myr_lane_point, heading),
                                   MYR_FLOATS(myr_lane_point, along, -FAR_PLACE, FAR_PLACE),
                                   MYR_FLOATS(myr_lane_point, room, 0, FAR_PLACE),
                                   MYR_FLOATS(myr_lane_point, tapered, 0, FAR_PLACE),
                                   {0}};
  static const myr_field offset[] = {
      {"", 0, 0, MYR_FIELD_FLOATS, -MYR_MOST_SPACING, MYR_MOST_SPACING}, {0}};
  const myr_grouping *all = myr_grouping_of(world);
  const uint32_t capacity = world->def.group_capacity;
  const myr_field count[] = {{"", 0, 0, MYR_FIELD_WHOLE, 0, (float)capacity}, {0}};
  const myr_part part = MYR_PART_COMMANDS;
  if (!capacity)
    return;
  MYR_VISIT(visitor, "group_top", part, count, &all->top);
  MYR_VISIT(visitor, "group_offsets_top", part, count, &all->offsets_top);
  MYR_VISIT(visitor, "group_search_turn", part, myr_any_bytes, &all->search_turn);
  MYR_VISIT_ARRAY(visitor, "groups", part, group_fields, all->groups, all->top, capacity);
  MYR_VISIT_ARRAY(visitor, "group_lanes", part, lane, all->lanes, all->top * MYR_LANE_POINTS,
                  capacity * MYR_LANE_POINTS);
  MYR_VISIT_ARRAY(visitor, "group_offsets", part, offset, all->offsets,
                  all->offsets_top * MYR_MAX_OFFSETS, capacity * MYR_MAX_OFFSETS);
}

static bool is_group_sound(const myr_grouping *all, uint32_t number) {
  const myr_group *g = &all->groups[number];
  bool is_formed = g->point_count && g->corner_count && g->pitch >= 0.01F;
  return (!g->offset_count || number < all->offsets_top) &&
         (!g->large_count || g->pitch >= 0.01F) && (is_formed || !g->point_count) &&
         (is_formed || g->status == MYR_GROUP_UNFORMED ||
          (g->status == MYR_GROUP_PLANNING && g->changes & MYR_NEW_ORDER)) &&
         (g->status != MYR_GROUP_PLANNING || g->attempt || g->changes & MYR_NEW_ORDER ||
          g->corner_count == 1);
}

/* The counting borrows the roster's starts, which are worked out again before they are used. */
const char *myr_find_group_flaw(const myr_world *world) {
  myr_grouping *all = myr_grouping_of(world);
  bool is_sound = true;
  all->has_roster = false;
  for (uint32_t number = 0; number < all->top; number++)
    all->roster_starts[number] = 0;
  for (uint32_t i = 0; i < world->population_count; i++)
    for (uint32_t row = 0; row < myr_live(world->populations[i]); row++) {
      uint32_t number = myr_group_number(world->populations[i], row);
      is_sound &= number == MYR_NONE || number < all->top;
      if (number < all->top)
        all->roster_starts[number]++;
    }
  for (uint32_t number = 0; number < all->top; number++)
    is_sound &=
        all->roster_starts[number] == all->groups[number].count && is_group_sound(all, number);
  return is_sound ? NULL : "its groups are impossible";
}

void myr_patch_groups(myr_patch *patch) {
  myr_world *old = patch->old;
  myr_grouping *all = myr_grouping_of(old);
  uint32_t capacity = patch->model->def.group_capacity, lost = 0;
  for (uint32_t number = 0; number < all->top; number++) {
    lost += number >= capacity && myr_is_group_in_use(&all->groups[number]);
    all->groups[number].changes |= patch->ground_differs ? MYR_NEW_GROUND : 0;
  }
  for (uint32_t i = 0; lost && i < old->population_count; i++)
    for (uint32_t row = 0; row < myr_live(old->populations[i]); row++)
      if (myr_group_number(old->populations[i], row) >= capacity)
        myr_put_in_group(old->populations[i], row, MYR_NONE);
  if (capacity < all->top)
    myr_routing_of(old)->loan = (myr_search_loan){0};
  all->top = myr_min_u32(all->top, capacity);
  all->offsets_top = myr_min_u32(all->offsets_top, capacity);
  myr_leave_out(patch, MYR_OMITTED_GROUPS, lost, "", "");
}

/* A group that a patched scene has gained takes a number that the save was not using. */
void myr_adapt_groups(myr_world *world, myr_patch *patch) {
  myr_grouping *all = myr_grouping_of(world);
  const myr_grouping *model = myr_grouping_of(patch->model);
  for (uint32_t number = 0; model != all && number < model->top; number++) {
    const myr_group *added = &model->groups[number];
    if (!added->quota || (number < all->top && myr_is_group_in_use(&all->groups[number])))
      continue;
    myr_take_in_group(all, number);
    all->groups[number] = (myr_group){0};
    memcpy(&all->groups[number], added, offsetof(myr_group, goal));
    if (added->offset_count) {
      myr_take_in_offsets(all, number);
      memcpy(myr_parts_of_group(world, number).offsets,
             model->offsets + (size_t)number * MYR_MAX_OFFSETS,
             added->offset_count * sizeof *model->offsets);
    }
    myr_recruit_members(world, number);
  }
}
