/* Every call that changes a world. */
#include "host.h"

myr_population_id any_population(void) {
  myr_population_id *kept = &PICK(game.populations),
                    id = myr_world_population(game.world, below(5));
  if (!is_bad_turn()) {
    *kept = one_in(9) ? id : *kept;
    return id;
  }
  switch (below(5)) {
  case 0: return game.foreign_population;
  case 1: id.index = any_whole(0, 2000); return id;
  case 2: id.generation = any_whole(0, 3); return id;
  default: return *kept;
  }
}

myr_subject any_subject(void) {
  myr_subject subject = CALL(myr_population_subject, game.world, any_population(), any_whole(0, 3));
  if (one_in(9))
    PICK(game.subjects) = subject;
  switch (is_bad_turn() ? below(5) : one_in(5) ? 4 : 5) {
  case 0: return game.foreigner;
  case 1: subject.population = any_whole(0, 2000); return subject;
  case 2: subject.slot = any_whole(0, 99); return subject;
  case 3: subject.generation = any_whole(0, 3); return subject;
  case 4: return PICK(game.subjects);
  default: return subject;
  }
}

static const char *any_parameter(void) {
  static const char *const names[] = {"p", "q", "patience"};
  return any_name(PICK(names));
}

static void change_bodies(myr_world *w) {
  myr_subject subjects[] = {any_subject(), any_subject()};
  myr_member_body body = {.size = any_size(sizeof body),
                          .holds = one_in(2),
                          .priority = (int32_t)any_whole(0, 3),
                          .mass = any_float(0, 500),
                          .radius = any_float(0.01F, 0.4F),
                          .layers = any_whole(0, 3),
                          .category = is_bad_turn() ? below(9) : 1U << below(32),
                          .sees = any_whole(0, 7),
                          .hears = any_whole(0, 7)};
  ON_WORLD(myr_members_set_body, w, OR_NULL(subjects), below(3), any_whole(1, 255), OR_NULL(&body));
}

static void send_a_wave(myr_world *w, myr_population_id id) {
  myr_wave wave;
  CALL(myr_wave_init, &wave, sizeof wave);
  wave = (myr_wave){any_size(sizeof wave), any_whole(0, 4), any_whole(0, 3), any_position(),
                    any_position(),        any_float(0, 9), any_float(0, 4), any_whole(0, 3)};
  ON_WORLD(myr_population_spawn_wave, w, id, OR_NULL(&wave));
}

static void command_a_member(myr_world *w) {
  static const char *const states[] = {"run", "run/mill", "sit", "land", "fly", "warn", "strike"};
  myr_subject s = any_subject();
  myr_vec3 point = any_position();
  switch (below(17)) {
  case 0: ON_WORLD(myr_member_retire, w, s); break;
  case 1: ON_WORLD(myr_member_respawn, w, s); break;
  case 2:
    if (ON_WORLD(myr_member_teleport, w, s, point) == MYR_OK)
      excuse_teleport(s);
    break;
  case 3: ON_WORLD(myr_member_push, w, s, any_vector(one_in(4) ? 570 : 9)); break;
  case 4: ON_WORLD(myr_member_set_goal, w, s, OR_NULL(&point)); break;
  case 5: ON_WORLD(myr_member_face, w, s, any_float(-9, 9)); break;
  case 6: ON_WORLD(myr_member_set_speed, w, s, any_float(0, one_in(4) ? 1000 : 9)); break;
  case 7: ON_WORLD(myr_member_set_senses, w, s, any_float(0, 30), any_float(0, 30)); break;
  case 8: ON_WORLD(myr_member_set_fact, w, s, any_name("gold"), any_float(0, 70)); break;
  case 9: ON_WORLD(myr_member_set_point_fact, w, s, any_name("spot"), OR_NULL(&point)); break;
  case 10: ON_WORLD(myr_member_set_subject_fact, w, s, any_name("friend"), any_subject()); break;
  case 11: ON_WORLD(myr_member_set_parameter, w, s, any_parameter(), any_float(0, 4)); break;
  case 12: ON_WORLD(myr_member_force_state, w, s, any_name(PICK(states))); break;
  case 13: ON_WORLD(myr_member_set_keys, w, s, any_keys()); break;
  case 14: change_bodies(w); break;
  case 15:
    ON_WORLD(myr_world_blast, w,
             (myr_blast){point, any_float(1, 20), any_float(-9, 30), any_whole(1, 3)});
    break;
  default: ON_WORLD(myr_world_watch, w, s);
  }
}

static void address_several(myr_world *w) {
  myr_subject some[] = {any_subject(), any_subject()};
  float values[] = {any_float(0, 70), any_float(0, 70)};
  myr_place about = {any_position(), one_in(2), one_in(2) ? any_subject() : (myr_subject){0}};
  uint32_t count = below(3);
  const char *message = any_name(one_in(2) ? "help" : "calm");
  switch (below(5)) {
  case 3: ON_WORLD(myr_group_tell, w, any_whole(0, 2), message, OR_NULL(&about)); break;
  case 0:
    ON_WORLD(myr_world_read_facts, w, OR_NULL(some), count, any_name("gold"), OR_NULL(values));
    break;
  case 1:
    ON_WORLD(myr_world_write_facts, w, OR_NULL(some), count, any_name("gold"), OR_NULL(values));
    break;
  case 2: ON_WORLD(myr_members_tell, w, OR_NULL(some), count, message, OR_NULL(&about)); break;
  default:
    ON_WORLD(myr_world_tell, w, message, OR_NULL(&about), any_position(), any_float(0, 30),
             any_whole(1, 3));
  }
}

static void write_a_column(myr_world *w, myr_population_id id) {
  static const char *const names[] = {"gold", "p", "spot", "friend"};
  const myr_members *members = myr_population_members(w, id);
  uint32_t which = below(COUNT_OF(names)), row = below(members ? members->count : 0);
  const myr_column_type types[] = {MYR_COLUMN_FLOAT, MYR_COLUMN_FLOAT, MYR_COLUMN_POINT,
                                   MYR_COLUMN_SUBJECT};
  myr_column_type type = (myr_column_type)any_whole(types[which], types[which]);
  void *column = CALL(myr_population_column, w, id, any_name(names[which]), type);
  if (!column || !members || !members->count || type != types[which])
    return;
  if (type == MYR_COLUMN_FLOAT)
    ((float *)column)[row] = any_float(0, 4);
  else if (type == MYR_COLUMN_POINT)
    ((myr_vec3 *)column)[row] = any_position();
  else
    ((myr_subject *)column)[row] = any_subject();
}

static void place_members(myr_world *w, myr_population_id id) {
  const myr_members *members = myr_population_members(w, id);
  myr_vec3 positions[MOST_MEMBERS];
  uint32_t count = members && members->count <= MOST_MEMBERS && !is_bad_turn()
                       ? members->count
                       : below(MOST_MEMBERS);
  for (uint32_t i = 0; i < count; i++)
    positions[i] = any_position();
  ON_WORLD(myr_population_set_positions, w, id, OR_NULL(positions), count);
}

static void command_a_population(myr_world *w) {
  myr_population_id p = any_population();
  myr_placement place = {.position = any_position(),
                         .goal = any_position(),
                         .has_goal = one_in(2),
                         .has_facing = one_in(2),
                         .facing = any_float(-9, 9)};
  switch (below(12)) {
  case 0: ON_WORLD(myr_population_resize, w, p, any_whole(1, 6)); break;
  case 1: ON_WORLD(myr_population_pause, w, p, one_in(5)); break;
  case 2: ON_WORLD(myr_population_enable, w, p, !one_in(9)); break;
  case 3: ON_WORLD(myr_population_set_parameter, w, p, any_parameter(), any_float(0, 4)); break;
  case 4:
    if (one_in(3))
      ON_WORLD(myr_population_set_brain, w, p, OR_NULL(PICK(game.brains)));
    break;
  case 5:
  case 6:
    ON_WORLD(myr_population_spawn, w, p, one_in(2) ? &place : NULL, OR_NULL(&PICK(game.subjects)));
    break;
  case 7: place_members(w, p); break;
  case 8: send_a_wave(w, p); break;
  case 9: address_several(w); break;
  default: write_a_column(w, p);
  }
}

void answer_ray(myr_ray_request ray) {
  ray.ticket += any_whole(0, 0);
  ray.observer = is_bad_turn() ? any_subject() : ray.observer;
  ON_WORLD(myr_world_answer_ray, game.world, &ray, one_in(2));
}

void answer_route(myr_route_request route) {
  myr_vec3 points[] = {any_position(), one_in(3) ? route.from : any_position(), route.to};
  route.ticket += any_whole(0, 0);
  route.subject = is_bad_turn() ? any_subject() : route.subject;
  ON_WORLD(myr_world_answer_route, game.world, &route, OR_NULL(points), below(4));
}

void answer_sweep(myr_sweep_request sweep) {
  myr_sweep_hit hit = {one_in(4) ? any_float(0, 1) : 1, any_vector(1)};
  sweep.ticket += any_whole(0, 0);
  sweep.subject = is_bad_turn() ? any_subject() : sweep.subject;
  ON_WORLD(myr_world_answer_sweep, game.world, &sweep, hit);
}

static myr_status change_level(myr_world *w) {
  myr_level *level = any_level();
  myr_status status = ON_WORLD(myr_world_set_level, w, OR_NULL(level));
  myr_level_destroy(level);
  return status;
}

static void edit_the_ground(myr_world *w) {
  myr_vec3 low = any_position(), high = any_far_corner(low);
  myr_material material = any_whole(0, MATERIALS - 1);
  myr_obstacle obstacle = any_obstacle();
  uint32_t number = any_whole(0, 3);
  myr_status buries = MYR_INVALID;
  myr_cost_zone zone = {low, high, any_float(0, 30), one_in(2) ? MYR_ALL_CATEGORIES : below(4)};
  switch (below(10)) {
  case 0: buries = ON_WORLD(myr_world_fill, w, any_area(), material); break;
  case 1: buries = ON_WORLD(myr_world_fill_box, w, low, high, material); break;
  case 2: buries = ON_WORLD(myr_world_open_door, w, number, one_in(2)); break;
  case 3: buries = ON_WORLD(myr_world_set_obstacle, w, number, one_in(4) ? NULL : &obstacle); break;
  case 4: ON_WORLD(myr_world_damage, w, any_area(), any_float(0, 30)); break;
  case 5: ON_WORLD(myr_world_damage_box, w, low, high, any_float(0, 30)); break;
  case 6: buries = change_level(w); break;
  case 7:
  case 8: ON_WORLD(myr_world_set_cost_zone, w, number, one_in(4) ? NULL : &zone); break;
  default: ON_WORLD(myr_world_open_link, w, number, !one_in(3));
  }
  if (buries == MYR_OK)
    excuse_edit();
}

static void command_the_world(myr_world *w) {
  myr_vec3 point = any_position();
  myr_perch perch = any_perch();
  myr_work work = (myr_work)any_whole(0, MYR_WORK_POINTS);
  switch (below(15)) {
  case 0: ON_WORLD(myr_world_post_noise, w, any_noise()); break;
  case 1: ON_WORLD(myr_world_set_focus, w, any_whole(0, 1), one_in(2) ? &point : NULL); break;
  case 2:
  case 3: ON_WORLD(myr_world_set_perch, w, any_whole(0, 3), one_in(9) ? NULL : &perch); break;
  case 4: ON_WORLD(myr_world_set_budget, w, work, one_in(2) ? 999 : any_whole(1, 9)); break;
  case 5: answer_ray(PICK(game.rays)); break;
  case 6: answer_route(PICK(game.routes)); break;
  case 7: answer_sweep(PICK(game.sweeps)); break;
  case 8: CALL(myr_world_reset_stats, w); break;
  default: edit_the_ground(w);
  }
}

static void save(myr_world *w) {
  size_t size;
  if (ON_WORLD(myr_world_save, w, NULL, 0, &size) != MYR_FULL)
    return;
  saved_game saved = {malloc(size), is_bad_turn() ? below(size) : size};
  if (ON_WORLD(myr_world_save, w, saved.bytes, saved.size, &size) != MYR_OK) {
    free(saved.bytes);
    return;
  }
  free(game.saved.bytes);
  game.saved = saved;
}

static void keep_or_go_back(myr_world *w) {
  myr_snapshot **snapshot = &PICK(game.snapshots);
  myr_load_mode mode = (myr_load_mode)any_whole(0, MYR_LOAD_UPDATED);
  size_t size = is_bad_turn() ? below(game.saved.size) : game.saved.size;
  switch (below(6)) {
  case 0: save(w); break;
  case 1:
    if (ON_WORLD(myr_world_load, w, OR_NULL(game.saved.bytes), size, mode) == MYR_OK)
      forget_positions();
    break;
  case 2:
    CALL(myr_snapshot_destroy, *snapshot);
    ON_WORLD(myr_snapshot_create, w, snapshot);
    break;
  case 3:
    if (*snapshot)
      ON_WORLD(myr_snapshot_take, *snapshot);
    break;
  default:
    if (*snapshot && ON_WORLD(myr_snapshot_restore, *snapshot) == MYR_OK)
      forget_positions();
  }
}

static void reshape(myr_world *w) {
  myr_game rules = host_rules();
  rules.size = any_size(sizeof rules);
  rules.name = any_name(rules.name);
  rules.state_size = any_whole(1, rules.state_size);
  rules.control_count = any_whole(0, 0);
  switch (below(6)) {
  case 0: ON_WORLD(myr_world_remove_population, w, any_population()); break;
  case 1: ON_WORLD(myr_world_set_game, w, OR_NULL(&rules)); break;
  case 2:
  case 3: ON_WORLD(myr_world_repeat_requests, w); break;
  default:
    if (!myr_world_population(w, 4).generation)
      add_any_population();
  }
}

static void step(myr_world *w) {
  myr_stage stage = is_bad_turn() ? (myr_stage)any_whole(0, MYR_STAGE_PUBLISH) : game.next_stage;
  double dt = stage != MYR_STAGE_COMMANDS && !is_bad_turn() ? game.dt : any_dt();
  bool is_whole = game.next_stage == MYR_STAGE_COMMANDS ? !one_in(12) : is_bad_turn();
  myr_status status =
      is_whole ? ON_WORLD(myr_world_step, w, dt) : ON_WORLD(myr_world_run_stage, w, stage, dt);
  EXPECT(is_whole || status != MYR_OK || myr_stage_name(stage));
  if (status != MYR_OK || dt == 0)
    return;
  game.dt = dt;
  game.next_stage = is_whole || stage == MYR_STAGE_PUBLISH ? MYR_STAGE_COMMANDS : stage + 1;
  if (game.next_stage == MYR_STAGE_COMMANDS)
    check_tick();
}

void make_any_call(void) {
  uint32_t share = below(106);
  if (share < 35)
    step(game.world);
  else if (share < 55)
    command_a_member(game.world);
  else if (share < 68)
    command_a_population(game.world);
  else if (share < 80)
    command_the_world(game.world);
  else if (share < 82)
    keep_or_go_back(game.world);
  else if (share < 84)
    reshape(game.world);
  else if (share < 88)
    use_influence_and_points(game.world);
  else if (share < 93)
    command_a_group(game.world);
  else if (share < 96)
    use_places(game.world);
  else if (share < 102)
    use_arrays(game.world);
  else
    read_anything();
}
