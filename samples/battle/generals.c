/* Each side's general draws its army up in companies, and sends each at the nearest enemy one. */
#include "samples/battle/rules.h"

#define FRONTAGE 24.0F /* metres of the field for each company */
#define BOWSHOT 22.0F  /* metres from the enemy, at which archers halt */
#define CHARGE 5.0F    /* likewise for the rest */
#define ASTRAY 8.0F    /* metres that its goal may be out, before a company gets a new order */
#define HALF_TURN 3.1415927F

enum { ABREAST = 18, CALM_PLANS = 8 /* with no enemy near, after which it goes on */ };

/* Those of a population who are in one strip of the field. */
static void form_company(myr_world *world, const myr_members *members, float z0, float z1) {
  myr_subject company[MOST_SELECTED];
  uint32_t count = 0;
  float x = 0;
  for (uint32_t row = 0; row < members->count && count < MOST_SELECTED; row++)
    if (members->z[row] >= z0 && members->z[row] < z1) {
      company[count++] = myr_members_subject(members, row);
      x += members->x[row];
    }
  myr_group_shape shape = {sizeof shape, MYR_FORMATION_BLOCK, ABREAST, .spacing = SPACING};
  bool is_red = side_of(world, members->population) == BATTLE_RED;
  myr_group_order order = {
      sizeof order, {x / (float)count, 0, (z0 + z1) / 2}, true, is_red ? HALF_TURN : 0, &shape};
  if (count)
    myr_world_order(world, company, count, &order, NULL);
}

void battle_deploy(myr_world *world) {
  myr_area field = myr_terrain_bounds(myr_world_terrain(world));
  myr_population_id id;
  for (uint32_t i = 0; (id = myr_world_population(world, i)).generation; i++)
    for (uint32_t strip = 0; field.z0 + (float)strip * FRONTAGE < field.z1; strip++)
      form_company(world, myr_population_members(world, id), field.z0 + (float)strip * FRONTAGE,
                   field.z0 + (float)(strip + 1) * FRONTAGE);
}

typedef struct company {
  myr_group_info info; /* its `count` is 0 if there is none */
  uint32_t side;
  uint32_t in_range; /* members who have an enemy as near as they like it */
  bool shoots;
} company;

static void count_member(const myr_members *members, uint32_t row, company *c) {
  myr_memory foe;
  c->in_range +=
      myr_member_memory(members->world, myr_members_subject(members, row), &foe, 1) &&
      foe.visible &&
      metres_between(foe.position, place_of(members, row)) < (c->shoots ? BOWSHOT : CHARGE);
}

/* Only those in the ranks count, and not those who have gone ahead to fight. */
static void survey_companies(myr_world *world, company *all) {
  myr_population_id id;
  myr_vec3 slot;
  for (uint32_t number = 0; number < BATTLE_GROUPS; number++)
    myr_group_get(world, number, &all[number].info, sizeof all->info);
  for (uint32_t i = 0; (id = myr_world_population(world, i)).generation; i++) {
    const myr_members *members = myr_population_members(world, id);
    uint32_t side = side_of(world, id);
    bool shoots = strstr(name_of(world, id), "archers") != NULL;
    for (uint32_t row = 0; row < members->count; row++) {
      myr_subject subject = myr_members_subject(members, row);
      uint32_t number = myr_member_group(world, subject);
      if (number >= BATTLE_GROUPS)
        continue;
      all[number].side = side;
      all[number].shoots = shoots;
      if (myr_member_slot(world, subject, &slot))
        count_member(members, row, &all[number]);
    }
  }
}

/* NULL if none has anybody in its ranks. */
static const company *nearest_enemy(const company *all, const company *own) {
  const company *nearest = NULL;
  for (const company *other = all; other < all + BATTLE_GROUPS; other++)
    if (other->info.slot_count && other->side != own->side &&
        (!nearest || metres_between(own->info.position, other->info.position) <
                         metres_between(own->info.position, nearest->info.position)))
      nearest = other;
  return nearest;
}

/* A company that marched on into the enemy would crush its own front ranks. */
static void lead_company(myr_world *world, const company *all, uint32_t number) {
  const company *own = &all[number], *enemy = nearest_enemy(all, own);
  battle_orders *orders = &battle_of(world)->orders[number];
  bool marches = own->info.status == MYR_GROUP_MARCHING;
  if (own->in_range > (own->shoots ? own->info.slot_count / 2 : 0)) {
    if (marches)
      myr_group_halt(world, number);
    orders->calm = 0;
    return;
  }
  orders->goal = orders->is_players || !enemy ? orders->goal : enemy->info.position;
  if (++orders->calm >= CALM_PLANS && (orders->is_players || enemy) &&
      metres_between(orders->goal, own->info.goal) > ASTRAY)
    myr_group_move(world, number,
                   &(myr_group_order){.size = sizeof(myr_group_order), .position = orders->goal});
}

void battle_plan(myr_world *world) {
  company all[BATTLE_GROUPS] = {0};
  survey_companies(world, all);
  for (uint32_t number = 0; number < BATTLE_GROUPS; number++)
    if (all[number].info.slot_count && battle_of(world)->orders[number].stance == STANCE_ATTACK)
      lead_company(world, all, number);
}
