/* DetourCrowd, as a peer. It is C++, so it is built as a module of its own, if it is installed. */
#ifndef MYRIAD_BENCH_DETOUR_PEER_H
#define MYRIAD_BENCH_DETOUR_PEER_H

/* Agents on open ground, each heading for the opposite of where it starts. */
typedef struct crossing {
  int count, steps;
  float *x, *z; /* where they start, and afterwards where they got to */
  float radius, speed, range, horizon, dt;
} crossing;

/* Gives the CPU seconds of all the steps, or a negative number if it could not be set up. */
typedef double detour_peer_fn(const crossing *work);

#endif
