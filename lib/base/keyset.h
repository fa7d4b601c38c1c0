/* 64-bit keys, numbered from 0 in the order they were first added. A zeroed set is empty. */
#ifndef BASE_KEYSET_H
#define BASE_KEYSET_H

#include "base/index.h"
#include "base/memory.h"

#define NO_KEY UINT32_MAX

struct keyset {
	ARRAY(uint64_t) keys;
	struct index index;
};

/* The key's number, or NO_KEY. */
static inline uint32_t keyset_find(const struct keyset *set, uint64_t key)
{
	struct index_search search = index_search(&set->index, key);

	for (uint32_t id; set->keys.items && index_next(&search, &id);)
		if (set->keys.items[id] == key)
			return id;
	return NO_KEY;
}

/* The key's number, which for a new key is the former size of the set. */
static inline uint32_t keyset_add(struct keyset *set, uint64_t key)
{
	uint32_t id = keyset_find(set, key);

	if (id != NO_KEY)
		return id;
	index_add(&set->index, key, set->keys.count);
	ARRAY_PUSH(set->keys, key);
	return (uint32_t)set->keys.count - 1;
}

static inline void keyset_free(struct keyset *set)
{
	free(set->keys.items);
	index_free(&set->index);
	*set = (struct keyset){ 0 };
}

#endif
