/*
 * What all raw profiles of one binary share: its functions and their names. Inflating, hashing
 * and looking up names is most of the cost of a raw file, so it is done once for each binary.
 */
#ifndef FORMAT_INSTR_RAW_LAYOUT_H
#define FORMAT_INSTR_RAW_LAYOUT_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/keyset.h"
#include "format/instr/correlate.h"
#include "format/instr/raw_gaps.h"
#include "model/counter_batch.h"

struct raw_layout {
	/* With the functions, these tell whether a profile comes from the same binary. */
	struct func_traits traits;
	struct buffer packed_names, packed_vtable_names;
	size_t counters_len, bitmaps_len, uniform_len;
	const struct correlation *correlation;

	size_t count;
	struct raw_function *functions; /* one that cannot be salvaged has no counters */
	ARRAY(uint32_t) with_sites;     /* the functions that have value sites */
	uint32_t main;                  /* the function of that name, or NO_KEY */
	gap_list gaps;
	bool has_bitmaps;
	bool is_in_order; /* the functions have only counters, aligned, each after the one before */

	struct name_table vtable_names;

	/* A layout has names until a sum, which then has them, fills its slots. */
	struct name *names;
	struct arena texts;
	uint64_t names_len; /* of all functions together */
	struct func_slot *slots;
	bool was_refused; /* by the sink, before all slots were filled */

	pthread_mutex_t building; /* held while the fields above are being set */
	bool sound;
	unsigned users; /* the cache is one */
};

/* The layouts of recent binaries. Threads may share it; it serves at most one profile. */
struct raw_cache {
	pthread_mutex_t lock;
	ARRAY(struct raw_layout *) layouts; /* the least recently used first */
	size_t largest;
	struct keyset dropped; /* hashes of their outlines */
	bool needs_full_budget;

	atomic_size_t filled; /* how many layouts have been given slots */
	/* With `wants_all_slots`, a file that lacks a filled layout or adds one gives nothing. */
	bool wants_all_slots, has_refused;
};

void raw_cache_init(struct raw_cache *cache);
void raw_cache_free(struct raw_cache *cache);

/* Make a cache that no other thread is using fit to serve another profile. */
void raw_cache_drop_slots(struct raw_cache *cache);

/* The layout of `part`. Damage is reported, and what can be salvaged is still returned. */
struct raw_layout *raw_layout_get(struct raw_cache *cache, const struct raw_part *part,
				  unsigned threads, const struct input *in);
void raw_layout_release(struct raw_cache *cache, struct raw_layout *layout);

void raw_layout_drop_names(struct raw_layout *layout);

#endif
