/* Keeping obstacles, and indexing them by their bounds. */
#include "space/obstacles.h"

#include "base/error.h"
#include "base/jobs.h"

#include <string.h>

enum { MAX_OBSTACLES = 1 << 22, CELLS_EACH = 16 };
#define ROOM_TO_MOVE 0.5F /* metres, before it counts as moved */
#define MAX_ANGLE 1000.0F

static const myr_box empty_box = {{1, 1, 1}, {0, 0, 0}};

void myr_obstacles_def_init(myr_obstacles_def *def, size_t size) {
  myr_sized_write(def, size, &(myr_obstacles_def){.capacity = 1024, .cell_size = 12}, sizeof *def);
}

myr_status myr_obstacles_create(const myr_obstacles_def *def, myr_obstacles **obstacles,
                                myr_error *error) {
  *obstacles = NULL;
  myr_obstacles_def full;
  myr_obstacles_def_init(&full, sizeof full);
  MYR_TRY(myr_sized_read(&full, sizeof full, def, "myr_obstacles_def", error));
  MYR_TRY(myr_check_range(full.capacity, 0, MAX_OBSTACLES, "the capacity for obstacles", error));
  myr_spatial_hash_def index = {sizeof index, full.allocator, full.capacity, CELLS_EACH,
                                full.cell_size};
  myr_obstacles *made = MYR_NEW(&full.allocator, myr_obstacles);
  if (!made)
    return myr_fail_memory(error, "obstacles");
  made->capacity = full.capacity;
  made->is_stale = true;
  made->places = MYR_TAKE(&made->arena, myr_obstacle_place, full.capacity);
  made->solids = MYR_TAKE(&made->arena, myr_solid, full.capacity);
  uint32_t most_strays = full.capacity / 16 + 16;
  made->stray_numbers = MYR_TAKE(&made->arena, uint32_t, most_strays);
  myr_status status = made->arena.failed ? myr_fail_memory(error, "obstacles")
                                         : myr_spatial_hash_create(&index, &made->index, error);
  index.capacity = most_strays;
  if (status == MYR_OK)
    status = myr_spatial_hash_create(&index, &made->strays, error);
  if (status == MYR_OK)
    *obstacles = made;
  else
    myr_obstacles_destroy(made);
  return status;
}

void myr_obstacles_destroy(myr_obstacles *obstacles) {
  if (!obstacles)
    return;
  myr_spatial_hash_destroy(obstacles->index);
  myr_spatial_hash_destroy(obstacles->strays);
  myr_arena_free(&obstacles->arena);
}

myr_status myr_check_obstacle(const myr_obstacle *obstacle, myr_error *error) {
  MYR_TRY(myr_check_range(obstacle->type, 0, MYR_OBSTACLE_GROUND, "an obstacle's type", error));
  if (!myr_is_position(obstacle->position) || !myr_is_position(obstacle->extent))
    return myr_fail(error, MYR_INVALID,
                    "an obstacle's position and extent must be finite, within %.0f m of zero",
                    (double)MYR_MAX_COORDINATE);
  if (obstacle->type == MYR_OBSTACLE_BOX && !myr_is_at_most3((myr_vec3){0}, obstacle->extent))
    return myr_fail(error, MYR_INVALID, "a box's extent must not be negative");
  MYR_TRY(myr_check_range(obstacle->radius, 0, MYR_MAX_COORDINATE, "an obstacle's radius", error));
  MYR_TRY(myr_check_range(obstacle->tilt, -MAX_ANGLE, MAX_ANGLE, "an obstacle's tilt", error));
  return myr_check_range(obstacle->turn, -MAX_ANGLE, MAX_ANGLE, "an obstacle's turn", error);
}

myr_box myr_bounds_of_solid(const myr_solid *solid) {
  const myr_obstacle *shape = &solid->source.shape;
  myr_vec3 half = shape->type == MYR_OBSTACLE_CAPSULE ? shape->extent : (myr_vec3){0};
  if (shape->type == MYR_OBSTACLE_GROUND)
    return (myr_box){{-FLT_MAX, -FLT_MAX, -FLT_MAX}, {FLT_MAX, shape->position.y, FLT_MAX}};
  if (shape->type == MYR_OBSTACLE_BOX) {
    half = myr_scale3(myr_abs3(solid->axes[0]), shape->extent.x);
    half = myr_along3(half, myr_abs3(solid->axes[1]), shape->extent.y);
    half = myr_along3(half, myr_abs3(solid->axes[2]), shape->extent.z);
  }
  return myr_box_round(myr_sub3(shape->position, half), myr_add3(shape->position, half),
                       shape->radius);
}

static void work_out_solid(myr_obstacles *obstacles, uint32_t number) {
  myr_solid *solid = &obstacles->solids[number];
  const myr_obstacle *shape = &solid->source.shape;
  obstacles->is_stale |= shape->type == MYR_OBSTACLE_GROUND;
  solid->source = obstacles->places[number];
  if (!solid->source.is_present)
    return;
  if (shape->type == MYR_OBSTACLE_BOX) {
    myr_vec2 turn = myr_direction(shape->turn), tilt = myr_direction(shape->tilt);
    solid->axes[0] = (myr_vec3){turn.x, 0, turn.z};
    solid->axes[1] = (myr_vec3){-turn.z * tilt.z, tilt.x, turn.x * tilt.z};
    solid->axes[2] = myr_cross3(solid->axes[0], solid->axes[1]);
  }
  myr_box bounds = myr_bounds_of_solid(solid);
  if (myr_is_at_most3(solid->indexed.low, bounds.low) &&
      myr_is_at_most3(bounds.high, solid->indexed.high))
    return;
  obstacles->strays_are_stale = true;
  if (!solid->is_stray && obstacles->stray_count < obstacles->strays->capacity) {
    obstacles->stray_numbers[obstacles->stray_count++] = number;
    solid->is_stray = true;
  }
  obstacles->is_stale |= !solid->is_stray || shape->type == MYR_OBSTACLE_GROUND;
}

void myr_put_obstacle(myr_obstacles *obstacles, uint32_t number, const myr_obstacle *obstacle) {
  obstacles->places[number] =
      obstacle ? (myr_obstacle_place){*obstacle, true} : (myr_obstacle_place){0};
  work_out_solid(obstacles, number);
}

myr_status myr_obstacles_set(myr_obstacles *obstacles, uint32_t number,
                             const myr_obstacle *obstacle, myr_error *error) {
  if (number >= obstacles->capacity)
    return myr_fail(error, MYR_INVALID, "obstacle %u is beyond the capacity of %u", number,
                    obstacles->capacity);
  if (obstacle)
    MYR_TRY(myr_check_obstacle(obstacle, error));
  uint64_t mode = myr_float_mode_enter();
  myr_put_obstacle(obstacles, number, obstacle);
  myr_float_mode_leave(mode);
  return MYR_OK;
}

uint32_t myr_obstacles_capacity(const myr_obstacles *obstacles) {
  return obstacles ? obstacles->capacity : 0;
}

const myr_obstacle *myr_obstacles_get(const myr_obstacles *obstacles, uint32_t number) {
  return number < myr_obstacles_capacity(obstacles) && obstacles->places[number].is_present
             ? &obstacles->places[number].shape
             : NULL;
}

/* `numbers` is NULL for all from 0. The index's boxes are a little larger again, so that rounding
 * hides nothing. */
static void index_solids(myr_solid *solids, myr_spatial_hash *index, const uint32_t *numbers,
                         uint32_t listed) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < listed; i++) {
    uint32_t number = numbers ? numbers[i] : i;
    myr_solid *solid = &solids[number];
    const myr_obstacle *shape = &solid->source.shape;
    solid->indexed = empty_box;
    solid->is_stray = numbers != NULL;
    if (!solid->source.is_present || shape->type == MYR_OBSTACLE_GROUND)
      continue;
    myr_box bounds = myr_bounds_of_solid(solid);
    solid->indexed = myr_box_round(bounds.low, bounds.high, ROOM_TO_MOVE);
    index->shapes[count++] =
        (myr_shape){shape->position, myr_sub3(solid->indexed.high, shape->position),
                    0.01F + myr_length3(shape->position) * 1e-6F, 1, number};
  }
  myr_spatial_hash_index(index, count);
}

static uint32_t find_highest_ground(const myr_obstacles *obstacles) {
  uint32_t found = MYR_NONE;
  float highest = -FLT_MAX;
  for (uint32_t number = 0; number < obstacles->capacity; number++) {
    const myr_obstacle *shape = &obstacles->solids[number].source.shape;
    if (shape->type == MYR_OBSTACLE_GROUND && shape->position.y > highest) {
      highest = shape->position.y;
      found = number;
    }
  }
  return found;
}

void myr_index_obstacles(myr_obstacles *obstacles) {
  if (obstacles->is_stale) {
    obstacles->ground = find_highest_ground(obstacles);
    obstacles->stray_count = 0;
    index_solids(obstacles->solids, obstacles->index, NULL, obstacles->capacity);
  }
  if (obstacles->is_stale || obstacles->strays_are_stale) {
    index_solids(obstacles->solids, obstacles->strays, obstacles->stray_numbers,
                 obstacles->stray_count);
    obstacles->is_stale = obstacles->strays_are_stale = false;
  }
}

void myr_obstacles_visit(const myr_obstacles *obstacles, myr_visitor *visitor) {
  typedef myr_obstacle_place place;
  static const myr_field fields[] = {MYR_WHOLE(place, shape.type, MYR_OBSTACLE_GROUND),
                                     MYR_PLACE(place, shape.position),
                                     MYR_PLACE(place, shape.extent),
                                     MYR_PLACE(place, shape.radius),
                                     MYR_PLACE(place, shape.tilt),
                                     MYR_PLACE(place, shape.turn),
                                     MYR_WHOLE(place, is_present, 1),
                                     {0}};
  MYR_VISIT_ARRAY(visitor, "obstacles", MYR_PART_TERRAIN, fields, obstacles->places,
                  obstacles->capacity, obstacles->capacity);
}

bool myr_obstacles_are_sound(const myr_obstacles *obstacles) {
  for (uint32_t number = 0; number < obstacles->capacity; number++) {
    const myr_obstacle_place *place = &obstacles->places[number];
    if (myr_check_obstacle(&place->shape, NULL) != MYR_OK ||
        (!place->is_present && place->shape.type == MYR_OBSTACLE_GROUND))
      return false;
  }
  return true;
}

void myr_obstacles_settle(myr_obstacles *obstacles) {
  uint64_t mode = myr_float_mode_enter();
  for (uint32_t number = 0; number < obstacles->capacity; number++) {
    const void *now = &obstacles->places[number], *before = &obstacles->solids[number].source;
    if (memcmp(now, before, sizeof(myr_obstacle_place)) != 0)
      work_out_solid(obstacles, number);
  }
  myr_float_mode_leave(mode);
}
