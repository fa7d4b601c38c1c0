/*
 * A function's samples as a tree, laid flat in an array of cells: each node is followed
 * by its details and then by all that is below it. Adding trees up is then a matter of streams.
 */
#ifndef PROFILE_CELLS_H
#define PROFILE_CELLS_H

#include "base/number.h"
#include "model/name_table.h"
#include "model/sample_traits.h"

enum cell_kind { CELL_LINE, CELL_CALL, CELL_NODE, CELL_VCALL };

struct cell {
	union {
		struct {
			uint64_t count; /* of a node, its total */
			uint64_t location;
			name_id name; /* NO_NAME for a line */
			unsigned kind : 2;
			unsigned size : 30; /* in cells, with all below it */
		};
		/* The cell after a node. */
		struct {
			uint64_t checksum, head;
			struct sample_traits traits;
		};
	};
};

enum { NODE_CELLS = 2, MOST_CELLS = (1 << 30) - 1 };

typedef ARRAY(struct cell) cell_list;

/* Cells of one level, each with all that is below it. */
struct siblings {
	const struct cell *first, *end;
};

static inline struct siblings children_of(const struct cell *node)
{
	return (struct siblings){ node + NODE_CELLS, node + node->size };
}

static inline struct siblings siblings_in(const cell_list *cells)
{
	return (struct siblings){ cells->items,
				  cells->count ? cells->items + cells->count : cells->items };
}

#define EACH_CELL(c, siblings)                                                                     \
	for (const struct cell *c = (siblings).first, *end_ = (siblings).end; c < end_;            \
	     c += c->size)

/* Step through a tree, visiting every level. */
static inline const struct cell *next_cell(const struct cell *cell)
{
	return cell + (cell->kind == CELL_NODE ? NODE_CELLS : 1);
}

static inline void push_leaf(cell_list *cells, enum cell_kind kind, uint64_t location, name_id name,
			     uint64_t count)
{
	ARRAY_PUSH(*cells, (struct cell){ .count = count,
					  .location = location,
					  .name = name,
					  .kind = kind & 3,
					  .size = 1 });
}

/* Start a node, whose position this returns; close_node ends it after what has been pushed since. */
static inline size_t open_node(cell_list *cells, uint64_t location, name_id name, uint64_t total,
			       struct cell details)
{
	push_leaf(cells, CELL_NODE, location, name, total);
	ARRAY_PUSH(*cells, details);
	return cells->count - NODE_CELLS;
}

static inline void push_tree(cell_list *cells, const struct cell *tree)
{
	ARRAY_RESERVE(*cells, cells->count + tree->size);
	memcpy(cells->items + cells->count, tree, tree->size * sizeof *tree);
	cells->count += tree->size;
}

static inline void close_node(cell_list *cells, size_t node)
{
	if (cells->count - node > MOST_CELLS)
		memory_exhausted();
	cells->items[node].size = (cells->count - node) & MOST_CELLS;
}

/* Start fetching a tree. Each cell tells where the next lies, so the processor cannot. */
static inline void prefetch_cells(const struct cell *cells, size_t count)
{
	for (size_t i = 0; i < count && i < 128; i += 2)
		__builtin_prefetch(cells + i);
}

/* Change the flags of every node. */
void set_tree_flags(struct cell *tree, unsigned set, unsigned cleared);

/* How often a node of a finished tree was entered: the count at its first location. */
uint64_t estimate_entries(const struct cell *node);

struct cell_ref {
	uint64_t major, minor;
	const struct cell *cell;
};

/* Scratch for the functions below, which use it as a stack. */
typedef ARRAY(struct cell_ref) ref_list;

/*
 * Append the sum of two sets of trees, in which nothing repeats and all is in order: lines with
 * their calls, then nodes, then vtables, each by location and by the ids of names.
 */
void add_trees(cell_list *sum, struct siblings a, struct siblings b, ref_list *scratch);

/* Push cells of such a sum in the order of LLVM's files. Returns the position of the first. */
size_t list_in_order(struct siblings cells, const struct name_table *names, ref_list *list);

#endif
