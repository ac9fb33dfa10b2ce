/* All of the core library. base.h states the rules that every call follows. Files, recordings and
 * the inspector are libraries of their own: see scene.h, recording.h and inspect.h. */
#ifndef MYRIAD_MYRIAD_H
#define MYRIAD_MYRIAD_H

#include "myriad/arrays.h"
#include "myriad/base.h"
#include "myriad/brain.h"
#include "myriad/commands.h"
#include "myriad/crowd.h"
#include "myriad/flight.h"
#include "myriad/flow.h"
#include "myriad/game.h"
#include "myriad/group.h"
#include "myriad/influence.h"
#include "myriad/level.h"
#include "myriad/members.h"
#include "myriad/message.h"
#include "myriad/obstacles.h"
#include "myriad/perch.h"
#include "myriad/place.h"
#include "myriad/points.h"
#include "myriad/population.h"
#include "myriad/program.h"
#include "myriad/route.h"
#include "myriad/schedule.h"
#include "myriad/sense.h"
#include "myriad/snapshot.h"
#include "myriad/space.h"
#include "myriad/steer.h"
#include "myriad/task.h"
#include "myriad/terrain.h"
#include "myriad/trace.h"
#include "myriad/world.h"

#endif
