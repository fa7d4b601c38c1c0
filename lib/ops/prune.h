/* Taking functions out of the sampled functions that inline or call them. */
#ifndef OPS_PRUNE_H
#define OPS_PRUNE_H

#include "profile/profile.h"

/* Remove what `keeps` rejects from a finished profile, and its total from the nodes above it. */
void prune_samples(struct profile *profile,
		   bool (*keeps)(void *context, enum entry_kind kind, const struct name *name),
		   void *context);

#endif
