/* Repairing a stale counter profile from a short run of the new build. */
#ifndef OPS_GRAFT_H
#define OPS_GRAFT_H

#include "profile/profile.h"

/*
 * Give `sink` the finished profile both[0], made to fit the build that wrote both[1]. Warns of hot
 * functions that end up without counts, and notes what became of the rest.
 */
int graft(const struct profile *const both[2], unsigned threads, struct sink *sink,
	  struct report *report);

#endif
