#include "lines/print_tree.h"

struct tree_printer {
	struct output *out;
	const struct name_table *names;
	struct buffer start; /* what lines share: the name, and after it the current node's stack */
	size_t name_len;
	ref_list refs;
};

/* The fields up to the stack, each with its tab. */
static void start_line(struct tree_printer *p, struct bytes type)
{
	struct bytes stack = bytes_after(buffer_bytes(&p->start), p->name_len);
	struct buffer *out = &p->out->buffer;

	put_bytes(out, bytes_of(buffer_bytes(&p->start).data, p->name_len));
	put_bytes(out, type);
	put_bytes(out, stack);
	put_byte(out, '\t');
}

static void end_line(struct tree_printer *p)
{
	put_byte(&p->out->buffer, '\n');
	output_drain(p->out);
}

static void print_leaf(struct tree_printer *p, const struct sample_entry *leaf)
{
	struct buffer *out = &p->out->buffer;

	if (leaf->kind == ENTRY_VCALL)
		start_line(p, bytes_of_string("\tvcall\t"));
	else
		start_line(p, bytes_of_string(leaf->kind == ENTRY_LINE ? "\tline\t" : "\tcall\t"));
	put_location(out, leaf->location, '/');
	put_byte(out, '\t');
	put_decimal(out, leaf->count);
	if (leaf->kind != ENTRY_LINE) {
		put_byte(out, '\t');
		put_name(out, name_at(p->names, leaf->name));
	}
	end_line(p);
}

static void print_totals(struct tree_printer *p, const struct sample_entry *node)
{
	struct buffer *out = &p->out->buffer;

	start_line(p, bytes_of_string("\tsample\t"));
	put_sample_traits(out, &details_of(node)->traits);
	put_byte(out, '\t');
	put_decimal(out, node->count);
	put_byte(out, '\t');
	put_decimal(out, details_of(node)->head);
	end_line(p);
}

/* The stack ends in the node's name. */
static void print_node(struct tree_printer *p, const struct sample_entry *node)
{
	put_frame_checksum(&p->start, details_of(node)->checksum);
	if (details_of(node)->traits.layout)
		print_totals(p, node);
	size_t first = list_in_order(children_of(node), p->names, &p->refs);

	for (size_t i = first, end = p->refs.count, len = p->start.len; i < end; i++) {
		const struct sample_entry *entry = p->refs.items[i].entry;

		if (entry->kind != ENTRY_NODE) {
			print_leaf(p, entry);
			continue;
		}
		put_call_site(&p->start, entry->location);
		put_name(&p->start, name_at(p->names, entry->name));
		print_node(p, entry);
		p->start.len = len;
	}
	p->refs.count = first;
}

void print_sample_trees(struct output *out, const struct sample_batch *batch)
{
	struct tree_printer p = { .out = out, .names = batch->names };

	/* The names lie anywhere in memory; this way the waits for them overlap. */
	for (const struct sample_entry *e = batch->trees.first; e < batch->trees.end;
	     e = next_entry(e))
		if (e->kind != ENTRY_LINE)
			bytes_prefetch(name_at(p.names, e->name)->text);
	put_name(&p.start, name_at(p.names, batch->key.name));
	p.name_len = p.start.len;
	for (size_t i = 0; i < batch->key.depth; i++) {
		put_name(&p.start, name_at(p.names, batch->key.callers[i].name));
		put_call_site(&p.start, batch->key.callers[i].location);
	}
	put_byte(&p.start, '.');
	size_t len = p.start.len;

	EACH_ENTRY (tree, batch->trees) {
		print_node(&p, tree);
		p.start.len = len;
	}
	buffer_free(&p.start);
	free(p.refs.items);
}
