#include "cli/run/canvas.h"

#include <math.h>
#include <stddef.h>

void blend_pixel(canvas *c, int x, int y, colour paint, float opacity) {
  if (x < 0 || y < 0 || x >= c->width || y >= c->height)
    return;
  uint8_t *pixel = c->pixels + ((size_t)y * (size_t)c->width + (size_t)x) * 3;
  for (int i = 0; i < 3; i++)
    pixel[i] = (uint8_t)lroundf((float)pixel[i] * (1 - opacity) +
                                (float)(paint >> (16 - 8 * i) & 0xff) * opacity);
}

void fill_rectangle(canvas *c, int x, int y, int width, int height, colour paint) {
  for (int row = y; row < y + height; row++)
    for (int column = x; column < x + width; column++)
      blend_pixel(c, column, row, paint, 1);
}

void fill_disc(canvas *c, float x, float y, float radius, colour paint) {
  int right = (int)fminf(x + radius + 1, (float)c->width);
  int bottom = (int)fminf(y + radius + 1, (float)c->height);
  for (int row = (int)fmaxf(y - radius - 1, 0); row <= bottom; row++)
    for (int column = (int)fmaxf(x - radius - 1, 0); column <= right; column++) {
      float inside = radius + 0.5F - hypotf((float)column + 0.5F - x, (float)row + 0.5F - y);
      if (inside > 0)
        blend_pixel(c, column, row, paint, fminf(inside, 1));
    }
}

void draw_line(canvas *c, float x0, float y0, float x1, float y1, float width, colour paint) {
  int steps = (int)fminf(hypotf(x1 - x0, y1 - y0) * 2, 8192) + 1;
  for (int step = 0; step <= steps; step++) {
    float share = (float)step / (float)steps;
    fill_disc(c, x0 + (x1 - x0) * share, y0 + (y1 - y0) * share, width / 2, paint);
  }
}

void draw_text(canvas *c, int x, int y, const char *text, int letters, colour paint) {
  for (; *text && letters > 0; text++) {
    if (((unsigned char)*text & 0xc0) == 0x80) /* the rest of a UTF-8 character */
      continue;
    char shown = (char)(*text >= ' ' && *text <= '~' ? *text : '?');
    for (int row = 0; row < GLYPH_HEIGHT; row++)
      for (int column = 0; column < GLYPH_WIDTH; column++)
        if (glyph_row(shown, row) >> (GLYPH_WIDTH - 1 - column) & 1)
          fill_rectangle(c, x + column * 2, y + row * 2, 2, 2, paint);
    x += LETTER_STEP;
    letters--;
  }
}
