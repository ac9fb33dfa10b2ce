#include "script_writer.h"

#include "files.h"
#include "world/world.h"

#include <stdio.h>

/* A global, because a game's controls are given no context. */
static struct {
  myr_listener listener;
  script *script;
  myr_game game; /* as it was before its controls were journaled */
  bool is_from_scene;
} writer;

static void add_cue(cue c) {
  script *s = writer.script;
  if (s->cue_count == MAX_CUES)
    give_up("a script", "it has too many cues");
  c.tick = s->ticks;
  s->cues[s->cue_count++] = c;
}

static cue_type cue_type_of(const myr_command *command) {
  switch (command->type) {
  case MYR_COMMAND_NOISE: return CUE_NOISE;
  case MYR_COMMAND_TELEPORT: return CUE_MOVE;
  case MYR_COMMAND_RESIZE: return CUE_RESIZE;
  case MYR_COMMAND_FILL: return CUE_FILL;
  case MYR_COMMAND_DAMAGE: return CUE_DAMAGE;
  case MYR_COMMAND_FOCUS: return CUE_FOCUS;
  case MYR_COMMAND_DOOR: return CUE_DOOR;
  default: give_up("a script", "it has no cue for one of the scene's events");
  }
}

/* The game's own commands are left out, since its rules will give them again. */
static void hear(myr_listener *listener, const myr_input *input) {
  const myr_command *command = input->data;
  if (input->type == MYR_INPUT_RUN)
    writer.is_from_scene = false;
  if (input->type == MYR_INPUT_COMMAND && writer.is_from_scene)
    add_cue((cue){.type = cue_type_of(command),
                  .population = (uint32_t)command->id >> MYR_SLOT_BITS,
                  .index = command->index,
                  .value = command->value,
                  .point = command->point,
                  .high = command->second_point});
  (void)listener;
}

static void note_control(myr_world *world, uint32_t index, myr_vec3 point) {
  add_cue((cue){.type = CUE_CONTROL, .index = index, .point = point});
  writer.is_from_scene = false;
  writer.game.control(world, index, point);
  writer.is_from_scene = true;
}

void begin_script(myr_scene *scene, script *s) {
  myr_world *world = myr_scene_world(scene);
  *s = (script){.dt = 1 / myr_scene_tick_rate(scene)};
  writer.script = s;
  writer.listener.hear = hear;
  myr_add_listener(&world->listeners, &writer.listener);
  if (!myr_world_game(world))
    return;
  myr_game journaled = writer.game = *myr_world_game(world);
  journaled.control = note_control;
  require_ok(myr_world_set_game(world, &journaled), myr_world_error(world));
  snprintf(s->game, sizeof s->game, "%s", journaled.name);
}

void add_tick_to_script(myr_scene *scene) {
  myr_error error;
  writer.is_from_scene = true;
  require_ok(myr_scene_step(scene, &error), &error);
  writer.script->ticks++;
}
