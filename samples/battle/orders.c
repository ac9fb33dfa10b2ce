/* The player's selection, and the orders to it. */
#include "samples/battle/rules.h"

enum { LINE_RANKS = 3 };

static bool is_alive(myr_world *world, myr_subject subject) {
  float health = 0;
  return myr_world_read_facts(world, &subject, 1, "health", &health) == MYR_OK && health > 0;
}

void battle_select(myr_world *world, myr_vec3 low, myr_vec3 high) {
  myr_found found[MOST_SELECTED];
  myr_population_id id;
  uint32_t count = 0, categories = 0;
  for (uint32_t i = 0; (id = myr_world_population(world, i)).generation; i++) {
    const myr_members *members = myr_population_members(world, id);
    myr_member_body body;
    for (uint32_t row = 0; side_of(world, id) == BATTLE_BLUE && row < members->count; row++) {
      units_of(world, id)[row].is_selected = false;
      if (myr_member_get_body(world, myr_members_subject(members, row), &body, sizeof body) ==
          MYR_OK)
        categories |= body.category & ~(uint32_t)MYR_CATEGORY_MEMBER;
    }
  }
  myr_world_find_in_box(world, low, high, categories, found, MOST_SELECTED, &count, NULL);
  for (uint32_t i = 0; i < count; i++)
    units_of(world, myr_member_population(world, found[i].subject))[found[i].row].is_selected =
        is_alive(world, found[i].subject);
}

static uint32_t list_selection(myr_world *world, myr_subject *selection, myr_vec3 *middle) {
  myr_population_id id;
  uint32_t count = 0;
  float x = 0, z = 0;
  for (uint32_t i = 0; (id = myr_world_population(world, i)).generation; i++) {
    const myr_members *members = myr_population_members(world, id);
    const battle_unit *units = units_of(world, id);
    for (uint32_t row = 0; row < members->count && count < MOST_SELECTED; row++)
      if (units[row].is_selected) {
        selection[count++] = myr_members_subject(members, row);
        x += members->x[row];
        z += members->z[row];
      }
  }
  *middle = count ? (myr_vec3){x / (float)count, 0, z / (float)count} : (myr_vec3){0};
  return count;
}

static myr_group_shape shape_for(uint32_t choice, uint32_t count) {
  static const myr_formation formations[] = {MYR_FORMATION_BLOCK, MYR_FORMATION_LINE,
                                             MYR_FORMATION_WEDGE, MYR_FORMATION_RING};
  myr_group_shape shape;
  myr_group_shape_init(&shape, sizeof shape);
  shape.formation = formations[choice % 4];
  shape.width = shape.formation == MYR_FORMATION_LINE ? count / LINE_RANKS + 1 : shape.width;
  shape.spacing = SPACING;
  return shape;
}

static void set_stance(myr_world *world, const myr_subject *selection, uint32_t count,
                       float stance) {
  for (uint32_t i = 0; i < count; i++)
    myr_world_write_facts(world, &selection[i], 1, "stance", &stance);
}

/* A plain button orders them to where they are. */
void battle_command(myr_world *world, uint32_t control, myr_vec3 point) {
  battle_state *state = battle_of(world);
  myr_subject selection[MOST_SELECTED];
  myr_vec3 middle;
  uint32_t count = list_selection(world, selection, &middle), group;
  state->shape = control >= BATTLE_BLOCK ? control - BATTLE_BLOCK : state->shape;
  myr_group_shape shape = shape_for(state->shape, count);
  myr_group_order order = {
      .size = sizeof order, .position = control <= BATTLE_MARCH ? point : middle, .shape = &shape};
  if (myr_world_order(world, selection, count, &order, &group) != MYR_OK)
    return;
  uint32_t stance = control == BATTLE_MARCH  ? STANCE_MARCH
                    : control == BATTLE_HOLD ? STANCE_HOLD
                                             : STANCE_ATTACK;
  if (group < BATTLE_GROUPS)
    state->orders[group] = (battle_orders){order.position, stance, true, 0};
  set_stance(world, selection, count, (float)stance);
}
