/* Joining the sums that threads have made, through adders, of different names. */
#ifndef PROFILE_PARTS_H
#define PROFILE_PARTS_H

#include "profile/profile.h"

/*
 * Add an unfinished profile that has only functions with counters, and was never given names for
 * targets; it is reset. With `moves`, the profile takes over the memory of the part, which spares
 * copying where it lacks the functions; the part must then be freed before the profile.
 */
void profile_add_part(struct profile *profile, struct profile *part, bool moves);

/* Reserve space for about this many names, before parts are added. */
void profile_expect_names(struct profile *profile, size_t count);

#endif
