/* `SUBJECT.NAME`. Tasks write facts on any thread, so others read a copy from the tick's start. */
#include "systems/ask/ask.h"

#include <string.h>

const float *myr_numbers_called(const myr_population *p, const char *name) {
  const myr_binding *b = p->binding;
  uint32_t fact = b ? myr_program_find_fact(b->program, name) : MYR_NONE;
  const myr_column *column = fact == MYR_NONE ? NULL : b->facts[fact].column;
  if (!column && !(b && myr_program_find_parameter(b->program, name) != MYR_NONE))
    column = myr_find_column(&p->table, p->def.column_count, name);
  if (column)
    return column->type == MYR_COLUMN_FLOAT ? (const float *)(void *)column->data : NULL;
  return strcmp(name, "radius") == 0 ? p->radius : strcmp(name, "speed") == 0 ? p->speed : NULL;
}

myr_status myr_bind_fact_of(myr_population *p, myr_binding *b, myr_fact_binding *call,
                            myr_error *error) {
  const myr_fact_info *info = &b->program->facts[call - b->facts];
  const myr_fact_info *whose = &b->program->facts[info->points[0]];
  if (whose->type == MYR_FACT_POINT)
    return myr_fail(error, MYR_INVALID, "'%s' needs a subject, and '%s' is only a point",
                    info->name, whose->name);
  const myr_asked_name *name =
      myr_list_asked(p->world, &myr_asking_of(p->world)->facts, call->word);
  if (!name)
    return myr_fail_memory(error, "what brains ask about other members");
  call->index = name->index;
  return myr_fit_asked(p->world, error);
}

void myr_reserve_copies(myr_population *p) {
  myr_asked *asked = myr_asked_of(p);
  for (const myr_asked_name *name = myr_asking_of(p->world)->facts; name; name = name->next) {
    if (name->index < asked->copy_count)
      continue;
    float **copies = myr_arena_grow(&p->arena, (void *)asked->copies, asked->copy_count,
                                    &asked->copy_capacity, sizeof *copies);
    if (!copies)
      return;
    asked->copies = copies;
    copies[name->index] = MYR_TAKE(&p->arena, float, asked->capacity);
    if (!copies[name->index])
      return;
    asked->copy_count++;
  }
}

/* A name that found no memory is in no brain that was bound. */
void myr_copy_asked_facts(myr_world *world) {
  for (const myr_asked_name *name = myr_asking_of(world)->facts; name; name = name->next)
    for (uint32_t i = 0; i < world->population_count; i++) {
      const myr_population *p = world->populations[i];
      if (name->index >= myr_asked_of(p)->copy_count)
        continue;
      const float *numbers = myr_numbers_called(p, name->text);
      float *copy = myr_asked_of(p)->copies[name->index];
      if (numbers)
        memcpy(copy, numbers, myr_live(p) * sizeof *copy);
      else
        memset(copy, 0, myr_live(p) * sizeof *copy);
    }
}

float myr_read_fact_of(const myr_fact_binding *call, uint32_t row, const myr_place *points,
                       float number) {
  (void)row, (void)number;
  const myr_world *world = call->population->world;
  uint32_t other_row = myr_row_of_subject(world, points->subject);
  if (other_row >= MYR_SLOT_PENDING)
    return 0;
  const myr_population *other = world->slots[points->subject.population].population;
  const float *numbers = myr_asking_of(world)->is_indexed ? myr_asked_of(other)->copies[call->index]
                                                          : myr_numbers_called(other, call->word);
  return numbers ? numbers[other_row] : 0;
}
