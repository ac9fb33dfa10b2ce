/* What the page can ask to be done. Each action is a JSON object whose "do" names it. */
#ifndef MYR_INSPECT_ACTIONS_ACTIONS_H
#define MYR_INSPECT_ACTIONS_ACTIONS_H

#include "inspect/inspector.h"

typedef struct myr_action {
  myr_inspector *inspector;
  myr_world *world;
  myr_reader in; /* its error is the action's */
  const myr_json *json;
  myr_buffer *answer; /* an action that succeeds may write one in place of null */
} myr_action;

typedef struct myr_action_def {
  const char *name;
  myr_status (*take)(const myr_action *action);
} myr_action_def;

/* Each list ends with zeros. Edits change the world, so a recording refuses them. */
extern const myr_action_def myr_playback_actions[], myr_edit_actions[];

myr_status myr_action_number(const myr_action *action, const char *key, double low, double high,
                             double *number);
myr_status myr_action_text(const myr_action *action, const char *key, const char **text);
myr_status myr_action_point(const myr_action *action, myr_vec3 *point);
myr_status myr_action_population(const myr_action *action, myr_population_view *population);

#endif
