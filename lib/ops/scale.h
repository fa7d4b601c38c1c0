/* Multiplying counts exactly. */
#ifndef OPS_SCALE_H
#define OPS_SCALE_H

#include "profile/profile.h"

/* Rounds to nearest, but turns no count into zero unless the factor is. Free `scratch` after use. */
struct scaler {
	struct sink sink;
	struct sink *next;
	struct fraction factor;
	unsigned halvings; /* of the product, for a denominator that has more than 64 bits */
	bool overflowed;
	struct arena scratch;
};

struct scaler scaler(struct fraction factor, struct sink *next);

/* Pass a finished profile on, scaled so that its functions' counts add up to about `total`. */
int scale_to_total(const struct profile *profile, uint64_t total, unsigned threads,
		   struct sink *sink, struct report *report);

#endif
