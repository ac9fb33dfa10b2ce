/* Snapshots for rollback. Brains and levels are held, not copied, and the terrain is copied only
 * when it differs. */
#include "save/snapshot.h"

#include <string.h>

typedef struct held_brains {
  myr_binding *binding, *next_binding;
} held_brains;

/* What has to grow with the world. */
typedef struct room {
  myr_arena arena;
  char *bytes;
  held_brains *brains;
  size_t size;
  uint32_t populations;
} room;

struct myr_snapshot {
  myr_arena arena;
  myr_listener listener;
  myr_world *world;
  bool is_frugal;
  uint32_t population_changes;
  room room;
  myr_ground_copy ground;
};

static void release_brains(room *r) {
  for (uint32_t i = 0; i < r->populations; i++) {
    myr_binding_release(r->brains[i].binding);
    myr_binding_release(r->brains[i].next_binding);
    r->brains[i] = (held_brains){0};
  }
}

static void leave_world(myr_snapshot *snapshot) {
  if (snapshot->world)
    myr_remove_listener(&snapshot->world->dependents, &snapshot->listener);
  release_brains(&snapshot->room);
  myr_ground_free_copy(&snapshot->ground);
  snapshot->world = NULL;
}

void myr_snapshot_destroy(myr_snapshot *snapshot) {
  if (!snapshot)
    return;
  leave_world(snapshot);
  myr_arena_free(&snapshot->room.arena);
  myr_arena_free(&snapshot->arena);
}

static void hear_world_end(myr_listener *listener, const myr_input *input) {
  (void)input;
  leave_world((myr_snapshot *)(void *)((char *)listener - offsetof(myr_snapshot, listener)));
}

static myr_status make_snapshot_room(myr_snapshot *snapshot) {
  myr_world *world = snapshot->world;
  size_t size = myr_packed_size(world, !snapshot->is_frugal);
  if (size <= snapshot->room.size && world->population_count <= snapshot->room.populations)
    return MYR_OK;
  room larger = {.arena = myr_arena_make(&world->host_allocator),
                 .size = size + (snapshot->is_frugal ? size / 16 : 0),
                 .populations = world->population_count};
  larger.bytes = myr_arena_take(&larger.arena, larger.size, 1);
  larger.brains = MYR_TAKE(&larger.arena, held_brains, larger.populations);
  if (larger.arena.failed) {
    myr_arena_free(&larger.arena);
    return myr_fail_memory(&world->error, "a snapshot");
  }
  release_brains(&snapshot->room);
  myr_arena_free(&snapshot->room.arena);
  snapshot->room = larger;
  return MYR_OK;
}

/* Making room loses what the snapshot held, so nothing may fail after that. */
static myr_status make_room_with_ground(myr_snapshot *snapshot) {
  myr_world *world = snapshot->world;
  myr_ground_copy ground;
  myr_status status = myr_ground_reserve_copy(world->terrain, &world->host_allocator, &ground)
                          ? make_snapshot_room(snapshot)
                          : myr_fail_memory(&world->error, "a snapshot");
  myr_ground_free_copy(status == MYR_OK ? &snapshot->ground : &ground);
  if (status == MYR_OK)
    snapshot->ground = ground;
  return status;
}

myr_status myr_snapshot_take(myr_snapshot *snapshot) {
  myr_world *world = snapshot->world;
  MYR_TRY(world ? myr_refuse_mid_tick(world, "a snapshot cannot be taken") : MYR_STALE);
  MYR_TRY(myr_ground_copy_fits(world->terrain, &snapshot->ground)
              ? make_snapshot_room(snapshot)
              : make_room_with_ground(snapshot));
  release_brains(&snapshot->room);
  for (uint32_t i = 0; i < world->population_count; i++)
    snapshot->room.brains[i] = (held_brains){myr_binding_hold(world->populations[i]->binding),
                                             myr_binding_hold(world->populations[i]->next_binding)};
  myr_pack(world, snapshot->room.bytes);
  myr_ground_take_copy(world->terrain, &snapshot->ground);
  snapshot->population_changes = world->population_changes;
  return MYR_OK;
}

static myr_status create(myr_world *world, bool is_frugal, myr_snapshot **snapshot) {
  *snapshot = NULL;
  MYR_TRY(myr_refuse_in_parallel(world));
  myr_snapshot *made = MYR_NEW(&world->host_allocator, myr_snapshot);
  if (!made)
    return myr_fail_memory(&world->error, "a snapshot");
  made->world = world;
  made->is_frugal = is_frugal;
  made->listener.hear = hear_world_end;
  myr_add_listener(&world->dependents, &made->listener);
  myr_status status = myr_snapshot_take(made);
  if (status == MYR_OK)
    *snapshot = made;
  else
    myr_snapshot_destroy(made);
  return status;
}

myr_status myr_snapshot_create(myr_world *world, myr_snapshot **snapshot) {
  return create(world, false, snapshot);
}

myr_status myr_snapshot_create_frugal(myr_world *world, myr_snapshot **snapshot) {
  return create(world, true, snapshot);
}

size_t myr_snapshot_bytes(const myr_snapshot *snapshot) {
  return snapshot->arena.reserved + snapshot->room.arena.reserved +
         myr_ground_copy_bytes(snapshot->world ? snapshot->world->terrain : NULL,
                               &snapshot->ground);
}

static void put_back(myr_binding **place, myr_binding *held) {
  myr_binding_hold(held);
  myr_binding_release(*place);
  *place = held;
}

static myr_status restore_ground(myr_world *world, const myr_ground_copy *copy) {
  myr_ground_room former = {0};
  myr_status status = myr_ground_copy_fits(world->terrain, copy)
                          ? MYR_OK
                          : myr_begin_level_change(world, copy->level, &former);
  if (status == MYR_OK)
    status = myr_ground_prepare_restore(world->terrain, copy, &world->error);
  if (status == MYR_OK)
    myr_ground_restore_copy(world->terrain, copy, former.ground.is_held);
  myr_end_level_change(world, &former, status == MYR_OK);
  return status;
}

myr_status myr_snapshot_restore(myr_snapshot *snapshot) {
  myr_world *world = snapshot->world;
  MYR_TRY(world ? myr_refuse_mid_tick(world, "a snapshot cannot be restored") : MYR_STALE);
  if (snapshot->population_changes != world->population_changes)
    return myr_fail(
        &world->error, MYR_STALE,
        "a population or an actor has been added or destroyed since this snapshot was taken");
  MYR_TRY(restore_ground(world, &snapshot->ground));
  for (uint32_t i = 0; i < world->population_count; i++) {
    put_back(&world->populations[i]->binding, snapshot->room.brains[i].binding);
    myr_follow_binding(world->populations[i]);
    put_back(&world->populations[i]->next_binding, snapshot->room.brains[i].next_binding);
  }
  myr_unpack(world, snapshot->room.bytes);
  myr_notify(world, (myr_input){.type = MYR_INPUT_JUMPED});
  return MYR_OK;
}
