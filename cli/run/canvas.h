/* A picture in memory, and the few things that can be drawn on it. */
#ifndef MYRIAD_CLI_RUN_CANVAS_H
#define MYRIAD_CLI_RUN_CANVAS_H

#include <stdint.h>

typedef struct canvas {
  int width, height;
  uint8_t *pixels; /* red, green and blue */
} canvas;

typedef uint32_t colour; /* 0xRRGGBB */

/* Text is drawn at twice the font's size. */
enum { GLYPH_WIDTH = 5, GLYPH_HEIGHT = 9, LETTER_STEP = 12, TEXT_HEIGHT = 14 };

/* Row `y` of a printable ASCII character, with its leftmost pixel in bit 4. */
unsigned glyph_row(char character, int y);

/* All of these clip. `opacity` is from 0 to 1. */
void blend_pixel(canvas *c, int x, int y, colour paint, float opacity);
void fill_rectangle(canvas *c, int x, int y, int width, int height, colour paint);
void fill_disc(canvas *c, float x, float y, float radius, colour paint);
void draw_line(canvas *c, float x0, float y0, float x1, float y1, float width, colour paint);
/* Draws at most `letters` characters, and "?" for each that is not ASCII. */
void draw_text(canvas *c, int x, int y, const char *text, int letters, colour paint);

#endif
