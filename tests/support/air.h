/* What the suites about obstacles, perches and flight share. It measures in its own way. */
#ifndef TESTS_AIR_H
#define TESTS_AIR_H

#include "base/vec3.h"
#include "support.h"

myr_vec3 random_point(uint64_t *seed, float low, float high);
/* Metres to the nearest surface; zero or less inside. */
double clearance_at(const myr_obstacles *obstacles, myr_vec3 point);
/* Fails if the exclusion spheres of any two held perches overlap. Returns how many are held. */
uint32_t check_exclusion(const myr_perches *perches);
myr_perch perch_at(float x, float y, float z);

#endif
