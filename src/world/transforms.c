/* Writing members' transforms into a renderer's instance buffer. */
#include "base/vec3.h"
#include "world/world.h"

enum { TRANSFORMS_A_JOB = 8192, TRANSFORMS_A_BLOCK = 64 };

/* Where the model's own axes point. */
typedef struct model_axes {
  myr_vec3 x, y, z;
} model_axes;

typedef struct transform_job {
  const myr_members *members;
  myr_transform_def def;
  float *instances;
  size_t step;         /* floats */
  float lag;           /* seconds */
  myr_vec2 model;      /* the way that the model faces */
  myr_vec2 half_model; /* the cosine and the sine of half that angle */
} transform_job;

void myr_transform_def_init(myr_transform_def *def, size_t size) {
  myr_transform_def full = {
      .stride = MYR_AUTOMATIC, .scale = {1, 1, 1}, .model_heading = MYR_PI / 2};
  myr_sized_write(def, size, &full, sizeof full);
}

static MYR_FORCE_INLINE void write_matrix(const transform_job *job, uint32_t row, myr_vec3 at,
                                          model_axes a, float *out) {
  float size = job->def.scales_by_radius ? job->members->radius[row] : 1;
  float x = job->def.scale.x * size, y = job->def.scale.y * size, z = job->def.scale.z * size;
  if (job->def.layout == MYR_TRANSFORM_4X4) {
    const float m[16] = {a.x.x * x, a.x.y * x, a.x.z * x, 0, a.y.x * y, a.y.y * y, a.y.z * y, 0,
                         a.z.x * z, a.z.y * z, a.z.z * z, 0, at.x,      at.y,      at.z,      1};
    for (uint32_t i = 0; i < 16; i++)
      out[i] = m[i];
  } else {
    const float m[12] = {a.x.x * x, a.y.x * y, a.z.x * z, at.x,      a.x.y * x, a.y.y * y,
                         a.z.y * z, at.y,      a.x.z * x, a.y.z * y, a.z.z * z, at.z};
    for (uint32_t i = 0; i < 12; i++)
      out[i] = m[i];
  }
}

static MYR_FORCE_INLINE void write_quaternion(myr_vec3 at, myr_vec3 axis, float w, float *out) {
  const float values[7] = {at.x, at.y, at.z, axis.x, axis.y, axis.z, w};
  for (uint32_t i = 0; i < 7; i++)
    out[i] = values[i];
}

static MYR_FORCE_INLINE myr_vec3 drawn_position(const transform_job *job, uint32_t row, float vy) {
  const myr_members *m = job->members;
  return (myr_vec3){m->x[row] - m->vx[row] * job->lag, m->y[row] - vy * job->lag,
                    m->z[row] - m->vz[row] * job->lag};
}

/* The cosine and the sine of half the turn about +y that takes the model to each heading. Half a
 * heading is within a quarter turn of zero, so Taylor's series need no reduction, and vectorise. */
static void find_half_turns(myr_vec2 model, const float *headings, uint32_t count,
                            float *restrict cosines, float *restrict sines) {
  for (uint32_t i = 0; i < count; i++) {
    float a = headings[i] * 0.5F, q = a * a;
    float sine_tail = 1.0F / 5040 - q * (1.0F / 362880 - q * (1.0F / 39916800.0F));
    float cosine_tail = 1.0F / 40320 - q * (1.0F / 3628800 - q * (1.0F / 479001600.0F));
    float s = a * (1 - q * (1.0F / 6 - q * (1.0F / 120 - q * sine_tail)));
    float c = 1 - q * (0.5F - q * (1.0F / 24 - q * (1.0F / 720 - q * cosine_tail)));
    cosines[i] = model.x * c + model.z * s;
    sines[i] = model.z * c - model.x * s;
  }
}

static void transform_walkers(void *data, uint32_t begin, uint32_t end) {
  const transform_job job = *(const transform_job *)data; /* a copy, which no store can alias */
  for (uint32_t first = begin; first < end; first += TRANSFORMS_A_BLOCK) {
    float cosines[TRANSFORMS_A_BLOCK], sines[TRANSFORMS_A_BLOCK];
    uint32_t count = myr_min_u32(end - first, TRANSFORMS_A_BLOCK);
    find_half_turns(job.half_model, job.members->heading + first, count, cosines, sines);
    for (uint32_t i = 0, row = first; i < count; i++, row++) {
      float *out = job.instances + row * job.step;
      float c = 1 - 2 * sines[i] * sines[i], s = 2 * sines[i] * cosines[i];
      myr_vec3 at = drawn_position(&job, row, 0);
      if (job.def.layout == MYR_TRANSFORM_POSITION_QUATERNION)
        write_quaternion(at, (myr_vec3){0, sines[i], 0}, cosines[i], out);
      else
        write_matrix(&job, row, at, (model_axes){{c, 0, -s}, {0, 1, 0}, {s, 0, c}}, out);
    }
  }
}

/* Shepperd's method (1978): it starts from the largest component, so it is exact at any attitude.
 */
static void write_axes_as_quaternion(myr_vec3 at, model_axes a, float *out) {
  const float products[4][4] = {
      {1 + a.x.x - a.y.y - a.z.z, a.x.y + a.y.x, a.z.x + a.x.z, a.y.z - a.z.y},
      {a.x.y + a.y.x, 1 - a.x.x + a.y.y - a.z.z, a.y.z + a.z.y, a.z.x - a.x.z},
      {a.z.x + a.x.z, a.y.z + a.z.y, 1 - a.x.x - a.y.y + a.z.z, a.x.y - a.y.x},
      {a.y.z - a.z.y, a.z.x - a.x.z, a.x.y - a.y.x, 1 + a.x.x + a.y.y + a.z.z}};
  uint32_t best = 0;
  for (uint32_t i = 1; i < 4; i++)
    best = products[i][i] > products[best][best] ? i : best;
  const float *q = products[best];
  float scale = 0.5F / sqrtf(q[best]);
  write_quaternion(at, (myr_vec3){q[0] * scale, q[1] * scale, q[2] * scale}, q[3] * scale, out);
}

static myr_vec3 weighted_sum(myr_vec3 a, float of_a, myr_vec3 b, float of_b) {
  return (myr_vec3){a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b};
}

static void transform_flyers(void *data, uint32_t begin, uint32_t end) {
  const transform_job job = *(const transform_job *)data;
  for (uint32_t row = begin; row < end; row++) {
    myr_attitude a = job.members->poses[row].attitude;
    myr_vec3 side = myr_cross3(a.up, a.forward),
             at = drawn_position(&job, row, job.members->vy[row]);
    model_axes axes = {weighted_sum(side, job.model.z, a.forward, job.model.x), a.up,
                       weighted_sum(side, -job.model.x, a.forward, job.model.z)};
    if (job.def.layout == MYR_TRANSFORM_POSITION_QUATERNION)
      write_axes_as_quaternion(at, axes, job.instances + row * job.step);
    else
      write_matrix(&job, row, at, axes, job.instances + row * job.step);
  }
}

static myr_status check_transform_def(myr_transform_def *def, myr_error *error) {
  static const uint32_t sizes[] = {16 * sizeof(float), 12 * sizeof(float), 7 * sizeof(float)};
  MYR_TRY(myr_check_range(def->layout, 0, MYR_TRANSFORM_POSITION_QUATERNION, "layout", error));
  def->stride = def->stride == MYR_AUTOMATIC ? sizes[def->layout] : def->stride;
  MYR_TRY(myr_check_range(def->stride, sizes[def->layout], 65536, "stride", error));
  if (def->stride % sizeof(float))
    return myr_fail(error, MYR_INVALID, "stride must be a multiple of 4, not %u", def->stride);
  MYR_TRY(myr_check_position(def->scale, "scale", error));
  MYR_TRY(myr_check_range(def->model_heading, -2 * MYR_PI, 2 * MYR_PI, "model_heading", error));
  return myr_check_range(def->lag, 0, 1, "lag", error);
}

myr_status myr_population_transforms(myr_world *world, myr_population_id population,
                                     const myr_transform_def *def, float *instances,
                                     uint32_t capacity, uint32_t *count) {
  myr_population *p;
  transform_job job = {.instances = instances};
  *count = 0;
  MYR_TRY(myr_get_population(world, population, &p));
  MYR_TRY(myr_require_array(world, instances, capacity, "the instances"));
  myr_transform_def_init(&job.def, sizeof job.def);
  if (def)
    MYR_TRY(myr_sized_read(&job.def, sizeof job.def, def, "myr_transform_def", &world->error));
  MYR_TRY(check_transform_def(&job.def, &world->error));
  job.members = &p->members;
  job.step = job.def.stride / sizeof(float);
  job.lag = p->state.paused ? 0 : job.def.lag * myr_seconds(world->dt);
  job.model = myr_direction(job.def.model_heading);
  job.half_model = myr_direction(job.def.model_heading / 2);
  *count = myr_min_u32(capacity, myr_live(p));
  /* A callback may itself be inside one of the host's jobs. */
  myr_parallel_for(world->in_callback ? &(myr_jobs){0} : &world->def.jobs, *count, TRANSFORMS_A_JOB,
                   p->def.flies ? transform_flyers : transform_walkers, &job);
  return *count < myr_live(p) ? MYR_PARTIAL : MYR_OK;
}
