#include "cli/run/run.h"

#include <inttypes.h>

void write_dump_header(FILE *file, const myr_world *world) {
  fprintf(file, "tick,population,slot,generation,x,y,z,vx,vy,vz,state%s\n",
          myr_world_perches(world) ? ",perch" : "");
}

/* In order of slot, since rows move about. */
static void write_members(FILE *file, myr_world *world, const group *g, uint64_t tick) {
  for (uint32_t slot = 0, written = 0; written < g->info.live; slot++) {
    myr_subject subject = myr_population_subject(world, g->members->population, slot);
    myr_member_info m;
    if (!subject.generation || myr_member_inspect(world, subject, &m, sizeof m) != MYR_OK)
      continue;
    fprintf(file, "%" PRIu64 ",", tick);
    print_csv_text(file, g->info.name);
    fprintf(file, ",%u,%u,%.9g,%.9g,%.9g,%.9g,%.9g,%.9g,", slot, subject.generation, m.position.x,
            m.position.y, m.position.z, m.velocity.x, m.velocity.y, m.velocity.z);
    print_csv_text(file, m.state);
    if (myr_world_perches(world))
      fputc(',', file);
    if (g->members->perches && g->members->perch_phases[m.row] == MYR_PERCH_RESTING)
      fprintf(file, "%u", g->members->perches[m.row]);
    fputc('\n', file);
    written++;
  }
}

void write_dump(FILE *file, myr_world *world, uint64_t tick, bool actors) {
  group g;
  for (uint32_t i = 0; get_group(world, i, &g); i++)
    if (actors || !g.info.is_actor)
      write_members(file, world, &g, tick);
}
