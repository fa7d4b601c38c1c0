#include "profile/counter_store.h"

/* Each pass follows the pointers that the one before has loaded, so their misses overlap. */
void counters_prefetch(const struct counter_store *store, const name_id *ids, size_t count)
{
	for (size_t i = 0; i < count; i++)
		memory_prefetch(funcs_named(store, ids[i]));
	for (size_t i = 0; i < count; i++) {
		const struct func *func = funcs_named(store, ids[i]);

		if (func && func->arrays)
			memory_prefetch(func->arrays);
		if (func && func->extras)
			memory_prefetch(func->extras);
	}
	for (size_t i = 0; i < count; i++) {
		const struct func *func = funcs_named(store, ids[i]);

		if (func && func->arrays)
			bytes_prefetch(bytes_of(func->arrays->counters,
						func->arrays->length * sizeof(uint64_t)));
		if (func && func->extras)
			bytes_prefetch(bytes_of(func->extras->values,
						func->extras->value_count * sizeof(struct value)));
	}
}

void counters_prefetch_targets(const struct counter_store *store, const struct name_table *names,
			       const name_id *ids, size_t count)
{
	uint64_t hashes[NAME_BATCH] = { 0 };
	size_t found = 0;

	for (size_t i = 0; i < count; i++) {
		const struct func *func = funcs_named(store, ids[i]);
		const struct extras *extras = func ? func->extras : NULL;

		for (size_t j = 0; extras && j < extras->value_count; j++) {
			if (extras->values[j].kind != VALUE_MEMOP)
				hashes[found++] = extras->values[j].key;
			if (found == NAME_BATCH)
				name_table_prefetch(names, hashes, found, true);
			found %= NAME_BATCH;
		}
	}
	name_table_prefetch(names, hashes, found, true);
}

void counters_prefetch_ahead(const struct counter_store *store, size_t name, size_t end)
{
	enum { AHEAD = 8 };

	if (name + 3 * AHEAD >= end)
		return;
	const struct func *later = funcs_named(store, name + 2 * AHEAD);
	const struct func *soon = funcs_named(store, name + AHEAD);

	memory_prefetch(funcs_named(store, name + 3 * AHEAD));
	if (later && later->arrays)
		memory_prefetch(later->arrays);
	if (later && later->extras)
		memory_prefetch(later->extras);
	if (soon && soon->extras)
		bytes_prefetch(bytes_of(soon->extras->values,
					soon->extras->value_count * sizeof(struct value)));
}
