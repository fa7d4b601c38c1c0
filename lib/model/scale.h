/* Multiplying counts exactly, by a weight or by a fraction. */
#ifndef MODEL_SCALE_H
#define MODEL_SCALE_H

#include "model/record.h"

struct scale {
	struct fraction factor;
	unsigned halvings; /* of the product, for a denominator that has more than 64 bits */
	bool overflowed;   /* some product has stopped at the limit */
};

/* Rounds to nearest, but turns no count into zero unless the factor is zero. */
uint64_t scale_count(struct scale *scale, uint64_t count);

/* The totals follow the rounded number of allocations, so that the averages stay. */
void scale_mib(struct scale *scale, struct mib *mib, struct arena *scratch);

/* Scale every count of *record. New arrays go in `scratch`. */
void scale_record(struct scale *scale, struct record *record, struct arena *scratch);

/* Say that a sum or a product has stopped at the limit. `record` has such a count, or is null. */
void warn_of_overflow(struct report *report, const struct record *record);

/* A sink that scales, and warns of the first overflow. Free `scratch` after use. */
struct scaler {
	struct sink sink;
	struct sink *next;
	struct scale scale;
	struct arena scratch;
};

struct scaler scaler(struct fraction factor, struct sink *next);

#endif
