#include "model/sample_tree.h"

void set_tree_flags(struct sample_entry *tree, unsigned set, unsigned cleared)
{
	for (struct sample_entry *entry = tree; entry < tree + tree->size;
	     entry += next_entry(entry) - entry)
		if (entry->kind == ENTRY_NODE)
			details_to_change(entry)->traits.flags =
				(uint16_t)((details_of(entry)->traits.flags | set) & ~cleared);
}

/* The parts of a node's children, numbered in their order. */
enum { GROUP_BODY, GROUP_NODES, GROUP_VTABLES };

static const uint8_t groups[] = { [ENTRY_LINE] = GROUP_BODY,
				  [ENTRY_CALL] = GROUP_BODY,
				  [ENTRY_NODE] = GROUP_NODES,
				  [ENTRY_VCALL] = GROUP_VTABLES };

static inline int compare_entries(const struct sample_entry *a, const struct sample_entry *b)
{
	if (a->kind != b->kind && groups[a->kind] != groups[b->kind])
		return groups[a->kind] < groups[b->kind] ? -1 : 1;
	if (a->location != b->location)
		return a->location < b->location ? -1 : 1;
	/* A line, which has NO_NAME, comes before its calls. */
	if (a->name != b->name)
		return (name_id)(a->name + 1) < (name_id)(b->name + 1) ? -1 : 1;
	return a->kind == ENTRY_NODE ? COMPARE(details_of(a)->checksum, details_of(b)->checksum)
				     : 0;
}

static int compare_refs(const void *left, const void *right)
{
	return compare_entries(((const struct entry_ref *)left)->entry,
			       ((const struct entry_ref *)right)->entry);
}

static void push_refs(ref_list *refs, struct entry_range entries)
{
	EACH_ENTRY (entry, entries)
		ARRAY_PUSH(*refs, (struct entry_ref){ .entry = entry });
}

struct addition {
	entry_list *sum;
	ref_list *refs;
	bool overflowed;
};

static void add_refs(struct addition *a, size_t first);

static void add_details(struct addition *a, struct node_details *sum,
			const struct sample_entry *node)
{
	a->overflowed |= add_overflows(&sum->head, details_of(node)->head);
	merge_sample_traits(&sum->traits, &details_of(node)->traits);
}

static void add_nodes(struct addition *a, size_t first, size_t end, uint64_t total)
{
	const struct sample_entry *node = a->refs->items[first].entry;
	struct node_details details = { .checksum = details_of(node)->checksum };
	size_t children = a->refs->count;

	for (size_t i = first; i < end; i++) {
		const struct sample_entry *other = a->refs->items[i].entry;

		add_details(a, &details, other);
		push_refs(a->refs, children_of(other));
	}
	size_t position = open_node(a->sum, node->location, node->name, total, details);

	add_refs(a, children);
	close_node(a->sum, position);
}

/* Add up the references from `first` on, and pop them. */
static void add_refs(struct addition *a, size_t first)
{
	ref_list *refs = a->refs;
	size_t count = refs->count;

	if (count - first > 1)
		qsort(refs->items + first, count - first, sizeof *refs->items, compare_refs);
	for (size_t i = first, end; i < count; i = end) {
		const struct sample_entry *entry = refs->items[i].entry;
		uint64_t total = entry->count;

		for (end = i + 1;
		     end < count && compare_entries(entry, refs->items[end].entry) == 0; end++)
			if (add_overflows(&total, refs->items[end].entry->count))
				a->overflowed = true;
		if (entry->kind == ENTRY_NODE)
			add_nodes(a, i, end, total);
		else
			push_leaf(a->sum, entry->kind, entry->location, entry->name, total);
	}
	refs->count = first;
}

static struct sample_entry *copy_entries(struct sample_entry *to, struct entry_range entries)
{
	while (entries.first < entries.end)
		*to++ = *entries.first++;
	return to;
}

/*
 * Merge a sum with a range that is in order, as it nearly always is. Returns the end of the
 * result, or null if it is not.
 */
static struct sample_entry *add_ranges(struct addition *a, struct sample_entry *to,
				       struct entry_range sum, struct entry_range more)
{
	const struct sample_entry *last = NULL;

	while (more.first < more.end) {
		const struct sample_entry *old = sum.first;
		const struct sample_entry *added = more.first;
		int order = old < sum.end ? compare_entries(old, added) : 1;
		struct sample_entry *made = to;

		if (order < 0) {
			to = copy_entries(to, whole_tree(old));
			sum.first += old->size;
			last = old;
			continue;
		}
		if (order > 0 && last && compare_entries(last, added) >= 0)
			return NULL;
		*to++ = *(last = added);
		if (order == 0)
			a->overflowed |= add_overflows(&made->count, old->count);
		if (added->kind != ENTRY_NODE) {
			if (order == 0)
				sum.first++;
			more.first++;
			continue;
		}
		*details_to_change(made) = *details_of(added);
		if (order == 0) {
			add_details(a, details_to_change(made), old);
			sum.first += old->size;
		}
		more.first += added->size;
		to = add_ranges(a, to + 1, order ? (struct entry_range){ 0 } : children_of(old),
				children_of(added));
		if (!to)
			return NULL;
		a->sum->count = (size_t)(to - a->sum->items);
		close_node(a->sum, (size_t)(made - a->sum->items));
	}
	return copy_entries(to, sum);
}

bool add_trees(entry_list *sum, struct entry_range a, struct entry_range b, ref_list *scratch)
{
	struct addition addition = { sum, scratch, false };
	size_t start = sum->count;
	size_t first = scratch->count;

	ARRAY_RESERVE(*sum, sum->count + (size_t)((a.end - a.first) + (b.end - b.first)));
	const struct sample_entry *end = add_ranges(&addition, sum->items + start, a, b);

	sum->count = end ? (size_t)(end - sum->items) : start;
	if (!end) {
		push_refs(scratch, a);
		push_refs(scratch, b);
		add_refs(&addition, first);
	}
	return addition.overflowed;
}

void tree_scratch_free(struct tree_scratch *scratch)
{
	free(scratch->sum.items);
	free(scratch->refs.items);
}

struct named_entry {
	const struct name *name;
	const struct sample_entry *entry;
};

static int compare_named(const void *left, const void *right)
{
	const struct named_entry *a = left;
	const struct named_entry *b = right;

	if (a->entry->kind == ENTRY_CALL && a->entry->count != b->entry->count)
		return COMPARE(b->entry->count, a->entry->count);
	return a->name != b->name ? name_compare(a->name, b->name) : COMPARE(a->entry, b->entry);
}

static void sort_by_name(struct entry_ref *refs, size_t count, const struct name_table *names)
{
	struct named_entry few[16];
	struct named_entry *named = count <= COUNT_OF(few) ? few : allocate(count, sizeof *named);

	for (size_t i = 0; i < count; i++)
		named[i] =
			(struct named_entry){ name_at(names, refs[i].entry->name), refs[i].entry };
	qsort(named, count, sizeof *named, compare_named);
	for (size_t i = 0; i < count; i++)
		refs[i].entry = named[i].entry;
	if (named != few)
		free(named);
}

size_t list_in_order(struct entry_range entries, const struct name_table *names, ref_list *list)
{
	size_t first = list->count;

	EACH_ENTRY (entry, entries)
		ARRAY_PUSH(*list, (struct entry_ref){ entry->kind, entry->location, entry });
	for (size_t i = first, end; i < list->count; i = end) {
		struct entry_ref *refs = list->items;

		for (end = i + 1; end < list->count && refs[end].major == refs[i].major &&
				  refs[end].minor == refs[i].minor;)
			end++;
		if (end - i > 1)
			sort_by_name(refs + i, end - i, names);
	}
	return first;
}

uint64_t estimate_entries(const struct sample_entry *node)
{
	const struct sample_entry *line = NULL;
	const struct sample_entry *inlined = NULL;
	uint64_t sum = 0;

	EACH_ENTRY (entry, children_of(node)) {
		if (entry->kind == ENTRY_LINE && !line)
			line = entry;
		if (entry->kind == ENTRY_NODE && !inlined)
			inlined = entry;
		if (entry->kind == ENTRY_NODE && entry->location == inlined->location &&
		    (!line || line->location >= entry->location))
			sum = saturating_add(sum, estimate_entries(entry));
	}
	if (line && (!inlined || line->location < inlined->location))
		sum = line->count;
	return sum ? sum : node->count != 0;
}
