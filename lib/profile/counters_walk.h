/* Giving the functions of a store of counters to a sink. */
#ifndef PROFILE_COUNTERS_WALK_H
#define PROFILE_COUNTERS_WALK_H

#include "model/counter_batch.h"
#include "profile/counter_store.h"

/* The rest of the family's row. */
bool counters_have(const struct counter_store *store, const struct name_table *names, name_id name);
int counters_walk(const struct counter_store *store, const struct name_table *names, name_id name,
		  struct sink *sink, struct report *report);

/* Start to load what walks of these names will read. NO_NAME may be among them. */
void counters_prefetch(const struct counter_store *store, const name_id *ids, size_t count);

/* Give all functions in full batches, with targets as hashes. The store need not be finished. */
int counters_walk_all(const struct counter_store *store, const struct name_table *names,
		      struct sink *sink, struct report *report);

/* The same, for a loop that is at `name` and takes the names before `end` in order. */
static inline void counters_prefetch_ahead(const struct counter_store *store, size_t name,
					   size_t end)
{
	enum { AHEAD = 8 };
	const struct func *far = name + 3 * AHEAD < end ? funcs_named(store, name + 3 * AHEAD) : NULL;
	const struct func *mid = name + 2 * AHEAD < end ? funcs_named(store, name + 2 * AHEAD) : NULL;
	const struct func *near = name + AHEAD < end ? funcs_named(store, name + AHEAD) : NULL;

	if (far)
		__builtin_prefetch(far);
	if (mid && mid->arrays)
		__builtin_prefetch(mid->arrays);
	if (mid && mid->extras)
		__builtin_prefetch(mid->extras);
	if (near && near->extras)
		bytes_prefetch(bytes_of(near->extras->values,
					near->extras->value_count * sizeof(struct value)));
}

#endif
