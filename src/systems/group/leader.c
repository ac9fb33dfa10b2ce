/* What a group's leader does: taking orders, choosing how wide to be, and moving along its lane. It
 * moves on every tick, and does the rest in a review five times a second. */
#include "systems/group/group.h"
#include "systems/zone/zone.h"

#define REVIEW_SECONDS 0.2F
#define MUSTER_SECONDS 0.4F /* for which a new group waits for the rest to take up the task */
#define SIDESTEPPING 0.5F   /* of its pace */
#define GOOD_ORDER 0.3F     /* spacings from their slots, on average */
#define SQUEEZE 0.4F        /* the share of the gaps between files that may go before a file does */
/* The cosine of a turn beyond which it faces about, and does not wheel. */
#define ABOUT_TURN (-0.1F)

/* For members' centres, from the first file to the last. */
static float tightest_pitch(const myr_group *g) {
  return g->pitch - (g->pitch - g->usual_radius * 2) * SQUEEZE;
}

static bool own_shape_fits(const myr_group *g, float width) {
  return width >= g->full_extent.half_width * 2 * tightest_pitch(g) / g->pitch;
}

/* 0 for its own shape. */
static uint32_t files_within(const myr_group *g, float width) {
  return own_shape_fits(g, width) ? 0 : (uint32_t)myr_floor(width / g->pitch + 0.25F) + 1;
}

static bool files_fit(const myr_group_parts *g, uint32_t files, float front) {
  const myr_group *s = g->state;
  uint32_t most =
      files_within(s, myr_width_to_stand(g, front - myr_depth_in_files(s, files), front));
  return !most || most >= files;
}

/* The most that fit in the length of lane that they would stand on. */
static uint32_t files_at(const myr_group_parts *g, float front) {
  const myr_group *s = g->state;
  uint32_t files = files_within(s, myr_width_to_stand(g, front - s->full_extent.depth, front));
  while (files > 1 && !files_fit(g, files, front))
    files = files_within(s, myr_width_to_stand(g, front - myr_depth_in_files(s, files), front));
  return files;
}

static uint32_t files_to_stand_in(const myr_group_parts *g) {
  const myr_group *s = g->state;
  uint32_t files = files_at(g, s->front);
  return files && files < s->files && files_fit(g, s->files, s->front) ? s->files : files;
}

/* Every change shuffles the ranks. So it narrows only when it must, and then for all that it can
 * see ahead; and it widens only by more than half. */
static uint32_t files_to_march_in(const myr_group_parts *g) {
  const myr_group *s = g->state;
  float tail = s->front - s->extent.depth;
  uint32_t soon =
      files_within(s, myr_width_to_march(g, tail, myr_min(s->front + s->pitch * 2, s->stop)));
  uint32_t files = files_within(
      s, myr_width_to_march(g, tail, myr_min(s->front + myr_group_foresight(s), s->stop)));
  bool must_narrow = soon && (!s->files || soon < s->files);
  return must_narrow || !files || (s->files && files * 2 > s->files * 3) ? files : s->files;
}

/* A lane that ends in a corner or a niche has room for few files there, and a long column would
 * stand far from its goal. So the front goes where the further end of the group is nearest. */
static float stop_in_dead_end(const myr_group_parts *g, float least, float end) {
  const myr_group *s = g->state;
  float best = end, nearest = FLT_MAX;
  for (uint32_t i = 0; i < MYR_LANE_POINTS && end - (float)i * s->pitch >= least; i++) {
    float front = end - (float)i * s->pitch;
    uint32_t files = files_at(g, front);
    float tail = front - (files ? myr_depth_in_files(s, files) : s->full_extent.depth);
    float reach = myr_max(front - s->length, s->length - tail);
    best = reach < nearest ? front : best;
    nearest = myr_min(nearest, reach);
  }
  return best;
}

/* Where its front will be with its middle at the goal, or nearby if it fits only there. */
static float find_stop(const myr_group_parts *g) {
  const myr_group *s = g->state;
  float stop = s->length + s->full_extent.middle, end = g->lane[s->point_count - 1].along;
  float furthest = myr_min(stop + s->full_extent.depth / 2 + myr_group_foresight(s), end);
  if (s->goes_on || (stop > end && !s->is_laid))
    return s->goes_on ? s->length : stop;
  stop = myr_min(myr_max(stop, g->lane[0].along + s->full_extent.depth), end);
  for (uint32_t i = 0; i < MYR_LANE_POINTS && stop + (float)i * s->pitch <= furthest; i++) {
    float front = stop + (float)i * s->pitch;
    if (own_shape_fits(s, myr_width_to_stand(g, front - s->full_extent.depth, front)))
      return front;
  }
  if (s->is_laid)
    return stop_in_dead_end(
        g, myr_max(stop - myr_group_foresight(s), g->lane[0].along + s->full_extent.depth), end);
  return myr_min(myr_max(s->length + s->extent.middle, g->lane[0].along + s->extent.depth), end);
}

static void set_stop(const myr_group_parts *g) {
  float before = g->state->stop;
  g->state->stop = find_stop(g);
  if (g->state->stop != before)
    myr_taper_lane(g);
}

static void locate_leader(const myr_group_parts *g) {
  myr_group *s = g->state;
  uint32_t cursor = 0;
  myr_lane_point point = myr_lane_at(g, s->front - s->extent.middle, &cursor);
  s->position = point.position;
  s->heading = myr_rotated(point.heading, s->wheel);
}

static void set_files(const myr_group_parts *g, uint32_t files) {
  g->state->files = files;
  g->state->extent = myr_lay_out_slots(g, files);
}

static void reform(const myr_group_parts *g) {
  locate_leader(g);
  myr_assign_slots(g);
  myr_place_slots(g);
}

/* It wheels from its old heading only if it is in good order, and has room to. */
static myr_vec2 wheel_from(const myr_group_parts *g, myr_vec2 old) {
  const myr_group *s = g->state;
  myr_vec2 at = myr_flat(s->position);
  myr_vec2 turn = {myr_dot2(old, s->heading), myr_dot2(old, myr_right_of(s->heading))};
  float reach = myr_length(s->extent.half_width, s->extent.depth / 2) + s->radius;
  if (s->files || s->disorder > s->pitch * GOOD_ORDER || myr_length2(turn) < 0.5F ||
      fabsf(turn.z) * reach < s->pitch / 2 || s->formation == MYR_FORMATION_RING ||
      !myr_ground_is_clear(myr_ground_at(g->world->ground, s->position.y), at, at, reach))
    return (myr_vec2){1, 0};
  return myr_scale2(myr_unit2(turn), turn.x < ABOUT_TURN ? -1.0F : 1.0F);
}

static void form_on_route(const myr_group_parts *g, myr_vec2 old_heading) {
  myr_group *s = g->state;
  bool marches = s->status == MYR_GROUP_MARCHING;
  set_files(g, 0);
  s->wheel = (myr_vec2){1, 0};
  s->aside = s->wanted_aside = 0;
  myr_begin_lane(g, s->resumes ? 0 : myr_depth_in_files(s, 4) + s->extent.depth);
  s->resumes = false;
  s->front = myr_max(s->extent.middle, g->lane[0].along + s->extent.depth);
  myr_extend_lane(g);
  set_stop(g);
  s->front = marches ? myr_min(s->front, s->stop) : s->stop;
  set_files(g, marches ? files_to_march_in(g) : files_to_stand_in(g));
  if (s->files) {
    set_stop(g);
    s->front = myr_min(marches ? myr_max(s->front, s->extent.middle) : s->stop, s->stop);
    myr_extend_lane(g);
  }
  locate_leader(g);
  s->wheel = wheel_from(g, old_heading);
  s->speed = 0;
  reform(g);
}

void myr_take_route(const myr_group_parts *g) {
  g->state->status = MYR_GROUP_MARCHING;
  form_on_route(g, g->state->heading);
  myr_set_pace(g, 0);
}

void myr_stand_at(const myr_group_parts *g, myr_vec3 position, myr_vec2 heading) {
  myr_group *s = g->state;
  myr_vec2 old = s->heading;
  s->status = MYR_GROUP_STANDING;
  s->corners[0] = myr_open_place_for(g, position);
  s->corner_count = 1;
  s->length = 0;
  s->goes_on = s->resumes = false;
  s->ground_version = myr_ground_version(g->world->ground);
  s->heading = myr_length2(heading) > 0.5F ? heading : (myr_vec2){1, 0};
  form_on_route(g, old);
}

/* The mean of its members' positions, or the nearest member's if they cannot walk there. */
static myr_vec3 middle_of_members(const myr_group_parts *g) {
  uint32_t count = g->state->slot_count;
  double x = 0, y = 0, z = 0;
  for (uint32_t slot = 0; slot < count; slot++) {
    myr_group_member m = myr_member_in_slot(g, slot);
    x += m.population->x[m.row];
    y += m.population->y[m.row];
    z += m.population->z[m.row];
  }
  myr_vec3 mean = {(float)(x / count), (float)(y / count), (float)(z / count)}, nearest = mean;
  float least = FLT_MAX;
  for (uint32_t slot = 0; slot < count; slot++) {
    myr_group_member m = myr_member_in_slot(g, slot);
    float squared = myr_distance3_squared(myr_position(m.population, m.row), mean);
    nearest = squared < least ? myr_position(m.population, m.row) : nearest;
    least = myr_min(least, squared);
  }
  myr_ground ground = myr_ground_at(g->world->ground, nearest.y);
  return myr_ground_can_walk(ground, myr_flat(nearest), myr_flat(mean), g->state->radius)
             ? myr_ground_end_of_line(ground, nearest, myr_flat(mean))
             : nearest;
}

static myr_vec2 facing_of_members(const myr_group_parts *g) {
  myr_vec2 sum = {0, 0};
  for (uint32_t slot = 0; slot < g->state->slot_count; slot++) {
    myr_group_member m = myr_member_in_slot(g, slot);
    const myr_walkers *w = myr_walkers_of(m.population);
    sum = myr_along2(sum, (myr_vec2){w->facing_x[m.row], w->facing_z[m.row]}, 1);
  }
  return myr_unit2(sum);
}

static myr_vec3 where_it_is(const myr_group_parts *g) {
  const myr_group *s = g->state;
  return s->point_count && s->disorder <= s->pitch &&
                 myr_ground_can_walk_to(g->world->ground, s->position, s->position, 0)
             ? s->position
             : middle_of_members(g);
}

static myr_vec2 final_heading(const myr_group *g, myr_vec2 otherwise) {
  return g->facing.x != 0 || g->facing.z != 0 ? g->facing : otherwise;
}

/* A goal within its own breadth takes a few steps aside, and no march. The host's navmesh does not
 * tell where a formation has room, so there each member finds its own way to its slot. */
static void begin_march(const myr_group_parts *g) {
  const myr_group *s = g->state;
  myr_ground ground = g->world->ground;
  myr_vec3 from = where_it_is(g), to = myr_open_place_for(g, s->goal);
  myr_vec2 way = myr_sub2(myr_flat(to), myr_flat(from));
  float breadth = myr_min(s->full_extent.half_width, s->full_extent.depth / 2) + s->pitch;
  if (myr_length2(way) <= breadth && myr_ground_can_walk_to(ground, from, to, s->radius))
    myr_stand_at(g, to, final_heading(s, s->heading));
  else if (ground.has_host_routes)
    myr_stand_at(g, to, final_heading(s, myr_unit2(way)));
  else
    myr_plan_group_route(g, from);
}

static bool needs_new_route(const myr_group_parts *g, bool is_edited) {
  if (g->state->status != MYR_GROUP_MARCHING)
    return is_edited && g->state->status == MYR_GROUP_BLOCKED;
  return (is_edited && !myr_is_group_route_open(g)) || myr_review_group_toll(g);
}

static void take_changes(const myr_group_parts *g) {
  myr_group *s = g->state;
  bool is_ordered = s->changes & MYR_NEW_ORDER, has_goal = s->is_under_orders;
  bool is_edited = s->ground_version != myr_ground_version(g->world->ground);
  if (!s->point_count) {
    s->disorder = MYR_MAX_PLACE;
    myr_stand_at(g, middle_of_members(g), facing_of_members(g));
  }
  if (has_goal && !is_edited &&
      (s->changes & ~(uint32_t)MYR_NEW_MEMBERS) == (MYR_NEW_ORDER | MYR_WAS_MARCHING) &&
      myr_bend_group_route(g)) {
    s->status = MYR_GROUP_MARCHING;
  } else if (is_ordered || s->changes & MYR_NEW_GROUND) {
    s->resumes = false;
    if (has_goal)
      begin_march(g);
    else
      myr_stand_at(g, where_it_is(g), s->heading);
  } else if (needs_new_route(g, is_edited)) {
    begin_march(g);
  } else if (s->status == MYR_GROUP_STANDING &&
             (s->changes & MYR_NEW_SHAPE ||
              (is_edited &&
               !myr_ground_can_walk_to(g->world->ground, s->position, s->position, 0)))) {
    myr_stand_at(g, has_goal ? s->position : where_it_is(g), s->heading);
  } else if (s->changes & MYR_NEW_SHAPE || (is_edited && s->status != MYR_GROUP_PLANNING)) {
    s->ground_version = myr_ground_version(g->world->ground);
    myr_measure_lane(g);
    if (s->changes & MYR_NEW_SHAPE)
      reform(g);
  }
  s->changes = 0;
}

/* A column that spreads out where it has stopped would stand beyond its goal. */
static void come_to_stand(const myr_group_parts *g) {
  myr_group *s = g->state;
  s->status = MYR_GROUP_STANDING;
  myr_taper_lane(g);
  uint32_t files = files_to_stand_in(g);
  if (files == s->files)
    return;
  set_files(g, files);
  float front = myr_min(s->front, find_stop(g));
  s->front = files && files_fit(g, files, front) ? front : s->front;
  reform(g);
}

static void arrive(const myr_group_parts *g) {
  myr_group *s = g->state;
  if (s->goes_on) {
    s->resumes = myr_distance3(s->resume, s->corners[s->corner_count - 1]) > 0;
    myr_plan_group_route(g, s->resume);
  } else if (myr_dot2(final_heading(s, s->heading), s->heading) < 0.9999F) {
    myr_stand_at(g, s->corners[s->corner_count - 1], s->facing);
  } else {
    come_to_stand(g);
  }
}

static void fit_to_lane(const myr_group_parts *g) {
  myr_group *s = g->state;
  if (s->status == MYR_GROUP_MARCHING) {
    myr_extend_lane(g);
    if (myr_zones_of(g->world)->state.top)
      myr_narrow_lane_for_zones(g);
    set_stop(g);
    if (s->front >= s->stop && s->wheel.z == 0)
      arrive(g);
  }
  if (s->status == MYR_GROUP_PLANNING)
    return;
  uint32_t files = s->status == MYR_GROUP_MARCHING ? files_to_march_in(g) : files_to_stand_in(g);
  if (files == s->files)
    return;
  set_files(g, files);
  reform(g);
}

/* Its lane was measured for its width, and its slots were assigned for its ranks. */
static void count_heads(const myr_group_parts *g) {
  myr_group *s = g->state;
  uint32_t large_count = s->large_count;
  float radius = s->radius, usual_radius = s->usual_radius;
  uint32_t before = s->slot_count, now = s->slot_count = myr_muster(g);
  float pitch = myr_max(s->spacing > 0 ? s->spacing : 1, s->usual_radius * MYR_BODY_SPACING);
  if (now == before && large_count == s->large_count && radius == s->radius &&
      usual_radius == s->usual_radius && pitch == s->pitch && !s->changes)
    return;
  float half_width = s->full_extent.half_width;
  s->pitch = pitch;
  s->full_extent = myr_lay_out_slots(g, 0);
  set_files(g, s->files);
  if (!now || !s->point_count || s->changes & MYR_NEW_GROUND)
    return;
  if (s->full_extent.half_width > half_width)
    myr_measure_lane(g);
  if (now > before && s->status == MYR_GROUP_STANDING) {
    myr_extend_lane(g);
    s->front = myr_max(s->front, find_stop(g));
    locate_leader(g);
  }
  if (now > before * 2 && s->status != MYR_GROUP_PLANNING)
    reform(g);
  else
    myr_place_slots(g);
}

static void make_way_for_others(const myr_group_parts *g, float seconds) {
  myr_group *s = g->state;
  myr_vec3 place;
  s->stood = s->status == MYR_GROUP_STANDING ? s->stood + seconds : 0;
  if (s->status == MYR_GROUP_STANDING && myr_find_free_ground(g, &place))
    myr_stand_at(g, place, s->heading);
}

static void review_group(const myr_group_parts *g, float seconds) {
  myr_group *s = g->state;
  count_heads(g);
  s->mustered += s->point_count || !s->slot_count ? 0 : seconds;
  if (!s->slot_count ||
      (!s->point_count && s->slot_count < s->count && s->mustered < MUSTER_SECONDS)) {
    s->speed = s->wheel_rate = 0;
    s->stragglers = 0;
    s->changes &= ~(uint32_t)MYR_NEW_MEMBERS;
    return;
  }
  take_changes(g);
  fit_to_lane(g);
  myr_plan_passing(g);
  make_way_for_others(g, seconds);
  myr_untangle_slots(g);
  myr_set_pace(g, seconds);
  if (s->is_under_orders && s->status == MYR_GROUP_STANDING && myr_have_members_arrived(g))
    s->is_under_orders = false;
}

static void advance_leader(const myr_group_parts *g, float dt) {
  myr_group *s = g->state;
  if (s->status == MYR_GROUP_MARCHING)
    s->front = myr_max(s->front, myr_min(s->front + s->speed * dt, s->stop));
  s->speed = s->status == MYR_GROUP_MARCHING && s->front < s->stop ? s->speed : 0;
  float most = (s->speed > 0 ? s->speed : s->pace) * SIDESTEPPING * dt;
  s->aside += myr_clamp(s->wanted_aside - s->aside, -most, most);
  if (s->wheel.z != 0) {
    myr_vec2 step = myr_direction(myr_min(s->wheel_rate * dt, 1));
    bool is_done = s->wheel.x > 0 && fabsf(s->wheel.z) <= step.z;
    step.z = s->wheel.z > 0 ? -step.z : step.z;
    s->wheel = is_done ? (myr_vec2){1, 0} : myr_unit2(myr_rotated(s->wheel, step));
  }
  locate_leader(g);
}

void myr_lead_groups(myr_world *world) {
  const myr_grouping *all = myr_grouping_of(world);
  float dt = myr_seconds(world->dt);
  uint32_t period = (uint32_t)myr_clamp(REVIEW_SECONDS / dt + 0.5F, 1, 4096);
  myr_update_roster(world);
  for (uint32_t number = 0; number < all->top; number++) {
    myr_group_parts g = myr_parts_of_group(world, number);
    bool is_due = (world->state.tick + number) % period == 0;
    bool is_urgent = g.state->changes & (g.state->slot_count ? UINT32_MAX : MYR_NEW_MEMBERS);
    if (g.state->count && (is_due || is_urgent))
      review_group(&g, is_due ? (float)period * dt : 0);
    else if (!g.state->count && g.state->changes)
      myr_clear_group(world, number);
  }
  myr_search_for_groups(world);
  for (uint32_t number = 0; number < all->top; number++) {
    myr_group_parts g = myr_parts_of_group(world, number);
    if (g.state->slot_count && g.state->point_count)
      advance_leader(&g, dt);
  }
}
