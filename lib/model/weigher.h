/* Giving an input a weight. */
#ifndef MODEL_WEIGHER_H
#define MODEL_WEIGHER_H

#include "model/record.h"

/* A sink that multiplies all counts by a weight. Free `scratch` after use. */
struct weigher {
	struct sink sink;
	struct sink *next;
	uint64_t weight;
	struct arena scratch;
};

struct weigher weigher(uint64_t weight, struct sink *next);

#endif
