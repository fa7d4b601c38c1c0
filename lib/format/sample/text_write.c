#include "format/sample/text_write.h"

#include "base/input.h"
#include "format/sample/context.h"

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
		if (digits && digits < text.len && is_blank(text.data[digits]))
			return true;
	}
	return false;
}

/* The text has no quoting. */
static bool can_be_spelled(const struct name *name, enum entry_kind kind, bool is_top,
			   bool has_contexts)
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
	if (kind == ENTRY_NODE)
		return !is_digit(text.data[0]) && !bytes_start_with(text, "vtables ") &&
		       !(has_contexts && text.data[0] == '[');
	return kind == ENTRY_CALL ? !has_count_inside(text) : bytes_find(text, ":") == text.len;
}

static const struct name *find_unspellable(const struct sample_plan *plan,
					   const struct sample_top *top)
{
	const struct name_table *names = profile_names(plan->profile);

	if (plan->flags & SAMPLE_CS && !context_can_be_spelled(top->key, names))
		return name_at(names, top->key.name);
	for (const struct sample_entry *entry = top->tree; entry < top->tree + top->tree->size;
	     entry = next_entry(entry))
		if (entry->kind != ENTRY_LINE &&
		    !can_be_spelled(name_at(names, entry->name), entry->kind, entry == top->tree,
				    plan->flags & SAMPLE_CS))
			return name_at(names, entry->name);
	return NULL;
}

static void start_line(struct writer *w, size_t depth, const struct sample_entry *entry)
{
	memset(buffer_extend(w->out, depth), ' ', depth);
	if (entry) {
		put_location(w->out, entry->location, '.');
		put_string(w->out, ": ");
	}
}

static void put_named_count(struct writer *w, const struct sample_entry *entry)
{
	put_name_as_llvm(w->out, name_at(w->names, entry->name));
	put_byte(w->out, ':');
	put_decimal(w->out, entry->count);
}

/* The vtable lines from w->refs[*next] on, as far as `location`. */
static void put_vtables(struct writer *w, size_t *next, size_t end, uint64_t location, size_t depth)
{
	while (w->plan->flags & SAMPLE_VTABLE && *next < end &&
	       w->refs.items[*next].entry->location <= location) {
		const struct sample_entry *first = w->refs.items[*next].entry;

		start_line(w, depth, first);
		put_string(w->out, "vtables ");
		for (; *next < end && w->refs.items[*next].entry->location == first->location;
		     ++*next) {
			put_named_count(w, w->refs.items[*next].entry);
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

static void put_body(struct writer *w, const struct sample_entry *node, size_t depth)
{
	size_t first = list_in_order(children_of(node), w->names, &w->refs);
	size_t end = w->refs.count;
	size_t vtables = end;
	bool has_inlined = false;
	bool has_metadata = depth == 1 || release_has(w->plan->target.release, WITH_CURRENT_LAYOUT);

	while (vtables > first && w->refs.items[vtables - 1].entry->kind == ENTRY_VCALL)
		vtables--;
	for (size_t i = first, last = vtables; i < last;) {
		const struct sample_entry *entry = w->refs.items[i++].entry;

		start_line(w, depth, entry);
		if (entry->kind == ENTRY_NODE) {
			put_named_count(w, entry);
			put_byte(w->out, '\n');
			put_body(w, entry, depth + 1);
			has_inlined = true;
			continue;
		}
		put_decimal(w->out, entry->count);
		for (; i < last && w->refs.items[i].entry->kind == ENTRY_CALL; i++) {
			put_byte(w->out, ' ');
			put_named_count(w, w->refs.items[i].entry);
		}
		put_byte(w->out, '\n');
		put_vtables(w, &vtables, end, entry->location, depth);
	}
	put_vtables(w, &vtables, end, UINT64_MAX, depth);
	if (has_metadata && w->plan->flags & SAMPLE_PROBE)
		put_metadata(w, depth, "!CFGChecksum: ", details_of(node)->checksum);
	if (has_metadata && w->plan->has_attributes && details_of(node)->traits.attributes)
		put_metadata(w, depth, "!Attributes: ", details_of(node)->traits.attributes);
	if (depth == 1 && !has_inlined && w->plan->target.options->marks_flat)
		put_string(w->out, " !Flat\n");
	w->refs.count = first;
}

int sample_text_write(const struct sample_plan *plan, struct output *out, struct report *report)
{
	struct writer w = { .plan = plan,
			    .names = profile_names(plan->profile),
			    .out = &out->buffer };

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
		put_metadata(&w, 0, ":", details_of(top->tree)->head);
		put_body(&w, top->tree, 1);
		output_drain(out);
	}
	free(w.refs.items);
	return 0;
}
