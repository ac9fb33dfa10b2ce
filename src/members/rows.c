/* Moving a population's rows about, and giving a new one its defaults. */
#include "members/population.h"

#include <string.h>

static uint32_t column_total(const myr_population *p) {
  return p->table.count + (p->binding ? p->binding->table.count : 0);
}

static const myr_column *column_at(const myr_population *p, uint32_t index) {
  return index < p->table.count ? &p->table.columns[index]
                                : &p->binding->table.columns[index - p->table.count];
}

/* Nearly every column is four bytes wide, and a call to memcpy would cost more than the copy. */
static MYR_FORCE_INLINE void copy_cell(char *to, const char *from, uint32_t size) {
  if (size == 4)
    memcpy(to, from, 4);
  else if (size == 1)
    *to = *from;
  else if (size == 12)
    memcpy(to, from, 12);
  else if (size == 16)
    memcpy(to, from, 16);
  else if (size == 8)
    memcpy(to, from, 8);
  else
    memcpy(to, from, size);
}

void myr_clear_row(myr_population *p, uint32_t row) {
  for (uint32_t i = 0; i < column_total(p); i++) {
    const myr_column *column = column_at(p, i);
    const void *initial = column->initial;
    if (!initial && i < p->def.column_count && p->binding)
      initial = p->binding->initials[i];
    char *cell = column->data + (size_t)row * column->stride;
    if (initial)
      copy_cell(cell, initial, column->stride);
    else if (column->stride == 4)
      memset(cell, 0, 4);
    else
      memset(cell, 0, column->stride);
  }
}

void myr_move_row(myr_population *p, uint32_t from, uint32_t to) {
  if (from == to)
    return;
  for (uint32_t i = 0; i < column_total(p); i++) {
    const myr_column *column = column_at(p, i);
    copy_cell(column->data + (size_t)to * column->stride,
              column->data + (size_t)from * column->stride, column->stride);
  }
  p->row_of[myr_slot_of(p->ids[to])] = to;
}

/* Reorders `width` bytes of each row, starting at `data`. */
static void reorder_strip(char *data, size_t stride, uint32_t width, const uint32_t *order,
                          uint32_t count, char *scratch) {
  for (size_t row = 0; row < count; row++)
    copy_cell(scratch + row * width, data + order[row] * stride, width);
  if (width == stride) {
    memcpy(data, scratch, count * stride);
    return;
  }
  for (size_t row = 0; row < count; row++)
    copy_cell(data + row * stride, scratch + row * width, width);
}

void myr_put_rows_in_order(myr_population *p, const uint32_t *order, void *scratch,
                           uint32_t scratch_stride) {
  for (uint32_t i = 0; i < column_total(p); i++) {
    const myr_column *column = column_at(p, i);
    for (uint32_t done = 0; done < column->stride; done += scratch_stride)
      reorder_strip(column->data + done, column->stride,
                    myr_min_u32(column->stride - done, scratch_stride), order, myr_live(p),
                    scratch);
  }
  for (uint32_t row = 0; row < myr_live(p); row++)
    p->row_of[myr_slot_of(p->ids[row])] = row;
}
