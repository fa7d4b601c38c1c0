/*
 * A hash index over items that live elsewhere and are known by number. It stores only a part
 * of each hash, so the caller judges each candidate:
 *
 *	struct index_search search = index_search(&index, hash);
 *	for (uint32_t id; index_next(&search, &id);)
 *		if (matches(id))
 *			return id;
 *	index_add(&index, hash, new_id);
 *
 * A zeroed index is empty. Hashes need only differ; they are mixed here.
 */
#ifndef BASE_INDEX_H
#define BASE_INDEX_H

#include "base/bytes.h"

struct index_slot {
	uint32_t tag; /* the top of the mixed hash, never 0; its own top is the home slot */
	uint32_t id;
};

struct index {
	struct index_slot *slots;
	size_t count;
	unsigned bits; /* there are 2^bits slots */
};

struct index_search {
	const struct index_slot *slots;
	uint32_t tag, position, mask;
};

/* The same in every run, so results may depend on it. */
static inline uint64_t hash_pair(uint64_t a, uint64_t b)
{
	a = (a ^ a >> 32) * 0x9e3779b97f4a7c15;
	return (a ^ a >> 29) + b;
}

static inline uint32_t hash_tag(uint64_t hash)
{
	return (uint32_t)((hash ^ hash >> 31) * 0xd6e8feb86659fd93 >> 32) | 1;
}

/*
 * Differs from run to run, so that no file can hold keys that are chosen to collide. What follows
 * depends on it, and so is for indexes only.
 */
extern uint64_t index_seed;

static inline uint64_t index_pair(uint64_t a, uint64_t b)
{
	return hash_pair(a + index_seed, b);
}

uint64_t hash_bytes(struct bytes b);

static inline uint32_t index_tag(uint64_t hash)
{
	return hash_tag(hash + index_seed);
}

static inline struct index_search index_search(const struct index *index, uint64_t hash)
{
	static const struct index_slot none = { 0, 0 };
	uint32_t tag = index_tag(hash);

	if (!index->slots)
		return (struct index_search){ &none, tag, 0, 0 };
	return (struct index_search){ index->slots, tag, tag >> (32 - index->bits),
				      UINT32_MAX >> (32 - index->bits) };
}

static inline bool index_next(struct index_search *search, uint32_t *id)
{
	for (;;) {
		struct index_slot slot = search->slots[search->position];

		if (!slot.tag)
			return false;
		search->position = (search->position + 1) & search->mask;
		if (slot.tag == search->tag) {
			*id = slot.id;
			return true;
		}
	}
}

/* Start fetching the memory that a search for `hash` will need. */
static inline void index_prefetch(const struct index *index, uint64_t hash)
{
	struct index_search search = index_search(index, hash);

	memory_prefetch(&search.slots[search.position]);
}

void index_add(struct index *index, uint64_t hash, size_t id);

/* Allocate for `count` items in all, to spare the growth in steps. */
void index_reserve(struct index *index, size_t count);
struct index index_copy(const struct index *index);

/* Empty the index. It keeps its size if it was using it. */
void index_reset(struct index *index);
void index_free(struct index *index);

#endif
