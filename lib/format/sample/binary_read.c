#include "format/sample/binary_read.h"

#include <inttypes.h>

#include "format/sample/sections_read.h"

enum { MAGIC_SIZE = 9, COMPOSITE_VERSION = 105 };

bool sample_binary_has_magic(struct bytes start)
{
	struct cursor c = cursor_over(start);

	return (cursor_uleb(&c, "the magic number") & ~(uint64_t)0xff) == SAMPLE_MAGIC;
}

/* A compact file ends with an index, which only has to be all there. */
static int check_compact_index(struct binary_reader *r, struct cursor *c)
{
	struct cursor index = cursor_at(c, cursor_u64(c, "the index's offset"), "the functions");
	size_t start = index.pos;

	for (size_t left = 2 * read_count(&index, 2, "the index"); left > 0; left--)
		cursor_uleb(&index, "the index");
	if (cursor_check(c, r->in) < 0 || !input_may_continue(r->in, cursor_check(&index, r->in)))
		return -1;
	if (start < c->pos)
		return damage_at(r->in, c->pos - 8, "the index lies before the functions");
	c->end = start;
	return 0;
}

static int read_unsectioned(struct binary_reader *r, struct cursor *c, bool compact)
{
	size_t key;

	r->traits.flags = compact ? SAMPLE_MD5 : 0;
	if (read_sample_summary(r, c) < 0 ||
	    read_sample_names(r, c, read_count(c, 1, "the names"),
			      compact ? NAMES_AS_ULEB : NAMES_AS_TEXT) < 0 ||
	    (compact && check_compact_index(r, c) < 0))
		return -1;
	while (cursor_left(c))
		if (read_sample_function(r, c, &key) < 0)
			return -1;
	uint64_t announced = r->outline->summary.functions;

	if (r->function_count < announced)
		return damage_at(r->in, c->pos,
				 "truncated: %zu function%s found, %" PRIu64 " expected",
				 r->function_count, plural(r->function_count), announced);
	return 0;
}

int sample_binary_read(const struct reading *reading)
{
	struct input *in = reading->in;
	struct sample_outline unused = { 0 };
	struct binary_reader r = { in,
				   reading->sink,
				   reading->outline ? reading->outline : &unused,
				   .traits.layout = LAYOUT_CURRENT,
				   .table.borrows_texts = true,
				   .reading = reading };
	struct cursor c = cursor_over(input_bytes(in));
	unsigned encoding = cursor_uleb(&c, "the magic number") & 0xff;
	uint64_t version = cursor_uleb(&c, "the version");

	if (cursor_check(&c, in) < 0)
		return -1;
	if (version < SAMPLE_VERSION || version > NEWEST_SAMPLE_VERSION)
		return damage_at(in, MAGIC_SIZE,
				 "unknown sample profile version %" PRIu64
				 "%s; versions %d and %d are known",
				 version,
				 version == COMPOSITE_VERSION ? " (composite profiles)" : "",
				 SAMPLE_VERSION, NEWEST_SAMPLE_VERSION);
	if (encoding == BINARY_EXTENSIBLE)
		read_sections(&r, &c);
	else if (encoding != BINARY_RAW && encoding != BINARY_COMPACT)
		report_at_offset(in, 0, "unknown encoding %u of a sample profile", encoding);
	else if (r.sink)
		read_unsectioned(&r, &c, encoding == BINARY_COMPACT);

	free(r.contexts.items);
	free(r.metadata_at);
	free(r.metadata_taker);
	free(r.entries.items);
	free(r.inlined_at.items);
	name_table_free(&r.table);
	sample_outline_free(&unused);
	arena_free(&r.arena);
	return input_status(in);
}
