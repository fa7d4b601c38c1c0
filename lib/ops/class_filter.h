/*
 * Keeping the heap contexts of some classes. A later record can change the class of a context, so
 * alloc records wait for the end; all others pass at once.
 */
#ifndef OPS_CLASS_FILTER_H
#define OPS_CLASS_FILTER_H

#include "ops/contexts.h"

struct class_filter {
	struct sink sink;
	struct sink *next;
	unsigned classes; /* a bit for each to keep */
	struct contexts contexts;
	struct heap_store held;    /* in the order of arrival */
	ARRAY(uint32_t) positions; /* of the context of each held record */
};

/* It keeps no class yet, and has the default thresholds. */
struct class_filter class_filter_for(struct sink *next);

/* Pass on the records of the contexts that are kept. */
int class_filter_finish(struct class_filter *filter, struct report *report);
void class_filter_free(struct class_filter *filter);

#endif
