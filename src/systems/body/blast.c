/* A push outwards from a point. */
#include "systems/body/body.h"

#include "base/vec2.h"
#include "crowd/crowd.h"

#define FULLY_MOVED 70.0F /* kg */

static myr_status check_blast(myr_blast blast, myr_error *error) {
  MYR_TRY(myr_check_position(blast.centre, "the centre", error));
  MYR_TRY(myr_check_range(blast.radius, 0.001F, MYR_MAX_COORDINATE, "the radius", error));
  MYR_TRY(myr_check_range(blast.speed, -MYR_MAX_SPEED, MYR_MAX_SPEED, "the speed", error));
  return blast.categories ? MYR_OK
                          : myr_fail(error, MYR_INVALID,
                                     "a blast with no categories would move nobody: give "
                                     "MYR_ALL_CATEGORIES");
}

static myr_blast blast_of(const myr_command *c) {
  return (myr_blast){c->point, c->second_point.x, c->value, c->index};
}

myr_status myr_world_blast(myr_world *world, myr_blast blast) {
  MYR_TRY(myr_refuse_in_parallel(world));
  MYR_TRY(check_blast(blast, &world->error));
  return myr_enqueue(world, (myr_command){.type = MYR_COMMAND_BLAST,
                                          .index = blast.categories,
                                          .value = blast.speed,
                                          .point = blast.centre,
                                          .second_point = {blast.radius, 0, 0}});
}

bool myr_is_blast_sound(const myr_world *world, const myr_command *c) {
  (void)world;
  return check_blast(blast_of(c), NULL) == MYR_OK;
}

typedef struct blasting {
  myr_blast blast;
  myr_vec3 viewpoint;
} blasting;

static void blow_away(void *context, myr_population *p, uint32_t row) {
  const blasting *b = context;
  myr_vec3 at = myr_position(p, row), way = myr_sub3(at, b->blast.centre);
  float distance =
      p->def.flies ? myr_length3(way) : myr_distance_to_member(p, row, b->blast.centre);
  float share = 1 - myr_max(distance - p->radius[row], 0) / b->blast.radius;
  if (share <= 0 || !myr_ground_can_see(p->world->ground, b->viewpoint, at))
    return;
  float mass = MYR_OWN(p, row, mass) > 0 ? MYR_OWN(p, row, mass) : p->radius[row] * MYR_USUAL_MASS;
  float speed = b->blast.speed * share * myr_min(FULLY_MOVED / mass, 1);
  myr_vec2 any = myr_unit2(myr_in_disc(myr_draw(p->world, p->ids[row], MYR_DRAW_FACING)));
  way.y = p->def.flies ? way.y : 0;
  way = myr_unit3(way, myr_raised(any, 0)); /* one at the very centre goes any way */
  MYR_EACH_HOOK_OF (system, p, pushed)
    system->pushed(p, row, (myr_vec3){way.x * speed, way.y * speed, way.z * speed});
}

myr_fate myr_apply_blast(myr_order *o) {
  blasting b = {blast_of(&o->command), myr_ground_viewpoint(o->world->ground, o->command.point)};
  for (uint32_t i = 0; i < o->world->population_count; i++) {
    myr_population *p = o->world->populations[i];
    myr_visit_area(p, myr_area_round(p, b.blast.centre, b.blast.radius), b.blast.categories,
                   blow_away, &b);
  }
  return MYR_APPLIED;
}
