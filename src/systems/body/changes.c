/* Bodies that change one by one. */
#include "systems/body/body.h"

#include "crowd/crowd.h"
#include "systems/hold/hold.h"
#include "systems/walk/walk.h"

/* In a command's `index`, above the bits of the fields. */
enum { ALL_FIELDS = MYR_BODY_HEARS * 2 - 1, HOLDS_BIT = 256, CATEGORY_SHIFT = 9 };

typedef struct body_columns {
  myr_arena *arena;
  myr_column_table *table;
  uint32_t rows;
} body_columns;

static void *add_own(body_columns to, const char *name, const void *initial, myr_part part,
                     const myr_field *fields) {
  myr_column column = {.name = name,
                       .type = MYR_COLUMN_BYTES,
                       .stride = sizeof(uint32_t),
                       .initial = initial,
                       .part = part,
                       .fields = fields};
  return myr_add_column(to.arena, to.table, column, to.rows);
}

myr_own_bodies myr_add_body_columns(const myr_population_def *def, myr_arena *arena,
                                    myr_column_table *table) {
  static const myr_field masses[] = {{"", 0, 0, MYR_FIELD_FLOATS, 0, MYR_MAX_MASS}, {0}};
  body_columns to = {arena, table, def->capacity};
  myr_own_bodies own = {0};
  own.priority = add_own(to, "own_priority", &def->priority, MYR_PART_BODIES, myr_any_bytes);
  own.mass = add_own(to, "own_mass", &def->mass, MYR_PART_BODIES, masses);
  own.layers = add_own(to, "own_layers", &def->layers, MYR_PART_BODIES, myr_any_bytes);
  own.category = add_own(to, "own_category", &def->category, MYR_PART_SENSES, myr_any_bytes);
  if (def->changes_bodies) { /* only the game changes these */
    own.sees = add_own(to, "own_sees", &def->sees, MYR_PART_SENSES, myr_any_bytes);
    own.hears = add_own(to, "own_hears", &def->hears, MYR_PART_SENSES, myr_any_bytes);
  }
  return own;
}

myr_status myr_add_own_bodies(myr_population *p, myr_error *error) {
  (void)error;
  if (p->def.changes_bodies)
    p->own = myr_add_body_columns(&p->def, &p->arena, &p->table);
  return MYR_OK;
}

const char *myr_find_own_body_flaw(const myr_population *p, uint8_t *seen) {
  (void)seen;
  for (uint32_t row = 0; p->own.category && row < myr_live(p); row++)
    if (myr_count_bits(p->own.category[row]) > 1)
      return "categories";
  return NULL;
}

#define PATCH_OWN(field)                                                                           \
  (own->field[row] = own->field[row] == then->field ? now->field : own->field[row])

/* What is still as the old definition had it follows the new one. */
void myr_patch_own_bodies(myr_population *p, const myr_population *next) {
  const myr_population_def *then = &p->def, *now = &next->def;
  const myr_own_bodies *own = &p->own;
  for (uint32_t row = 0; own->priority && row < myr_live(p); row++) {
    PATCH_OWN(priority);
    PATCH_OWN(mass);
    PATCH_OWN(layers);
    PATCH_OWN(category);
    if (own->sees) {
      PATCH_OWN(sees);
      PATCH_OWN(hears);
    }
    if (then->changes_bodies && !now->changes_bodies)
      myr_held_column(p)[row] &= (uint8_t)~MYR_HELD_BY_BODY;
  }
  for (uint32_t row = 0; row < myr_live(p); row++)
    if (p->as_drawn[row] & MYR_RESIZED)
      p->radius[row] = myr_min(p->radius[row], myr_radii_of(now).most);
}

myr_status myr_member_get_body(myr_world *world, myr_subject subject, myr_member_body *body,
                               size_t size) {
  myr_population *p;
  uint32_t row;
  MYR_TRY(myr_get_member(world, subject, &p, &row));
  if (row == MYR_SLOT_PENDING)
    return MYR_PENDING;
  myr_member_body full = {.holds = myr_holds_ground(p, row),
                          .priority = MYR_OWN(p, row, priority),
                          .mass = MYR_OWN(p, row, mass),
                          .radius = p->radius[row],
                          .layers = MYR_OWN(p, row, layers),
                          .category = MYR_OWN(p, row, category),
                          .sees = MYR_OWN(p, row, sees),
                          .hears = MYR_OWN(p, row, hears)};
  myr_sized_write(body, size, &full, sizeof full);
  return MYR_OK;
}

static myr_status check_values(uint32_t fields, const myr_member_body *body, myr_error *error) {
  if (!fields || fields > ALL_FIELDS)
    return myr_fail(error, MYR_INVALID, "the fields must be one or more of the MYR_BODY_ bits");
  if (fields & MYR_BODY_CATEGORY && myr_count_bits(body->category) != 1)
    return myr_fail(error, MYR_INVALID, "category must be exactly one bit");
  if (fields & MYR_BODY_RADIUS)
    MYR_TRY(myr_check_range(body->radius, 0.001F, 1000, "radius", error));
  return fields & MYR_BODY_MASS ? myr_check_range(body->mass, 0, MYR_MAX_MASS, "mass", error)
                                : MYR_OK;
}

static myr_status check_change(const myr_population_def *def, uint32_t fields,
                               const myr_member_body *body, myr_error *error) {
  if (!def->changes_bodies)
    return myr_fail(error, MYR_INVALID,
                    "the bodies of '%s' cannot change: set 'changes_bodies' in its "
                    "myr_population_def, or in its entry in the scene",
                    def->name);
  if (fields & MYR_BODY_RADIUS && body->radius > myr_radii_of(def).most)
    return myr_fail(error, MYR_INVALID, "for a radius of %g m, raise the largest_radius of '%s'",
                    (double)body->radius, def->name);
  if (fields & MYR_BODY_SEES && body->sees && !def->sees)
    return myr_fail(error, MYR_INVALID, "'%s' is blind, as its definition sees nothing", def->name);
  if (fields & MYR_BODY_HOLDS && body->holds && def->flies)
    return myr_fail(error, MYR_INVALID, "'%s' flies, and only walkers can hold", def->name);
  return MYR_OK;
}

/* A command's points must be positions, so a set of categories goes into one as two halves. */
static myr_vec3 point_of_bits(uint32_t bits) {
  return (myr_vec3){(float)(bits & 0xffff), 0, (float)(bits >> 16)};
}

static uint32_t bits_of_point(myr_vec3 point) {
  return (uint32_t)myr_clamp(point.x, 0, 0xffff) | (uint32_t)myr_clamp(point.z, 0, 0xffff) << 16;
}

/* The fields that are not to change may hold anything, and are left out. */
static myr_command pack_body(uint32_t fields, const myr_member_body *body) {
  myr_command c = {.type = MYR_COMMAND_BODY, .index = fields};
  c.index |= fields & MYR_BODY_HOLDS && body->holds ? HOLDS_BIT : 0U;
  c.index |= fields & MYR_BODY_CATEGORY ? myr_lowest_bit(body->category) << CATEGORY_SHIFT : 0U;
  c.subject = (fields & MYR_BODY_LAYERS ? body->layers : 0) |
              (uint64_t)(fields & MYR_BODY_PRIORITY ? (uint32_t)body->priority : 0) << 32;
  c.value = fields & MYR_BODY_MASS ? body->mass : 0;
  c.point = point_of_bits(fields & MYR_BODY_SEES ? body->sees : 0);
  c.point.y = fields & MYR_BODY_RADIUS ? body->radius : 0;
  c.second_point = point_of_bits(fields & MYR_BODY_HEARS ? body->hears : 0);
  return c;
}

static myr_member_body unpack_body(const myr_command *c) {
  return (myr_member_body){.holds = c->index & HOLDS_BIT,
                           .priority = (int32_t)(uint32_t)(c->subject >> 32),
                           .mass = c->value,
                           .radius = c->point.y,
                           .layers = (uint32_t)c->subject,
                           .category = 1U << (c->index >> CATEGORY_SHIFT & 31),
                           .sees = bits_of_point(c->point),
                           .hears = bits_of_point(c->second_point)};
}

myr_status myr_members_set_body(myr_world *world, const myr_subject *subjects, uint32_t count,
                                uint32_t fields, const myr_member_body *body) {
  myr_member_body full = {0};
  myr_order o;
  MYR_TRY(myr_refuse_in_parallel(world));
  MYR_TRY(myr_sized_read(&full, sizeof full, body, "myr_member_body", &world->error));
  MYR_TRY(check_values(fields, &full, &world->error));
  if (count && !subjects)
    return myr_fail(&world->error, MYR_INVALID, "the subjects are NULL");
  MYR_TRY(myr_require_queue_room_for(world, count));
  for (uint32_t i = 0; i < count; i++) {
    MYR_TRY(myr_address(world, subjects[i], MYR_COMMAND_BODY, &o));
    MYR_TRY(check_change(&o.population->def, fields, &full, &world->error));
  }
  myr_command command = pack_body(fields, &full);
  for (uint32_t i = 0; i < count; i++) {
    command.id = myr_id_of(subjects[i]);
    MYR_TRY(myr_enqueue(world, command));
  }
  return MYR_OK;
}

bool myr_is_body_change_sound(const myr_world *world, const myr_command *c) {
  (void)world;
  if (!myr_is_position(c->point) || !myr_is_position(c->second_point))
    return false;
  myr_member_body body = unpack_body(c);
  return check_values(c->index & ALL_FIELDS, &body, NULL) == MYR_OK;
}

static void change_side(myr_population *p, uint32_t row, uint32_t fields,
                        const myr_member_body *body) {
  const myr_own_bodies *own = &p->own;
  if (fields & MYR_BODY_CATEGORY) {
    p->world->departed |= own->category[row] & ~body->category;
    own->category[row] = body->category;
  }
  if (fields & MYR_BODY_SEES) {
    p->world->departed |= own->sees[row] & ~body->sees;
    own->sees[row] = body->sees;
  }
  if (fields & MYR_BODY_HEARS)
    own->hears[row] = body->hears;
}

void myr_change_body(myr_population *p, uint32_t row, uint32_t fields,
                     const myr_member_body *body) {
  const myr_own_bodies *own = &p->own;
  bool is_resized = fields & MYR_BODY_RADIUS && body->radius != p->radius[row];
  bool needs_new_way =
      is_resized || (fields & MYR_BODY_CATEGORY && body->category != own->category[row] &&
                     myr_walkers_of(p)->zones->state.top);
  if (fields & MYR_BODY_HOLDS) {
    uint8_t *held = &myr_held_column(p)[row];
    *held = (uint8_t)(body->holds ? *held | MYR_HELD_BY_BODY : *held & ~MYR_HELD_BY_BODY);
  }
  own->priority[row] = fields & MYR_BODY_PRIORITY ? body->priority : own->priority[row];
  own->mass[row] = fields & MYR_BODY_MASS ? body->mass : own->mass[row];
  own->layers[row] = fields & MYR_BODY_LAYERS ? body->layers : own->layers[row];
  p->radius[row] = is_resized ? body->radius : p->radius[row];
  p->as_drawn[row] |= is_resized ? MYR_RESIZED : 0;
  change_side(p, row, fields, body);
  if (needs_new_way)
    myr_walk_displace(myr_walkers_of(p), row, true);
}

/* A patch may have changed the definition since the command was checked. */
myr_fate myr_apply_body_change(myr_order *o) {
  myr_member_body body = unpack_body(&o->command);
  if (check_change(&o->population->def, o->command.index, &body, NULL) != MYR_OK)
    return MYR_DROPPED;
  myr_change_body(o->population, o->row, o->command.index, &body);
  return MYR_APPLIED;
}
