/* Which function answers which path. Only /api/status is for other programs; the rest are the
 * page's own. */
#include "inspect/inspector.h"

#include <string.h>

void myr_refuse(myr_exchange *exchange, int status, const myr_error *error) {
  myr_json_writer json = {.out = &exchange->answer};
  exchange->answer.size = 0;
  exchange->status = status;
  exchange->is_binary = false;
  myr_put_error(&json, NULL, error);
}

myr_json_writer myr_begin_binary(myr_exchange *exchange) {
  exchange->is_binary = true;
  myr_buffer_extend(&exchange->answer, sizeof(uint32_t));
  return (myr_json_writer){.out = &exchange->answer};
}

void myr_end_binary_head(myr_exchange *exchange) {
  myr_buffer *out = &exchange->answer;
  myr_buffer_add(out, "   ", (4 - out->size % 4) % 4);
  if (!out->failed)
    memcpy(out->bytes, &(uint32_t){(uint32_t)out->size - 4}, sizeof(uint32_t));
}

static void answer_status(myr_inspector *inspector, myr_exchange *exchange) {
  myr_write_report(&exchange->answer, inspector->world, &inspector->timings,
                   inspector->def.threads);
}

static void answer_terrain(myr_inspector *inspector, myr_exchange *exchange) {
  const myr_terrain *terrain = myr_world_terrain(inspector->world);
  exchange->is_binary = true;
  if (terrain)
    myr_view_cells(terrain, &exchange->answer);
}

/* As a .level file, from which the page makes its own shapes. */
static void answer_level(myr_inspector *inspector, myr_exchange *exchange) {
  const myr_level *level = myr_level_of(inspector->world);
  size_t size = level ? myr_level_save(level, NULL, 0) : 0;
  exchange->is_binary = true;
  void *bytes = size ? myr_buffer_extend(&exchange->answer, size) : NULL;
  if (bytes)
    myr_level_save(level, bytes, size);
}

static void answer_brains(myr_inspector *inspector, myr_exchange *exchange) {
  myr_put_documents(&(myr_json_writer){.out = &exchange->answer}, &inspector->documents);
}

void myr_answer(myr_inspector *inspector, myr_exchange *exchange) {
  static const struct {
    const char *path;
    void (*answer)(myr_inspector *inspector, myr_exchange *exchange);
  } routes[] = {{"/api/status", answer_status},       {"/api/world", myr_answer_world},
                {"/api/frame", myr_answer_frame},     {"/api/terrain", answer_terrain},
                {"/api/brains", answer_brains},       {"/api/rows", myr_answer_rows},
                {"/api/samples", myr_answer_samples}, {"/api/action", myr_take_action},
                {"/api/level", answer_level},         {"/api/vocabulary", myr_answer_vocabulary}};
  uint32_t i = 0;
  while (i < MYR_COUNT_OF(routes) && strcmp(routes[i].path, exchange->path) != 0)
    i++;
  exchange->status = 200;
  if (i == MYR_COUNT_OF(routes))
    myr_refuse(exchange, 404, &(myr_error){MYR_INVALID, 0, 0, "there is nothing at this path"});
  else if (exchange->is_post != (routes[i].answer == myr_take_action))
    myr_refuse(exchange, 405,
               &(myr_error){MYR_INVALID, 0, 0, "actions are posted, and all else is got"});
  else if (!inspector->world)
    myr_refuse(exchange, 503, &(myr_error){MYR_STALE, 0, 0, "the game has destroyed its world"});
  else
    routes[i].answer(inspector, exchange);
}
