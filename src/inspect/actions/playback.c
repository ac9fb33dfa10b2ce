/* The actions that leave the tick in view as it is: playback, selection, breakpoints and the
 * camera's focus. */
#include "inspect/actions/actions.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static myr_status play(const myr_action *a) {
  uint64_t first, last;
  myr_playback_range(a->inspector, &first, &last);
  if (a->inspector->def.replay && myr_world_tick_count(a->world) >= last &&
      !a->inspector->is_seeking)
    myr_playback_seek(a->inspector, first);
  myr_playback_stop(a->inspector, "");
  a->inspector->is_paused = false;
  return MYR_OK;
}

static myr_status hold(const myr_action *a) {
  myr_playback_stop(a->inspector, "");
  return MYR_OK;
}

static myr_status step(const myr_action *a) {
  double ticks = 0;
  MYR_TRY(myr_action_number(a, "ticks", -1e6, 1e6, &ticks));
  double from =
      (double)(a->inspector->is_seeking ? a->inspector->seek_to : myr_world_tick_count(a->world));
  const myr_json *discards = myr_json_get(a->json, "discard");
  MYR_TRY(myr_expect(&a->in, discards, MYR_JSON_BOOLEAN));
  if (ticks >= 0 && myr_playback_has_changed_past(a->inspector) &&
      !(discards && discards->number != 0))
    return myr_fail(a->in.error, MYR_INVALID,
                    "a step would discard the later ticks, so first choose whether to keep them");
  if (ticks < 0)
    myr_playback_seek(a->inspector, (uint64_t)fmax(from + ticks, 0));
  else
    myr_playback_step(a->inspector, (uint32_t)ticks);
  return MYR_OK;
}

static myr_status set_speed(const myr_action *a) {
  return myr_action_number(a, "speed", 1.0 / 64, 64, &a->inspector->speed);
}

static myr_status seek(const myr_action *a) {
  double tick = 0;
  MYR_TRY(myr_action_number(a, "tick", 0, 1e15, &tick));
  myr_playback_seek(a->inspector, (uint64_t)tick);
  return MYR_OK;
}

static myr_status restart(const myr_action *a) {
  myr_inspector *inspector = a->inspector;
  bool was_paused = inspector->is_paused;
  if (!inspector->def.replay) {
    MYR_TRY(myr_timeline_restart(&inspector->timeline, a->in.error));
    myr_documents_reapply(&inspector->documents, a->world);
    myr_world_reset_stats(a->world);
  }
  myr_inspector_start_over(inspector);
  if (inspector->def.replay)
    myr_playback_seek(inspector, 0);
  inspector->is_paused = was_paused;
  return MYR_OK;
}

/* Only the names that the host listed can be opened. */
static myr_status open_scene(const myr_action *a) {
  myr_inspector *inspector = a->inspector;
  const char *wanted = "", *const *name = inspector->def.scenes;
  uint32_t count = MYR_NONE;
  myr_world *world = NULL;
  MYR_TRY(myr_action_text(a, "scene", &wanted));
  MYR_TRY(myr_read_count(&a->in, myr_json_get(a->json, "count"), 0, MYR_MAX_CAPACITY, &count));
  while (name && *name && strcmp(*name, wanted) != 0)
    name++;
  if (!name || !*name)
    return myr_fail(a->in.error, MYR_INVALID, "there is no scene '%.100s' to open", wanted);
  MYR_TRY(inspector->def.open_scene(inspector->def.context, *name, count, &world, a->in.error));
  return myr_inspector_set_world(inspector, world, *name, a->in.error);
}

static myr_status select_member(const myr_action *a) {
  myr_population_view p;
  myr_vec3 point = {0};
  double number = 0;
  float ceiling = FLT_MAX;
  myr_subject subject = {0};
  if (myr_json_get(a->json, "point")) {
    MYR_TRY(myr_action_point(a, &point));
    MYR_TRY(myr_action_number(a, "reach", 0, 1e7, &number));
    MYR_TRY(myr_read_float(&a->in, myr_json_get(a->json, "ceiling"), -FLT_MAX, FLT_MAX, &ceiling));
    subject = myr_member_near(a->world, myr_flat(point), (float)number, ceiling);
  } else if (myr_json_get(a->json, "slot")) {
    MYR_TRY(myr_action_population(a, &p));
    MYR_TRY(myr_action_number(a, "slot", 0, MYR_MAX_CAPACITY, &number));
    subject = myr_population_subject(a->world, p.id, (uint32_t)number);
  }
  myr_select(a->inspector, subject);
  return MYR_OK;
}

static myr_status set_focus(const myr_action *a) {
  myr_vec3 point = {0};
  const myr_json *given = myr_json_get(a->json, "point");
  MYR_TRY(myr_read_point(&a->in, given, &point));
  a->inspector->focus = (myr_camera_focus){point, given != NULL, .was_used = true, .is_due = true};
  return MYR_OK;
}

static myr_status set_breakpoint(const myr_action *a) {
  enum { NOBODY, ANYBODY, SELECTED };
  static const char *const choices[] = {"nobody", "anybody", "selected", NULL};
  myr_population_view p;
  const char *place = "";
  uint32_t who = NOBODY;
  MYR_TRY(myr_action_population(a, &p));
  bool is_node = myr_json_get(a->json, "node") != NULL;
  MYR_TRY(myr_action_text(a, is_node ? "node" : "state", &place));
  MYR_TRY(myr_read_choice(&a->in, myr_json_get(a->json, "who"), choices, &who));
  myr_breakpoint breakpoint = {p.id.index, who == SELECTED, "",
                               is_node ? strtoull(place, NULL, 16) : 0};
  if (is_node && !breakpoint.node)
    return myr_fail(a->in.error, MYR_INVALID, "'%.100s' is not the key of a node", place);
  snprintf(breakpoint.state, sizeof breakpoint.state, "%s", is_node ? "" : place);
  return myr_set_breakpoint(a->inspector, &breakpoint, who != NOBODY, a->in.error);
}

const myr_action_def myr_playback_actions[] = {{"play", play},
                                               {"pause", hold},
                                               {"step", step},
                                               {"speed", set_speed},
                                               {"seek", seek},
                                               {"restart", restart},
                                               {"open", open_scene},
                                               {"select", select_member},
                                               {"break", set_breakpoint},
                                               {"focus", set_focus},
                                               {0}};
