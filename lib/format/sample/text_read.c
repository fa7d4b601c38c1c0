#include "format/sample/text_read.h"

#include "format/sample/context.h"

struct listed {
	struct sample_key key;
	size_t tree;
	uint64_t line;
};

struct reader {
	struct input *in;
	struct name_table names;
	uint16_t flags; /* which only the whole file shows */
	entry_list entries;
	ARRAY(struct listed) functions;
	open_nodes open;
	struct arena arena;
};

/* Take ":NUMBER" off the end of *text. */
static bool take_last_number(struct bytes *text, uint64_t *number)
{
	size_t colon = bytes_find_last(*text, ':');

	if (colon == text->len || !parse_decimal(bytes_after(*text, colon + 1), number))
		return false;
	text->len = colon;
	return true;
}

bool starts_sample_text(struct bytes line)
{
	uint64_t head, total;

	return take_last_number(&line, &head) && take_last_number(&line, &total) && line.len;
}

static int expected(const struct reader *r, const char *what, struct bytes found)
{
	return damage_in_line(r->in, "expected %s, found \"%s\"", what, excerpt(found).text);
}

static name_id add_name(struct reader *r, struct bytes text)
{
	struct name name = name_in_llvm_text(text);

	r->flags |= name_has_text(&name) ? 0 : SAMPLE_MD5;
	return name_table_add(&r->names, &name);
}

static int read_header(struct reader *r, struct bytes line)
{
	struct listed function = { .tree = r->entries.count, .line = r->in->line };
	struct node_details details = { .traits.layout = LAYOUT_CURRENT };
	struct bytes name = line;
	uint64_t total;

	if (!take_last_number(&name, &details.head) || !take_last_number(&name, &total) ||
	    !name.len)
		return expected(r, "NAME:TOTAL:HEAD", line);
	if (name.data[0] == '[') {
		const char *fault = parse_context(name, &r->names, &r->arena, &function.key);

		if (fault)
			return damage_in_line(r->in, "%s", fault);
		details.traits.flags = SAMPLE_CS;
		r->flags |= name_has_text(name_at(&r->names, function.key.name)) ? 0 : SAMPLE_MD5;
	} else {
		function.key.name = add_name(r, name);
	}
	ARRAY_PUSH(r->functions, function);
	ARRAY_PUSH(r->open, open_node(&r->entries, 0, function.key.name, total, details));
	return 0;
}

static size_t digits_at(struct bytes text)
{
	size_t len = 0;

	while (len < text.len && is_digit(text.data[len]))
		len++;
	return len;
}

/* Does a number start here, and end at a blank or at the end of the line? */
static bool is_whole_number(struct bytes text)
{
	size_t len = digits_at(text);

	return len && (len == text.len || is_blank(text.data[len]));
}

/* A name runs to the first colon that a whole number follows. */
static int read_targets(struct reader *r, struct bytes text, enum entry_kind kind,
			uint64_t location)
{
	while ((text = trim_blanks(text)).len) {
		size_t colon = 1;
		uint64_t count;

		while (colon < text.len &&
		       !(text.data[colon] == ':' && is_whole_number(bytes_after(text, colon + 1))))
			colon++;
		struct bytes rest = bytes_after(text, colon < text.len ? colon + 1 : text.len);

		if (!parse_decimal(bytes_of(rest.data, digits_at(rest)), &count))
			return expected(r, "NAME:COUNT", text);
		push_leaf(&r->entries, kind, location, add_name(r, bytes_of(text.data, colon)),
			  count);
		text = bytes_after(rest, digits_at(rest));
	}
	return 0;
}

static int read_inlined(struct reader *r, struct bytes text, uint64_t location)
{
	struct sample_traits traits = {
		.flags = details_of(&r->entries.items[r->open.items[0]])->traits.flags,
		.layout = LAYOUT_CURRENT
	};
	struct bytes name = text;
	uint64_t total;

	if (!take_last_number(&name, &total) || !name.len)
		return expected(r, "a count, or NAME:TOTAL", text);
	if (r->open.count + r->functions.items[r->functions.count - 1].key.depth > DEEPEST_NESTING)
		return damage_in_line(r->in, TOO_DEEP);
	if (traits.flags & SAMPLE_CS && name.len > 2 && name.data[0] == '[' &&
	    name.data[name.len - 1] == ']')
		name = bytes_of(name.data + 1, name.len - 2);
	name_id id = add_name(r, name);

	ARRAY_PUSH(r->open, open_node(&r->entries, location, id, total,
				      (struct node_details){ .traits = traits }));
	return 0;
}

static int read_metadata(struct reader *r, struct bytes line)
{
	struct node_details *details =
		details_to_change(&r->entries.items[r->open.items[r->open.count - 1]]);
	struct bytes value = line;
	struct bytes key;
	uint64_t number = 0;

	if (bytes_are(line, "!Flat"))
		return 0;
	bool has_number = bytes_split(&value, ':', &key) && value.data &&
			  parse_decimal(trim_blanks(value), &number);

	if (has_number && bytes_are(key, "!CFGChecksum")) {
		details->checksum = number;
		r->flags |= number ? SAMPLE_PROBE : 0;
	} else if (has_number && bytes_are(key, "!Attributes") && number <= UINT32_MAX) {
		details->traits.attributes = (uint32_t)number;
		r->flags |= number & ATTRIBUTE_SHOULD_INLINE ? SAMPLE_PREINLINED : 0;
	} else {
		return expected(r, "!CFGChecksum: N, !Attributes: N or !Flat", line);
	}
	return 0;
}

static int read_located(struct reader *r, struct bytes line)
{
	struct bytes rest = line;
	struct bytes place;
	uint64_t location, count;

	if (!bytes_split(&rest, ':', &place) || !rest.data ||
	    !parse_location(place, '.', &location))
		return expected(r, "OFFSET: or OFFSET.DISCRIMINATOR:", line);
	rest = trim_blanks(rest);
	if (bytes_start_with(rest, "vtables ")) {
		r->flags |= SAMPLE_VTABLE;
		return read_targets(r, bytes_after(rest, strlen("vtables ")), ENTRY_VCALL,
				    location);
	}
	if (!is_whole_number(rest))
		return read_inlined(r, rest, location);
	if (!parse_decimal(bytes_of(rest.data, digits_at(rest)), &count))
		return expected(r, "a count of 64 bits", rest);
	push_leaf(&r->entries, ENTRY_LINE, location, NO_NAME, count);
	return read_targets(r, bytes_after(rest, digits_at(rest)), ENTRY_CALL, location);
}

static int read_line(struct reader *r, struct bytes whole)
{
	struct bytes line = trim_blanks(whole);

	if (line.len && memchr(line.data, '\r', line.len))
		return damage_in_line(r->in, CARRIAGE_RETURN_IN_LINE);
	if (line.len == 0 || line.data[0] == '#')
		return 0;
	size_t depth = (size_t)(line.data - whole.data);

	close_nodes_below(&r->entries, &r->open, depth);
	if (depth == 0)
		return read_header(r, line);
	if (r->open.count == 0)
		return expected(r, "NAME:TOTAL:HEAD at the start of the line", whole);
	return line.data[0] == '!' ? read_metadata(r, line) : read_located(r, line);
}

static int put_function(struct reader *r, const struct listed *function, struct sink *sink)
{
	struct sample_entry *tree = &r->entries.items[function->tree];
	struct sample_batch batch = { &r->names, function->key, whole_tree(tree), function->line };

	set_tree_flags(tree, r->flags, 0);
	return sink_put_samples(sink, &batch, r->in->report);
}

int sample_text_read(const struct reading *reading)
{
	struct input *in = reading->in;
	struct reader r = { .in = in, .names.borrows_texts = true };
	struct bytes line;

	for (int status; (status = input_line(in, &line)) != 0;) {
		if (status > 0)
			status = read_line(&r, line);
		if (status < 0 && r.open.count) {
			r.entries.count = r.functions.items[--r.functions.count].tree;
			r.open.count = 0;
		}
		if (!input_may_continue(in, status))
			break;
	}
	close_nodes_below(&r.entries, &r.open, 0);
	for (size_t i = 0; i < r.functions.count; i++)
		if (put_function(&r, &r.functions.items[i], reading->sink) < 0)
			break;
	name_table_free(&r.names);
	free(r.entries.items);
	free(r.functions.items);
	free(r.open.items);
	arena_free(&r.arena);
	return input_status(in);
}
