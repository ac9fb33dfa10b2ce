#include "view/bodiless.h"

#include "world/bodiless.h"

const myr_fact_spec *myr_view_builtin_fact(uint32_t nth) {
  return myr_builtin_fact_at(nth);
}

float myr_view_bodiless_value(const char *fact) {
  return myr_bodiless_value(fact);
}

myr_status myr_view_bind_bodiless(const myr_brain *brain, myr_program **program, myr_error *error) {
  return myr_bind_bodiless(brain, program, error);
}
