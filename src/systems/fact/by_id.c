/* The game's calls that name a fact by its id. That is the hash of its name, with where it was
 * found as a hint, so no reload can make one stand for another fact. */
#include "base/hash.h"
#include "systems/fact/fact.h"

myr_fact_id myr_fact_id_of(const myr_program *program, uint32_t fact) {
  uint64_t key = myr_hash_string(0, program->facts[fact].name);
  return (myr_fact_id){(uint32_t)key, (uint32_t)(key >> 32), fact};
}

myr_status myr_require_fact_type(myr_world *world, const myr_program *program, uint32_t fact,
                                 myr_fact_type type) {
  static const char *const types[] = {"number", "point", "subject"};
  MYR_TRY(myr_check_range(type, MYR_FACT_NUMBER, MYR_FACT_SUBJECT, "the type", &world->error));
  if (program->facts[fact].type == type)
    return MYR_OK;
  return myr_fail(&world->error, MYR_INVALID, "the fact '%s' is a %s, not a %s",
                  program->facts[fact].name, types[program->facts[fact].type], types[type]);
}

static bool has_fact_id(const myr_program *program, uint32_t fact, myr_fact_id id) {
  if (fact >= program->fact_count || program->facts[fact].origin != MYR_FROM_BRAIN)
    return false;
  myr_fact_id own = myr_fact_id_of(program, fact);
  return own.key_low == id.key_low && own.key_high == id.key_high;
}

/* The last lookup is kept, since the members of an array mostly share a brain. */
typedef struct fact_array {
  myr_fact_id id;
  myr_fact_type type;
  const void *values;
  const myr_binding *binding;
  uint32_t fact;
} fact_array;

static myr_status look_up_fact(fact_array *a, const myr_population *p, const myr_binding *binding) {
  if (!binding)
    return myr_fail(&p->world->error, MYR_INVALID, "'%s' has no brain", p->def.name);
  if (binding == a->binding)
    return MYR_OK;
  const myr_program *program = binding->program;
  a->binding = binding;
  a->fact = a->id.hint;
  for (uint32_t next = 0; !has_fact_id(program, a->fact, a->id); a->fact = next++)
    if (next == program->fact_count)
      return myr_fail(&p->world->error, MYR_INVALID,
                      "the brain of '%s' declares no fact with this id", p->def.name);
  return myr_require_fact_type(p->world, program, a->fact, a->type);
}

static myr_status give_subject(myr_order *o, myr_subject value) {
  myr_order other;
  if (!myr_subject_equal(value, (myr_subject){0}) &&
      myr_address(o->world, value, MYR_COMMAND_FACT, &other) != MYR_OK)
    return myr_fail(&o->world->error, MYR_STALE, "its value is a subject that is gone");
  o->command.subject = myr_id_of(value);
  return MYR_OK;
}

static myr_status make_fact(void *context, uint32_t nth, myr_order *o) {
  fact_array *a = context;
  const myr_population *p = o->population;
  MYR_TRY(look_up_fact(a, p, myr_coming_binding(p)));
  const char *name = a->binding->program->facts[a->fact].name;
  o->command.serial = p->next_binding ? p->state.next_brain_serial : p->state.brain_serial;
  o->command.index = a->fact;
  if (a->type == MYR_FACT_POINT)
    return myr_give_point(o, ((const myr_vec3 *)a->values)[nth], name);
  if (a->type == MYR_FACT_SUBJECT)
    return give_subject(o, ((const myr_subject *)a->values)[nth]);
  o->command.value = ((const float *)a->values)[nth];
  return myr_check_range(o->command.value, -FLT_MAX, FLT_MAX, name, &o->world->error);
}

myr_status myr_members_set_facts(myr_world *world, const myr_subject *subjects, uint32_t count,
                                 myr_fact_id fact, myr_fact_type type, const void *values) {
  MYR_TRY(myr_require_array(world, subjects, count, "the subjects"));
  MYR_TRY(myr_require_array(world, values, count, "the values"));
  return myr_enqueue_array(world, MYR_COMMAND_FACT, subjects, count, make_fact,
                           &(fact_array){.id = fact, .type = type, .values = values});
}

/* With NULL `values` it only checks. */
static myr_status copy_fact(myr_world *world, fact_array *a, myr_subject subject, uint32_t nth,
                            char *values) {
  myr_population *p;
  uint32_t row;
  MYR_TRY(myr_get_member(world, subject, &p, &row));
  if (row == MYR_SLOT_PENDING)
    return myr_fail(&world->error, MYR_PENDING, "this member is still waiting to spawn");
  MYR_TRY(look_up_fact(a, p, p->binding));
  const myr_column *column = p->binding->facts[a->fact].column;
  size_t stride = column->stride;
  if (values)
    memcpy(values + nth * stride, column->data + row * stride, stride);
  return MYR_OK;
}

myr_status myr_members_get_facts(myr_world *world, const myr_subject *subjects, uint32_t count,
                                 myr_fact_id fact, myr_fact_type type, void *values) {
  fact_array array = {.id = fact, .type = type};
  MYR_TRY(myr_require_array(world, subjects, count, "the subjects"));
  MYR_TRY(myr_require_array(world, values, count, "the values"));
  for (uint32_t i = 0; i < count; i++) {
    myr_status status = copy_fact(world, &array, subjects[i], i, NULL);
    if (status != MYR_OK)
      return myr_blame_item(world, i, status);
  }
  for (uint32_t i = 0; i < count; i++)
    MYR_TRY(copy_fact(world, &array, subjects[i], i, values));
  return MYR_OK;
}
