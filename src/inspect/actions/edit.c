/* The actions that change the world or its brains. They are ordinary commands, which wait for the
 * next tick. */
#include "inspect/actions/actions.h"
#include "myriad/commands.h"
#include "view/ground.h"

/* Half of the queue is left to the game. */
static myr_status require_room(const myr_action *a) {
  myr_world_view world = myr_view_world(a->world);
  if (world.capped_commands <= world.def->command_capacity / 2)
    return MYR_OK;
  return myr_fail(a->in.error, MYR_FULL, "%u changes are waiting: run a tick before making more",
                  world.waiting_commands);
}

static myr_status outcome(const myr_action *a, myr_status status) {
  a->inspector->has_waiting_edits |= status == MYR_OK && myr_view_world(a->world).waiting_commands;
  return status == MYR_OK ? MYR_OK
                          : myr_fail(a->in.error, status, "%s", myr_world_error(a->world)->message);
}

static myr_status resize(const myr_action *a) {
  myr_population_view p;
  double count = 0;
  MYR_TRY(require_room(a));
  MYR_TRY(myr_action_population(a, &p));
  MYR_TRY(myr_action_number(a, "count", 0, UINT32_MAX, &count));
  return outcome(a, myr_population_resize(a->world, p.id, (uint32_t)count));
}

static myr_status make_noise(const myr_action *a) {
  myr_noise noise = {.loudness = 1, .categories = MYR_ALL_CATEGORIES};
  MYR_TRY(require_room(a));
  MYR_TRY(myr_action_point(a, &noise.position));
  MYR_TRY(myr_read_float(&a->in, myr_json_get(a->json, "loudness"), 0, 1e6F, &noise.loudness));
  return outcome(a, myr_world_post_noise(a->world, noise));
}

static myr_status move(const myr_action *a) {
  myr_population_view p;
  myr_vec3 point = {0};
  myr_member_info info;
  double slot = 0;
  MYR_TRY(require_room(a));
  MYR_TRY(myr_action_population(a, &p));
  MYR_TRY(myr_action_number(a, "slot", 0, MYR_MAX_CAPACITY, &slot));
  MYR_TRY(myr_action_point(a, &point));
  myr_subject subject = myr_population_subject(a->world, p.id, (uint32_t)slot);
  MYR_TRY(outcome(a, myr_member_inspect(a->world, subject, &info, sizeof info)));
  if (myr_json_get(a->json, "point")->count == 2)
    point.y = info.position.y;
  /* So that a drag slides along walls. */
  point = myr_view_out_of_walls(myr_world_terrain(a->world), p.members->radius[info.row], point);
  return outcome(a, myr_member_teleport(a->world, subject, point));
}

static myr_status set_goal(const myr_action *a) {
  myr_subject subject = a->inspector->selection.subject;
  myr_vec3 point = {0};
  MYR_TRY(require_room(a));
  MYR_TRY(myr_action_point(a, &point));
  if (!subject.generation)
    return myr_fail(a->in.error, MYR_INVALID, "select a member first, to give it a goal");
  return outcome(a, myr_member_set_goal(a->world, subject, &point));
}

static myr_status open_door(const myr_action *a) {
  const myr_json *open;
  double door = 0;
  MYR_TRY(require_room(a));
  MYR_TRY(myr_action_number(a, "door", 0, MYR_MAX_DOORS, &door));
  MYR_TRY(myr_require(&a->in, a->json, "open", &open));
  MYR_TRY(myr_expect(&a->in, open, MYR_JSON_BOOLEAN));
  return outcome(a, myr_world_open_door(a->world, (uint32_t)door, open->number != 0));
}

static myr_status fill(const myr_action *a) {
  const myr_json *areas = myr_json_get(a->json, "areas");
  const myr_terrain *terrain = myr_world_terrain(a->world);
  uint32_t material = MYR_WALL;
  MYR_TRY(myr_expect(&a->in, areas, MYR_JSON_ARRAY));
  if (terrain)
    MYR_TRY(myr_read_choice(&a->in, myr_json_get(a->json, "material"),
                            myr_view_material_names(terrain), &material));
  MYR_JSON_EACH(item, areas) {
    myr_box box = myr_box_over((myr_area){0});
    MYR_TRY(require_room(a));
    MYR_TRY(myr_read_box(&a->in, item, &box));
    MYR_TRY(outcome(a, myr_world_fill_box(a->world, box.low, box.high, material)));
  }
  return MYR_OK;
}

static myr_status retire(const myr_action *a) {
  MYR_TRY(require_room(a));
  return outcome(a, myr_member_retire(a->world, a->inspector->selection.subject));
}

static myr_status respawn(const myr_action *a) {
  myr_subject subject = a->inspector->selection.subject;
  myr_population_view p;
  MYR_TRY(require_room(a));
  if (!subject.generation || !myr_view_population_at(a->world, subject.population, &p) ||
      !myr_view_is_gone(a->world, subject))
    return outcome(a, myr_member_respawn(a->world, subject));
  MYR_TRY(outcome(a, myr_population_spawn(a->world, p.id, NULL, &subject)));
  myr_select(a->inspector, subject);
  return MYR_OK;
}

static myr_status set_parameter(const myr_action *a) {
  myr_population_view p;
  const char *name = "";
  double value = 0;
  MYR_TRY(require_room(a));
  MYR_TRY(myr_action_population(a, &p));
  MYR_TRY(myr_action_text(a, "name", &name));
  MYR_TRY(myr_action_number(a, "value", -FLT_MAX, FLT_MAX, &value));
  myr_status status = myr_documents_slide(&a->inspector->documents, &p, name, (float)value);
  return status == MYR_OK ? MYR_OK : outcome(a, status);
}

/* A control may write columns and game state alone, which the timeline would not hear of. */
static myr_status use_control(const myr_action *a) {
  const myr_game *game = myr_world_game(a->world);
  double index = 0;
  myr_vec3 point = {0};
  if (!game || !game->control_count)
    return myr_fail(a->in.error, MYR_INVALID, "this world's game has no controls");
  MYR_TRY(require_room(a));
  MYR_TRY(myr_action_number(a, "index", 0, game->control_count - 1, &index));
  if (game->controls[(uint32_t)index].takes_point)
    MYR_TRY(myr_action_point(a, &point));
  game->control(a->world, (uint32_t)index, point);
  a->inspector->timeline.is_touched = true;
  return outcome(a, MYR_OK);
}

static myr_status select_box(const myr_action *a) {
  const myr_game *game = myr_world_game(a->world);
  const myr_json *area;
  myr_box box = myr_box_over((myr_area){0});
  if (!game || !game->select)
    return myr_fail(a->in.error, MYR_INVALID, "this world's game has no selection");
  MYR_TRY(require_room(a));
  MYR_TRY(myr_require(&a->in, a->json, "area", &area));
  MYR_TRY(myr_read_box(&a->in, area, &box));
  game->select(a->world, box.low, box.high);
  a->inspector->timeline.is_touched = true;
  return outcome(a, MYR_OK);
}

static myr_status read_draft(const myr_action *a, uint32_t *document, const char **text) {
  double index = 0;
  MYR_TRY(myr_action_number(a, "document", 0, a->inspector->documents.count - 1.0, &index));
  *document = (uint32_t)index;
  return myr_action_text(a, "text", text);
}

static myr_status check_brain(const myr_action *a) {
  uint32_t document = 0;
  const char *text = "";
  MYR_TRY(read_draft(a, &document, &text));
  myr_json_writer json = {.out = a->answer};
  myr_put_object(&json, NULL);
  myr_put_list(&json, "warnings");
  MYR_TRY(
      myr_document_check(&a->inspector->documents, document, a->world, text, &json, a->in.error));
  myr_end_list(&json);
  myr_end_object(&json);
  return MYR_OK;
}

static myr_status apply_brain(const myr_action *a) {
  uint32_t document = 0;
  const char *text = "";
  MYR_TRY(require_room(a));
  MYR_TRY(read_draft(a, &document, &text));
  return myr_document_apply(&a->inspector->documents, document, a->world, text, a->in.error);
}

static myr_status save_brain(const myr_action *a) {
  uint32_t document = 0;
  const char *text = "";
  double revision = 0;
  MYR_TRY(read_draft(a, &document, &text));
  MYR_TRY(myr_action_number(a, "file_revision", 0, UINT32_MAX, &revision));
  return myr_document_save(&a->inspector->documents, document, a->world, text, (uint32_t)revision,
                           a->in.error);
}

const myr_action_def myr_edit_actions[] = {
    {"resize", resize},       {"noise", make_noise}, {"move", move},
    {"goal", set_goal},       {"door", open_door},   {"fill", fill},
    {"retire", retire},       {"respawn", respawn},  {"parameter", set_parameter},
    {"control", use_control}, {"box", select_box},   {"check", check_brain},
    {"apply", apply_brain},   {"save", save_brain},  {0}};
