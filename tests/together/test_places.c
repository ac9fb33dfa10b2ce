/* Places and the `use` node, case by case. */
#include "places_rig.h"

#include "lease/standing.h"
#include "members/world.h"
#include "viaduct.h"

#include <unistd.h>

static myr_subject add_one(myr_world *world, const char *name, myr_vec3 position,
                           const char *brain) {
  myr_population_def def = swarm_def(1);
  def.name = name;
  def.placements = &(myr_placement){.position = position};
  def.placement_count = 1;
  myr_population_id id = add_swarm(world, def, brain);
  run_ticks(world, 1);
  return member(world, id, 0);
}

static const char *stillness(myr_world *world, myr_subject subject) {
  static char text[200];
  text[0] = 0;
  myr_member_explain_stillness(world, subject, text, sizeof text);
  return text;
}

/* ---- Queues ---- */

typedef struct shop {
  double rate;
  float door, radius;
  uint32_t customers;
  bool has_facing;
} shop;

/* A room from (20, 4) to (32, 18), with a door in the middle of its west wall. */
static myr_world *open_shop(shop s, myr_population_id *customers) {
  myr_terrain *terrain = open_ground(72, 44, 0.5F);
  add_wall(terrain, 19.5F, 3.5F, 32.5F, 18.5F);
  paint(terrain, 0, 20, 4, 32, 18);
  paint(terrain, 0, 19.5F, 11 - s.door / 2, 20, 11 + s.door / 2);
  myr_world *world = world_for_places(terrain, 2);
  for (uint32_t i = 0; i < 2; i++) {
    myr_place_def till = place_at("till", at(29, i ? 11 : 6));
    till.has_facing = s.has_facing;
    put_place(world, i, till);
  }
  myr_population_def def = swarm_def(s.customers);
  def.spawn = (myr_area){1, 1, 14, 21};
  def.radius.low = def.radius.high = s.radius;
  *customers =
      add_swarm(world, def,
                ROOT("{`type`: `sequence`, `children`: [" USE(
                    "`place`: `till`",
                    2) ", "
                       "{`type`: `move_to`, `point`: [2, 11], `within`: 2, `pack`: false}, "
                       "{`type`: `retire`}]}"));
  return world;
}

static void check_spots(myr_world *world, myr_population_id id, shop s) {
  const myr_members *m = myr_population_members(world, id);
  for (uint32_t row = 0; row < m->count; row++) {
    myr_use_info use = use_of(world, myr_members_subject(m, row));
    if (use.phase != MYR_USE_QUEUED)
      continue;
    assert_between(ground_distance(use.spot, at(19.75F, 11)), s.door / 2 + s.radius * 2, 99);
    for (int side = 0; side < 4; side++)
      assert_false(is_solid_at(myr_world_terrain(world),
                               at(use.spot.x + (side - 1) % 2 * s.radius * 0.99F,
                                  use.spot.z + (side - 2) % 2 * s.radius * 0.99F)));
  }
}

TEST(nobody_stands_by_in_a_door_of_a_thin_wall) {
  myr_population_id id;
  myr_world *world = open_shop((shop){30, 2, 0.3F, 1, false}, &id);
  myr_stand stand = {.ground = world->ground, .centre = at(29, 11), .radius = 0.3F, .capacity = 1};
  uint64_t seed = 1;
  for (int i = 0; i < 2000; i++) {
    myr_vec3 from = at(random_between(&seed, 19, 20.5F), random_between(&seed, 10.3F, 11.7F));
    myr_vec3 spot = myr_waiting_spot(&stand, from, 6, next_random(&seed));
    assert_between(ground_distance(spot, at(19.75F, 11)), 1.6, 99);
  }
  myr_world_destroy(world);
}

TEST(every_customer_is_served_once_from_a_queue_that_is_clear_of_the_door) {
  static const shop shops[] = {
      {30, 2, 0.3F, 50, false}, {10, 1, 0.3F, 40, true}, {60, 3, 0.45F, 24, true}};
  for (const shop *s = shops; s < shops + COUNT_OF(shops); s++) {
    myr_population_id id;
    myr_world *world = open_shop(*s, &id);
    uint32_t began[50] = {0}, ended = 0;
    myr_event event;
    do {
      assert_ok(myr_world_step(world, 1 / s->rate));
      assert_true(count_in_state(world, id, "served") <= 2);
      assert_true(myr_world_seconds(world) < 50 + s->customers * 2);
      check_spots(world, id, *s);
      for (uint32_t i = 0; myr_world_event(world, i, &event, sizeof event); i++) {
        ended += event.type == MYR_EVENT_USE_ENDED;
        if (event.type != MYR_EVENT_USE_BEGAN)
          continue;
        began[event.subject.slot]++;
        assert_string_equal(event.name, "till");
        assert_int_equal(use_of(world, event.subject).place, event.place);
        assert_true(ground_distance(inspect(world, event.subject).position, event.position) <=
                    s->radius * 4.5F);
      }
    } while (live(world, id));
    for (uint32_t slot = 0; slot < s->customers; slot++)
      assert_int_equal(began[slot], 1);
    assert_int_equal(ended, s->customers);
    myr_world_destroy(world);
  }
}

/* Two bodies pass in this door, so a brush between them should hold up nobody else. */
TEST(light_traffic_through_a_wide_door_is_not_made_to_take_turns) {
  double seconds = 0;
  for (uint32_t count = 44; count < 52; count++) {
    myr_population_id id;
    myr_world *world = open_shop((shop){30, 2, 0.3F, count, false}, &id);
    do
      assert_ok(myr_world_step(world, 1.0 / 30));
    while (live(world, id) && myr_world_seconds(world) < 200);
    seconds += myr_world_seconds(world);
    myr_world_destroy(world);
  }
  assert_between(seconds / 8, 60, 103);
}

/* A till 12 m down a corridor, which opens to the west or to the east. */
TEST(a_till_in_a_corridor_has_a_line_along_the_wall_and_is_kept_busy) {
  for (uint32_t nth = 0; nth < 4; nth++) {
    float width = 2 + nth % 2, east = nth < 2 ? 1 : -1;
    myr_terrain *terrain = open_ground(40, 21, 1);
    myr_area block = east > 0 ? (myr_area){20, 0, 40, 21} : (myr_area){0, 0, 20, 21};
    add_wall(terrain, block.x0, block.z0, block.x1, block.z1);
    paint(terrain, MYR_GROUND, east > 0 ? 20 : 6, 9, east > 0 ? 34 : 20, 9 + width);
    myr_world *world = world_for_places(terrain, 1);
    put_place(world, 0, place_at("till", at(20 + east * 12, 9 + width / 2)));
    myr_population_def def = swarm_def(16);
    def.spawn = (myr_area){14 - east * 8, 2, 26 - east * 8, 19};
    myr_population_id id = add_swarm(
        world, def,
        ROOT("{`type`: `sequence`, `children`: [" USE(
            "`place`: `till`",
            2) ", "
               "{`type`: `move_to`, `point`: `home`, `within`: 3}, {`type`: `retire`}]}"));
    uint32_t began = 0;
    for (uint32_t tick = 0; tick < 30 * 75; tick++) {
      assert_ok(myr_world_step(world, 1.0 / 30));
      began += count_events(world, MYR_EVENT_USE_BEGAN);
      const myr_members *m = myr_population_members(world, id);
      for (uint32_t row = 0; row < m->count; row++) {
        myr_use_info use = use_of(world, myr_members_subject(m, row));
        if (use.phase == MYR_USE_QUEUED && use.ahead == 2)
          assert_near(fabsf(use.spot.z - 9 - width / 2), width / 2 - 0.45F, 0.1);
      }
    }
    assert_int_equal(began, 16);
    myr_world_destroy(world);
  }
}

TEST(a_line_forms_behind_the_user_and_is_served_in_order) {
  myr_world *world = world_for_places(NULL, 1);
  myr_place_def till = place_at("till", at(0, 0));
  till.name = "front";
  till.has_facing = true;
  till.facing = 3.14159265F / 2;
  put_place(world, 0, till);
  myr_population_def def = swarm_def(8);
  def.spawn = (myr_area){-8, -12, 8, -6};
  myr_population_id id = add_swarm(world, def, ONCE(USE("`at`: `front`", 20)));
  run_ticks(world, 60 * 18);
  myr_subject order[8];
  const myr_members *m = myr_population_members(world, id);
  for (uint32_t row = 0; row < 8; row++) {
    myr_subject who = myr_members_subject(m, row);
    myr_use_info use = use_of(world, who);
    order[use.phase == MYR_USE_USING ? 0 : use.ahead + 1] = who;
    if (use.phase == MYR_USE_USING)
      assert_near(m->facing_z[row], 1, 1e-3);
    else
      assert_near(m->z[row], -0.35 - 0.9 * use.ahead, 0.45);
    assert_near(m->x[row], 0, 1.3);
  }
  assert_contains(stillness(world, order[3]),
                  "it is in the queue for the till 'front', with 2 ahead of it");
  for (uint32_t turn = 1; turn < 8; turn++) {
    while (!count_events(world, MYR_EVENT_USE_BEGAN))
      run_ticks(world, 1);
    assert_int_equal(use_of(world, order[turn]).phase, MYR_USE_USING);
    run_ticks(world, 1);
  }
  myr_world_destroy(world);
}

TEST(one_who_is_far_off_holds_nothing_and_one_who_cannot_move_loses_its_turn) {
  myr_world *world = world_for_places(NULL, 1);
  put_place(world, 0, place_at("till", at(0, 0)));
  const char *brain = ONCE(USE("`place`: `till`", 1));
  myr_subject far = add_one(world, "far", at(40, 0), brain);
  myr_subject lame = add_one(world, "lame", at(0, 2), brain);
  assert_ok(myr_member_set_speed(world, lame, 0));
  run_ticks(world, 60);
  assert_int_equal(use_of(world, lame).phase, MYR_USE_CALLED);
  myr_subject near = add_one(world, "near", at(-4, 0), brain);
  while (use_of(world, near).phase != MYR_USE_USING && myr_world_seconds(world) < 8)
    run_ticks(world, 1);
  assert_int_equal(use_of(world, near).phase, MYR_USE_USING);
  assert_int_equal(use_of(world, far).phase, MYR_USE_COMING);
  myr_world_destroy(world);
}

TEST(each_user_of_a_place_has_room_to_stand) {
  myr_terrain *terrain = open_ground(20, 20, 1);
  add_wall(terrain, 10, 0, 20, 20);
  myr_world *world = world_for_places(terrain, 12);
  myr_place_def heap = place_at("stockpile", at(10.5F, 10)); /* in the wall */
  heap.capacity = 12;
  put_place(world, 0, heap);
  myr_population_id id =
      add_swarm(world, swarm_def(15), ROOT("{`type`: `use`, `place`: `stockpile`}"));
  run_ticks(world, 60 * 30);
  assert_int_equal(load_of(world, 0).users, 12);
  assert_int_equal(load_of(world, 0).queued, 3);
  for (uint32_t a = 0; a < 15; a++)
    for (uint32_t b = 0; b < a; b++)
      assert_true(ground_distance(use_of(world, member(world, id, a)).spot,
                                  use_of(world, member(world, id, b)).spot) > 0.55F);
  heap.capacity = 5;
  put_place(world, 0, heap);
  run_ticks(world, 2);
  assert_int_equal(load_of(world, 0).users, 5);
  assert_int_equal(load_of(world, 0).queued, 10);
  myr_world_destroy(world);
}

TEST(one_who_is_walled_in_while_it_queues_gives_up) {
  myr_world *world = world_for_places(open_ground(40, 10, 0.5F), 1);
  put_place(world, 0, place_at("till", at(19, 2.5F)));
  myr_population_def def = swarm_def(6);
  def.spawn = (myr_area){1, 1, 9, 4};
  myr_population_id id = add_swarm(world, def, ROOT("{`type`: `use`, `place`: `till`}"));
  run_ticks(world, 60 * 15);
  assert_int_equal(load_of(world, 0).queued, 5);
  assert_ok(myr_world_fill(world, (myr_area){17, 0, 17.5F, 5}, MYR_WALL));
  run_ticks(world, 60 * 9);
  assert_in_range(load_of(world, 0).queued, 1, 3);
  for (uint32_t slot = 0; slot < 6; slot++)
    assert_int_equal(use_of(world, member(world, id, slot)).phase >= MYR_USE_COMING,
                     inspect(world, member(world, id, slot)).position.x > 17);
  myr_world_destroy(world);
}

/* ---- Choosing ---- */

TEST(the_best_place_is_by_the_walk_and_the_wait) {
  myr_terrain *terrain = open_ground(60, 60, 1);
  add_wall(terrain, 10, 0, 11, 50);
  add_wall(terrain, 0, 20, 8, 28);
  paint(terrain, 0, 1, 21, 7, 27);
  myr_world *world = world_for_places(terrain, 40);
  put_place(world, 0, place_at("till", at(12, 30))); /* just behind a long wall */
  put_place(world, 1, place_at("till", at(5, 45)));
  put_place(world, 2, place_at("till", at(5, 55)));
  put_place(world, 3, place_at("bed", at(8, 31)));
  for (uint32_t i = 4; i < 40; i++) /* nearer still, and walled in */
    put_place(world, i, place_at("till", at(1.5F + i % 6, 21.5F + (i - i % 6) % 36 / 6.0F)));
  const char *brain = ROOT("{`type`: `use`, `place`: `till`}");
  myr_subject first = add_one(world, "first", at(8, 30), brain);
  run_ticks(world, 60 * 14);
  assert_int_equal(use_of(world, first).place, 1);
  myr_subject second = add_one(world, "second", at(8, 30), brain);
  run_ticks(world, 30);
  assert_int_equal(use_of(world, second).place, 2);
  myr_world_destroy(world);
}

/* Three rooms: one is sealed, and a door that only the small fit joins the others. Those who are
 * shut out share what they find within a tick, which must mislead nobody else. */
TEST(a_chooser_fails_only_if_it_can_itself_get_to_no_place) {
  for (uint32_t in_sealed = 0; in_sealed < 2; in_sealed++) {
    myr_terrain *terrain = open_ground(80, 40, 0.5F);
    add_wall(terrain, 10, 0, 10.5F, 20);
    add_wall(terrain, 25, 0, 25.5F, 20);
    paint(terrain, MYR_GROUND, 25, 9, 25.5F, 10);
    myr_world *world = world_for_places(terrain, 301);
    for (uint32_t i = 0; i < 300; i++)
      put_place(world, i, place_at("till", at(28 + i % 20 * 0.5F, 3 + floorf(i / 20.0F))));
    put_place(world, 300, place_at(in_sealed ? "till" : "bed", at(2, 2)));
    myr_population_def def = swarm_def(120);
    def.spawn = (myr_area){1, 1, 39, 19};
    def.radius = (myr_trait){0.2F, 0.8F};
    def.speed = (myr_trait){0.01F, 0.01F};
    def.avoidance = MYR_AVOID_NONE;
    myr_population_id id = add_swarm(world, def, ROOT("{`type`: `use`, `place`: `till`}"));
    bool has_failed[120] = {0};
    const myr_members *m = myr_population_members(world, id);
    for (uint32_t tick = 0; tick < 40; tick++) {
      run_ticks(world, 1);
      for (uint32_t row = 0; row < m->count; row++) {
        myr_subject who = myr_members_subject(m, row);
        has_failed[who.slot] |= strstr(stillness(world, who), "can get to no such place") != NULL;
      }
    }
    for (uint32_t row = 0; row < m->count; row++) {
      bool can = m->x[row] < 10 ? in_sealed : m->x[row] > 25 || m->radius[row] < 0.5F;
      if (fabsf(m->radius[row] - 0.5F) > 0.1F)
        assert_int_equal(has_failed[myr_members_subject(m, row).slot], !can);
    }
    myr_world_destroy(world);
  }
}

TEST(one_who_is_cut_off_from_its_own_place_borrows_another) {
  myr_world *world = world_for_places(open_ground(30, 10, 1), 2);
  put_place(world, 0, place_at("bed", at(18, 5)));
  put_place(world, 1, place_at("bed", at(2, 5)));
  myr_subject sleeper =
      add_one(world, "sleeper", at(12, 5), ROOT(USE("`place`: `bed`, `own`: true", 1)));
  run_ticks(world, 30);
  assert_int_equal(use_of(world, sleeper).place, 0);
  assert_ok(myr_world_fill(world, (myr_area){15, 0, 16, 10}, MYR_WALL));
  uint32_t ticks = 0;
  for (; use_of(world, sleeper).phase != MYR_USE_USING; run_ticks(world, 1))
    assert_true(ticks++ < 60 * 20);
  assert_int_equal(use_of(world, sleeper).place, 1);
  for (uint32_t number = 0; number < 2; number++) {
    myr_place_def bed;
    assert_true(myr_world_place(world, number, &bed, sizeof bed));
    assert_int_equal(myr_subject_equal(bed.owner, sleeper), number == 0);
  }
  myr_world_destroy(world);
}

TEST(a_queue_spreads_to_a_place_that_opens) {
  myr_world *world = world_for_places(NULL, 2);
  put_place(world, 0, place_at("till", at(0, 0)));
  myr_population_def def = swarm_def(12);
  def.spawn = (myr_area){-8, -4, -3, 4};
  add_swarm(world, def, ONCE(USE("`place`: `till`", 10)));
  run_ticks(world, 60 * 14);
  put_place(world, 1, place_at("till", at(0, 6)));
  run_ticks(world, 60 * 25);
  assert_true(load_of(world, 1).users + load_of(world, 1).queued >= 2);
  myr_world_destroy(world);
}

TEST(a_place_is_used_on_its_own_floor) {
  myr_world *world = world_for_places(level_ground(bake_viaduct(BRIDGE)), 2);
  put_place(world, 0, place_at("post", (myr_vec3){18, 4, 4}));
  put_place(world, 1, place_at("cellar", (myr_vec3){18, 0, 4}));
  add_swarm(world, climbers("up", 6), ROOT("{`type`: `use`, `place`: `post`}"));
  add_swarm(world, climbers("down", 6), ROOT("{`type`: `use`, `place`: `cellar`}"));
  run_ticks(world, 60 * 25);
  for (uint32_t i = 0; i < 2; i++) {
    const myr_members *m = myr_population_members(world, myr_world_population(world, i));
    assert_int_equal(load_of(world, i).users, 1);
    assert_int_equal(load_of(world, i).queued, 5);
    for (uint32_t row = 0; row < m->count; row++)
      assert_near(m->y[row], i ? 0 : 4, 0.3);
  }
  myr_world_destroy(world);
}

TEST(a_member_keeps_to_a_place_of_its_own_while_it_lives) {
  myr_world *world = world_for_places(NULL, 300);
  for (uint32_t i = 0; i < 300; i++)
    put_place(world, i, place_at("bed", at(i % 20 * 4.0F, floorf(i / 20.0F) * 4)));
  myr_population_def def = swarm_def(301);
  def.spawn = (myr_area){-20, -20, -5, -5};
  def.avoidance = MYR_AVOID_NONE;
  myr_population_id id = add_swarm(world, def, ROOT(USE("`place`: `bed`, `own`: true", 0.5)));
  run_ticks(world, 60);
  myr_subject homeless = {0};
  myr_place_def bed;
  for (uint32_t slot = 0; slot < 301; slot++) {
    myr_subject who = member(world, id, slot);
    if (myr_world_place(world, use_of(world, who).place, &bed, sizeof bed)) {
      assert_true(myr_subject_equal(bed.owner, who));
    } else {
      assert_int_equal(homeless.generation, 0);
      homeless = who;
    }
  }
  assert_contains(stillness(world, homeless), "every such place is somebody else's");
  assert_true(myr_world_place(world, 0, &bed, sizeof bed));
  assert_ok(myr_member_teleport(world, bed.owner, at(0, 1)));
  for (uint32_t tick = 0; tick < 300; tick++, run_ticks(world, 1))
    assert_in_set(use_of(world, bed.owner).place, ((uintmax_t[]){0, MYR_NONE}), 2);
  assert_ok(myr_member_retire(world, bed.owner));
  run_ticks(world, 60);
  assert_int_equal(use_of(world, homeless).place, 0);
  myr_world_destroy(world);
}

TEST(at_takes_a_point_and_a_failure_is_explained) {
  myr_terrain *terrain = open_ground(30, 30, 1);
  add_wall(terrain, 20, 0, 21, 30);
  myr_world *world = world_for_places(terrain, 3);
  put_place(world, 0, place_at("bench", at(3, 3)));
  put_place(world, 1, place_at("bench", at(15, 25)));
  put_place(world, 2, place_at("well", at(25, 25)));
  myr_subject sitter = add_one(world, "a", at(2, 2), ROOT("{`type`: `use`, `at`: [14, 24]}"));
  myr_subject typo = add_one(world, "b", at(5, 9), ROOT("{`type`: `use`, `place`: `bnech`}"));
  myr_subject thirsty = add_one(world, "c", at(9, 5), ROOT("{`type`: `use`, `place`: `well`}"));
  run_ticks(world, 60);
  assert_int_equal(use_of(world, sitter).place, 1);
  assert_contains(stillness(world, typo), "there is no place of that kind or name");
  assert_contains(stillness(world, thirsty), "it can get to no such place");
  myr_world_destroy(world);
}

/* ---- The game's side ---- */

TEST(a_user_follows_a_place_that_moves_and_a_bad_edit_changes_nothing) {
  myr_world *world = world_for_places(NULL, 3);
  myr_place_def defs[] = {place_at("cart", at(0, 0)), place_at("cart", at(9, 9))};
  put_place(world, 0, defs[0]);
  myr_subject rider = add_one(world, "a", at(1, 0), ROOT("{`type`: `use`, `place`: `cart`}"));
  run_ticks(world, 120);
  for (uint32_t tick = 0; tick < 600; tick++) {
    defs[0].position.x += 0.01F;
    put_place(world, 0, defs[0]);
    run_ticks(world, 1);
    assert_int_equal(use_of(world, rider).phase, MYR_USE_USING);
  }
  assert_near(inspect(world, rider).position.x, 6, 0.6);
  uint64_t hash = myr_world_hash(world);
  defs[0].position.x = 0;
  defs[1].capacity = 3;
  assert_int_equal(myr_world_set_places(world, NULL, defs, 2), MYR_FULL);
  assert_contains(myr_world_error(world)->message, "place_capacity of 3");
  defs[1].kind = NULL;
  assert_int_equal(myr_world_set_places(world, NULL, defs, 2), MYR_INVALID);
  assert_contains(myr_world_error(world)->message, "needs a kind");
  assert_true(myr_world_hash(world) == hash);
  myr_world_destroy(world);
}

TEST(no_event_is_lost_when_they_are_packed) {
  myr_world_def def = world_def();
  def.place_capacity = 40;
  def.event_capacity = 0;
  myr_world *world = make_world(def, NULL);
  myr_place_def hall = place_at("hall", at(0, 0));
  hall.capacity = 40;
  put_place(world, 0, hall);
  myr_population_def crowd = swarm_def(40);
  crowd.spawn = (myr_area){-3, -3, 3, 3};
  crowd.avoidance = MYR_AVOID_NONE;
  myr_population_id id = add_swarm(world, crowd, ROOT("{`type`: `use`, `place`: `hall`}"));
  myr_subject users[40] = {{0}};
  myr_event event;
  for (uint32_t tick = 0; tick < 600; tick++) {
    run_ticks(world, 1);
    for (uint32_t i = 0; myr_world_event(world, i, &event, sizeof event); i++)
      if (event.type == MYR_EVENT_USE_BEGAN)
        users[event.subject.slot] = event.subject;
  }
  assert_ok(myr_population_resize(world, id, 0));
  run_ticks(world, 1);
  assert_int_equal(count_events(world, MYR_EVENT_USE_ENDED), 40);
  for (uint32_t i = 0; myr_world_event(world, i, &event, sizeof event); i++)
    if (event.type == MYR_EVENT_USE_ENDED)
      assert_true(myr_subject_equal(event.subject, users[event.subject.slot]) && !event.place);
  myr_world_destroy(world);
}

/* ---- Scenes ---- */

static myr_status try_scene(const char *text, myr_scene **scene, myr_error *error) {
  char path[] = "/tmp/myriad-places-XXXXXX";
  FILE *file = fdopen(mkstemp(path), "wb");
  fprintf(file, "{\"map\": {\"size\": [30, 30]}, %s}", json(text));
  fclose(file);
  myr_status status =
      myr_scene_open(&(myr_scene_def){sizeof(myr_scene_def), .path = path}, scene, error);
  remove(path);
  return status;
}

TEST(a_scene_lists_places_and_its_events_change_them) {
  myr_scene *scene, *patched;
  myr_place_def def;
  assert_ok(try_scene(
      "`actors`: [{`name`: `king`, `position`: [1, 1]}], `places`: ["
      "{`kind`: `throne`, `name`: `seat`, `position`: [2, 2], `owner`: `king`, `facing_degrees`: "
      "90},"
      "{`kind`: `bed`, `position`: [5, 5], `to`: [5, 9], `count`: 3, `capacity`: 2}], `events`: ["
      "{`at`: 1, `type`: `place`, `place`: `stall`, `to`: {`kind`: `till`, `position`: [9, 9]}},"
      "{`at`: 2, `type`: `place`, `place`: `stall`, `to`: {`kind`: `till`, `position`: [7, 9]}},"
      "{`at`: 2, `type`: `place`, `place`: `seat`}]",
      &scene, NULL));
  myr_world *world = myr_scene_world(scene);
  assert_true(myr_world_place(world, 0, &def, sizeof def) && def.has_facing);
  assert_int_equal(def.owner.generation, 1);
  assert_true(myr_world_place(world, 2, &def, sizeof def));
  assert_true(def.position.z == 7 && def.capacity == 2);
  run_scene(scene, 150);
  assert_int_equal(myr_world_find_place(world, "seat"), MYR_NONE);
  assert_int_equal(myr_world_place_count(world), 5);
  assert_true(myr_world_place(world, 4, &def, sizeof def) && def.position.x == 7);

  /* The patch's list replaces the old one, and what happened in the game stays. */
  assert_ok(try_scene("`places`: [{`kind`: `throne`, `position`: [2, 2]}, "
                      "{`kind`: `bed`, `position`: [6, 6]}], `events`: [{`at`: 0, `type`: `place`, "
                      "`place`: `x`, `to`: {`kind`: `x`, `position`: [1, 1], `capacity`: 3}}]",
                      &patched, NULL));
  saved_game saved = save_game(world);
  world = myr_scene_world(patched);
  assert_ok(myr_world_load(world, saved.bytes, saved.size, MYR_LOAD_UPDATED));
  assert_false(myr_world_place(world, 0, &def, sizeof def));
  assert_true(myr_world_place(world, 1, &def, sizeof def) && def.position.x == 6);
  assert_false(myr_world_place(world, 2, &def, sizeof def));
  assert_int_equal(myr_world_find_place(world, "stall"), 4);
  free(saved.bytes);
  myr_scene_destroy(scene);
  myr_scene_destroy(patched);
}

TEST(mistakes_are_told_where_and_why) {
  static const char *const cases[][2] = {
      {"`places`: [{`position`: [1, 1]}]", "'kind'"},
      {"`places`: [{`kind`: `a`, `position`: [1, 1], `capacity`: 0}]", "from 1 to 1024"},
      {"`places`: [{`kind`: `a`, `position`: [1, 1], `count`: 3}]", "both 'to' and 'count'"},
      {"`places`: [{`kind`: `a`, `position`: [1, 1], `owner`: `bob`}]", "no actor 'bob'"},
      {"`places`: [{`kind`: `a`, `position`: [900, 1]}]", "no open ground near"},
      {"`events`: [{`at`: 1, `type`: `place`, `place`: `x`}]", "no place is called 'x'"}};
  myr_scene *scene;
  myr_brain *brain;
  myr_error error;
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_int_equal(try_scene(cases[i][0], &scene, &error), MYR_INVALID);
    assert_contains(error.message, cases[i][1]);
    assert_true(error.line);
  }
  const char *text = json(ROOT("{`type`: `use`}"));
  assert_int_equal(myr_brain_load(text, strlen(text), "b", NULL, &brain, &error), MYR_INVALID);
  assert_contains(error.message, "'use' needs 'place'");
}

RUN_TESTS(T(nobody_stands_by_in_a_door_of_a_thin_wall),
          T(every_customer_is_served_once_from_a_queue_that_is_clear_of_the_door),
          T(a_till_in_a_corridor_has_a_line_along_the_wall_and_is_kept_busy),
          T(a_line_forms_behind_the_user_and_is_served_in_order),
          T(a_chooser_fails_only_if_it_can_itself_get_to_no_place),
          T(one_who_is_cut_off_from_its_own_place_borrows_another),
          T(light_traffic_through_a_wide_door_is_not_made_to_take_turns),
          T(one_who_is_far_off_holds_nothing_and_one_who_cannot_move_loses_its_turn),
          T(each_user_of_a_place_has_room_to_stand),
          T(one_who_is_walled_in_while_it_queues_gives_up),
          T(the_best_place_is_by_the_walk_and_the_wait), T(a_queue_spreads_to_a_place_that_opens),
          T(a_place_is_used_on_its_own_floor),
          T(a_member_keeps_to_a_place_of_its_own_while_it_lives),
          T(at_takes_a_point_and_a_failure_is_explained),
          T(a_user_follows_a_place_that_moves_and_a_bad_edit_changes_nothing),
          T(no_event_is_lost_when_they_are_packed),
          T(a_scene_lists_places_and_its_events_change_them), T(mistakes_are_told_where_and_why))
