/* Moving a population's rows about, and giving a new one its defaults. */
#include "members/world.h"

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
  else if (size == 2)
    memcpy(to, from, 2);
  else if (size == 8)
    memcpy(to, from, 8);
  else
    memcpy(to, from, size);
}

void myr_clear_row(myr_population *p, uint32_t row) {
  static const char zeros[16] = {0};
  for (uint32_t i = 0; i < column_total(p); i++) {
    const myr_column *column = column_at(p, i);
    const void *initial = column->initial;
    if (!initial && i < p->def.column_count && p->binding)
      initial = p->binding->initials[i];
    char *cell = column->data + (size_t)row * column->stride;
    if (initial)
      copy_cell(cell, initial, column->stride);
    else if (column->stride <= sizeof zeros)
      copy_cell(cell, zeros, column->stride);
    else
      memset(cell, 0, column->stride);
  }
}

void myr_prefetch_row(const myr_population *p, uint32_t row) {
  for (uint32_t i = 0; i < column_total(p); i++)
    MYR_HINT(column_at(p, i)->data + (size_t)row * column_at(p, i)->stride);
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
  myr_widen_row_bounds(p, to);
}

typedef struct row_swaps {
  const myr_population *p;
  uint32_t first, count;
  const uint32_t *others; /* row first + i is swapped with others[i], in order */
} row_swaps;

/* Swaps `width` bytes of each pair of rows, starting at `data`. */
static MYR_FORCE_INLINE void swap_strip(row_swaps s, char *data, size_t stride, size_t width) {
  for (size_t i = 0; i < s.count; i++) {
    char a[16], b[16], *here = data + (s.first + i) * stride, *there = data + s.others[i] * stride;
    memcpy(a, here, width);
    memcpy(b, there, width);
    memcpy(here, b, width);
    memcpy(there, a, width);
  }
}

static void swap_in_columns(void *data, uint32_t begin, uint32_t end) {
  const row_swaps *s = data;
  for (uint32_t i = begin; i < end; i++) {
    const myr_column *column = column_at(s->p, i);
    size_t stride = column->stride, done = 0;
    if (column->data == (char *)s->p->ids)
      continue;
    for (; done + 16 <= stride; done += 16)
      swap_strip(*s, column->data + done, stride, 16);
    for (; done + 4 <= stride; done += 4)
      swap_strip(*s, column->data + done, stride, 4);
    for (; done < stride; done++)
      swap_strip(*s, column->data + done, stride, 1);
  }
}

void myr_gather_rows(myr_population *p, uint32_t first, uint32_t *slots, uint32_t count) {
  enum { SWAPS_A_JOB = 4096 };
  for (uint32_t i = 0; i < count; i++) {
    uint32_t row = first + i, other = p->row_of[slots[i]];
    uint64_t displaced = p->ids[row];
    p->ids[row] = p->ids[other];
    p->ids[other] = displaced;
    p->row_of[myr_slot_of(displaced)] = other;
    p->row_of[slots[i]] = row;
    slots[i] = other;
  }
  myr_parallel_for(&p->world->def.jobs, column_total(p), SWAPS_A_JOB / myr_max_u32(count, 1) + 1,
                   swap_in_columns, &(row_swaps){p, first, count, slots});
}
