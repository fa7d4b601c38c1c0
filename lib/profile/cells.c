#include "profile/cells.h"

void set_tree_flags(struct cell *tree, unsigned set, unsigned cleared)
{
	for (struct cell *cell = tree; cell < tree + tree->size; cell += next_cell(cell) - cell)
		if (cell->kind == CELL_NODE)
			cell[1].traits.flags = (uint16_t)((cell[1].traits.flags | set) & ~cleared);
}

static void push_refs(ref_list *refs, struct siblings cells)
{
	EACH_CELL (cell, cells) {
		uint64_t group = cell->kind == CELL_LINE ? CELL_CALL : cell->kind;

		ARRAY_PUSH(*refs, (struct cell_ref){
					  group << 32 | cell->location >> 32,
					  cell->location << 32 | (name_id)(cell->name + 1), cell });
	}
}

static inline bool precedes(const struct cell_ref *a, const struct cell_ref *b)
{
	if (a->major != b->major)
		return a->major < b->major;
	if (a->minor != b->minor || a->major >> 32 != CELL_NODE)
		return a->minor < b->minor;
	return a->cell[1].checksum < b->cell[1].checksum;
}

static size_t run_end(const struct cell_ref *refs, size_t start, size_t count)
{
	while (start + 1 < count && !precedes(&refs[start + 1], &refs[start]))
		start++;
	return start < count ? start + 1 : count;
}

/* The cells come as a few runs that are in order, mostly two, so runs are what is merged. */
static void sort_refs(ref_list *list, size_t first)
{
	size_t count = list->count - first;

	ARRAY_RESERVE(*list, list->count + count);
	struct cell_ref *refs = list->items + first;
	struct cell_ref *spare = refs + count;

	for (size_t start = 0, middle; (middle = run_end(refs, start, count)) < count || start;) {
		size_t end = run_end(refs, middle, count);
		size_t left = 0;

		memcpy(spare, refs + start, (middle - start) * sizeof *refs);
		for (size_t right = middle, to = start; left < middle - start; to++)
			refs[to] = right < end && precedes(&refs[right], &spare[left])
					   ? refs[right++]
					   : spare[left++];
		if (start == 0 && end == count)
			return;
		start = end < count ? end : 0;
	}
}

static void add_refs(cell_list *sum, ref_list *refs, size_t first);

static void add_nodes(cell_list *sum, ref_list *refs, size_t first, size_t end, uint64_t total)
{
	const struct cell *node = refs->items[first].cell;
	struct cell details = { .checksum = node[1].checksum };
	size_t children = refs->count;

	for (size_t i = first; i < end; i++) {
		const struct cell *other = refs->items[i].cell;

		details.head = saturating_add(details.head, other[1].head);
		merge_sample_traits(&details.traits, &other[1].traits);
		push_refs(refs, children_of(other));
	}
	size_t position = open_node(sum, node->location, node->name, total, details);

	add_refs(sum, refs, children);
	close_node(sum, position);
}

/* Add up the references from `first` on, and pop them. */
static void add_refs(cell_list *sum, ref_list *refs, size_t first)
{
	size_t count = refs->count;

	sort_refs(refs, first);
	for (size_t i = first, end; i < count; i = end) {
		const struct cell *cell = refs->items[i].cell;
		uint64_t total = cell->count;

		for (end = i + 1; end < count && !precedes(&refs->items[i], &refs->items[end]);
		     end++)
			total = saturating_add(total, refs->items[end].cell->count);
		if (cell->kind == CELL_NODE)
			add_nodes(sum, refs, i, end, total);
		else
			push_leaf(sum, cell->kind, cell->location, cell->name, total);
	}
	refs->count = first;
}

void add_trees(cell_list *sum, struct siblings a, struct siblings b, ref_list *scratch)
{
	size_t first = scratch->count;

	push_refs(scratch, a);
	push_refs(scratch, b);
	add_refs(sum, scratch, first);
}

struct named_cell {
	const struct name *name;
	const struct cell *cell;
};

static int compare_named(const void *left, const void *right)
{
	const struct named_cell *a = left;
	const struct named_cell *b = right;

	if (a->cell->kind == CELL_CALL && a->cell->count != b->cell->count)
		return COMPARE(b->cell->count, a->cell->count);
	return a->name != b->name ? name_compare(a->name, b->name) : COMPARE(a->cell, b->cell);
}

static void sort_by_name(struct cell_ref *refs, size_t count, const struct name_table *names)
{
	struct named_cell few[16];
	struct named_cell *named = count <= COUNT_OF(few) ? few : allocate(count, sizeof *named);

	for (size_t i = 0; i < count; i++)
		named[i] = (struct named_cell){ name_at(names, refs[i].cell->name), refs[i].cell };
	qsort(named, count, sizeof *named, compare_named);
	for (size_t i = 0; i < count; i++)
		refs[i].cell = named[i].cell;
	if (named != few)
		free(named);
}

size_t list_in_order(struct siblings cells, const struct name_table *names, ref_list *list)
{
	size_t first = list->count;

	EACH_CELL (cell, cells)
		ARRAY_PUSH(*list, (struct cell_ref){ cell->kind, cell->location, cell });
	for (size_t i = first, end; i < list->count; i = end) {
		struct cell_ref *refs = list->items;

		for (end = i + 1; end < list->count && refs[end].major == refs[i].major &&
				  refs[end].minor == refs[i].minor;)
			end++;
		if (end - i > 1)
			sort_by_name(refs + i, end - i, names);
	}
	return first;
}

uint64_t estimate_entries(const struct cell *node)
{
	const struct cell *line = NULL;
	const struct cell *inlined = NULL;
	uint64_t sum = 0;

	EACH_CELL (cell, children_of(node)) {
		if (cell->kind == CELL_LINE && !line)
			line = cell;
		if (cell->kind == CELL_NODE && !inlined)
			inlined = cell;
		if (cell->kind == CELL_NODE && cell->location == inlined->location &&
		    (!line || line->location >= cell->location))
			sum = saturating_add(sum, estimate_entries(cell));
	}
	if (line && (!inlined || line->location < inlined->location))
		sum = line->count;
	return sum ? sum : node->count != 0;
}
