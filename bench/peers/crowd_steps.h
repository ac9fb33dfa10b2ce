/* Timing a DetourCrowd. */
#ifndef MYRIAD_BENCH_CROWD_STEPS_H
#define MYRIAD_BENCH_CROWD_STEPS_H

#include "watch.h"

#include <DetourCrowd.h>

#include <ctime>

/* Gives the CPU seconds of all the calls of `take_step`. */
template <typename Step>
double time_steps(dtCrowd &crowd, int steps, crowd_watch *watch, Step take_step) {
  std::clock_t spent = 0;
  for (int step = 0; step < steps; step++) {
    std::clock_t start = std::clock();
    take_step();
    spent += std::clock() - start;
    for (int i = 0; i < crowd.getAgentCount(); i++) {
      const float *at = crowd.getAgent(i)->npos;
      watch->places[i] = {at[0], at[1], at[2]};
    }
    watch->look(watch, step);
  }
  return static_cast<double>(spent) / CLOCKS_PER_SEC;
}

#endif
