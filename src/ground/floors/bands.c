/* The table that gives a body's chart from its tile and its height. See myr_band. */
#include "ground/floors.h"

enum { MOST_BANDS = 1 << 22 }; /* in all tiles together */
#define BANDS_A_STOREY 4

static myr_band find_band(const myr_floors *floors, uint32_t tile, float low, float high) {
  const myr_level *level = floors->level;
  float half_storey = level->body_height * MYR_STOREY_SHARE / 2;
  myr_band band = {0, 0};
  for (uint32_t i = floors->first_layer[tile]; i < floors->first_layer[tile + 1]; i++) {
    const myr_layer *layer = &floors->layers[i];
    /* A slope takes a body above or below the middle of its cell. */
    float margin = layer->low == layer->high ? level->height_unit : level->cell_size * 3;
    if (layer->low - margin > high || layer->high + margin < low)
      continue;
    if (band.x & MYR_BAND_IS_KNOWN)
      return (myr_band){0, 0};
    bool is_near = layer->low >= high - half_storey && layer->high <= low + half_storey;
    band = (myr_band){(int16_t)(layer->shift.x + MYR_BAND_IS_KNOWN + is_near * MYR_BAND_IS_NEAR +
                                (layer->low == layer->high) * MYR_BAND_IS_LEVEL),
                      layer->shift.z};
  }
  return band;
}

bool myr_index_bands(myr_floors *floors, uint32_t tiles, myr_arena *arena) {
  const myr_level *level = floors->level;
  float top = level->lowest;
  for (uint32_t i = 0; i < floors->first_layer[tiles]; i++)
    top = myr_max(top, floors->layers[i].high);
  /* The first and the last band are empty, and stand for all that is below and above. */
  float wanted = (top - level->lowest) / (level->body_height * MYR_STOREY_SHARE) * BANDS_A_STOREY;
  uint32_t count = myr_max_u32(myr_min_u32((uint32_t)myr_ceil(wanted) + 1, MOST_BANDS / tiles), 1);
  float thickness = myr_max((top - level->lowest) / (float)count * 1.01F, level->height_unit);
  floors->band_count = count + 2;
  floors->bands_per_metre = 1 / thickness;
  floors->bands = MYR_TAKE(arena, myr_band, (size_t)tiles * floors->band_count);
  for (uint32_t i = 0; floors->bands && i < tiles * count; i++) {
    float low = level->lowest + (float)(i % count) * thickness;
    floors->bands[i / count * floors->band_count + i % count + 1] =
        find_band(floors, i / count, low, low + thickness);
  }
  return floors->bands != NULL;
}
