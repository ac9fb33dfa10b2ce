/* A world's state as it lies in memory, one array after another. */
#ifndef MYR_SAVE_SNAPSHOT_H
#define MYR_SAVE_SNAPSHOT_H

#include "ground/storage.h"
#include "myriad/snapshot.h"
#include "world/world.h"

/* Like myr_snapshot_create, with room for little more than the world holds now. */
myr_status myr_snapshot_create_frugal(myr_world *world, myr_snapshot **snapshot);
size_t myr_snapshot_bytes(const myr_snapshot *snapshot);

/* packing.c */
size_t myr_packed_size(const myr_world *world, bool when_full);
void myr_pack(const myr_world *world, char *bytes);
/* The world must have the populations and brains of the one that was packed. */
void myr_unpack(myr_world *world, const char *bytes);

#endif
