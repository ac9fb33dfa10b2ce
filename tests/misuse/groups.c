/* Every call on groups. */
#include "host.h"

enum { SELECTION = 6 };

static myr_group_shape any_group_shape(myr_offset offsets[SELECTION]) {
  myr_group_shape shape;
  CALL(myr_group_shape_init, &shape, sizeof shape);
  for (uint32_t i = 0; i < SELECTION; i++)
    offsets[i] = (myr_offset){any_float(-4, 4), good_float(-4, one_in(9) ? 999 : 4)};
  shape.size = any_size(sizeof shape);
  shape.formation = (myr_formation)any_whole(0, MYR_FORMATION_OFFSETS);
  shape.width = one_in(2) ? shape.width : any_whole(1, 5);
  shape.spacing = any_float(0.1F, one_in(9) ? 999 : 2);
  shape.offsets = OR_NULL(offsets);
  shape.offset_count = is_bad_turn() ? MYR_MAX_OFFSETS + 1 : below(SELECTION + 1);
  return shape;
}

static void read_groups(myr_world *w, uint32_t number) {
  myr_subject members[SELECTION], subject = any_subject();
  myr_group_info info;
  myr_vec3 slot;
  uint32_t room = below(SELECTION + 1), count = CALL(myr_group_members, w, number, members, room);
  EXPECT(CALL(myr_group_get, w, number, &info, sizeof info) || !count);
  EXPECT(info.count == count && info.slot_count <= count && is_finite3(info.position));
  for (uint32_t i = 0; i < count && i < room; i++)
    EXPECT(CALL(myr_member_group, w, members[i]) == number);
  EXPECT(!CALL(myr_member_slot, w, subject, &slot) || myr_member_group(w, subject) != MYR_NONE);
  EXPECT(is_finite3(slot));
}

void command_a_group(myr_world *w) {
  myr_offset offsets[SELECTION];
  myr_subject selection[SELECTION];
  myr_group_shape shape = any_group_shape(offsets);
  myr_group_order order;
  uint32_t number = any_whole(0, 2), count = below(SELECTION + 1);
  CALL(myr_group_order_init, &order, sizeof order);
  order = (myr_group_order){any_size(sizeof order), any_position(), one_in(2), any_float(-9, 9),
                            one_in(3) ? &shape : NULL};
  for (uint32_t i = 0; i < SELECTION; i++)
    selection[i] = any_subject();
  switch (below(12)) {
  case 0: ON_WORLD(myr_group_set_shape, w, number, OR_NULL(&shape)); break;
  case 1: ON_WORLD(myr_group_join, w, number, OR_NULL(selection), count); break;
  case 2: ON_WORLD(myr_group_leave, w, OR_NULL(selection), count); break;
  case 3:
  case 4: ON_WORLD(myr_group_recruit, w, number, any_population(), any_whole(0, 12)); break;
  case 5: ON_WORLD(myr_group_halt, w, number); break;
  case 6: ON_WORLD(myr_group_disband, w, number); break;
  case 9: ON_WORLD(myr_group_set_name, w, number, one_in(4) ? NULL : "van"); break;
  case 7:
  case 8:
    ON_WORLD(myr_world_order, w, OR_NULL(selection), count, OR_NULL(&order), OR_NULL(&number));
    break;
  default: ON_WORLD(myr_group_move, w, number, OR_NULL(&order));
  }
  read_groups(w, number);
}
