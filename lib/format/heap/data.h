/*
 * A heap profile as LLVM's files arrange it: each context and call site is stored in
 * the record of every function that a compiler may look for it under. A zeroed one is empty.
 */
#ifndef FORMAT_HEAP_DATA_H
#define FORMAT_HEAP_DATA_H

#include "profile/profile.h"

/* A function's sites, which follow each other from sites[first], the contexts first. */
struct heap_record {
	uint64_t function;
	size_t first, alloc_count, call_count;
};

/* The figures that MemProf version 4 stores about its contexts. */
enum {
	HEAP_CONTEXTS,
	HEAP_COLD_CONTEXTS,
	HEAP_HOT_CONTEXTS,
	HEAP_LARGEST_COLD,
	HEAP_LARGEST_WARM,
	HEAP_LARGEST_HOT,
	HEAP_SUMMARY_FIELDS
};

struct heap_summary {
	uint64_t fields[HEAP_SUMMARY_FIELDS];
};

struct heap_data {
	ARRAY(struct heap_record) records;
	site_list sites;
	struct stack_table stacks;
	struct access_store accesses;
	struct heap_traits traits;
	uint32_t schema;                           /* the fields that a writer gives each context */
	struct name_table names;                   /* of functions, where a reader found any */
	const struct heap_summary *stored_summary; /* if the file has one */
	struct arena arena;
	unsigned threads; /* for reading and giving it; 0 stands for 1 */
};

static inline const struct heap_site *record_sites(const struct heap_data *data,
						   const struct heap_record *record)
{
	return data->sites.items + record->first;
}

/* Give what a reader has loaded to `sink`, each context once. */
int heap_data_put(struct heap_data *data, struct sink *sink, struct report *report);

/* Make the records, with the call sites that contexts imply. The sites' words are borrowed. */
void expand_records(struct heap_data *data, const site_list *sites,
		    const struct stack_table *stacks);
void heap_data_free(struct heap_data *data);

#endif
