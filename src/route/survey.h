/* Reading fields and routes for those who draw them. None of this changes a result. */
#ifndef MYR_ROUTE_SURVEY_H
#define MYR_ROUTE_SURVEY_H

#include "base/buffer.h"
#include "base/field_samples.h"
#include "route/walkers.h"

/* See view/fields.h. */
myr_field_window myr_flow_window(const myr_flow *flow, myr_area area, float height, float spacing,
                                 int32_t most);
myr_field_sample myr_flow_sample_in(const myr_flow *flow, const myr_field_window *window,
                                    int32_t column, int32_t row);
/* See myr_view_way_ahead. */
uint32_t myr_add_way_ahead(myr_buffer *out, const myr_walkers *w, uint32_t row, uint32_t cells);

#endif
