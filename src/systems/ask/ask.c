#include "systems/ask/ask.h"

static const myr_builtin_fact ask_facts[] = {
    {{"self", MYR_FACT_SUBJECT, 0}, .place = myr_read_self},
    {{"gap", MYR_FACT_NUMBER, 1}, .of_points = myr_read_gap, .usual = MYR_VERY_LARGE},
    {{"distance", MYR_FACT_NUMBER, 2},
     .of_points = myr_read_distance_between,
     .usual = MYR_VERY_LARGE},
    {{"hidden", MYR_FACT_NUMBER, 2}, .of_points = myr_read_hidden, .usual = 1},
    {.spec = {0}}};

const myr_system myr_ask_system = {.facts = ask_facts};
