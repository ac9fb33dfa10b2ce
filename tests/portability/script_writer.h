/* Writes down the events that a scene issues, as a script's cues. */
#ifndef PORTABILITY_SCRIPT_WRITER_H
#define PORTABILITY_SCRIPT_WRITER_H

#include "myriad/scene.h"
#include "script.h"

/* Starts the script afresh, from where the scene is now. One scene at a time. */
void begin_script(myr_scene *scene, script *s);

/* Steps the scene, and adds that tick to the script. */
void add_tick_to_script(myr_scene *scene);

#endif
