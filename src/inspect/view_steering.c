/* What the selected member's steer task makes of the world as it stands. The world keeps none of
 * this, so it is worked out again in a block of the inspector's own. */
#include "base/jobs.h"
#include "inspect/inspector.h"

#include <string.h>

typedef struct steering {
  myr_vec3 forces[MYR_MAX_BEHAVIOURS]; /* when it adds forces */
  myr_context_map context;             /* these two when it has headings */
  myr_vec3 wanted;                     /* a velocity */
} steering;

static myr_vec3 force_of(const myr_steer_block *block) {
  return myr_block_vector(block->force, 0);
}

/* The force is not capped yet, so it still tells what velocity it leads to. */
static void note_context(void *data, const myr_steer_block *block, uint32_t i,
                         const myr_context_map *context) {
  steering *s = data;
  s->context = *context;
  s->wanted = myr_add3(myr_block_vector(block->velocity, i),
                       myr_scale3(force_of(block), block->smoothing[i]));
}

/* Leaves the capped force in the block. */
static void work_out(myr_steer_block *block, steering *s) {
  for (uint32_t k = 0; !block->steering.headings && k < block->behaviour_count; k++) {
    memset(block->force, 0, sizeof block->force);
    myr_add_force(block, &block->behaviours[k]);
    s->forces[k] = force_of(block);
  }
  myr_steer_agents(block, note_context, s);
}

static void put_numbers(myr_json_writer *json, const char *key, const float *numbers,
                        uint32_t count) {
  myr_put_list(json, key);
  for (uint32_t i = 0; i < count; i++)
    myr_put_number(json, NULL, numbers[i]);
  myr_end_list(json);
}

static void put_context(myr_json_writer *json, const steering *s, uint32_t headings) {
  const myr_context_map *context = &s->context;
  myr_put_object(json, "context");
  put_numbers(json, "interest", context->interest, headings);
  put_numbers(json, "danger", context->danger, headings);
  myr_put_list(json, "masked");
  for (uint32_t h = 0; h < headings; h++)
    myr_put_flag(json, NULL, context->masked >> h & 1);
  myr_end_list(json);
  myr_put_flag(json, "has_collision_ahead", context->collision_ahead);
  if (context->chosen != MYR_NONE) {
    double turns = atan2((double)s->wanted.z, (double)s->wanted.x) / (2 * (double)MYR_PI) + 1;
    myr_put_object(json, "choice");
    myr_put_whole(json, "behaviour", context->chosen);
    myr_put_whole(json, "heading", (uint32_t)lround(turns * headings) % headings);
    myr_put_point(json, "velocity", s->wanted);
    myr_end_object(json);
  }
  myr_end_object(json);
}

void myr_put_steering(myr_json_writer *json, myr_population *p, uint32_t row) {
  myr_steer_block block;
  const myr_bound_node *node;
  steering s = {0};
  uint64_t mode = myr_float_mode_enter();
  bool is_steering = myr_block_of_member(p, row, &block, &node);
  if (is_steering)
    work_out(&block, &s);
  myr_float_mode_leave(mode);
  if (!is_steering)
    return;
  myr_put_object(json, "steering");
  myr_put_list(json, "behaviours");
  for (uint32_t k = 0; k < block.behaviour_count; k++) {
    myr_put_object(json, NULL);
    myr_put_text(json, "name", myr_behaviour_name(node->arguments[MYR_STEER_LIST].items[k].kind));
    myr_put_number(json, "weight", block.behaviours[k].weight[0]);
    if (!block.steering.headings)
      myr_put_point(json, "force", s.forces[k]);
    myr_end_object(json);
  }
  myr_end_list(json);
  myr_put_point(json, "force", force_of(&block));
  myr_put_number(json, "max_force", block.max_force[0]);
  if (block.steering.headings)
    put_context(json, &s, block.steering.headings);
  myr_end_object(json);
}
