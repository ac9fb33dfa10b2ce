#include "view/member.h"

#include "brain/evaluate.h"
#include "world/world.h"

bool myr_view_member(const myr_world *world, myr_subject subject, myr_population_view *p,
                     uint32_t *row) {
  *row = myr_member_row(world, subject);
  return *row != MYR_NONE && myr_view_population_at(world, subject.population, p);
}

bool myr_view_is_gone(const myr_world *world, myr_subject subject) {
  return myr_row_of_subject(world, subject) == MYR_SLOT_FREE;
}

myr_fact_view myr_view_fact(const myr_population_view *p, uint32_t row, uint32_t fact) {
  myr_fact_binding *source = &myr_population_at(p->world, p->id.index)->binding->facts[fact];
  const myr_column *column = source->column;
  myr_fact_view view = {0};
  if (column) {
    view.column = (myr_column_view){column->name, column->type, column->stride, column->data};
  } else if (p->program->facts[fact].type == MYR_FACT_NUMBER) {
    myr_read_fact(source, fact, &row, 1, &view.number);
  } else {
    myr_place place;
    myr_read_places(p->program, p->minds, fact, &row, 1, &place);
    view.point = place.known ? place.position : myr_unset_point();
  }
  return view;
}
