/* Taking one profile away from another. */
#ifndef OPS_SUBTRACT_H
#define OPS_SUBTRACT_H

#include "profile/profile.h"

/* Give `sink` the records of `a` less those of `b`, stopping at zero. Both are finished. */
int subtract(const struct profile *a, const struct profile *b, unsigned threads, struct sink *sink,
	     struct report *report);

#endif
