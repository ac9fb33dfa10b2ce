/* What must hold of a world, whatever was asked of it. */
#include "host.h"

enum { DEEPEST = 16, TRACKED = 16, MOST_CELLS = 64 * 64 };

static uint64_t hashes[DEEPEST];
static uint32_t open_calls;

void before_world_call(void) {
  myr_error *error = (myr_error *)CALL(myr_world_error, game.world);
  error->status = MYR_OK;
  error->message[0] = 0;
  open_calls *= game.depth != 0; /* a failed test may have left some open */
  EXPECT(open_calls < DEEPEST);
  hashes[open_calls++] = CALL(myr_world_hash, game.world);
}

myr_status after_world_call(const char *function, myr_status status) {
  const myr_error *error = myr_world_error(game.world);
  uint64_t hash = hashes[--open_calls];
  if (!is_failure(note_status(function, status)))
    return status;
  EXPECT(myr_world_hash(game.world) == hash);
  EXPECT((error->status == status && *error->message) ||
         (game.is_in_a_task && status == MYR_BUSY) || (game.is_ending && status == MYR_STALE));
  return status;
}

typedef struct trail {
  myr_subject subject;
  myr_vec3 position;
  uint32_t excused_ticks;
} trail;

static trail trails[TRACKED][MOST_MEMBERS];
static uint32_t edited_ticks;
static uint64_t checked_tick;

static trail *trail_of(myr_subject subject) {
  return subject.population < TRACKED && subject.slot < MOST_MEMBERS
             ? &trails[subject.population][subject.slot]
             : NULL;
}

/* A command from a callback applies in the tick after that one. */
void excuse_teleport(myr_subject subject) {
  if (trail_of(subject))
    trail_of(subject)->excused_ticks = 2;
}

void excuse_edit(void) {
  edited_ticks = 2;
}

void forget_positions(void) {
  memset(trails, 0, sizeof trails);
  excuse_edit();
  checked_tick = myr_world_tick_count(game.world);
}

typedef struct flood {
  const myr_terrain *terrain;
  int32_t width, to_x, to_z;
  bool seen[MOST_CELLS];
} flood;

static bool reaches(flood *f, int32_t x, int32_t z) {
  if (myr_terrain_material(f->terrain, myr_terrain_cell(f->terrain, x, z))->solid ||
      f->seen[z * f->width + x])
    return false;
  f->seen[z * f->width + x] = true;
  return (x == f->to_x && z == f->to_z) || reaches(f, x + 1, z) || reaches(f, x - 1, z) ||
         reaches(f, x, z + 1) || reaches(f, x, z - 1);
}

/* The host's maps have cells of a metre, from zero. */
static bool are_connected(const myr_terrain *terrain, myr_vec3 from, myr_vec3 to) {
  if (myr_terrain_is_clear(terrain, from, to, 0))
    return true;
  flood f = {terrain, (int32_t)myr_terrain_width(terrain), (int32_t)to.x, (int32_t)to.z};
  return reaches(&f, (int32_t)from.x, (int32_t)from.z);
}

static void check_walls(const myr_terrain *terrain, myr_subject subject, myr_vec3 position) {
  trail *t = trail_of(subject);
  if (!t)
    return;
  if (!edited_ticks && !t->excused_ticks && myr_subject_equal(t->subject, subject) &&
      !is_solid_at(terrain, t->position))
    EXPECT(myr_terrain_level(terrain) ? !is_solid_at(terrain, position)
                                      : are_connected(terrain, t->position, position));
  *t = (trail){subject, position, t->excused_ticks - (t->excused_ticks > 0)};
}

static void check_walker(const myr_terrain *terrain, myr_subject subject) {
  myr_member_info info = inspect(game.world, subject);
  float height;
  if (info.link != MYR_NONE || info.door != MYR_NONE)
    excuse_teleport(subject);
  else if (myr_terrain_level(terrain))
    EXPECT(myr_terrain_height(terrain, info.position, &height) &&
           fabsf(height - info.position.y) < 2);
  check_walls(terrain, subject, info.position);
}

static void check_row(const myr_members *m, uint32_t row) {
  EXPECT(is_finite3((myr_vec3){m->x[row], m->y[row], m->z[row]}));
  EXPECT(is_finite3((myr_vec3){m->vx[row], m->vy ? m->vy[row] : 0, m->vz[row]}));
  EXPECT(isfinite(m->want_x[row]) && isfinite(m->want_z[row]));
  EXPECT(fabsf(hypotf(m->facing_x[row], m->facing_z[row]) - 1) < 0.01F);
  EXPECT(fabsf(m->heading[row]) <= 3.1416F && m->gait[row] >= 0 && m->gait[row] < 1);
  if (!m->poses)
    return;
  EXPECT(is_finite3(m->poses[row].attitude.forward) && is_finite3(m->poses[row].attitude.up));
  EXPECT(isfinite(m->poses[row].wing_beat) && isfinite(m->poses[row].effort));
  EXPECT(is_finite3(m->legs[row * 2].knee) && is_finite3(m->legs[row * 2 + 1].foot));
}

void check_tick(void) {
  myr_world *world = game.world;
  const myr_terrain *terrain = CALL(myr_world_terrain, world);
  if (CALL(myr_world_tick_count, world) == checked_tick)
    return;
  checked_tick = myr_world_tick_count(world);
  myr_population_id id;
  for (uint32_t nth = 0; (id = CALL(myr_world_population, world, nth)).generation; nth++) {
    const myr_members *m = myr_population_members(world, id);
    myr_population_info info;
    EXPECT(myr_population_inspect(world, id, &info, sizeof info) == MYR_OK);
    for (uint32_t row = 0; row < m->count; row++) {
      check_row(m, row);
      if (terrain && !m->vy && !strstr(info.name, "hosted"))
        check_walker(terrain, myr_members_subject(m, row));
    }
  }
  edited_ticks -= edited_ticks > 0;
}
