#include "base/state_array.h"

#include <string.h>

const myr_field myr_any_bytes[] = {{.name = ""}, {0}};
const myr_field myr_ids[] = {{"", 0, 0, MYR_FIELD_ID, 0, 0}, {0}};
const myr_field myr_finite_floats[] = {{"", 0, 0, MYR_FIELD_FLOATS, -FLT_MAX, FLT_MAX}, {0}};
const myr_field myr_place_floats[] = {{"", 0, 0, MYR_FIELD_FLOATS, -MYR_MAX_PLACE, MYR_MAX_PLACE},
                                      {0}};

bool myr_field_accepts(const myr_field *field, const void *value, uint32_t size) {
  if (field->kind == MYR_FIELD_WHOLE) {
    uint32_t whole = 0;
    memcpy(&whole, value, size);
    return (double)whole <= field->high;
  }
  if (field->kind == MYR_FIELD_POINT) {
    myr_vec3 point;
    memcpy(&point, value, sizeof point);
    return isnan(point.x) || myr_is_position(point);
  }
  for (uint32_t at = 0;
       (field->kind == MYR_FIELD_FLOATS || field->kind == MYR_FIELD_HEIGHT) && at < size;
       at += sizeof(float)) {
    float number;
    memcpy(&number, (const char *)value + at, sizeof number);
    if (field->kind == MYR_FIELD_HEIGHT ? fabsf(number) > MYR_MAX_PLACE
                                        : !(number >= field->low && number <= field->high))
      return false;
  }
  return true;
}
