#include "format/sample/context.h"

#define SEPARATOR " @ "

struct name name_in_llvm_text(struct bytes text)
{
	uint64_t hash;

	return parse_decimal(text, &hash) && hash > UINT32_MAX && text.data[0] != '0'
		       ? name_of_hash(hash)
		       : name_of(text);
}

void put_name_as_llvm(struct buffer *out, const struct name *name)
{
	if (name_has_text(name))
		put_bytes(out, name->text);
	else
		put_decimal(out, name->hash);
}

const char *parse_context(struct bytes text, struct name_table *names, struct arena *arena,
			  struct sample_key *key)
{
	ARRAY(struct caller) callers = { 0 };
	const char *fault = NULL;

	if (text.len < 3 || text.data[text.len - 1] != ']')
		return "expected a context between [ and ]";
	text = bytes_of(text.data + 1, text.len - 2);
	for (size_t end; !fault && (end = bytes_find(text, SEPARATOR)) < text.len;
	     text = bytes_after(text, end + strlen(SEPARATOR))) {
		struct bytes frame = bytes_of(text.data, end);
		size_t colon = bytes_find_last(frame, ':');
		struct name name = name_in_llvm_text(bytes_of(frame.data, colon));
		name_id id = name_table_add(names, &name);
		uint64_t location = 0;

		if (colon == frame.len ||
		    !parse_location(bytes_after(frame, colon + 1), '.', &location))
			fault = "expected NAME:LOCATION in each calling frame of a context";
		if (callers.count == DEEPEST_NESTING)
			fault = TOO_DEEP;
		ARRAY_PUSH(callers, caller_at(names, id, location));
	}
	struct name own = name_in_llvm_text(text);

	*key = (struct sample_key){ name_table_add(names, &own), (uint32_t)callers.count,
				    arena_copy(arena, callers.items,
					       callers.count * sizeof *callers.items) };
	free(callers.items);
	return fault;
}

void put_bare_context(struct buffer *out, struct sample_key key, const struct name_table *names)
{
	for (size_t i = 0; i < key.depth; i++) {
		put_name_as_llvm(out, name_at(names, key.callers[i].name));
		put_byte(out, ':');
		put_location(out, key.callers[i].location, '.');
		put_string(out, SEPARATOR);
	}
	put_name_as_llvm(out, name_at(names, key.name));
}

void put_context(struct buffer *out, struct sample_key key, const struct name_table *names)
{
	put_byte(out, '[');
	put_bare_context(out, key, names);
	put_byte(out, ']');
}

bool context_can_be_spelled(struct sample_key key, const struct name_table *names)
{
	for (size_t i = 0; i <= key.depth; i++) {
		struct bytes text =
			name_at(names, i < key.depth ? key.callers[i].name : key.name)->text;

		if ((text.data && !text.len) || bytes_find(text, ":") < text.len ||
		    bytes_find(text, " @") < text.len)
			return false;
	}
	return true;
}

void show_name_as_llvm(struct buffer *out, const struct name *name)
{
	size_t start = out->len;

	put_name_as_llvm(out, name);
	escape_controls(out, start);
}

void show_bare_context(struct buffer *out, struct sample_key key, const struct name_table *names)
{
	size_t start = out->len;

	put_bare_context(out, key, names);
	escape_controls(out, start);
}
