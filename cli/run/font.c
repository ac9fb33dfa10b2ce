/* A font of 5 by 9 pixels for the picture's legend, so that drawing it needs no font file. */
#include "cli/run/canvas.h"

unsigned glyph_row(char character, int y) {
  /* From space to '~'. Each digit is one row, in base 32. */
  static const char glyphs[][GLYPH_HEIGHT + 1] = {
      "000000000", "444440400", "aa0000000", "0avava000", "4fke5u400", "pp248jj00", "cik8lid00",
      "440000000", "248884200", "842224800", "0lel00000", "044v44000", "000004480", "000e00000",
      "000000400", "122488g00", "ehhlhhe00", "4ck444v00", "eh168gv00", "u11e11u00", "2iiiv2200",
      "vggu11u00", "egguhhe00", "v12244400", "ehhehhe00", "ehhf11e00", "004004000", "004004480",
      "024842000", "00v0v0000", "084248000", "eh1640400", "ehnlnge00", "ehhvhhh00", "uhhuhhu00",
      "fgggggf00", "uhhhhhu00", "vgguggv00", "vgguggg00", "fggjhhf00", "hhhvhhh00", "v44444v00",
      "11111he00", "hiksihh00", "ggggggv00", "hrlhhhh00", "hpljhhh00", "ehhhhhe00", "uhhuggg00",
      "ehhhhid00", "uhhuhhh00", "fgge11u00", "v44444400", "hhhhhhe00", "hhhhaa400", "hhhhlrh00",
      "hha4ahh00", "hha444400", "v1248gv00", "e88888e00", "g88422100", "e22222e00", "4ah000000",
      "0000000v0", "840000000", "00e1fhf00", "gguhhhu00", "00fgggf00", "11fhhhf00", "00ehvgf00",
      "78u888800", "00fhhhf1e", "gguhhhh00", "40c444e00", "20622222s", "gghisih00", "c44444300",
      "00ullll00", "00uhhhh00", "00ehhhe00", "00uhhhugg", "00fhhhf11", "00noggg00", "00fge1u00",
      "88u888700", "00hhhhf00", "00hhaa400", "00hhlla00", "00ha4ah00", "00hhhhf1e", "00v248v00",
      "344844300", "444444400", "o44244o00", "008l20000"};
  char digit = glyphs[character - ' '][y];
  return (unsigned)(digit <= '9' ? digit - '0' : digit - 'a' + 10);
}
