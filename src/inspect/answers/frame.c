/* One frame of the page: the playback, the selection, and then arrays of members, shaded squares,
 * what the 3D view draws, field samples and overlays. */
#include "inspect/inspector.h"
#include "view/ground.h"
#include "view/routes.h"
#include "view/talk.h"

#include <string.h>

/* The senses of a whole crowd would be a tangle, so only actors and those nearest the pointer show
 * theirs. */
typedef enum overlay_kind { ROUTE, SENSES, SELECTED } overlay_kind;

enum { MOST_OVERLAYS = 400, MOST_SENSES = 12, MOST_WAITING_FILLS = 2048 };

/* How much of its way a field follower shows. */
enum { CELLS_AHEAD = 12, SELECTED_CELLS_AHEAD = 4096 };

enum { LABELS = 60 }; /* a multiple of the colours in the page's palette */

/* As the page's vertex buffer has it. */
typedef struct drawn_member {
  float x, z;
  int8_t facing_x, facing_z;
  uint8_t label_and_cover; /* LABELS times its myr_cover, plus what is left of its label */
  uint8_t radius;          /* 255 is its population's largest */
} drawn_member;

static bool has_waiting_brain(const myr_world *world) {
  myr_population_view p;
  for (uint32_t i = 0; myr_view_population(world, i, &p); i++)
    if (p.coming_brain != p.brain)
      return true;
  return false;
}

static void put_playback(myr_json_writer *json, const myr_inspector *inspector) {
  uint64_t first, last;
  myr_playback_range(inspector, &first, &last);
  myr_put_whole(json, "tick", myr_world_tick_count(inspector->world));
  myr_put_number(json, "seconds", myr_world_seconds(inspector->world));
  myr_put_whole(json, "first_tick", first);
  myr_put_whole(json, "last_tick", last);
  myr_put_flag(json, "is_paused", inspector->is_paused || inspector->stop_at != UINT64_MAX);
  myr_put_number(json, "seeking", inspector->is_seeking ? (double)inspector->seek_to : (double)NAN);
  myr_put_flag(json, "has_waiting_brain", has_waiting_brain(inspector->world));
  myr_put_flag(json, "has_changed_past", myr_playback_has_changed_past(inspector));
  myr_put_number(json, "speed", inspector->speed);
  myr_put_text(json, "notice", inspector->notice);
  myr_put_list(json, "breakpoints");
  for (const myr_breakpoint *b = inspector->breakpoints;
       b < inspector->breakpoints + inspector->breakpoint_count; b++) {
    myr_put_object(json, NULL);
    myr_put_whole(json, "population", b->population);
    myr_put_text(json, "state", b->state);
    myr_put_node_key(json, "node", b->node);
    myr_put_flag(json, "only_selected", b->only_selected);
    myr_end_object(json);
  }
  myr_end_list(json);
}

static void put_noise(myr_json_writer *json, myr_vec3 position, float loudness, float age) {
  myr_put_object(json, NULL);
  myr_put_point(json, "position", position);
  myr_put_number(json, "loudness", loudness);
  myr_put_number(json, "age", age);
  myr_end_object(json);
}

static void put_messages(myr_json_writer *json, const myr_world *world) {
  myr_message_view message;
  myr_put_list(json, "messages");
  for (uint32_t i = 0; myr_view_message(world, i, &message); i++) {
    myr_put_object(json, NULL);
    myr_put_text(json, "name", message.name);
    myr_put_point(json, "origin", message.origin);
    myr_put_point(json, "about", message.about);
    myr_put_number(json, "range", message.range < MYR_VERY_LARGE ? message.range : NAN);
    myr_put_number(json, "age", message.age);
    myr_end_object(json);
  }
  myr_end_list(json);
}

/* Commands that wait for the next tick are shown too, or a paused page would seem deaf. */
static void put_noises_and_fills(myr_json_writer *json, const myr_world *world) {
  myr_command_view c;
  myr_noise noise;
  float age;
  myr_put_whole(json, "waiting_commands", myr_view_world(world).waiting_commands);
  myr_put_list(json, "noises");
  for (uint32_t i = 0; i < MOST_OVERLAYS && myr_view_noise(world, i, &noise, &age); i++)
    put_noise(json, noise.position, noise.loudness, age);
  for (uint32_t i = 0; i < MOST_OVERLAYS && myr_view_command(world, i, &c); i++)
    if (c.is_noise)
      put_noise(json, c.position, c.loudness, 0);
  myr_end_list(json);
  myr_put_list(json, "waiting_fills");
  for (uint32_t i = 0; i < MOST_WAITING_FILLS && myr_view_command(world, i, &c); i++) {
    const float values[] = {c.box.low.x,  c.box.low.y,  c.box.low.z,      c.box.high.x,
                            c.box.high.y, c.box.high.z, (float)c.material};
    for (uint32_t k = 0; c.is_fill && k < MYR_COUNT_OF(values); k++)
      myr_put_number(json, NULL, values[k]);
  }
  myr_end_list(json);
}

static void put_shared_parameters(myr_json_writer *json, const myr_population_view *p) {
  myr_put_list(json, "parameters");
  for (uint32_t i = 0; i < p->program->parameter_count; i++)
    myr_put_number(json, NULL, p->parameters[i]);
  myr_end_list(json);
}

/* The parameters for which the scene or the game has put a value in place of the default. */
static void put_overrides(myr_json_writer *json, const myr_documents *documents,
                          const myr_population_view *p) {
  myr_put_list(json, "overrides");
  for (uint32_t i = 0; p->coming_program && i < p->coming_program->parameter_count; i++) {
    const char *name = p->coming_program->parameters[i].name;
    const myr_slider *slider = myr_documents_slider(documents, p->id.index, name);
    float original = slider ? slider->original : myr_view_coming_shared(p, name);
    if (isnan(original))
      continue;
    myr_put_object(json, NULL);
    myr_put_text(json, "name", name);
    myr_put_number(json, "original", original);
    myr_put_number(json, "value", slider ? slider->value : original);
    myr_end_object(json);
  }
  myr_end_list(json);
}

static void put_populations(myr_json_writer *json, const myr_inspector *inspector) {
  const myr_world *world = inspector->world;
  myr_put_list(json, "populations");
  myr_population_view p;
  for (uint32_t i = 0; myr_view_population(world, i, &p); i++) {
    myr_put_object(json, NULL);
    myr_put_whole(json, "live", p.live);
    myr_put_whole(json, "requested", p.requested);
    if (p.program) {
      myr_put_counts(json, &p);
      put_shared_parameters(json, &p);
    }
    put_overrides(json, &inspector->documents, &p);
    myr_end_object(json);
  }
  myr_end_list(json);
}

static myr_cover cover_of(const myr_population_view *p, uint32_t row, float ceiling) {
  return myr_view_cover(myr_world_terrain(p->world), myr_view_position(p, row), ceiling);
}

static void add_members(myr_buffer *out, const myr_population_view *p, float ceiling) {
  drawn_member *drawn = myr_buffer_extend(out, p->live * sizeof *drawn);
  const myr_members *m = p->members;
  float scale = 255 / myr_view_largest_radius(p->def);
  bool has_floors = myr_level_of(p->world) != NULL;
  for (uint32_t row = 0; drawn && row < p->live; row++) {
    uint32_t cover = has_floors ? cover_of(p, row, ceiling) : MYR_IN_VIEW;
    drawn[row] = (drawn_member){m->x[row],
                                m->z[row],
                                (int8_t)(m->facing_x[row] * 125),
                                (int8_t)(m->facing_z[row] * 125),
                                (uint8_t)(cover * LABELS + myr_view_label(p, row) % LABELS),
                                (uint8_t)myr_min(m->radius[row] * scale + 0.5F, 255)};
  }
}

/* Floats: the kind, the position, the facing, the field of view, sight, hearing, and the number of
 * corners ahead of it; then their positions. */
static void add_overlay(myr_buffer *out, const myr_population_view *p, uint32_t row,
                        overlay_kind kind) {
  const myr_members *m = p->members;
  float head[] = {(float)kind,
                  m->x[row],
                  m->y[row],
                  m->z[row],
                  m->facing_x[row],
                  m->facing_z[row],
                  p->def->field_of_view,
                  p->can_see ? m->sight[row] : 0,
                  p->program && p->def->hears ? m->hearing[row] : 0,
                  0};
  myr_buffer_add(out, head, sizeof head);
  size_t count_at = out->size - sizeof(float);
  uint32_t cells = kind == SELECTED ? SELECTED_CELLS_AHEAD : CELLS_AHEAD;
  float corners = kind == SENSES ? 0 : (float)myr_view_way_ahead(p, row, cells, out);
  if (!out->failed)
    memcpy(out->bytes + count_at, &corners, sizeof corners);
}

/* In order of slot, so that the same members keep theirs from frame to frame. */
static void add_routes(myr_buffer *out, const myr_world *world, const myr_outlook *outlook) {
  myr_area view = outlook->area;
  myr_population_view p;
  for (uint32_t i = 0, left = MOST_OVERLAYS; myr_view_population(world, i, &p); i++) {
    const myr_members *m = p.members;
    for (uint32_t slot = 0; left && slot < p.slot_count; slot++) {
      uint32_t row = p.rows[slot];
      if (row >= p.live || m->x[row] < view.x0 || m->x[row] > view.x1 || m->z[row] < view.z0 ||
          m->z[row] > view.z1 || cover_of(&p, row, outlook->ceiling) == MYR_ABOVE_CEILING)
        continue;
      add_overlay(out, &p, row, ROUTE);
      left--;
    }
  }
}

/* Of two equally near, the earlier row comes first. */
static void add_senses(myr_buffer *out, const myr_population_view *p, myr_vec2 pointer,
                       float ceiling) {
  struct {
    uint32_t row;
    float distance;
  } nearest[MOST_SENSES + 1]; /* the last takes whoever is pushed out */
  uint32_t count = 0;
  for (uint32_t row = 0; row < p->live; row++) {
    float distance = myr_length(p->members->x[row] - pointer.x, p->members->z[row] - pointer.z);
    if (cover_of(p, row, ceiling) != MYR_IN_VIEW)
      continue;
    uint32_t at = count;
    for (; at && nearest[at - 1].distance > distance; at--)
      nearest[at] = nearest[at - 1];
    nearest[at].row = row;
    nearest[at].distance = distance;
    count += count < MOST_SENSES;
  }
  for (uint32_t i = 0; i < count; i++)
    add_overlay(out, p, nearest[i].row, SENSES);
}

static float asked(const myr_exchange *exchange, const char *key) {
  return (float)myr_query_number(exchange, key, NAN);
}

static void add_overlays(myr_exchange *exchange, const myr_inspector *inspector,
                         const myr_outlook *outlook) {
  myr_area view = outlook->area;
  const myr_world *world = inspector->world;
  myr_vec2 pointer = {asked(exchange, "x"), asked(exchange, "z")};
  myr_population_view p;
  uint32_t row;
  if (asked(exchange, "routes") > 0 && view.x0 < view.x1 && view.z0 < view.z1)
    add_routes(&exchange->answer, world, outlook);
  for (uint32_t i = 0; !isnan(pointer.x + pointer.z) && myr_view_population(world, i, &p); i++)
    add_senses(&exchange->answer, &p, pointer, outlook->ceiling);
  if (myr_view_member(world, inspector->selection.subject, &p, &row))
    add_overlay(&exchange->answer, &p, row, SELECTED);
}

static myr_outlook outlook_of(const myr_exchange *exchange, const myr_world *world) {
  return (myr_outlook){.area = {asked(exchange, "x0"), asked(exchange, "z0"), asked(exchange, "x1"),
                                asked(exchange, "z1")},
                       .ceiling = (float)myr_query_number(exchange, "ceiling", FLT_MAX),
                       .field_spacing = asked(exchange, "field_spacing"),
                       .density_spacing = asked(exchange, "density_spacing"),
                       .toll_spacing = asked(exchange, "toll_spacing"),
                       .has_air = asked(exchange, "air") > 0 &&
                                  (myr_has_flyers(world) || myr_level_of(world)),
                       .field = asked(exchange, "field"),
                       .influence_spacing = asked(exchange, "influence_spacing"),
                       .layer = asked(exchange, "layer"),
                       .shows_points = asked(exchange, "points") > 0};
}

void myr_answer_frame(myr_inspector *inspector, myr_exchange *exchange) {
  if (myr_query_number(exchange, "after", -1) == (double)inspector->revision) {
    exchange->status = 204;
    return;
  }
  myr_follow_selection(inspector);
  myr_retrace(inspector);
  const myr_world *world = inspector->world;
  myr_outlook outlook = outlook_of(exchange, world);
  const myr_terrain *terrain = myr_world_terrain(world);
  myr_field_list fields;
  myr_view_fields(world, &fields);
  uint32_t field = myr_shown_field(inspector, &fields, outlook.field);
  myr_field_window window = myr_choose_field_window(world, field, &outlook);
  myr_buffer squares = myr_buffer_make(&exchange->answer.allocator);
  myr_json_writer json = myr_begin_binary(exchange);
  myr_put_object(&json, NULL);
  myr_put_whole(&json, "revision", inspector->revision);
  myr_put_whole(&json, "world_revision", myr_world_revision(inspector));
  myr_put_whole(&json, "terrain_revision", terrain ? myr_view_terrain_revision(terrain) : 0);
  myr_put_flag(&json, "has_air", outlook.has_air);
  put_playback(&json, inspector);
  put_noises_and_fills(&json, world);
  put_messages(&json, world);
  myr_put_link_states(&json, world);
  put_populations(&json, inspector);
  myr_put_fields(&json, &fields);
  myr_put_field_window(&json, &window);
  myr_put_squares(&json, inspector, &outlook, field, &squares);
  myr_put_points(&json, world, &outlook);
  myr_put_turns(&json, world);
  myr_put_places(&json, world, &outlook);
  myr_put_spots(&json, world, &outlook);
  myr_put_groups(&json, inspector, &outlook, asked(exchange, "routes") > 0);
  myr_put_member(&json, inspector);
  myr_put_game_frame(&json, inspector);
  myr_end_object(&json);
  myr_end_binary_head(exchange);
  myr_population_view p;
  for (uint32_t i = 0; myr_view_population(world, i, &p); i++)
    add_members(&exchange->answer, &p, outlook.ceiling);
  myr_buffer_add(&exchange->answer, squares.bytes, squares.size);
  exchange->answer.failed |= squares.failed;
  myr_buffer_free(&squares);
  if (outlook.has_air)
    myr_add_air(&exchange->answer, inspector, &window);
  else
    myr_add_field_samples(&exchange->answer, world, &window);
  add_overlays(exchange, inspector, &outlook);
}
