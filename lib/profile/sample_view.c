#include "profile/sample_view.h"

#include <inttypes.h>

struct resolver {
	entry_list out;
	ref_list refs;
	bool had_conflict;
};

static bool is_same_function(const struct sample_entry *a, const struct sample_entry *b)
{
	return a->kind == ENTRY_NODE && b->kind == ENTRY_NODE && a->location == b->location &&
	       a->name == b->name;
}

/* This may also take neighbours on different levels for one function, which only costs time. */
static bool needs_resolving(struct entry_range trees, struct sample_traits *traits)
{
	const struct sample_entry *line = NULL;
	bool needs = false;

	for (const struct sample_entry *entry = trees.first; entry < trees.end;
	     entry = next_entry(entry)) {
		if (entry->kind == ENTRY_NODE) {
			merge_sample_traits(traits, &details_of(entry)->traits);
			traits->flags |= details_of(entry)->checksum ? SAMPLE_PROBE : 0;
			needs |= !details_of(entry)->traits.layout ||
				 (entry + entry->size < trees.end &&
				  is_same_function(entry, entry + entry->size));
			line = NULL;
		} else if (entry->kind == ENTRY_LINE) {
			line = entry;
		} else if (entry->kind == ENTRY_CALL) {
			needs |= !line || line->location != entry->location;
		} else {
			traits->flags |= SAMPLE_VTABLE;
		}
	}
	return needs;
}

static uint64_t sum_of_calls(const struct sample_entry *call, const struct sample_entry *end)
{
	uint64_t sum = 0;

	for (const struct sample_entry *c = call;
	     c < end && c->kind == ENTRY_CALL && c->location == call->location; c++)
		sum = saturating_add(sum, c->count);
	return sum;
}

static bool lacks_line(const struct sample_entry *entry, const struct sample_entry *previous)
{
	return entry->kind == ENTRY_CALL && (!previous || previous->location != entry->location);
}

static uint64_t total_of(const struct sample_entry *node)
{
	const struct sample_entry *previous = NULL;
	uint64_t sum = 0;

	if (details_of(node)->traits.layout)
		return node->count;
	EACH_ENTRY (entry, children_of(node)) {
		if (entry->kind == ENTRY_NODE || entry->kind == ENTRY_LINE)
			sum = saturating_add(sum, entry->kind == ENTRY_NODE ? total_of(entry)
									    : entry->count);
		else if (lacks_line(entry, previous))
			sum = saturating_add(sum, sum_of_calls(entry, node + node->size));
		previous = entry;
	}
	return sum;
}

static void resolve_entries(struct resolver *r, struct entry_range entries);

static void resolve_node(struct resolver *r, const struct sample_entry *node)
{
	size_t position =
		open_node(&r->out, node->location, node->name, node->count, *details_of(node));

	resolve_entries(r, children_of(node));
	close_node(&r->out, position);
	r->out.items[position].count = total_of(&r->out.items[position]);
	if (!details_of(node)->traits.layout)
		details_to_change(&r->out.items[position])->traits.layout = LAYOUT_CURRENT;
}

/* A node without a checksum, which sorts first, is added to the one that is chosen. */
static void choose_checksum(struct resolver *r, struct entry_range nodes)
{
	const struct sample_entry *unmarked =
		details_of(nodes.first)->checksum ? NULL : nodes.first;
	const struct sample_entry *best = unmarked ? unmarked + unmarked->size : nodes.first;

	if (best == nodes.end) {
		resolve_node(r, nodes.first);
		return;
	}
	for (const struct sample_entry *node = best + best->size; node < nodes.end;
	     node += node->size) {
		r->had_conflict = true;
		if (total_of(node) != total_of(best) ? total_of(node) > total_of(best)
						     : node->size >= best->size)
			best = node;
	}
	if (!unmarked) {
		resolve_node(r, best);
		return;
	}

	entry_list marked = { 0 };
	entry_list sum = { 0 };

	push_tree(&marked, unmarked);
	details_to_change(marked.items)->checksum = details_of(best)->checksum;
	add_trees(&sum, range_of(&marked), (struct entry_range){ best, best + best->size },
		  &r->refs);
	resolve_node(r, sum.items);
	free(marked.items);
	free(sum.items);
}

static void resolve_entries(struct resolver *r, struct entry_range entries)
{
	for (const struct sample_entry *entry = entries.first, *previous = NULL, *end;
	     entry < entries.end; previous = entry, entry = end) {
		for (end = entry + entry->size; end < entries.end && is_same_function(entry, end);)
			end += end->size;
		if (lacks_line(entry, previous))
			push_leaf(&r->out, ENTRY_LINE, entry->location, NO_NAME,
				  sum_of_calls(entry, entries.end));
		if (entry->kind == ENTRY_NODE)
			choose_checksum(r, (struct entry_range){ entry, end });
		else
			ARRAY_PUSH(r->out, *entry);
	}
}

struct sample_view view_samples(const struct sample_store *store, const struct name_table *names,
				struct report *report)
{
	struct resolver r = { 0 };
	struct sample_view view = { 0 };
	ARRAY(struct name) disputed = { 0 };

	for (size_t i = 0; i < store->functions.count; i++) {
		const struct sample_function *function = store->functions.items[i];
		struct sample_top top = { function->key, function->entries.items };

		view.traits.flags |= function->key.depth ? SAMPLE_CS : 0;
		if (needs_resolving(range_of(&function->entries), &view.traits)) {
			r.out.count = 0;
			r.had_conflict = false;

			resolve_entries(&r, range_of(&function->entries));
			top.tree = arena_copy(&view.arena, r.out.items,
					      r.out.count * sizeof *r.out.items);
			if (r.had_conflict)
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
	free(r.out.items);
	free(r.refs.items);
	return view;
}

void sample_view_free(struct sample_view *view)
{
	free(view->tops.items);
	arena_free(&view->arena);
}

void add_as_new(struct sample_store *store, struct sample_key key, const struct sample_entry *tree)
{
	entry_list copy = { 0 };

	push_tree(&copy, tree);
	copy.items[0].location = 0;
	details_to_change(copy.items)->traits.attributes = 0;
	samples_add_trees(store, key, range_of(&copy));
	free(copy.items);
}

static void count_tree(struct sample_summary *result, struct summary *counts,
		       const struct sample_entry *tree, bool counts_copies)
{
	result->functions++;
	result->largest_head = max_u64(result->largest_head, details_of(tree)->head);
	for (const struct sample_entry *entry = tree + NODE_ENTRIES; entry < tree + tree->size;) {
		if (entry->kind == ENTRY_LINE)
			summary_add(counts, entry->count);
		if (entry->kind == ENTRY_NODE && !counts_copies &&
		    details_of(entry)->traits.attributes & ATTRIBUTE_COPY)
			entry += entry->size;
		else
			entry = next_entry(entry);
	}
}

struct sample_summary summarise_samples(const struct sample_view *view, bool counts_copies)
{
	struct sample_summary result = { 0 };
	struct summary counts = { 0 };
	struct sample_store flat = { 0 };

	for (size_t i = 0; i < view->tops.count; i++) {
		const struct sample_top *top = &view->tops.items[i];

		if (view->traits.flags & SAMPLE_CS && !view->counts_contexts)
			add_as_new(&flat, (struct sample_key){ .name = top->key.name }, top->tree);
		else
			count_tree(&result, &counts, top->tree, counts_copies);
	}
	samples_finish(&flat);
	for (size_t i = 0; i < flat.functions.count; i++)
		EACH_ENTRY (tree, range_of(&flat.functions.items[i]->entries))
			count_tree(&result, &counts, tree, counts_copies);
	samples_free(&flat);
	result.total = counts.total;
	result.largest = counts.largest;
	result.counts = counts.counts;
	summary_cutoffs(&counts, result.cutoffs);
	summary_free(&counts);
	return result;
}
