/* A sink that gives sampled functions flags, and cuts flow-sensitive discriminators. */
#ifndef COMPAT_MASKER_H
#define COMPAT_MASKER_H

#include "model/record.h"

struct masker {
	struct sink sink;
	struct sink *next;
	int last_pass;
	uint16_t flags;
	bool is_flow_sensitive; /* from the first function that has the flag */
	frame_list frames;
};

struct masker masker_for(struct sink *next, int last_pass, uint16_t flags);
void masker_free(struct masker *masker);

#endif
