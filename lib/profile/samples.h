/* The functions and the symbol list of a sample profile, added up. A zeroed store is empty. */
#ifndef PROFILE_SAMPLES_H
#define PROFILE_SAMPLES_H

#include <stdatomic.h>

#include "base/keyset.h"
#include "model/record.h"
#include "profile/sample_tree.h"

struct caller {
	uint64_t hash; /* of its name, for an order that does not depend on ids */
	uint64_t location;
	name_id name;
};

/* A function in a calling context, which has no callers unless the profile is context-sensitive. */
struct sample_key {
	name_id name;
	uint32_t depth;
	const struct caller *callers; /* outermost first */
};

struct sample_function {
	struct sample_key key;
	entry_list entries; /* once the store is finished, one tree for each checksum */
	size_t added;       /* how many of the cells are a sum; the others wait */
	atomic_bool busy;
};

/* What a thread needs to add trees. A zeroed one is ready. */
struct tree_scratch {
	entry_list sum;
	ref_list refs;
};

struct sample_store {
	ARRAY(struct sample_function *) functions; /* once finished, by name id and by context */
	ARRAY(uint32_t) first_named; /* once finished: by name id, a position in them plus 1 */
	struct index index;
	struct keyset symbols; /* of name ids */
	struct arena arena;
	struct tree_scratch scratch;
	ARRAY(struct caller) callers;
	/* The latest records, which are of one function, and the nodes that they left open. */
	struct sample_function *latest;
	entry_list pending;
	ARRAY(size_t) path;
};

#define NO_FUNCTION SIZE_MAX

/* A position in store->functions. */
size_t samples_find(const struct sample_store *store, struct sample_key key);

/* Find or make a function, which stays in place. */
struct sample_function *samples_function(struct sample_store *store, struct sample_key key);

/* Add trees whose roots have the function's name and no location. This needs no lock. */
void function_add(struct sample_function *function, struct entry_range trees,
		  struct tree_scratch *scratch);
void tree_scratch_free(struct tree_scratch *scratch);

static inline void samples_add_trees(struct sample_store *store, struct sample_key key,
				     struct entry_range trees)
{
	function_add(samples_function(store, key), trees, &store->scratch);
}

static inline struct caller caller_at(const struct name_table *names, name_id name,
				      uint64_t location)
{
	return (struct caller){ name_at(names, name)->hash, location, name };
}

void samples_add(struct sample_store *store, struct name_table *names, const struct record *record);
void samples_finish(struct sample_store *store);

/* These need a finished store. */
bool samples_have(const struct sample_store *store, name_id name);
int samples_walk(const struct sample_store *store, const struct name_table *names, name_id name,
		 struct sink *sink, struct report *report);

/* Change the flags of every node. */
void samples_set_flags(struct sample_store *store, unsigned set, unsigned cleared);

/* Finish `functions`, and let them take the place of the store's own. */
void samples_replace(struct sample_store *store, struct sample_store *functions);
void samples_free(struct sample_store *store);

#endif
