/* Giving a world an input from a journal, through the same checks as the game's own calls. */
#include "brain/brain.h"
#include "myriad/flight.h"
#include "save/save.h"
#include "systems/place/place.h"
#include "view/journal.h"

#include <string.h>

static bool replay_command(myr_world *world, const myr_input *input) {
  myr_command command;
  if (input->size != sizeof command)
    return false;
  memcpy(&command, input->data, sizeof command);
  if (!myr_command_is_sound(world, &command) || myr_make_room_for(world, &command) != MYR_OK)
    return false;
  if (command.type == MYR_COMMAND_SPAWN) { /* its slot was taken when it was given */
    myr_population *p = myr_population_of(world, command.id);
    if (!p || !p->state.free_count ||
        p->ids[myr_first_free_entry(p)] !=
            myr_make_id(0, myr_slot_of(command.id), (uint32_t)(command.id >> 32)))
      return false;
    myr_take_slot(p);
  }
  return myr_enqueue(world, command) == MYR_OK;
}

static bool replay_brain(myr_world *world, const myr_input *input) {
  const myr_population *p = myr_population_at(world, input->index);
  const char *name = input->data, *name_end = memchr(name, 0, input->size);
  myr_brain *brain = NULL;
  bool done = p && name_end &&
              myr_load_whole_brain(name_end + 1, input->size - (size_t)(name_end + 1 - name), name,
                                   &world->host_allocator, &brain, &world->error) == MYR_OK &&
              myr_population_set_brain(world, p->members.population, brain) == MYR_OK;
  myr_brain_destroy(brain);
  return done;
}

static bool replay_points(myr_world *world, const myr_input *input) {
  const myr_population *p = myr_population_at(world, input->index);
  myr_route_request request = {.subject = myr_subject_of(world, input->id), .ticket = input->index};
  uint32_t count = (uint32_t)(input->size / sizeof(myr_vec3));
  myr_arena scratch = myr_arena_make(&world->host_allocator);
  myr_vec3 *points = MYR_TAKE(&scratch, myr_vec3, count); /* a journal's bytes are not aligned */
  bool done = points != NULL;
  if (done)
    memcpy(points, input->data, count * sizeof *points);
  else
    (void)myr_fail_memory(&world->error, "a replay");
  if (input->type == MYR_INPUT_ROUTE)
    done = done && myr_world_answer_route(world, &request, points, count) == MYR_OK;
  else
    done = done && p &&
           myr_population_set_positions(world, p->members.population, points, count) == MYR_OK;
  myr_arena_free(&scratch);
  return done;
}

static bool replay_ray(myr_world *world, const myr_input *input) {
  const myr_population *p = myr_population_at(world, input->index);
  myr_ray_request request = {
      .observer = {world->tag, input->index, 0, p ? myr_generation_of(p, 0) : 0},
      .ticket = (uint32_t)(input->id / 2)};
  return myr_world_answer_ray(world, &request, input->id % 2) == MYR_OK;
}

static bool replay_sweep(myr_world *world, const myr_input *input) {
  myr_sweep_request request = {.subject = myr_subject_of(world, input->id), .ticket = input->index};
  myr_sweep_hit hit = {0};
  if (input->size != MYR_SWEEP_INPUT_SIZE)
    return false;
  memcpy(&hit, input->data, MYR_SWEEP_INPUT_SIZE);
  return myr_world_answer_sweep(world, &request, hit) == MYR_OK;
}

static bool replay_place_edit(myr_world *world, const myr_input *input) {
  myr_place_record record;
  if (input->size != sizeof record)
    return false;
  memcpy(&record, input->data, sizeof record);
  return myr_edit_place(world, input->index, &record) == MYR_OK;
}

static bool replay_walk(const myr_input *input, const myr_task_batch *batch) {
  myr_walk walk;
  if (!batch || (input->size && input->size != sizeof walk))
    return false;
  memcpy(&walk, input->data, input->size);
  myr_task_walk(batch, input->index, input->size ? &walk : NULL);
  return true;
}

bool myr_view_apply_input(myr_world *world, const myr_input *input, const myr_task_batch *batch) {
  switch (input->type) {
  case MYR_INPUT_COMMAND: return !world->in_parallel && replay_command(world, input);
  case MYR_INPUT_BRAIN: return replay_brain(world, input);
  case MYR_INPUT_BUDGET:
    return myr_world_set_budget(world, (myr_work)(input->index % 256), (uint32_t)input->id) ==
           MYR_OK;
  case MYR_INPUT_PLACES:
  case MYR_INPUT_ROUTE: return replay_points(world, input);
  case MYR_INPUT_RAY: return replay_ray(world, input);
  case MYR_INPUT_SWEEP: return replay_sweep(world, input);
  case MYR_INPUT_PLACE_EDIT: return replay_place_edit(world, input);
  case MYR_INPUT_WALK: return replay_walk(input, batch);
  default: return false;
  }
}
