/* One frame of the page: the playback, the selection, and then arrays of members, what the 3D
 * view draws, field samples and overlays. */
#include "inspect/inspector.h"
#include "sense/sense.h"
#include "space/spatial_hash.h"

#include <string.h>

/* The senses of a whole crowd would be a tangle, so only actors and those nearest the pointer show
 * theirs. */
typedef enum overlay_kind { ROUTE, SENSES, SELECTED } overlay_kind;

enum { MOST_OVERLAYS = 400, MOST_SENSES = 12, MOST_WAITING_FILLS = 2048 };

/* How much of its way a field follower shows. */
enum { CELLS_AHEAD = 12, SELECTED_CELLS_AHEAD = 4096 };

/* As the page's vertex buffer has it. */
typedef struct drawn_member {
  float x, z;
  int8_t facing_x, facing_z;
  uint8_t label;
  uint8_t radius; /* 255 is its population's largest */
} drawn_member;

static void put_playback(myr_json_writer *json, const myr_inspector *inspector) {
  uint64_t first, last;
  myr_playback_range(inspector, &first, &last);
  myr_put_whole(json, "tick", inspector->world->state.tick);
  myr_put_number(json, "seconds", myr_world_seconds(inspector->world));
  myr_put_whole(json, "first_tick", first);
  myr_put_whole(json, "last_tick", last);
  myr_put_flag(json, "is_paused", inspector->is_paused || inspector->stop_at != UINT64_MAX);
  myr_put_number(json, "seeking", inspector->is_seeking ? (double)inspector->seek_to : (double)NAN);
  bool has_waiting_brain = false;
  for (uint32_t i = 0; i < inspector->world->population_count; i++)
    has_waiting_brain |= inspector->world->populations[i]->next_binding != NULL;
  myr_put_flag(json, "has_waiting_brain", has_waiting_brain);
  myr_put_number(json, "speed", inspector->speed);
  myr_put_text(json, "notice", inspector->notice);
  myr_put_list(json, "breakpoints");
  for (const myr_breakpoint *b = inspector->breakpoints;
       b < inspector->breakpoints + inspector->breakpoint_count; b++) {
    myr_put_object(json, NULL);
    myr_put_whole(json, "population", b->population);
    myr_put_text(json, "state", b->state);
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

/* Commands that wait for the next tick are shown too, or a paused page would seem deaf. */
static void put_noises_and_fills(myr_json_writer *json, const myr_world *world) {
  const myr_command *end = world->commands + world->state.command_count;
  const myr_heard *heard;
  myr_put_whole(json, "waiting_commands", world->state.command_count);
  myr_put_list(json, "noises");
  for (uint32_t i = 0; i < MOST_OVERLAYS && (heard = myr_inbox_noise(world->inbox, i)); i++)
    put_noise(json, heard->noise.position, heard->noise.loudness,
              myr_seconds(world->state.now - heard->time));
  for (const myr_command *c = world->commands; c < end && c < world->commands + MOST_OVERLAYS; c++)
    if (c->type == MYR_COMMAND_NOISE)
      put_noise(json, c->point, c->value, 0);
  myr_end_list(json);
  myr_put_list(json, "waiting_fills");
  for (const myr_command *c = world->commands; c < end && c < world->commands + MOST_WAITING_FILLS;
       c++) {
    const float values[] = {c->point.x, c->point.z, c->second_point.x, c->second_point.z,
                            (float)c->index};
    for (uint32_t i = 0; c->type == MYR_COMMAND_FILL && i < MYR_COUNT_OF(values); i++)
      myr_put_number(json, NULL, values[i]);
  }
  myr_end_list(json);
}

static void put_shared_parameters(myr_json_writer *json, const myr_binding *binding) {
  myr_put_list(json, "parameters");
  for (uint32_t i = 0; i < binding->program->parameter_count; i++)
    myr_put_number(json, NULL, binding->parameters[i]);
  myr_end_list(json);
}

static void put_populations(myr_json_writer *json, const myr_world *world) {
  myr_put_list(json, "populations");
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    myr_put_object(json, NULL);
    myr_put_whole(json, "live", myr_live(p));
    myr_put_whole(json, "requested", p->state.requested);
    if (p->binding) {
      myr_put_counts(json, p);
      put_shared_parameters(json, p->binding);
    }
    myr_end_object(json);
  }
  myr_end_list(json);
}

static void add_members(myr_buffer *out, const myr_population *p) {
  drawn_member *drawn = myr_buffer_extend(out, myr_live(p) * sizeof *drawn);
  const myr_walkers *w = &p->host.walkers;
  float scale = 255 / myr_trait_bounds(&p->def.radius).high;
  for (uint32_t row = 0; drawn && row < myr_live(p); row++)
    drawn[row] = (drawn_member){
        p->x[row],
        p->z[row],
        (int8_t)(w->facing_x[row] * 125),
        (int8_t)(w->facing_z[row] * 125),
        p->binding ? (uint8_t)(myr_mind_label(p->binding->program, myr_mind_of(p, row)) % 240) : 0,
        (uint8_t)myr_min(p->radius[row] * scale + 0.5F, 255)};
}

/* Returns how many corners it added. */
static uint32_t add_corners(myr_buffer *out, const myr_walkers *w, uint32_t row,
                            overlay_kind kind) {
  const myr_trip *trip = &w->trips[row];
  if (w->status[row] != MYR_WALK_MOVING || kind == SENSES)
    return 0;
  if (myr_flow_of(w, row))
    return myr_add_way_ahead(out, w, row, kind == SELECTED ? SELECTED_CELLS_AHEAD : CELLS_AHEAD);
  myr_buffer_add(out, &(myr_vec2){w->way_x[row], w->way_z[row]}, sizeof(myr_vec2));
  if (!(trip->flags & MYR_TRIP_ROUTED))
    return 1;
  const myr_route *route = &w->pool.routes[trip->route - 1];
  uint32_t corners = (uint32_t)(route->count - route->next);
  myr_buffer_add(out,
                 &w->pool.points[(size_t)(trip->route - 1) * w->pool.points_each + route->next],
                 corners * sizeof(myr_vec2));
  return corners + 1;
}

/* Floats: the kind, x, z, the facing, the field of view, sight, hearing,
 * and the number of corners ahead of it; then their x and z. */
static void add_overlay(myr_buffer *out, const myr_population *p, uint32_t row, overlay_kind kind) {
  const myr_walkers *w = &p->host.walkers;
  float head[] = {(float)kind,
                  p->x[row],
                  p->z[row],
                  w->facing_x[row],
                  w->facing_z[row],
                  p->def.field_of_view,
                  p->sight ? p->sight_range[row] : 0,
                  p->binding && p->def.hears ? p->hearing[row] : 0,
                  0};
  myr_buffer_add(out, head, sizeof head);
  size_t count_at = out->size - sizeof(float);
  float corners = (float)add_corners(out, w, row, kind);
  if (!out->failed)
    memcpy(out->bytes + count_at, &corners, sizeof corners);
}

/* In order of slot, so that the same members keep theirs from frame to frame. */
static void add_routes(myr_buffer *out, const myr_world *world, myr_area view) {
  for (uint32_t i = 0, left = MOST_OVERLAYS; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    for (uint32_t slot = 0; left && slot < p->state.slot_top; slot++) {
      uint32_t row = p->row_of[slot];
      if (row >= MYR_SLOT_PENDING || p->x[row] < view.x0 || p->x[row] > view.x1 ||
          p->z[row] < view.z0 || p->z[row] > view.z1)
        continue;
      add_overlay(out, p, row, ROUTE);
      left--;
    }
  }
}

static void add_senses(myr_buffer *out, const myr_population *p, myr_vec2 pointer) {
  myr_neighbour nearest[MOST_SENSES];
  uint32_t count = 0;
  for (uint32_t row = 0; row < myr_live(p); row++)
    myr_keep_nearest(
        nearest, &count, MOST_SENSES,
        (myr_neighbour){row, myr_length(p->x[row] - pointer.x, p->z[row] - pointer.z)});
  for (uint32_t i = 0; i < count; i++)
    add_overlay(out, p, nearest[i].index, SENSES);
}

static float asked(const myr_exchange *exchange, const char *key) {
  return (float)myr_query_number(exchange, key, NAN);
}

static void add_overlays(myr_exchange *exchange, const myr_inspector *inspector, myr_area view) {
  const myr_world *world = inspector->world;
  myr_vec2 pointer = {asked(exchange, "x"), asked(exchange, "z")};
  uint32_t selected = myr_row_of_subject(world, inspector->selection.subject);
  if (asked(exchange, "routes") > 0 && view.x0 < view.x1 && view.z0 < view.z1)
    add_routes(&exchange->answer, world, view);
  for (uint32_t i = 0; !isnan(pointer.x + pointer.z) && i < world->population_count; i++)
    add_senses(&exchange->answer, world->populations[i], pointer);
  if (selected < MYR_SLOT_PENDING)
    add_overlay(&exchange->answer, world->slots[inspector->selection.subject.population].population,
                selected, SELECTED);
}

void myr_view_frame(myr_inspector *inspector, myr_exchange *exchange) {
  const myr_world *world = inspector->world;
  if (myr_query_number(exchange, "after", -1) == (double)inspector->revision) {
    exchange->status = 204;
    return;
  }
  myr_follow_selection(inspector);
  myr_area view = {asked(exchange, "x0"), asked(exchange, "z0"), asked(exchange, "x1"),
                   asked(exchange, "z1")};
  myr_field_window window =
      myr_choose_field_window(inspector, view, asked(exchange, "field_spacing"));
  bool has_air = asked(exchange, "air") > 0 && myr_has_flyers(world);
  myr_json_writer json = myr_begin_binary(exchange);
  myr_put_object(&json, NULL);
  myr_put_whole(&json, "revision", inspector->revision);
  myr_put_whole(&json, "world_revision", myr_world_revision(inspector));
  myr_put_whole(&json, "terrain_revision", world->terrain ? world->terrain->layout >> 11 : 0);
  myr_put_flag(&json, "has_air", has_air);
  put_playback(&json, inspector);
  put_noises_and_fills(&json, world);
  put_populations(&json, world);
  myr_put_fields(&json, world);
  myr_put_field_window(&json, world, &window);
  myr_put_member(&json, inspector);
  myr_put_game_frame(&json, inspector);
  myr_end_object(&json);
  myr_end_binary_head(exchange);
  for (uint32_t i = 0; i < world->population_count; i++)
    add_members(&exchange->answer, world->populations[i]);
  if (has_air)
    myr_add_air(&exchange->answer, inspector);
  myr_add_field_samples(&exchange->answer, world, &window);
  add_overlays(exchange, inspector, view);
}
