/* Scaling a profile to a total. */
#ifndef OPS_SCALE_H
#define OPS_SCALE_H

#include "model/scale.h"
#include "profile/profile.h"

/*
 * Pass a finished profile on, scaled so that its functions' counts add up to about `total`.
 * Messages call it `name`, which may be null.
 */
int scale_to_total(const struct profile *profile, const char *name, uint64_t total,
		   unsigned threads, struct sink *sink, struct report *report);

#endif
