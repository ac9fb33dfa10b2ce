/* What a brain may do, but its author probably did not mean. */
#include "brain/compiler.h"

#include <string.h>

void myr_warn(myr_compiler *c, const myr_json *where, const char *format, ...) {
  myr_program *p = c->program;
  if (!c->def->list_warnings || p->warning_count == MYR_MAX_WARNINGS)
    return;
  myr_error error;
  va_list arguments;
  va_start(arguments, format);
  myr_word_warning(&(myr_reader){c->reader.source, &error}, where,
                   where->key ? where->key_offset : where->offset, format, arguments);
  va_end(arguments);
  for (uint32_t i = 0; i < p->warning_count; i++) /* a subtree may be used many times */
    if (strcmp(p->warnings[i], error.message) == 0)
      return;
  if (!p->warnings)
    p->warnings = MYR_TAKE(&p->arena, const char *, MYR_MAX_WARNINGS);
  const char *kept = myr_arena_string(&p->arena, error.message);
  if (p->warnings && kept)
    p->warnings[p->warning_count++] = kept;
}

void myr_warn_of_unused_facts(myr_compiler *c) {
  MYR_JSON_EACH(entry, myr_json_get(c->document, "facts")) {
    if (!c->is_fact_used[entry->index])
      myr_warn(c, entry, "the fact '%s' is unused%s", entry->key,
               myr_type_of_fact(entry) == MYR_FACT_NUMBER ? ", unless other members read it" : "");
  }
}

void myr_warn_of_unreachable_states(myr_compiler *c, const myr_json *states, uint32_t first_state,
                                    uint32_t start) {
  if (!c->def->list_warnings)
    return;
  const myr_program *p = c->program;
  uint32_t *queue = MYR_TAKE(&c->scratch, uint32_t, states->count), count = 1;
  bool *is_reached = MYR_TAKE(&c->scratch, bool, states->count);
  if (!queue || !is_reached)
    return;
  queue[0] = start;
  is_reached[start - first_state] = true;
  for (uint32_t done = 0; done < count; done++) {
    const myr_bound_state *state = &p->states[queue[done]];
    for (uint32_t i = state->first_transition; i < state->forced; i++) {
      const myr_bound_transition *t = &p->transitions[i];
      if (t->guard != MYR_CODE_FALSE && !is_reached[t->info.to - first_state]) {
        is_reached[t->info.to - first_state] = true;
        queue[count++] = t->info.to;
      }
      if (t->guard == MYR_CODE_TRUE && t->info.on == MYR_RUNNING && !t->group)
        break; /* it always fires, so none after it does */
    }
  }
  MYR_JSON_EACH(entry, states) {
    if (!is_reached[entry->index])
      myr_warn(c, entry, "the state '%s' is unreachable, unless the game forces it", entry->key);
  }
}
