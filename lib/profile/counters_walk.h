/* Giving the functions of a store of counters to a sink. */
#ifndef PROFILE_COUNTERS_WALK_H
#define PROFILE_COUNTERS_WALK_H

#include "model/counter_batch.h"
#include "profile/counter_store.h"

/* The rest of the family's row. */
bool counters_have(const struct counter_store *store, const struct name_table *names, name_id name);
int counters_walk(const struct counter_store *store, const struct name_table *names, name_id name,
		  struct sink *sink, struct report *report);

/* Give the functions of some names in full batches, with targets as hashes. The store need not be finished. */
int counters_walk_some(const struct counter_store *store, const struct name_table *names,
		       const name_id *ids, size_t count, struct sink *sink, struct report *report);

#endif
