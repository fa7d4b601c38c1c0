/* The contexts and call sites of a heap profile. A zeroed store is empty. */
#ifndef PROFILE_HEAP_H
#define PROFILE_HEAP_H

#include "model/record.h"
#include "profile/stacks.h"

/* An alloc or callsite record, made small. */
struct heap_site {
	uint64_t function;
	/* A context's fields, then its histogram; or the hashes of a call site's callees. */
	const uint64_t *words;
	uint32_t word_count, fields;
	stack_id stack;
	uint32_t rank; /* of the stack; scratch for sorting */
	bool is_call;
	struct heap_traits traits;
};

typedef ARRAY(struct heap_site) site_list;

void site_set_mib(struct heap_site *site, const struct mib *mib, struct arena *arena);
struct mib site_mib(const struct heap_site *site);

/* By fields and words. */
int compare_site_contents(const struct heap_site *a, const struct heap_site *b);

/* By function, contexts first, then by stack and by content. */
void sort_sites(site_list *sites, const struct stack_table *stacks);

/* Among sites that are sorted by function: the position of a function's first, or `count`. */
size_t find_first_site(const struct heap_site *sites, size_t count, uint64_t function);

/* Give the sites to `sink` as records. `spellings` is null, unless it takes spelled frames. */
int put_sites(const struct heap_site *sites, size_t count, const struct stack_table *stacks,
	      const struct name_table *names, const struct spelled_frame *spellings,
	      struct sink *sink, struct report *report);

struct heap_store {
	struct stack_table stacks;
	site_list sites;
	struct arena arena;
	bool sums_contexts; /* finishing adds up those that have equal stacks */
	size_t partly_cold; /* once finished: the stacks that came both as cold and as not cold */
};

/* The family's row, as profile/families.h describes it. Finishing unites equal call sites. */
void heap_add(struct heap_store *store, struct name_table *names, const struct record *record);
bool heap_finish(struct heap_store *store);
bool heap_have(const struct heap_store *store, const struct name_table *names, name_id name);
int heap_walk(const struct heap_store *store, const struct name_table *names, name_id name,
	      struct sink *sink, struct report *report);
void heap_free(struct heap_store *store);

/* If a merge had any such stacks, say what that does to their hints. `summed` as sums_contexts. */
void note_partly_cold(size_t count, bool summed, struct report *report);

#endif
