#include "format/sample/context.h"
#include "format/sample/plan.h"

struct writer {
	const struct sample_plan *plan;
	const struct name_table *names;
	struct buffer *out;
	ref_list refs;
};

static bool has_count_inside(struct bytes text)
{
	for (size_t colon; (colon = bytes_find(text, ":")) < text.len;) {
		size_t digits = 0;

		text = bytes_after(text, colon + 1);
		while (digits < text.len && is_digit(text.data[digits]))
			digits++;
		if (digits && digits < text.len && text.data[digits] == ' ')
			return true;
	}
	return false;
}

/* The text has no quoting. */
static bool can_be_spelled(const struct name *name, enum cell_kind kind, bool is_top)
{
	struct bytes text = name->text;
	struct name read_back = name_in_llvm_text(text);

	if (!name_has_text(name))
		return true;
	if (text.len == 0 || !name_has_text(&read_back) || is_blank(text.data[0]) ||
	    memchr(text.data, '\n', text.len) || memchr(text.data, '\r', text.len))
		return false;
	if (is_top)
		return text.data[0] != '#' && text.data[0] != '[';
	if (kind == CELL_NODE)
		return !is_digit(text.data[0]) && !bytes_start_with(text, "vtables ");
	return kind == CELL_CALL ? !has_count_inside(text) : bytes_find(text, ":") == text.len;
}

static const struct name *find_unspellable(const struct sample_plan *plan,
					   const struct sample_top *top)
{
	const struct name_table *names = &plan->profile->names;

	if (plan->flags & SAMPLE_CS && !context_can_be_spelled(top->key, names))
		return name_at(names, top->key.name);
	for (const struct cell *cell = top->tree; cell < top->tree + top->tree->size;
	     cell = next_cell(cell))
		if (cell->kind != CELL_LINE &&
		    !can_be_spelled(name_at(names, cell->name), cell->kind, cell == top->tree))
			return name_at(names, cell->name);
	return NULL;
}

static void start_line(struct writer *w, size_t depth, const struct cell *cell)
{
	memset(buffer_extend(w->out, depth), ' ', depth);
	if (cell) {
		put_location(w->out, cell->location, '.');
		put_string(w->out, ": ");
	}
}

static void put_named_count(struct writer *w, const struct cell *cell)
{
	put_name_as_llvm(w->out, name_at(w->names, cell->name));
	put_byte(w->out, ':');
	put_decimal(w->out, cell->count);
}

/* The vtable lines from w->refs[*next] on, as far as `location`. */
static void put_vtables(struct writer *w, size_t *next, size_t end, uint64_t location, size_t depth)
{
	while (w->plan->flags & SAMPLE_VTABLE && *next < end &&
	       w->refs.items[*next].cell->location <= location) {
		const struct cell *first = w->refs.items[*next].cell;

		start_line(w, depth, first);
		put_string(w->out, "vtables ");
		for (; *next < end && w->refs.items[*next].cell->location == first->location;
		     ++*next) {
			put_named_count(w, w->refs.items[*next].cell);
			put_byte(w->out, ' ');
		}
		put_byte(w->out, '\n');
	}
}

static void put_metadata(struct writer *w, size_t depth, const char *key, uint64_t value)
{
	start_line(w, depth, NULL);
	put_string(w->out, key);
	put_decimal(w->out, value);
	put_byte(w->out, '\n');
}

static void put_body(struct writer *w, const struct cell *node, size_t depth)
{
	size_t first = list_in_order(children_of(node), w->names, &w->refs);
	size_t end = w->refs.count;
	size_t vtables = end;
	bool has_metadata = depth == 1 || w->plan->target.release >= LAYOUT_CURRENT;

	while (vtables > first && w->refs.items[vtables - 1].cell->kind == CELL_VCALL)
		vtables--;
	for (size_t i = first, last = vtables; i < last;) {
		const struct cell *cell = w->refs.items[i++].cell;

		start_line(w, depth, cell);
		if (cell->kind == CELL_NODE) {
			put_named_count(w, cell);
			put_byte(w->out, '\n');
			put_body(w, cell, depth + 1);
			continue;
		}
		put_decimal(w->out, cell->count);
		for (; i < last && w->refs.items[i].cell->kind == CELL_CALL; i++) {
			put_byte(w->out, ' ');
			put_named_count(w, w->refs.items[i].cell);
		}
		put_byte(w->out, '\n');
		put_vtables(w, &vtables, end, cell->location, depth);
	}
	put_vtables(w, &vtables, end, UINT64_MAX, depth);
	if (has_metadata && w->plan->flags & SAMPLE_PROBE)
		put_metadata(w, depth, "!CFGChecksum: ", node[1].checksum);
	if (has_metadata && w->plan->has_attributes && node[1].traits.attributes)
		put_metadata(w, depth, "!Attributes: ", node[1].traits.attributes);
	w->refs.count = first;
}

int sample_text_write(const struct sample_plan *plan, struct output *out, struct report *report)
{
	struct writer w = { .plan = plan, .names = &plan->profile->names, .out = &out->buffer };

	for (size_t i = 0; i < plan->functions.count; i++) {
		const struct name *name = find_unspellable(plan, plan->functions.items[i].top);

		if (name)
			return report_fatal(
				report, "LLVM's text cannot express the name %s where it stands",
				name_excerpt(name).text);
	}
	for (size_t i = 0; i < plan->functions.count; i++) {
		const struct sample_top *top = plan->functions.items[i].top;

		if (plan->flags & SAMPLE_CS)
			put_context(w.out, top->key, w.names);
		else
			put_name_as_llvm(w.out, name_at(w.names, top->key.name));
		put_byte(w.out, ':');
		put_decimal(w.out, top->tree->count);
		put_metadata(&w, 0, ":", top->tree[1].head);
		put_body(&w, top->tree, 1);
		output_drain(out);
	}
	free(w.refs.items);
	return 0;
}
