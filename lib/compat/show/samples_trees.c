#include "compat/show/samples_trees.h"

#include <inttypes.h>

#include "format/sample/context.h"

struct lister {
	struct buffer *out;
	const struct name_table *names;
	ref_list refs;
	size_t indent;
	bool follows_item; /* in JSON: the next one needs a comma */
};

/* The positions of some entries in a lister's refs. */
struct span {
	size_t next, end;
};

/* The children of a node, as list_in_order groups them. */
struct parts {
	struct span lines; /* each followed by its calls */
	struct span inlined, vtables;
};

static const struct sample_entry *entry_at(const struct lister *l, size_t position)
{
	return l->refs.items[position].entry;
}

/* The entries from `first` on that are of one kind. A line's calls count as lines. */
static struct span span_of(const struct lister *l, size_t first, enum entry_kind kind)
{
	struct span span = { first, first };

	while (span.end < l->refs.count &&
	       (entry_at(l, span.end)->kind == kind || entry_at(l, span.end)->kind == ENTRY_CALL))
		span.end++;
	return span;
}

/* Push a node's children onto l->refs. The caller pops them. */
static struct parts push_parts(struct lister *l, const struct sample_entry *node)
{
	struct parts parts;

	parts.lines = span_of(l, list_in_order(children_of(node), l->names, &l->refs), ENTRY_LINE);
	parts.inlined = span_of(l, parts.lines.end, ENTRY_NODE);
	parts.vtables = span_of(l, parts.inlined.end, ENTRY_VCALL);
	assert(parts.vtables.end == l->refs.count);
	return parts;
}

static const struct sample_entry *take(const struct lister *l, struct span *span)
{
	return span->next < span->end ? entry_at(l, span->next++) : NULL;
}

static bool next_is_at(const struct lister *l, struct span span, uint64_t location)
{
	return span.next < span.end && entry_at(l, span.next)->location == location;
}

static void put_indented(struct lister *l, const char *text)
{
	memset(buffer_extend(l->out, l->indent), ' ', l->indent);
	put_string(l->out, text);
}

static void start_location(struct lister *l, uint64_t location, const char *text)
{
	put_indented(l, "  ");
	put_location(l->out, location, '.');
	put_string(l->out, text);
}

static void put_target(struct lister *l, const struct sample_entry *entry)
{
	show_name_as_llvm(l->out, name_at(l->names, entry->name));
	put_byte(l->out, ':');
	put_decimal(l->out, entry->count);
}

static void put_vtables(struct lister *l, struct span *vtables, uint64_t location)
{
	while (vtables->next < vtables->end && entry_at(l, vtables->next)->location < location)
		vtables->next++;
	if (!next_is_at(l, *vtables, location))
		return;
	start_location(l, location, ": vtables: ");
	while (next_is_at(l, *vtables, location)) {
		put_target(l, take(l, vtables));
		put_byte(l->out, ' ');
	}
	put_byte(l->out, '\n');
}

static void put_lines(struct lister *l, struct parts parts)
{
	if (parts.lines.next == parts.lines.end) {
		put_indented(l, "No samples collected in the function's body\n");
		return;
	}
	put_indented(l, "Samples collected in the function's body {\n");
	for (const struct sample_entry *line; (line = take(l, &parts.lines));) {
		start_location(l, line->location, ": ");
		put_decimal(l->out, line->count);
		if (next_is_at(l, parts.lines, line->location))
			put_string(l->out, ", calls:");
		while (next_is_at(l, parts.lines, line->location)) {
			put_byte(l->out, ' ');
			put_target(l, take(l, &parts.lines));
		}
		put_byte(l->out, '\n');
		put_vtables(l, &parts.vtables, line->location);
	}
	put_indented(l, "}\n");
}

static void put_node(struct lister *l, const struct sample_entry *node);

static void put_inlined(struct lister *l, struct parts parts)
{
	if (parts.inlined.next == parts.inlined.end) {
		put_indented(l, "No inlined callsites in this function\n");
		return;
	}
	put_indented(l, "Samples collected in inlined callsites {\n");
	for (const struct sample_entry *node; (node = take(l, &parts.inlined));) {
		start_location(l, node->location, ": inlined callee: ");
		show_name_as_llvm(l->out, name_at(l->names, node->name));
		l->indent += 4;
		put_node(l, node);
		l->indent -= 4;
		if (!next_is_at(l, parts.inlined, node->location))
			put_vtables(l, &parts.vtables, node->location);
	}
	put_indented(l, "}\n");
}

/* Print all that follows a function's name. */
static void put_node(struct lister *l, const struct sample_entry *node)
{
	struct parts parts = push_parts(l, node);
	size_t lines = 0;

	EACH_ENTRY (entry, children_of(node))
		lines += entry->kind == ENTRY_LINE;
	put_string(l->out, ": ");
	if (details_of(node)->checksum)
		put_format(l->out, "CFG checksum %" PRIu64 "\n", details_of(node)->checksum);
	put_format(l->out, "%" PRIu64 ", %" PRIu64 ", %zu sampled lines\n", node->count,
		   details_of(node)->head, lines);
	put_lines(l, parts);
	put_inlined(l, parts);
	l->refs.count = parts.lines.next;
}

void put_sample_functions(struct output *out, const struct listed_function *functions, size_t count)
{
	struct lister l = { .out = &out->buffer };

	for (size_t i = 0; i < count; i++) {
		l.names = functions[i].names;
		put_string(l.out, "Function: ");
		show_bare_context(l.out, functions[i].key, l.names);
		put_node(&l, functions[i].tree);
		output_drain(out);
	}
	free(l.refs.items);
}

/* Start a member of an object, or with no key an item of an array. */
static void json_start(struct lister *l, const char *key)
{
	put_string(l->out, l->follows_item ? ",\n" : "\n");
	put_indented(l, key ? "\"" : "");
	if (key) {
		put_string(l->out, key);
		put_string(l->out, "\": ");
	}
	l->follows_item = true;
}

static void json_open(struct lister *l, const char *key, char bracket)
{
	json_start(l, key);
	put_byte(l->out, bracket);
	l->indent += 2;
	l->follows_item = false;
}

static void json_close(struct lister *l, char bracket)
{
	l->indent -= 2;
	if (l->follows_item) {
		put_byte(l->out, '\n');
		put_indented(l, "");
	}
	put_byte(l->out, bracket);
	l->follows_item = true;
}

static void json_number(struct lister *l, const char *key, uint64_t number)
{
	json_start(l, key);
	put_decimal(l->out, number);
}

static void put_json_ascii(struct buffer *out, unsigned char c)
{
	static const char special[] = "\"\\\t\n\r";
	const char *found = memchr(special, c, sizeof special - 1);

	if (found)
		put_format(out, "\\%c", "\"\\tnr"[found - special]);
	else if (c < ' ' || c == 0x7f)
		put_format(out, "\\u%04x", c);
	else
		put_byte(out, c);
}

/* A character that is cut short is replaced as a whole, as Unicode recommends. */
static size_t invalid_length(struct bytes text)
{
	for (size_t len = (size_t)min_u64(text.len, 3); len > 1; len--) {
		unsigned char completed[] = { 0x80, 0x80, 0x80, 0x80 };

		memcpy(completed, text.data, len);
		if (utf8_length(bytes_of(completed, sizeof completed)))
			return len;
	}
	return 1;
}

static void put_json_text(struct buffer *out, struct bytes text)
{
	static const char replacement_character[] = "\xef\xbf\xbd";

	for (size_t len; text.len; text = bytes_after(text, len)) {
		len = text.data[0] < 0x80 ? 1 : utf8_length(text);
		if (len == 1) {
			put_json_ascii(out, text.data[0]);
		} else if (len && has_controls(bytes_of(text.data, len))) {
			put_format(out, "\\u%04x", text.data[1]);
		} else if (len) {
			put_bytes(out, bytes_of(text.data, len));
		} else {
			put_string(out, replacement_character);
			len = invalid_length(text);
		}
	}
}

static void json_name(struct lister *l, const char *key, name_id id)
{
	const struct name *name = name_at(l->names, id);

	json_start(l, key);
	put_byte(l->out, '"');
	if (name_has_text(name))
		put_json_text(l->out, name->text);
	else
		put_decimal(l->out, name->hash);
	put_byte(l->out, '"');
}

static void json_open_location(struct lister *l, uint64_t location)
{
	json_open(l, NULL, '{');
	json_number(l, "line", location >> 32);
	if ((uint32_t)location)
		json_number(l, "discriminator", (uint32_t)location);
}

static void json_calls(struct lister *l, struct span *lines, uint64_t location)
{
	json_open(l, "calls", '[');
	while (next_is_at(l, *lines, location)) {
		const struct sample_entry *call = entry_at(l, lines->next++);

		json_open(l, NULL, '{');
		json_name(l, "function", call->name);
		json_number(l, "samples", call->count);
		json_close(l, '}');
	}
	json_close(l, ']');
}

static void json_lines(struct lister *l, struct span lines)
{
	json_open(l, "body", '[');
	for (const struct sample_entry *line; (line = take(l, &lines));) {
		json_open_location(l, line->location);
		json_number(l, "samples", line->count);
		if (next_is_at(l, lines, line->location))
			json_calls(l, &lines, line->location);
		json_close(l, '}');
	}
	json_close(l, ']');
}

static void json_node(struct lister *l, const struct sample_entry *node, bool is_top);

static void json_inlined(struct lister *l, struct span inlined)
{
	json_open(l, "callsites", '[');
	for (const struct sample_entry *node; (node = take(l, &inlined));) {
		json_open_location(l, node->location);
		json_open(l, "samples", '[');
		json_node(l, node, false);
		json_close(l, ']');
		json_close(l, '}');
	}
	json_close(l, ']');
}

static void json_node(struct lister *l, const struct sample_entry *node, bool is_top)
{
	struct parts parts = push_parts(l, node);

	json_open(l, NULL, '{');
	json_name(l, "name", node->name);
	json_number(l, "total", node->count);
	if (is_top)
		json_number(l, "head", details_of(node)->head);
	if (parts.lines.next < parts.lines.end)
		json_lines(l, parts.lines);
	if (parts.inlined.next < parts.inlined.end)
		json_inlined(l, parts.inlined);
	json_close(l, '}');
	l->refs.count = parts.lines.next;
}

void put_sample_json(struct output *out, const struct listed_function *functions, size_t count)
{
	struct lister l = { .out = &out->buffer, .indent = 2 };

	put_byte(l.out, '[');
	for (size_t i = 0; i < count; i++) {
		l.names = functions[i].names;
		json_node(&l, functions[i].tree, true);
		output_drain(out);
	}
	json_close(&l, ']');
	put_byte(l.out, '\n');
	free(l.refs.items);
}
