/* The samples of one function, as trees: how readers give them and a sum takes them. */
#ifndef MODEL_SAMPLE_BATCH_H
#define MODEL_SAMPLE_BATCH_H

#include "model/record.h"
#include "model/sample_tree.h"

struct caller {
	uint64_t hash; /* of its name, for an order that does not depend on ids */
	uint64_t location;
	name_id name;
};

static inline struct caller caller_at(const struct name_table *names, name_id name,
				      uint64_t location)
{
	return (struct caller){ name_at(names, name)->hash, location, name };
}

/* A function in a calling context, which has no callers unless the profile is context-sensitive. */
struct sample_key {
	name_id name;
	uint32_t depth;
	const struct caller *callers; /* outermost first */
};

int compare_sample_keys(const struct sample_key *a, const struct sample_key *b);

struct sample_batch {
	const struct name_table *names; /* what the ids stand for; it may grow between batches */
	struct sample_key key;
	struct entry_range trees; /* their roots have the key's name and no location */
	uint64_t line;            /* where the function starts, in a text; else 0 */
};

/*
 * Several functions, each with one tree, whose nodes all have the same flags. Threads may give a
 * sink groups at the same time, once it has had one with their names and flags.
 * The sink may change all but the names.
 */
struct sample_group {
	const struct name_table *names;
	ARRAY(struct sample_key) keys;
	entry_list trees;
	struct tree_scratch scratch; /* for the sink */
};

/* A sink without put_samples gets the batch as records. */
int sink_put_samples(struct sink *sink, const struct sample_batch *batch, struct report *report);

/*
 * The put_samples of a sink that wants records, and each count once. Of an inlined node with
 * ATTRIBUTE_COPY it gets only the sample record, since the node's own function repeats the rest.
 */
int put_samples_once(struct sink *sink, const struct sample_batch *batch, struct report *report);

/* The other way: gathers the consecutive records of a function. A zeroed builder is empty. */
struct tree_builder {
	struct name_table names;
	struct sample_key key;
	ARRAY(struct caller) callers;
	entry_list entries;
	open_nodes open; /* those of the latest record's stack */
};

/* Is the record one more of the function that has been gathered so far? */
bool builder_continues(struct tree_builder *builder, const struct record *record);

/* Add a sample, line, call or vcall record. It continues, unless the builder is empty. */
void builder_add(struct tree_builder *builder, const struct record *record);

/* Empty the builder. The batch lasts until the next record is added. */
struct sample_batch builder_take(struct tree_builder *builder);
void builder_free(struct tree_builder *builder);

#endif
