/* The functions and the symbol list of a sample profile, added up. A zeroed store is empty. */
#ifndef PROFILE_SAMPLES_H
#define PROFILE_SAMPLES_H

#include <stdatomic.h>

#include "base/keyset.h"
#include "model/sample_batch.h"

struct sample_function {
	struct sample_key key;
	entry_list entries; /* once the store is finished, one tree for each checksum */
	size_t added;       /* how many of the entries are a sum; the others wait to be added */
	uint32_t arrival;   /* how many functions the store had before this one */
	uint32_t position;  /* in the store's list */
	bool overflowed;
	atomic_bool busy;
};

struct sample_store {
	ARRAY(struct sample_function *) functions; /* once finished, by name id and by context */
	ARRAY(uint32_t) first_named; /* once finished: by name id, a position in them plus 1 */
	ARRAY(struct sample_function *) plain; /* by name id: those without callers */
	uint64_t entry_count;                  /* once finished: of all functions */
	struct index index;                    /* of those with callers */
	struct keyset symbols;                 /* of name ids */
	struct arena arena;
	struct tree_scratch scratch;
};

#define NO_FUNCTION SIZE_MAX

/* A position in store->functions. */
size_t samples_find(const struct sample_store *store, struct sample_key key);

/* Find or make a function, which never moves. */
struct sample_function *samples_function(struct sample_store *store, struct sample_key key);

/* Add trees whose roots have the function's name and no location. This needs no lock. */
void function_add(struct sample_function *function, struct entry_range trees,
		  struct tree_scratch *scratch);

static inline void samples_add_trees(struct sample_store *store, struct sample_key key,
				     struct entry_range trees)
{
	function_add(samples_function(store, key), trees, &store->scratch);
}

/* The family's row, as profile/families.h describes it. Only symbols come as records. */
void samples_add(struct sample_store *store, struct name_table *names, const struct record *record);
bool samples_finish(struct sample_store *store);
bool samples_have(const struct sample_store *store, const struct name_table *names, name_id name);
int samples_walk(const struct sample_store *store, const struct name_table *names, name_id name,
		 struct sink *sink, struct report *report);
void samples_free(struct sample_store *store);

#endif
