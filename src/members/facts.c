/* Reading the facts that have no plain column: built-in ones, actors, and subjects. */
#include "brain/evaluate.h"
#include "members/world.h"

uint32_t myr_declared_number(const myr_population *p, const char *name) {
  const myr_program *program = p->binding ? p->binding->program : NULL;
  uint32_t fact = program ? myr_program_find_fact(program, name) : MYR_NONE;
  return fact != MYR_NONE && program->facts[fact].origin == MYR_FROM_BRAIN &&
                 program->facts[fact].type == MYR_FACT_NUMBER
             ? fact
             : MYR_NONE;
}

myr_place myr_place_of_subject(const myr_world *world, myr_subject subject) {
  uint32_t row = myr_row_of_subject(world, subject);
  if (row >= MYR_SLOT_PENDING)
    return (myr_place){0};
  return (myr_place){myr_position(world->slots[subject.population].population, row), true, subject};
}

/* A declared subject, or an actor by its name. */
static myr_subject subject_in(const myr_fact_binding *fact, uint32_t row) {
  if (fact->column)
    return ((const myr_subject *)(void *)fact->column->data)[row];
  return fact->named ? myr_members_subject(&fact->named->members, 0) : (myr_subject){0};
}

static float number_of_call(const myr_fact_binding *fact, uint32_t code, uint32_t row) {
  const myr_binding *b = fact->binding;
  myr_thinker thinker = {.program = b->program,
                         .minds = &b->minds,
                         .mind = myr_mind_at(b->program, &b->minds, row),
                         .row = row,
                         .now = fact->population->state.now};
  return myr_operand(&thinker, code);
}

static void read_calls(const myr_fact_binding *fact, uint32_t index, const uint32_t *rows,
                       uint32_t count, float *out) {
  enum { FACT_RUN = 32 };
  const myr_binding *b = fact->binding;
  const uint32_t *points = b->program->facts[index].points;
  const myr_builtin_fact *function = fact->builtin;
  myr_place places[2][FACT_RUN];
  for (uint32_t first = 0; first < count; first += FACT_RUN) {
    uint32_t length = myr_min_u32(count - first, FACT_RUN), known = 0;
    for (; known < 2 && points[known] != MYR_NONE; known++)
      myr_read_places(b->program, &b->minds, points[known], rows + first, length, places[known]);
    for (uint32_t i = 0; function->of_points && i < length; i++)
      out[first + i] =
          function->of_points(fact->population, rows[first + i], &places[0][i], &places[1][i]);
    for (uint32_t i = 0; function->of_call && i < length; i++) {
      uint32_t row = rows[first + i];
      myr_place own[2];
      for (uint32_t k = 0; k < known; k++)
        own[k] = places[k][i];
      out[first + i] = function->of_call(
          fact, row, own, number_of_call(fact, b->program->calls[index].number, row));
    }
  }
}

static void read_usual(const myr_builtin_fact *fact, uint32_t count, void *out) {
  for (uint32_t i = 0; i < count; i++)
    if (fact->spec.type == MYR_FACT_NUMBER)
      ((float *)out)[i] = fact->usual;
    else
      ((myr_place *)out)[i] = (myr_place){0};
}

void myr_read_fact(void *context, uint32_t fact, const uint32_t *rows, uint32_t count, void *out) {
  const myr_fact_binding *source = context;
  const myr_builtin_fact *builtin = source->builtin;
  const myr_population *p = source->population;
  if (!builtin)
    for (uint32_t i = 0; i < count; i++)
      ((myr_place *)out)[i] = myr_place_of_subject(p->world, subject_in(source, rows[i]));
  else if (source->is_unserved)
    read_usual(builtin, count, out);
  else if (builtin->batch)
    builtin->batch(p, rows, count, out);
  else if (builtin->number)
    for (uint32_t i = 0; i < count; i++)
      ((float *)out)[i] = builtin->number(p, rows[i]);
  else if (builtin->place)
    for (uint32_t i = 0; i < count; i++)
      ((myr_place *)out)[i] = builtin->place(p, rows[i]);
  else
    read_calls(source, fact, rows, count, out);
}
