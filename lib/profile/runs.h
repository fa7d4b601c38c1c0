/* What a profile says of whole runs: temporal traces and build ids. A zeroed store is empty. */
#ifndef PROFILE_RUNS_H
#define PROFILE_RUNS_H

#include "model/name_table.h"
#include "model/record.h"

struct trace {
	uint64_t weight;
	uint64_t *functions; /* hashes of names */
	size_t length;
};

struct run_store {
	struct arena arena;
	ARRAY(struct trace) traces;
	uint64_t untraced; /* runs whose traces were seen but not kept */
	ARRAY(struct bytes) build_ids;
	struct index build_id_index;
	bool overflowed;
};

/* By weight, then by content. */
int compare_traces(const void *left, const void *right);

/* Replace the hash of each traced function, before the store is finished. */
void runs_change_functions(struct run_store *store,
			   uint64_t (*change)(void *context, uint64_t hash), void *context);

/* The family's row, as profile/families.h describes it. Finishing orders traces and build ids. */
void runs_add(struct run_store *store, struct name_table *names, const struct record *record);
bool runs_finish(struct run_store *store);
bool runs_have(const struct run_store *store, const struct name_table *names, name_id name);
int runs_walk(const struct run_store *store, const struct name_table *names, name_id name,
	      struct sink *sink, struct report *report);
void runs_free(struct run_store *store);

#endif
