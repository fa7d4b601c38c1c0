/* Taking functions out of the sampled functions that inline or call them. */
#ifndef OPS_PRUNE_H
#define OPS_PRUNE_H

#include "model/sample_batch.h"

/* Gives a function to `sink` without what `keeps` rejects, whose total the nodes above it lose. */
struct pruner {
	bool (*keeps)(void *context, enum entry_kind kind, const struct name *name);
	void *context;
	ARRAY(uint8_t) verdicts; /* two for each name id: as a function, and as a vtable */
	entry_list out;
};

/* All batches are of one finished profile. */
int prune_samples(struct pruner *p, const struct sample_batch *batch, struct sink *sink,
		  struct report *report);
void pruner_free(struct pruner *p);

#endif
