/* The built-in facts and tasks, for tools that run a brain with no world. */
#ifndef MYR_VIEW_BODILESS_H
#define MYR_VIEW_BODILESS_H

#include "brain/program.h"

/* NULL past the last. */
MYR_PRIVATE_API const myr_fact_spec *myr_view_builtin_fact(uint32_t nth);

/* A built-in fact's value for a member that is at home, with no goal, and has sensed nothing. */
MYR_PRIVATE_API float myr_view_bodiless_value(const char *fact);

/* Accepts what myr_brain_check does. No task has callbacks, so the program can act with no host. */
MYR_PRIVATE_API myr_status myr_view_bind_bodiless(const myr_brain *brain, myr_program **program,
                                                  myr_error *error);

#endif
