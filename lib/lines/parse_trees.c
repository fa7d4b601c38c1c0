#include "lines/parse_trees.h"

#include "lines/fields.h"
#include "lines/steps.h"

/* How much of an earlier field, and of the tab after it, is repeated at `at`. */
static inline size_t repeated_length(position at, position limit, struct bytes field)
{
	size_t most = at < limit ? (size_t)min_u64(field.len + 1, (size_t)(limit - at)) : 0;

	if (memcmp(at, field.data, most) == 0)
		return most;
	for (size_t i = 0; i < most; i += sizeof(lanes)) {
		lanes differ = (lanes)(load_lanes(at + i) != load_lanes(field.data + i));

		if (any_lane(differ))
			return (size_t)min_u64(i + first_lane(differ), most);
	}
	return most;
}

static inline name_id list_name(struct tree_parser *p, struct name name)
{
	ARRAY_PUSH(p->names.names, name);
	return (name_id)p->names.names.count - 1;
}

static inline position take_location(position at, position limit, int mark, uint64_t *location)
{
	uint64_t line = 0;
	uint64_t discriminator = 0;

	at = take_marked_number(at, limit, mark, &line);
	if (at && *at == '/')
		at = take_marked_number(at, limit, '/', &discriminator);
	*location = line << 32 | discriminator;
	return (line | discriminator) <= UINT32_MAX ? at : NULL;
}

/* Names may hold colons, so before a comma it is the last one that ends the name. */
static inline position take_callee(position at, position limit, struct name *name)
{
	position start = at;
	lanes stops = { 0 };

	for (; at < limit && !any_lane(stops); at += sizeof(lanes)) {
		lanes c = load_lanes(at);

		stops = (lanes)((c <= ' ') | (c == '%') | (c == ',') | (c == '#'));
	}
	if (!any_lane(stops) || !starts_plain_name(start))
		return NULL;
	at = at - sizeof(lanes) + first_lane(stops);
	if (*at == ',')
		while (at > start && *at != ':')
			at--;
	*name = name_of(bytes_of(start, (size_t)(at - start)));
	return at > start && !bytes_are(name->text, ".") ? at : NULL;
}

static inline void close_below(struct tree_parser *p, size_t depth)
{
	while (p->open.count > depth)
		close_node(&p->entries, p->open.items[--p->open.count].node);
}

/* Take the checksum after a frame's name, if there is one, and start the frame's node. */
static inline position open_frame(struct tree_parser *p, position at, position limit,
				  uint64_t location, struct name name)
{
	struct node_details details = { 0 };

	if (*at == '#' && !(at = take_marked_number(at, limit, '#', &details.checksum)))
		return NULL;
	size_t node = open_node(&p->entries, location, list_name(p, name), 0, details);

	ARRAY_PUSH(p->open, (struct open_frame){ node, (size_t)(at - p->stack.data) });
	return at;
}

/* Close the frames that the stack at `at` lacks. Returns the position after the others. */
static inline position skip_open_frames(struct tree_parser *p, position at, position limit)
{
	size_t depth = p->open.count;
	size_t same = depth ? repeated_length(at, limit, p->stack) : 0;

	for (; depth; depth--) {
		size_t end = p->open.items[depth - 1].end;

		if (end <= same && (at[end] == ':' || at[end] == '\t'))
			break;
	}
	close_below(p, depth);
	p->stack.data = at;
	return depth ? at + p->open.items[depth - 1].end : at;
}

static inline position take_stack(struct tree_parser *p, position at, position limit)
{
	at = skip_open_frames(p, at, limit);
	if (!p->open.count) {
		ARRAY_PUSH(p->trees, (struct parsed_tree){ .first = p->entries.count });
		at = *at == '.' ? open_frame(p, at + 1, limit, 0, name_of(p->name)) : NULL;
	}
	while (at && *at == ':' && p->open.count < DEEPEST_NESTING) {
		uint64_t location;
		struct name name;

		at = take_location(at, limit, ':', &location);
		at = at && *at == ',' ? take_callee(at + 1, limit, &name) : NULL;
		at = at ? open_frame(p, at, limit, location, name) : NULL;
	}
	if (!at || at >= limit || *at != '\t')
		return NULL;
	p->stack.len = (size_t)(at - p->stack.data);
	return at;
}

static inline position take_traits(struct tree_parser *p, position at, position limit)
{
	struct bytes culprit;

	if (p->traits_text.len && repeated_length(at, limit, p->traits_text) > p->traits_text.len)
		return at + p->traits_text.len;
	p->traits_text = bytes_of(at, find_field_end(bytes_of(at, (size_t)(limit - at))));
	return !p->traits_text.len || parse_sample_traits(p->traits_text, &p->traits, &culprit)
		       ? NULL
		       : at + p->traits_text.len;
}

/* A tree is of one kind, so that its first sample line can stand for the kind in messages. */
static inline position take_totals(struct tree_parser *p, position at, position limit,
				   uint64_t line)
{
	struct parsed_tree *tree = &p->trees.items[p->trees.count - 1];
	struct sample_entry *node = &p->entries.items[p->open.items[p->open.count - 1].node];
	struct node_details details = *details_of(node);
	uint64_t total = 0;

	at = details.traits.layout ? NULL : take_traits(p, at + 1, limit);
	at = at ? take_number(at, limit, &total) : NULL;
	at = at ? take_number(at, limit, &details.head) : NULL;
	details.traits = p->traits;
	if (details_of(&p->entries.items[tree->first])->checksum)
		details.traits.flags |= SAMPLE_PROBE;
	if (!at || *at != '\n' || (tree->line && tree->flags != details.traits.flags))
		return NULL;
	tree->line = tree->line ? tree->line : line;
	tree->flags = details.traits.flags;
	node->count = total;
	*details_to_change(node) = details;
	return at + 1;
}

static inline position take_leaf(struct tree_parser *p, position at, position limit,
				 enum entry_kind kind)
{
	uint64_t location;
	uint64_t count = 0;
	struct name target = { 0 };

	at = take_location(at, limit, '\t', &location);
	at = at ? take_number(at, limit, &count) : NULL;
	if (at && kind != ENTRY_LINE)
		at = *at == '\t' ? take_name(at + 1, limit, &target) : NULL;
	if (!at || *at != '\n')
		return NULL;
	push_leaf(&p->entries, kind, location, kind == ENTRY_LINE ? NO_NAME : list_name(p, target),
		  count);
	return at + 1;
}

static inline position take_type(position at, enum entry_kind *kind)
{
	*kind = at[1] == 'l' ? ENTRY_LINE : ENTRY_CALL;
	if (memcmp(at, "\tline\t", 6) == 0 || memcmp(at, "\tcall\t", 6) == 0)
		return at + 6;
	*kind = ENTRY_NODE;
	if (memcmp(at, "\tsample\t", 8) == 0)
		return at + 8;
	*kind = ENTRY_VCALL;
	return memcmp(at, "\tvcall\t", 7) == 0 ? at + 7 : NULL;
}

/* A batch fits in the cache, unless that would cut a function that is not huge. */
enum { ENOUGH_ENTRIES = 1 << 12, MOST_WAITING = 1 << 16 };

static inline position take_line(struct tree_parser *p, position at, position limit, uint64_t line)
{
	enum entry_kind kind = ENTRY_LINE;

	if (p->open.count && repeated_length(at, limit, p->name) > p->name.len) {
		at += p->name.len;
	} else {
		struct name name = { 0 };

		close_below(p, 0);
		at = p->entries.count < ENOUGH_ENTRIES ? take_name(at, limit, &name) : NULL;
		p->name = name.text;
	}
	at = at ? take_type(at, &kind) : NULL;
	at = at ? take_stack(p, at, limit) : NULL;
	if (!at)
		return NULL;
	return kind == ENTRY_NODE ? take_totals(p, at, limit, line) : take_leaf(p, at, limit, kind);
}

static void take_lines(struct tree_parser *p, struct input *in)
{
	const struct buffer *text = &in->buffer;

	p->entries.count = p->names.names.count = p->trees.count = p->traits_text.len = 0;
	p->names.era = in->line;
	while (text->len - in->position > SLACK && p->entries.count < MOST_WAITING) {
		position start = text->data + in->position;
		size_t entries = p->entries.count;
		size_t names = p->names.names.count;
		size_t trees = p->trees.count;
		position next = take_line(p, start, text->data + text->len - SLACK, in->line + 1);

		if (!next) { /* the line must leave nothing behind */
			while (p->open.count && p->open.items[p->open.count - 1].node >= entries)
				p->open.count--;
			p->entries.count = entries;
			p->names.names.count = names;
			p->trees.count = trees;
			break;
		}
		in->position += (size_t)(next - start);
		in->line++;
	}
	close_below(p, 0);
}

int parse_trees(struct tree_parser *p, struct input *in, struct sink *sink)
{
	do {
		take_lines(p, in);
		for (size_t i = 0; i < p->trees.count; i++) {
			const struct parsed_tree *tree = &p->trees.items[i];
			const struct sample_entry *root = &p->entries.items[tree->first];
			struct sample_batch batch = { .names = &p->names,
						      .key.name = root->name,
						      .trees = whole_tree(root),
						      .line = tree->line };

			if (sink->put_samples(sink, &batch, in->report) < 0)
				return -1;
		}
	} while (p->trees.count);
	return 0;
}

void tree_parser_free(struct tree_parser *p)
{
	name_table_free(&p->names);
	free(p->entries.items);
	free(p->trees.items);
	free(p->open.items);
}
