#include "ops/reshape.h"

#include "base/sort.h"
#include "profile/sample_view.h"

static struct siblings whole(const struct cell *tree)
{
	return (struct siblings){ tree, tree + tree->size };
}

static struct sample_key innermost(struct sample_key key, uint32_t frames)
{
	if (key.depth >= frames) {
		key.callers += key.depth - (frames - 1);
		key.depth = frames - 1;
	}
	return key;
}

static void trim(const struct sample_view *view, const struct reshaping *how,
		 struct sample_store *kept)
{
	uint64_t least = summarise_samples(view, false).cutoffs[COLD_CUTOFF].least;
	struct sample_store merged = { 0 };

	for (size_t i = 0; i < view->tops.count; i++) {
		const struct sample_top *top = &view->tops.items[i];

		if (top->tree->count >= least)
			samples_add_trees(kept, top->key, whole(top->tree));
		else if (how->merge_cold)
			add_as_new(&merged, innermost(top->key, how->cold_depth), top->tree);
	}
	samples_finish(&merged);
	for (size_t i = 0; i < merged.functions.count; i++) {
		const struct sample_function *function = merged.functions.items[i];

		EACH_CELL (tree, siblings_in(&function->cells))
			if (!how->trim_cold || tree->count >= least ||
			    samples_find(kept, function->key) != NO_FUNCTION)
				samples_add_trees(kept, function->key, whole(tree));
	}
	samples_free(&merged);
}

/* Each inlined function becomes a call, and adds to its own top-level node. */
static void outline(const struct cell *node, struct sample_store *flat)
{
	cell_list cells = { 0 };
	size_t root = open_node(&cells, 0, node->name, node->count, node[1]);

	EACH_CELL (cell, children_of(node)) {
		if (cell->kind != CELL_NODE) {
			ARRAY_PUSH(cells, *cell);
			continue;
		}
		uint64_t calls = estimate_entries(cell);
		uint64_t total = cells.items[root].count;

		push_leaf(&cells, CELL_LINE, cell->location, NO_NAME, calls);
		push_leaf(&cells, CELL_CALL, cell->location, cell->name, calls);
		cells.items[root].count =
			saturating_add(total - min_u64(total, cell->count), calls);
		outline(cell, flat);
	}
	close_node(&cells, root);
	samples_add_trees(flat, (struct sample_key){ .name = node->name }, siblings_in(&cells));
	free(cells.items);
}

static void flatten(const struct sample_view *view, struct sample_store *flat)
{
	bool has_contexts = view->traits.flags & SAMPLE_CS;

	for (size_t i = 0; i < view->tops.count; i++) {
		const struct sample_top *top = &view->tops.items[i];

		if (has_contexts)
			add_as_new(flat, innermost(top->key, 1), top->tree);
		else
			outline(top->tree, flat);
	}
	samples_finish(flat);
	for (size_t i = 0; !has_contexts && i < flat->functions.count; i++) {
		cell_list *cells = &flat->functions.items[i]->cells;

		for (size_t tree = 0; tree < cells->count; tree += cells->items[tree].size)
			cells->items[tree + 1].head = estimate_entries(&cells->items[tree]);
	}
}

/* A context that is being filled with those it calls. Cells that have gone get the size 0. */
struct nest {
	struct sample_key key;
	cell_list cells;
	size_t body_end;
};

/* The call is now inlined, so its count is no longer the caller's own. */
static void remove_call(struct nest *caller, uint64_t location, name_id callee)
{
	struct cell *cells = caller->cells.items;
	size_t line = NODE_CELLS;

	for (size_t high = caller->body_end; line < high;) {
		size_t middle = line + (high - line) / 2;

		if (cells[middle].location < location)
			line = middle + 1;
		else
			high = middle;
	}
	if (line == caller->body_end || cells[line].location != location)
		return;
	uint64_t moved = 0;

	for (size_t i = line + 1; i < caller->body_end && cells[i].kind == CELL_CALL; i++) {
		if (cells[i].name == callee) {
			moved = min_u64(cells[i].count, cells[line].count);
			cells[i].size = 0;
		}
	}
	cells[line].count -= moved;
	cells[0].count -= min_u64(moved, cells[0].count);
	for (size_t i = line;
	     cells[line].count == 0 && i < caller->body_end && cells[i].location == location; i++)
		cells[i].size = 0;
}

static void close_nest(struct nest *nest)
{
	struct cell *cells = nest->cells.items;
	size_t kept = NODE_CELLS;

	for (size_t i = NODE_CELLS; i < nest->cells.count; i++)
		if (i >= nest->body_end || cells[i].size)
			cells[kept++] = cells[i];
	nest->cells.count = kept;
	close_node(&nest->cells, 0);
}

static void move_to_caller(struct nest *nest, struct nest *caller, uint64_t location)
{
	nest->cells.items[0].location = location;
	nest->cells.items[1].head = 0;
	ARRAY_APPEND(caller->cells, nest->cells.items, nest->cells.count);
	caller->cells.items[0].count =
		saturating_add(caller->cells.items[0].count, nest->cells.items[0].count);
	remove_call(caller, location, nest->key.name);
}

static void nest_contexts(const struct sample_view *view, const struct sample_store *old,
			  bool keeps_bases, struct sample_store *nested)
{
	struct nest *nests = allocate_zeroed(view->tops.count, sizeof *nests);
	uint64_t *order = allocate(view->tops.count, sizeof *order);

	for (size_t i = 0; i < view->tops.count; i++) {
		const struct sample_top *top = &view->tops.items[i];

		nests[i] = (struct nest){ .key = top->key, .body_end = NODE_CELLS };
		push_tree(&nests[i].cells, top->tree);
		while (nests[i].body_end < top->tree->size &&
		       top->tree[nests[i].body_end].kind < CELL_NODE)
			nests[i].body_end++;
		order[i] = (uint64_t)top->key.depth << 32 | i;
	}
	sort_numbers(order, view->tops.count);
	for (size_t i = view->tops.count; i-- > 0;) {
		struct nest *nest = &nests[(uint32_t)order[i]];
		struct sample_key key = nest->key;
		const struct caller *last = key.depth ? &key.callers[key.depth - 1] : NULL;
		size_t caller =
			last ? samples_find(old, (struct sample_key){ last->name, key.depth - 1,
								      key.callers })
			     : NO_FUNCTION;

		close_nest(nest);
		if (caller == NO_FUNCTION || keeps_bases)
			samples_add_trees(nested, innermost(key, 1), siblings_in(&nest->cells));
		nest->cells.items[1].traits.attributes |= keeps_bases ? ATTRIBUTE_COPY : 0U;
		if (caller != NO_FUNCTION)
			move_to_caller(nest, &nests[caller], last->location);
		free(nest->cells.items);
	}
	free(order);
	free(nests);
}

static int take_step(struct profile *profile, const struct reshaping *how, bool trims,
		     struct report *report)
{
	struct sample_view view = view_samples(&profile->samples, &profile->names, report);
	struct sample_store changed = { 0 };
	bool needs_contexts = trims ? how->merge_cold : how->layout == NEST;

	if (needs_contexts && view.tops.count && !(view.traits.flags & SAMPLE_CS)) {
		sample_view_free(&view);
		return report_fatal(report, "%s needs a profile of calling contexts (cs)",
				    trims ? "merging cold contexts" : "nesting");
	}
	if (trims)
		trim(&view, how, &changed);
	else if (how->layout == FLATTEN)
		flatten(&view, &changed);
	else
		nest_contexts(&view, &profile->samples, how->keeps_bases, &changed);
	sample_view_free(&view);
	samples_replace(&profile->samples, &changed);
	/* Nodes that were only implied have no flags yet. */
	unsigned flags = trims ? view.traits.flags : view.traits.flags & ~(unsigned)SAMPLE_CS;

	samples_set_flags(&profile->samples, flags, ~flags);
	return 0;
}

int reshape(struct profile *profile, const struct reshaping *how, struct report *report)
{
	if ((how->trim_cold || how->merge_cold) && take_step(profile, how, true, report) < 0)
		return -1;
	return how->layout == KEEP_LAYOUT ? 0 : take_step(profile, how, false, report);
}
