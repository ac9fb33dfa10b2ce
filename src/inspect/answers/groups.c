/* The overlay of groups: where each is going, and its slots. */
#include "view/groups.h"
#include "inspect/inspector.h"

enum { MOST_GROUPS = 256, MOST_SLOTS = 4096 };

static bool is_in_area(myr_area area, myr_vec3 at) {
  return at.x >= area.x0 && at.x <= area.x1 && at.z >= area.z0 && at.z <= area.z1;
}

static void put_group(myr_json_writer *json, const myr_world *world, uint32_t number,
                      bool is_selected, uint32_t *slots_left) {
  static const char *const statuses[] = {"unformed", "standing", "planning", "marching", "blocked"};
  myr_group_info info;
  myr_vec3 point;
  myr_group_get(world, number, &info, sizeof info);
  myr_put_object(json, NULL);
  myr_put_whole(json, "number", number);
  myr_put_flag(json, "is_selected", is_selected);
  myr_put_text(json, "status", statuses[info.status]);
  myr_put_whole(json, "count", info.count);
  myr_put_whole(json, "slot_count", info.slot_count);
  myr_put_whole(json, "narrowed_to", info.narrowed_to);
  myr_put_point(json, "position", info.position);
  myr_put_point(json, "forward", info.forward);
  myr_put_list(json, "route");
  for (uint32_t i = 0; myr_view_group_corner(world, number, i, &point); i++)
    myr_put_point(json, NULL, point);
  myr_end_list(json);
  myr_put_list(json, "slots");
  myr_slot_cursor cursor = {0};
  for (uint32_t i = 0;
       i < info.slot_count && *slots_left && myr_view_next_slot(world, number, &cursor, &point);
       i++, --*slots_left)
    myr_put_point(json, NULL, point);
  myr_end_list(json);
  myr_end_object(json);
}

void myr_put_groups(myr_json_writer *json, const myr_inspector *inspector,
                    const myr_outlook *outlook, bool shows_all) {
  const myr_world *world = inspector->world;
  uint32_t selected = myr_member_group(world, inspector->selection.subject);
  uint32_t slots_left = MOST_SLOTS, left = shows_all ? MOST_GROUPS : 0;
  myr_group_info info;
  myr_put_list(json, "groups");
  if (selected != MYR_NONE)
    put_group(json, world, selected, true, &slots_left);
  for (uint32_t i = 0; left && i < myr_view_world(world).def->group_capacity; i++)
    if (i != selected && myr_group_get(world, i, &info, sizeof info) && info.slot_count &&
        is_in_area(outlook->area, info.position)) {
      put_group(json, world, i, false, &slots_left);
      left--;
    }
  myr_end_list(json);
}
