#include "profile/sample_view.h"

#include <inttypes.h>

struct settler {
	cell_list out;
	ref_list refs;
	bool had_rivals;
};

static bool are_rivals(const struct cell *a, const struct cell *b)
{
	return a->kind == CELL_NODE && b->kind == CELL_NODE && a->location == b->location &&
	       a->name == b->name;
}

/* This may also take neighbours on different levels for rivals, which only costs time. */
static bool needs_settling(struct siblings trees, struct sample_traits *traits)
{
	const struct cell *line = NULL;
	bool needs = false;

	for (const struct cell *cell = trees.first; cell < trees.end; cell = next_cell(cell)) {
		if (cell->kind == CELL_NODE) {
			merge_sample_traits(traits, &cell[1].traits);
			traits->flags |= cell[1].checksum ? SAMPLE_PROBE : 0;
			needs |= !cell[1].traits.layout || (cell + cell->size < trees.end &&
							    are_rivals(cell, cell + cell->size));
			line = NULL;
		} else if (cell->kind == CELL_LINE) {
			line = cell;
		} else if (cell->kind == CELL_CALL) {
			needs |= !line || line->location != cell->location;
		} else {
			traits->flags |= SAMPLE_VTABLE;
		}
	}
	return needs;
}

static uint64_t sum_of_calls(const struct cell *call, const struct cell *end)
{
	uint64_t sum = 0;

	for (const struct cell *c = call;
	     c < end && c->kind == CELL_CALL && c->location == call->location; c++)
		sum = saturating_add(sum, c->count);
	return sum;
}

static bool lacks_line(const struct cell *cell, const struct cell *previous)
{
	return cell->kind == CELL_CALL && (!previous || previous->location != cell->location);
}

static uint64_t total_of(const struct cell *node)
{
	const struct cell *previous = NULL;
	uint64_t sum = 0;

	if (node[1].traits.layout)
		return node->count;
	EACH_CELL (cell, children_of(node)) {
		if (cell->kind == CELL_NODE || cell->kind == CELL_LINE)
			sum = saturating_add(sum, cell->kind == CELL_NODE ? total_of(cell)
									  : cell->count);
		else if (lacks_line(cell, previous))
			sum = saturating_add(sum, sum_of_calls(cell, node + node->size));
		previous = cell;
	}
	return sum;
}

static void settle_siblings(struct settler *s, struct siblings cells);

static void settle_node(struct settler *s, const struct cell *node)
{
	size_t position = open_node(&s->out, node->location, node->name, node->count, node[1]);

	settle_siblings(s, children_of(node));
	close_node(&s->out, position);
	s->out.items[position].count = total_of(&s->out.items[position]);
	if (!node[1].traits.layout)
		s->out.items[position + 1].traits.layout = LAYOUT_CURRENT;
}

/* A node without a checksum, which sorts first, is no rival: it goes with the winner. */
static void settle_rivals(struct settler *s, struct siblings rivals)
{
	const struct cell *unmarked = rivals.first[1].checksum ? NULL : rivals.first;
	const struct cell *best = unmarked ? unmarked + unmarked->size : rivals.first;

	if (best == rivals.end) {
		settle_node(s, rivals.first);
		return;
	}
	for (const struct cell *node = best + best->size; node < rivals.end; node += node->size) {
		s->had_rivals = true;
		if (total_of(node) != total_of(best) ? total_of(node) > total_of(best)
						     : node->size >= best->size)
			best = node;
	}
	if (!unmarked) {
		settle_node(s, best);
		return;
	}

	cell_list marked = { 0 };
	cell_list sum = { 0 };

	push_tree(&marked, unmarked);
	marked.items[1].checksum = best[1].checksum;
	add_trees(&sum, siblings_in(&marked), (struct siblings){ best, best + best->size },
		  &s->refs);
	settle_node(s, sum.items);
	free(marked.items);
	free(sum.items);
}

static void settle_siblings(struct settler *s, struct siblings cells)
{
	for (const struct cell *cell = cells.first, *previous = NULL, *end; cell < cells.end;
	     previous = cell, cell = end) {
		for (end = cell + cell->size; end < cells.end && are_rivals(cell, end);)
			end += end->size;
		if (lacks_line(cell, previous))
			push_leaf(&s->out, CELL_LINE, cell->location, NO_NAME,
				  sum_of_calls(cell, cells.end));
		if (cell->kind == CELL_NODE)
			settle_rivals(s, (struct siblings){ cell, end });
		else
			ARRAY_PUSH(s->out, *cell);
	}
}

struct sample_view view_samples(const struct sample_store *store, const struct name_table *names,
				struct report *report)
{
	struct settler s = { 0 };
	struct sample_view view = { 0 };
	ARRAY(struct name) disputed = { 0 };

	for (size_t i = 0; i < store->functions.count; i++) {
		const struct sample_function *function = store->functions.items[i];
		struct sample_top top = { function->key, function->cells.items };

		view.traits.flags |= function->key.depth ? SAMPLE_CS : 0;
		if (needs_settling(siblings_in(&function->cells), &view.traits)) {
			s.out.count = 0;
			s.had_rivals = false;

			settle_siblings(&s, siblings_in(&function->cells));
			top.tree = arena_copy(&view.arena, s.out.items,
					      s.out.count * sizeof *s.out.items);
			if (s.had_rivals)
				ARRAY_PUSH(disputed, *name_at(names, top.key.name));
		}
		ARRAY_PUSH(view.tops, top);
	}
	ARRAY_SORT(disputed, compare_names);
	for (size_t i = 0; i < disputed.count; i++)
		if (!i || !names_equal(&disputed.items[i - 1], &disputed.items[i]))
			report_warning(
				report,
				"%s, or a function inlined into it, comes with different checksums; keeping the one with the largest total",
				name_excerpt(&disputed.items[i]).text);
	if (!view.traits.layout)
		view.traits.layout = LAYOUT_CURRENT;
	free(disputed.items);
	free(s.out.items);
	free(s.refs.items);
	return view;
}

void sample_view_free(struct sample_view *view)
{
	free(view->tops.items);
	arena_free(&view->arena);
}

void add_as_new(struct sample_store *store, struct sample_key key, const struct cell *tree)
{
	cell_list copy = { 0 };

	push_tree(&copy, tree);
	copy.items[0].location = 0;
	copy.items[1].traits.attributes = 0;
	samples_add_trees(store, key, siblings_in(&copy));
	free(copy.items);
}

static void count_tree(struct sample_summary *result, struct summary *counts,
		       const struct cell *tree, bool counts_copies)
{
	result->functions++;
	result->largest_head = max_u64(result->largest_head, tree[1].head);
	for (const struct cell *cell = tree + NODE_CELLS; cell < tree + tree->size;) {
		if (cell->kind == CELL_LINE)
			summary_add(counts, cell->count);
		if (cell->kind == CELL_NODE && !counts_copies &&
		    cell[1].traits.attributes & ATTRIBUTE_COPY)
			cell += cell->size;
		else
			cell = next_cell(cell);
	}
}

/* The contexts of a function are counted as one. */
struct sample_summary summarise_samples(const struct sample_view *view, bool counts_copies)
{
	struct sample_summary result = { 0 };
	struct summary counts = { 0 };
	struct sample_store flat = { 0 };

	for (size_t i = 0; i < view->tops.count; i++) {
		const struct sample_top *top = &view->tops.items[i];

		if (view->traits.flags & SAMPLE_CS)
			add_as_new(&flat, (struct sample_key){ .name = top->key.name }, top->tree);
		else
			count_tree(&result, &counts, top->tree, counts_copies);
	}
	samples_finish(&flat);
	for (size_t i = 0; i < flat.functions.count; i++)
		EACH_CELL (tree, siblings_in(&flat.functions.items[i]->cells))
			count_tree(&result, &counts, tree, counts_copies);
	samples_free(&flat);
	result.total = counts.total;
	result.largest = counts.largest;
	result.counts = counts.counts;
	summary_cutoffs(&counts, result.cutoffs);
	summary_free(&counts);
	return result;
}
