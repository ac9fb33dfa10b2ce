/* Playing a journal: the player gives the inputs that the game gave, between ticks and inside them.
 */
#include "base/error.h"
#include "replay/journal.h"
#include "view/world.h"

#include <string.h>

typedef struct record {
  myr_record_header head;
  const char *data;
} record;

static bool take_record(const char **at, const char *end, record *r) {
  if ((size_t)(end - *at) < sizeof r->head)
    return false;
  memcpy(&r->head, *at, sizeof r->head);
  r->data = *at + sizeof r->head;
  if (r->head.size > (size_t)(end - r->data))
    return false;
  *at = r->data + r->head.size;
  return true;
}

static void note_fault(myr_player *player, const char *fault) {
  player->fault = player->fault ? player->fault : fault;
}

static bool change_image(myr_player *player, const record *r) {
  myr_column_image m;
  uint64_t offset = r->head.id & ((1ULL << MYR_RECORD_OFFSET_BITS) - 1);
  if (!myr_column_image_of(&player->images, player->world, r->head.index,
                           (uint32_t)(r->head.id >> MYR_RECORD_OFFSET_BITS), &m) ||
      offset + r->head.size > (uint64_t)m.rows * m.stride)
    return false;
  memcpy(m.copy + offset, r->data, (size_t)r->head.size);
  return true;
}

/* Applies what the game did, and stops before the first record that is not that. */
static bool play_inputs(myr_player *player, const myr_task_batch *batch, record *next) {
  for (const char *after = player->at; take_record(&after, player->end, next); player->at = after) {
    myr_input input = {(myr_input_type)(next->head.type % 128), next->head.index, next->head.id,
                       next->data, (size_t)next->head.size};
    if (next->head.type > MYR_INPUT_WALK && next->head.type != MYR_INPUT_SWEEP &&
        next->head.type != MYR_INPUT_PLACE_EDIT && next->head.type != MYR_RECORD_BYTES)
      return true;
    if (player->fault) /* the tick is lost, and a damaged one may hold any number of inputs */
      continue;
    if (!(next->head.type == MYR_RECORD_BYTES ? change_image(player, next)
                                              : myr_view_apply_input(player->world, &input, batch)))
      note_fault(player, "the world refused a recorded input");
  }
  return false;
}

static void pass(myr_player *player, const record *r) {
  player->at = r->data + r->head.size;
}

static void overwrite(void *context, uint32_t section, uint32_t nth, const myr_column_image *m,
                      size_t offset, size_t size) {
  (void)context, (void)section, (void)nth;
  memcpy(m->data + offset, m->copy + offset, size);
}

static void overwrite_everything(myr_player *player) {
  myr_each_byte_range(&player->images, player->world, &(myr_handover){.everything = true},
                      overwrite, NULL);
}

static void play_handover(myr_replayer *self, const myr_handover *handover) {
  myr_player *player = (myr_player *)self;
  const myr_task_batch *batch = handover->batch;
  size_t each = handover->memory_size + 1;
  record r;
  if (player->fault || !play_inputs(player, batch, &r) || r.head.type != MYR_INPUT_HANDOVER ||
      r.head.size != (batch ? batch->count * each : 0)) {
    note_fault(player, "the world called on the game where it did not in the recording");
    return;
  }
  pass(player, &r);
  myr_each_byte_range(&player->images, player->world, handover, overwrite, NULL);
  for (uint32_t i = 0; batch && i < batch->count; i++) {
    batch->results[i] = (myr_result)((uint8_t)r.data[i * each] % (MYR_FAILED + 1));
    memcpy(batch->memory[i], r.data + i * each + 1, handover->memory_size);
  }
}

void myr_player_restart(myr_player *player, myr_world *world) {
  myr_images_reset(&player->images, world ? myr_view_world(world).allocator : NULL);
  *player = (myr_player){.replayer.play = play_handover, .world = world, .images = player->images};
  if (world)
    myr_images_follow(&player->images, world);
}

static void run(myr_player *player, const record *r) {
  double dt = 0;
  if (r->head.size == sizeof dt)
    memcpy(&dt, r->data, sizeof dt);
  overwrite_everything(player);
  if (r->head.id > MYR_STAGE_PUBLISH || r->head.index > r->head.id ||
      myr_view_run_stages(player->world, (myr_stage)r->head.index, (myr_stage)r->head.id, dt) !=
          MYR_OK)
    note_fault(player, "the world refused a recorded step");
}

static void play_to_mark(myr_player *player) {
  record r = {0};
  for (const char *at = player->at; take_record(&at, player->end, &r) &&
                                    r.head.type != MYR_INPUT_RUN && r.head.type != MYR_RECORD_MARK;)
    ;
  if (r.head.type != MYR_RECORD_MARK || !play_inputs(player, NULL, &r))
    return;
  pass(player, &r);
  overwrite_everything(player);
}

/* Gives the record that ends the tick, or false if there is none. */
static bool play_through_tick(myr_player *player, record *r) {
  uint64_t tick = myr_world_tick_count(player->world);
  while (play_inputs(player, NULL, r)) {
    pass(player, r);
    if (r->head.type == MYR_INPUT_TICKED)
      return true;
    if (r->head.type == MYR_INPUT_RUN && r->head.index == MYR_STAGE_COMMANDS &&
        myr_world_tick_count(player->world) != tick)
      note_fault(player, "the recorded steps do not make up one tick");
    else if (r->head.type == MYR_INPUT_RUN)
      run(player, r);
    else if (r->head.type != MYR_RECORD_MARK)
      note_fault(player, "the world did not call on the game where it did in the recording");
  }
  return false;
}

myr_status myr_player_tick(myr_player *player, myr_error *error) {
  myr_world *world = player->world;
  uint64_t tick = myr_world_tick_count(world);
  record r;
  player->fault = NULL;
  bool was_headless = myr_view_begin_replay(world, &player->replayer);
  bool has_ticked = play_through_tick(player, &r);
  if (myr_view_world(world).is_mid_tick || myr_world_tick_count(world) != tick + has_ticked)
    note_fault(player, "the recorded steps do not make up one tick");
  myr_view_finish_tick(world); /* a world is never left mid-tick */
  if (has_ticked)
    myr_images_follow(&player->images, world);
  myr_status status =
      player->images.arena.failed || myr_world_error(world)->status == MYR_OUT_OF_MEMORY
          ? myr_fail_memory(error, "a replay")
      : has_ticked || player->fault
          ? myr_check_hashes(world, has_ticked ? r.data : NULL,
                             has_ticked ? (size_t)r.head.size : 0, player->fault, error)
          : MYR_ENDED;
  if (status == MYR_OK)
    play_to_mark(player);
  myr_view_end_replay(world, was_headless);
  return status;
}
