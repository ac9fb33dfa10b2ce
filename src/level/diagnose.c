/* Refusing a mesh before any time is spent on it, with the likely cause. Each guess needs several
 * signs together, so that a level that is merely unusual passes. */
#include "level/bake.h"
#include "myriad/terrain.h"

enum { MOST_MESH_ITEMS = 1 << 28 };

myr_status myr_check_mesh(const myr_bake_def *def, myr_box *bounds, myr_error *error) {
  MYR_TRY(myr_check_range(def->vertex_count, 0, MOST_MESH_ITEMS, "vertex_count", error));
  MYR_TRY(myr_check_range(def->triangle_count, 0, MOST_MESH_ITEMS, "triangle_count", error));
  if ((def->triangle_count && !def->indices) || (def->vertex_count && !def->vertices))
    return myr_fail(error, MYR_INVALID, "the mesh's vertices or indices are NULL");
  myr_box box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
  for (uint32_t i = 0; i < def->triangle_count * 3; i++) {
    uint32_t index = def->indices[i];
    if (index >= def->vertex_count)
      return myr_fail(error, MYR_INVALID, "triangle %u has index %u, but there are %u vertices. %s",
                      i / 3, index, def->vertex_count,
                      index == def->vertex_count ? "Do the indices count from 1 instead of 0?"
                                                 : "Are the indices 32 bits wide?");
    const float *v = def->vertices + (size_t)index * 3;
    myr_vec3 p = {v[0], v[1], v[2]};
    if (!myr_is_position(p))
      return myr_fail(error, MYR_INVALID, "vertex %u %s", index,
                      isfinite(p.x) && isfinite(p.y) && isfinite(p.z)
                          ? "is over 1,000 km from the origin. Is the mesh in metres?"
                          : "is NaN or infinite. Was the mesh exported with a broken transform?");
    box = myr_box_union(box, (myr_box){p, p});
  }
  *bounds = box;
  for (uint32_t i = 0; def->materials && i < def->triangle_count; i++)
    if (def->materials[i] >= MYR_MAX_MATERIALS)
      return myr_fail(error, MYR_INVALID, "triangle %u has material %u, and the highest is %d", i,
                      def->materials[i], MYR_MAX_MATERIALS - 1);
  return MYR_OK;
}

/* Areas are in square metres. A triangle faces along the axis that is nearest to its normal, or
 * along y if it is level enough to walk on. */
typedef struct mesh_survey {
  myr_vec3 extent;
  float least_up;                   /* the y of a level face's unit normal */
  double area, facing[3][2];        /* by axis: the positive way, and then the negative */
  double net[3];                    /* the sum of normals, which is zero for a closed surface */
  double height[2];                 /* times area, of what faces up and of what faces down */
  double open[2], open_down_height; /* the same of surfaces that are not closed */
  double closed_up, volume;         /* of the closed surfaces */
  uint32_t walls;                   /* upright triangles */
  uint32_t low, towering;           /* walls lower than a body, and over 50 bodies tall */
} mesh_survey;

static void survey_triangle(const myr_baker *b, uint32_t i, float bottom, mesh_survey *s) {
  myr_vec3 normal = myr_scale3(myr_mesh_normal(&b->def, i), 0.5F), size = myr_abs3(normal);
  const double along[3] = {normal.x, normal.y, normal.z};
  double area = sqrt(along[0] * along[0] + along[1] * along[1] + along[2] * along[2]), height = 0;
  bool is_level = size.y >= myr_max(size.x, size.z) || size.y >= s->least_up * area;
  uint32_t axis = is_level ? 1 : size.x > size.z ? 0 : 2;
  for (uint32_t k = 0; k < 3; k++) {
    s->net[k] += along[k];
    height += (myr_mesh_corner(&b->def, i, k).y - bottom) / 3.0;
  }
  s->area += area;
  s->facing[axis][along[axis] < 0] += area;
  if (axis == 1)
    s->height[normal.y < 0] += height * area;
  if (b->shells[i] != MYR_SHELL_OPEN) {
    s->closed_up += myr_max(normal.y, 0);
    s->volume += height * normal.y;
  } else if (axis == 1) {
    s->open[normal.y < 0] += area;
    s->open_down_height += normal.y < 0 ? height * area : 0;
  }
  if (size.y < 0.05 * area) {
    myr_box box = myr_mesh_box(&b->def, i);
    s->walls++;
    s->low += box.high.y - box.low.y < b->def.body_height;
    s->towering += box.high.y - box.low.y > 50 * b->def.body_height;
  }
}

/* Its floors face along z. Either they are sheets that nothing balances, or it is thin along z. A
 * level seen from the side is thin too, but has far more floors than walls across x. */
static bool seems_z_up(const mesh_survey *s, float body_height) {
  double up = s->facing[1][0], along_z = fmax(s->facing[2][0], s->facing[2][1]);
  bool is_unbalanced = fabs(s->net[2]) > 0.1 * s->area && fabs(s->net[2]) > 10 * fabs(s->net[1]);
  float thinness = s->extent.z / myr_min(s->extent.x, s->extent.y);
  bool is_large = s->extent.z > 10 * body_height; /* and so no stairwell */
  bool is_thin =
      is_large ? thinness < 0.6F && along_z > 1.5 * up : thinness < 0.4F && along_z > 2 * up;
  bool has_few_floors = up < 3 * fmax(s->facing[0][0], s->facing[0][1]) || up < 0.05 * along_z;
  return along_z > up && has_few_floors && (is_unbalanced || is_thin);
}

/* Most of it faces down, and is too low to be a ceiling. Or its floors and ceilings have changed
 * places. Or it is closed, and faces an inside that is too low to be a room. */
static bool seems_inside_out(const mesh_survey *s, float body_height) {
  double up = s->facing[1][0], down = s->facing[1][1];
  if (down > 2 * up && (up == 0 || s->height[1] / down < s->height[0] / up + body_height))
    return true;
  if (s->open[1] > 1.1 * s->open[0] && s->open[1] > 0.75 * up &&
      s->open_down_height / s->open[1] < s->height[0] / up)
    return true;
  return s->closed_up > 0.9 * up && -s->volume > 0.001 * s->closed_up &&
         -s->volume < body_height * 0.9 * s->closed_up;
}

/* It would take long to bake, has hardly a wall as low as a body, and is taller than any town. */
static bool seems_in_centimetres(const mesh_survey *s, const myr_bake_def *def) {
  float columns = s->extent.x * s->extent.z / (def->cell_size * def->cell_size);
  double level = s->facing[1][0] + s->facing[1][1];
  if (columns < 2e6F || !s->towering || s->low > s->walls / 20)
    return false;
  return s->towering >= s->walls / (columns < 16e6F ? 2 : 4) ||
         (s->extent.y > 500 * def->body_height && s->walls > 100 && level < s->area / 2);
}

static myr_status diagnose_size(const myr_bake_def *def, myr_box bounds, const mesh_survey *s,
                                myr_error *error) {
  myr_columns columns = myr_columns_round(bounds, def->cell_size);
  myr_vec3 e = s->extent;
  /* The grid may shrink by a column on each side, once it is known which are empty. */
  myr_columns least = {columns.x0, columns.z0, myr_max_i32(columns.x1 - 2, columns.x0 + 1),
                       myr_max_i32(columns.z1 - 2, columns.z0 + 1)};
  if (!myr_columns_fit(least))
    return myr_fail(
        error, MYR_INVALID,
        "the mesh is too large: %.0f by %.0f m, in cells of %g m, is more than %d cells "
        "a side or %d in all. Is it in centimetres, or is there a stray object far from "
        "the rest? If its size is right, raise cell_size.",
        e.x, e.z, def->cell_size, MYR_MAX_TERRAIN_SIDE, MYR_MAX_TERRAIN_CELLS);
  if (seems_in_centimetres(s, def))
    return myr_fail(error, MYR_INVALID,
                    "the mesh seems to be in centimetres: it is %.0f by %.0f m, and has "
                    "walls over %.0f m tall. Export it in metres. If its size is right, raise "
                    "cell_size.",
                    e.x, e.z, 50 * def->body_height);
  return MYR_OK;
}

myr_status myr_diagnose_mesh(const myr_baker *baker, myr_box bounds, myr_error *error) {
  mesh_survey s = {.extent = myr_sub3(bounds.high, bounds.low),
                   .least_up = myr_direction(baker->def.max_slope).x};
  for (uint32_t i = 0; i < baker->def.triangle_count; i++)
    survey_triangle(baker, i, bounds.low.y, &s);
  if (s.area == 0)
    return myr_fail(error, MYR_INVALID,
                    "the mesh is empty: none of its triangles has any area. Is its scale zero?");
  MYR_TRY(diagnose_size(&baker->def, bounds, &s, error));
  if (baker->def.is_navmesh) { /* its winding does not matter */
    s.facing[1][0] += s.facing[1][1];
    s.facing[1][1] = 0;
  }
  if (seems_z_up(&s, baker->def.body_height))
    return myr_fail(error, MYR_INVALID,
                    "the mesh seems to be Z-up: it is %.4g m along y and %.4g m along z, and more "
                    "of it faces along z than up. Export it with Y up.",
                    s.extent.y, s.extent.z);
  if (!baker->def.is_navmesh && seems_inside_out(&s, baker->def.body_height))
    return myr_fail(error, MYR_INVALID,
                    "the mesh seems to be wound the wrong way: its floors face down. Swap two "
                    "corners of each triangle, or undo a mirroring.");
  return MYR_OK;
}

/* The greatest y of any triangle's unit normal, or 0. */
static float most_upward(const myr_bake_def *def) {
  float most = 0;
  for (uint32_t i = 0; i < def->triangle_count; i++) {
    myr_vec3 normal = myr_mesh_normal(def, i);
    if (normal.y > most * myr_length3(normal))
      most = normal.y / myr_length3(normal);
  }
  return most;
}

myr_status myr_explain_no_floor(const myr_bake_def *def, myr_box bounds, myr_error *error) {
  myr_vec3 e = myr_sub3(bounds.high, bounds.low);
  float up = most_upward(def);
  if (myr_min(e.x, e.z) < 6 * def->cell_size)
    return myr_fail(error, MYR_INVALID,
                    "the mesh has no floor: it is only %.4g by %.4g m, and a cell is %g m. Is it "
                    "in metres? If its size is right, lower cell_size.",
                    e.x, e.z, def->cell_size);
  if (up == 0)
    return myr_fail(error, MYR_INVALID,
                    "the mesh has no floor: nothing faces up. Were only its walls exported?");
  if (up < myr_direction(def->max_slope).x)
    return myr_fail(error, MYR_INVALID,
                    "the mesh has no floor: all of it is steeper than the limit of %.3g degrees. "
                    "Is it stretched along y? If its shape is right, raise the limit.",
                    def->max_slope / MYR_PI * 180);
  return myr_fail(error, MYR_INVALID,
                  "the mesh has no floor: nothing that is level enough is 3 cells wide, which is "
                  "%g m, with %g m of headroom. Lower cell_size or body_height.",
                  3 * def->cell_size, def->body_height);
}
