/*
 * A function's samples as a tree, laid flat in an array of entries: each node is followed by its
 * details and then by all that is below it. Two trees are added by merging their arrays.
 */
#ifndef MODEL_SAMPLE_TREE_H
#define MODEL_SAMPLE_TREE_H

#include <assert.h>

#include "base/number.h"
#include "model/name_table.h"
#include "model/sample_traits.h"

enum entry_kind { ENTRY_LINE, ENTRY_CALL, ENTRY_NODE, ENTRY_VCALL };

struct sample_entry {
	uint64_t count; /* of a node, its total */
	uint64_t location;
	name_id name; /* NO_NAME for a line */
	unsigned kind : 2;
	unsigned size : 30; /* in entries, with all below it */
};

/* What only a node has. It takes the space of one entry, right after the node's own. */
struct node_details {
	uint64_t checksum, head;
	struct sample_traits traits;
};

_Static_assert(sizeof(struct node_details) == sizeof(struct sample_entry), "they share an array");

static inline const struct node_details *details_of(const struct sample_entry *node)
{
	assert(node->kind == ENTRY_NODE);
	return (const struct node_details *)(node + 1);
}

static inline struct node_details *details_to_change(struct sample_entry *node)
{
	assert(node->kind == ENTRY_NODE);
	return (struct node_details *)(node + 1);
}

enum { NODE_ENTRIES = 2, MOST_ENTRIES = (1 << 30) - 1 };

typedef ARRAY(struct sample_entry) entry_list;

/* Entries of one level, each with all that is below it. */
struct entry_range {
	const struct sample_entry *first, *end;
};

static inline struct entry_range children_of(const struct sample_entry *node)
{
	return (struct entry_range){ node + NODE_ENTRIES, node + node->size };
}

static inline struct entry_range range_of(const entry_list *entries)
{
	return (struct entry_range){ entries->items, entries->count
							     ? entries->items + entries->count
							     : entries->items };
}

#define EACH_ENTRY(c, range)                                                                       \
	for (const struct sample_entry *c = (range).first, *end_ = (range).end; c < end_;          \
	     c += c->size)

/* Step through a tree, visiting every level. */
static inline const struct sample_entry *next_entry(const struct sample_entry *entry)
{
	return entry + 1 + (entry->kind == ENTRY_NODE); /* no branch: none could be predicted */
}

static inline void push_leaf(entry_list *entries, enum entry_kind kind, uint64_t location,
			     name_id name, uint64_t count)
{
	ARRAY_PUSH(*entries, (struct sample_entry){ .count = count,
						    .location = location,
						    .name = name,
						    .kind = kind & 3,
						    .size = 1 });
}

/* Start a node, whose position this returns; close_node ends it after what has been pushed since. */
static inline size_t open_node(entry_list *entries, uint64_t location, name_id name, uint64_t total,
			       struct node_details details)
{
	push_leaf(entries, ENTRY_NODE, location, name, total);
	ARRAY_APPEND(*entries, &details, 1);
	return entries->count - NODE_ENTRIES;
}

static inline void push_tree(entry_list *entries, const struct sample_entry *tree)
{
	assert(tree->size);
	ARRAY_APPEND(*entries, tree, (size_t)tree->size);
}

static inline void close_node(entry_list *entries, size_t node)
{
	if (entries->count - node > MOST_ENTRIES)
		memory_exhausted();
	entries->items[node].size = (entries->count - node) & MOST_ENTRIES;
}

/* The positions of the nodes that are not yet closed, outermost first. */
typedef ARRAY(size_t) open_nodes;

static inline void close_nodes_below(entry_list *entries, open_nodes *open, size_t depth)
{
	while (open->count > depth)
		close_node(entries, open->items[--open->count]);
}

static inline struct entry_range whole_tree(const struct sample_entry *tree)
{
	return (struct entry_range){ tree, tree + tree->size };
}

/* Start fetching this many entries, or as many as a processor can wait for. */
static inline void prefetch_tree(const struct sample_entry *entries, size_t count)
{
	enum { MOST_FETCHED = 48 };

	for (size_t i = 0; i < count && i < MOST_FETCHED; i += 2)
		memory_prefetch(entries + i);
}

/* Change the flags of every node. */
void set_tree_flags(struct sample_entry *tree, unsigned set, unsigned cleared);

/* How often a node of a finished tree was entered: the count at its first location. */
uint64_t estimate_entries(const struct sample_entry *node);

struct entry_ref {
	uint64_t major, minor;
	const struct sample_entry *entry;
};

/* Scratch for the functions below, which use it as a stack. */
typedef ARRAY(struct entry_ref) ref_list;

/* What a thread needs to add trees. A zeroed one is ready. */
struct tree_scratch {
	entry_list sum;
	ref_list refs;
};

void tree_scratch_free(struct tree_scratch *scratch);

/*
 * Append the sum of two sets of trees, in which nothing repeats and all is in order: lines with
 * their calls, then nodes, then vtables, each by location and by the ids of names.
 * The set `a` must itself be such a sum. Returns whether a count overflowed.
 */
bool add_trees(entry_list *sum, struct entry_range a, struct entry_range b, ref_list *scratch);

/* Push the entries of such a sum in the order of LLVM's files. Returns the position of the first. */
size_t list_in_order(struct entry_range entries, const struct name_table *names, ref_list *list);

#endif
