/*
 * A file is a series of dumps. Each has a magic number, a version, its size and the offsets of
 * three sections, which are a count and that many segments, MemInfoBlocks and stacks.
 */
#include "format/heap/raw_dumps.h"

#include <inttypes.h>

#include "base/keyset.h"
#include "format/ondisk/raw_stream.h"

#define MAGIC 0xff6d70726f667281

enum { HEADER_SIZE = 48, LONGEST_BUILD_ID = 32 };
enum { MAGIC_WORD, VERSION, SIZE, SEGMENTS, BLOCKS, STACKS, WORDS };

/* The traits are those of a file that every release with this runtime reads. */
static const struct {
	uint8_t last_field, histogram_width;
	struct heap_traits traits;
} versions[NEWEST_RAW_HEAP + 1] = {
	[1] = { MIB_DATA_TYPE, 0, { 0, 8, false } },
	[2] = { MIB_MAX_LIFETIME_DENSITY, 0, { 0, 9, false } },
	[3] = { MIB_MAX_LIFETIME_DENSITY, 0, { 0, 10, false } },
	[4] = { MIB_HISTOGRAM_POINTER, 8, { 3, 12, false } },
	[5] = { MIB_HISTOGRAM_POINTER, 2, { 3, 13, false } },
};

struct dump {
	const struct input *in;
	struct raw_dumps *all;
	unsigned version;
	size_t first_segment;
	struct keyset stack_ids;
	ARRAY(struct bytes) stacks;
	ARRAY(struct raw_context) contexts;
};

bool heap_raw_has_magic(struct bytes start)
{
	return start.len >= 8 && load_le64(start.data) == MAGIC;
}

struct bytes heap_raw_segments(struct bytes dump)
{
	struct cursor c = cursor_over(dump);
	uint64_t header[WORDS];

	for (int i = 0; i < WORDS; i++)
		header[i] = cursor_u64(&c, "");
	c = cursor_at(&c, header[SEGMENTS], "");
	uint64_t count = cursor_u64(&c, "");
	size_t words = header[VERSION] >= FIRST_RAW_WITH_BUILD_IDS ? 4 : 3;

	return cursor_array(&c, count, 8 * words + LONGEST_BUILD_ID, "");
}

void heap_raw_build_ids(struct bytes dump, text_list *ids)
{
	struct cursor c = cursor_over(heap_raw_segments(dump));

	while (cursor_left(&c) &&
	       load_le64(dump.data + (size_t)8 * VERSION) >= FIRST_RAW_WITH_BUILD_IDS) {
		cursor_array(&c, 3, 8, "");
		uint64_t len = cursor_u64(&c, "");
		struct bytes id = cursor_bytes(&c, LONGEST_BUILD_ID, "");

		ARRAY_PUSH(*ids, bytes_of(id.data, len <= id.len ? (size_t)len : 0));
	}
}

static int read_segment(struct dump *d, struct cursor *c)
{
	static const char field[] = "a segment";
	struct segment segment;

	segment.start = cursor_u64(c, field);
	segment.end = cursor_u64(c, field);
	segment.offset = cursor_u64(c, field);
	uint64_t len = d->version >= FIRST_RAW_WITH_BUILD_IDS ? cursor_u64(c, field) : 0;

	if (len > LONGEST_BUILD_ID)
		return damage_at(d->in, c->pos - 8, "a build id of %" PRIu64 " bytes", len);
	segment.build_id = cursor_bytes(c, len, field);
	cursor_bytes(c, LONGEST_BUILD_ID - len, field);
	ARRAY_PUSH(d->all->segments, segment);
	return 0;
}

static int read_stack(struct dump *d, struct cursor *c)
{
	uint64_t id = cursor_u64(c, "a stack");
	struct bytes addresses = cursor_array(c, cursor_u64(c, "a stack"), 8, "a stack");

	if (keyset_add(&d->stack_ids, id) == d->stacks.count)
		ARRAY_PUSH(d->stacks, addresses);
	return 0;
}

static void read_histogram(struct dump *d, struct cursor *c, struct mib *mib)
{
	unsigned width = versions[d->version].histogram_width;
	size_t len = cursor_count(c, mib->values[MIB_HISTOGRAM_SIZE], width, "a histogram");
	uint64_t *counts = arena_allocate(&d->all->arena, len * sizeof *counts);

	for (size_t i = 0; i < len; i++) {
		uint64_t word =
			width == 8 ? cursor_u64(c, "a histogram") : cursor_u16(c, "a histogram");

		counts[i] = width == 8 ? word : (word & 4095) << (word >> 12);
	}
	mib->histogram = counts;
	mib->histogram_len = len;
	mib->values[MIB_HISTOGRAM_POINTER] = 0;
}

static int read_block(struct dump *d, struct cursor *c)
{
	static const char field[] = "a MemInfoBlock";
	size_t start = c->pos;
	struct raw_context context = { .id = cursor_u64(c, field),
				       .first_segment = d->first_segment,
				       .segment_count = d->all->segments.count - d->first_segment,
				       .version = d->version };
	uint32_t stack = keyset_find(&d->stack_ids, context.id);

	for (unsigned i = 1; i <= versions[d->version].last_field; i++)
		mib_set(&context.mib, i,
			mib_fields[i].size == 4 ? cursor_u32(c, field) : cursor_u64(c, field));
	read_histogram(d, c, &context.mib);
	if (c->missing)
		return 0;
	if (stack == NO_KEY)
		return damage_at(d->in, start, "no stack has the id %" PRIu64, context.id);
	context.addresses = d->stacks.items[stack];
	context.depth = context.addresses.len / 8;
	ARRAY_PUSH(d->contexts, context);
	return 0;
}

static int read_section(struct dump *d, const struct cursor *dump, uint64_t offset,
			int (*read_entry)(struct dump *, struct cursor *))
{
	struct cursor c = cursor_at(dump, offset, "a section");

	for (uint64_t left = cursor_u64(&c, "a section"); left && !c.missing; left--)
		if (read_entry(d, &c) < 0)
			return -1;
	return cursor_check(&c, d->in);
}

/* Merge two blocks of one context as LLVM does: the result depends on their order. */
static void merge_later(struct mib *old, const struct mib *later, struct arena *arena)
{
	static const unsigned latest[] = { MIB_ALLOC_TIME, MIB_DEALLOC_TIME, MIB_ALLOC_CPU,
					   MIB_DEALLOC_CPU };
	const struct mib was = *old;
	const uint64_t *a = was.values;
	const uint64_t *b = later->values;

	mib_add(old, later, arena);
	for (size_t i = 0; i < COUNT_OF(latest); i++)
		old->values[latest[i]] = b[latest[i]];
	old->values[MIB_MIGRATIONS] = a[MIB_MIGRATIONS];
	old->values[MIB_DATA_TYPE] = a[MIB_DATA_TYPE];
	old->values[MIB_OVERLAPS] = a[MIB_OVERLAPS] + (b[MIB_ALLOC_TIME] < a[MIB_DEALLOC_TIME]);
	old->values[MIB_SAME_ALLOC_CPU] =
		a[MIB_SAME_ALLOC_CPU] + (a[MIB_ALLOC_CPU] == b[MIB_ALLOC_CPU]);
	old->values[MIB_SAME_DEALLOC_CPU] =
		a[MIB_SAME_DEALLOC_CPU] + (a[MIB_DEALLOC_CPU] == b[MIB_DEALLOC_CPU]);
}

/* An id means something within one process only, so the addresses must agree too. */
static void add_context(struct raw_dumps *dumps, const struct raw_context *context)
{
	uint64_t hash = hash_pair(hash_bytes(context->addresses), context->id);
	struct index_search search = index_search(&dumps->index, hash);

	for (uint32_t id; index_next(&search, &id);) {
		struct raw_context *old = &dumps->contexts.items[id];

		if (old->id == context->id && bytes_equal(old->addresses, context->addresses)) {
			merge_later(&old->mib, &context->mib, &dumps->arena);
			return;
		}
	}
	index_add(&dumps->index, hash, dumps->contexts.count);
	ARRAY_PUSH(dumps->contexts, *context);
}

static int read_dump(struct dump *d, struct cursor *file)
{
	size_t start = file->pos;
	uint64_t header[WORDS];

	for (int i = 0; i < WORDS; i++)
		header[i] = cursor_u64(file, "the header");
	if (cursor_check(file, d->in) < 0)
		return -1;
	if (header[MAGIC_WORD] != MAGIC)
		return damage_at(d->in, start, "expected another heap dump or the end of the file");
	if (header[VERSION] < 1 || header[VERSION] > NEWEST_RAW_HEAP)
		return damage_at(d->in, start + 8,
				 "unknown raw MemProf version %" PRIu64
				 "; versions 1 to %d are known",
				 header[VERSION], NEWEST_RAW_HEAP);
	if (header[SIZE] < HEADER_SIZE)
		return damage_at(d->in, start + 16, "a dump cannot be %" PRIu64 " bytes long",
				 header[SIZE]);
	struct cursor dump = cursor_section(file, header[SIZE] - HEADER_SIZE, "a heap dump");

	d->version = (unsigned)header[VERSION];
	if (cursor_check(file, d->in) < 0 ||
	    read_section(d, &dump, saturating_add(start, header[SEGMENTS]), read_segment) < 0 ||
	    read_section(d, &dump, saturating_add(start, header[STACKS]), read_stack) < 0 ||
	    read_section(d, &dump, saturating_add(start, header[BLOCKS]), read_block) < 0)
		return -1;
	for (size_t i = 0; i < d->contexts.count; i++)
		add_context(d->all, &d->contexts.items[i]);
	if (d->all->version == 0) {
		d->all->version = d->version;
		d->all->segments_of_first = d->all->segments.count;
	}
	merge_heap_traits(&d->all->traits, &versions[d->version].traits);
	return 0;
}

int raw_dumps_load(struct raw_dumps *dumps, const struct input *in)
{
	struct bytes stream = input_bytes(in);

	*dumps = (struct raw_dumps){ 0 };
	for (size_t start = 0; start < stream.len && input_may_continue(in, input_status(in));) {
		size_t next = input_next_profile(in, start);
		size_t end =
			start + size_without_stubs(bytes_of(stream.data + start, next - start));
		struct cursor c = { .data = stream.data, .pos = start, .end = end };
		struct report report;
		struct input dump = input_up_to(in, end, &report);
		struct dump d = { .in = &dump,
				  .all = dumps,
				  .first_segment = dumps->segments.count };

		start = read_dump(&d, &c) < 0 ? next : c.pos;
		if (report.failure)
			dumps->segments.count = d.first_segment;
		report_failure(in->report, report.failure, "%s", report.message);
		keyset_free(&d.stack_ids);
		free(d.stacks.items);
		free(d.contexts.items);
	}
	return input_status(in);
}

void raw_dumps_free(struct raw_dumps *dumps)
{
	free(dumps->segments.items);
	free(dumps->contexts.items);
	index_free(&dumps->index);
	arena_free(&dumps->arena);
}
