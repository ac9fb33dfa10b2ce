/* What `myriad run` writes. */
#ifndef MYRIAD_CLI_RUN_RUN_H
#define MYRIAD_CLI_RUN_RUN_H

#include "cli/cli.h"

enum { MAX_LABELS = 65536 };

/* A population or an actor, as the reports see it. */
typedef struct group {
  myr_population_info info;
  const myr_members *members;
} group;

/* False past the last. */
bool get_group(myr_world *world, uint32_t nth, group *out);
uint32_t label_of(const group *g, uint32_t row);
/* NULL past the last. One with no brain has a single, empty label. */
const char *label_name(const group *g, uint32_t label);
/* Members for each label. The result lasts until the next call. */
const uint32_t *count_labels(const group *g);

/* Members whose latest walk has this status. */
uint32_t count_walks(const group *g, myr_walk_status status);

void print_text_report(myr_world *world, const myr_timings *ticks, uint32_t threads);

void write_dump_header(FILE *file, const myr_world *world);
void write_dump(FILE *file, myr_world *world, uint64_t tick, bool actors);

/* A level's floors above `ceiling` are left out. */
bool write_picture(FILE *file, myr_world *world, float ceiling);

#endif
