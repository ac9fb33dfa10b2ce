/* The name that the two-file core has, so that a game includes the same line by every route. */
#include "myriad/myriad.h"
