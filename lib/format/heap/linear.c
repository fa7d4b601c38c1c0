/*
 *	version
 *	offsets		stack array, record items, record table; in 4: data accesses, or 0
 *	summary		in 4: a 32-bit count, and that many words
 *	schema
 *	frame array
 *	stack array	of 32-bit words
 *	records		a stack is a 32-bit position in the stack array
 *	data accesses	in 4
 *
 * A stack is its length, then its frames from the innermost. A negative word in place of a frame
 * jumps forward to frames that it shares with another stack, which makes the array a radix tree.
 */
#include "format/heap/linear.h"

#include <inttypes.h>

#include "base/threads.h"
#include "format/heap/accesses.h"
#include "format/heap/summary.h"

/* Positions in the stack array. */
struct listed_stack {
	uint32_t start, outermost; /* of its length, and of the last frame before any jump */
	uint32_t shared;           /* where it jumps to, or 0 */
};

struct arrays {
	id_list frames;
	size_t start, word_count; /* of the stack array */
	/* By word: 1 + the stack that starts there, or 0 if it has not been followed. */
	stack_id *from_frame, *from_length;
	id_list path; /* scratch: words */
	size_t frames_start;
	ARRAY(struct listed_stack) listed;
};

static uint32_t word_at(const struct heap_reader *r, size_t position)
{
	return load_le32(r->file.data + ((const struct arrays *)r->context)->start + 4 * position);
}

/* Move *position to the next frame. */
static int step(struct heap_reader *r, size_t *position)
{
	const struct arrays *arrays = r->context;
	size_t offset = arrays->start + 4 * *position;
	uint64_t next = *position + 1;

	if (next < arrays->word_count && word_at(r, (size_t)next) >> 31)
		next += (uint32_t)-word_at(r, (size_t)next);
	if (next >= arrays->word_count)
		return damage_at(r->in, offset,
				 "a call stack runs or jumps past the end of the array");
	*position = (size_t)next;
	if (word_at(r, *position) >= arrays->frames.count)
		return damage_at(r->in, arrays->start + 4 * next,
				 "a call stack has frame %" PRId32 ", and there are %zu",
				 (int32_t)word_at(r, *position), arrays->frames.count);
	return 0;
}

static int follow_stack(struct heap_reader *r, size_t position, stack_id *stack)
{
	struct arrays *arrays = r->context;
	uint32_t left = word_at(r, position);

	if (left == 0 || left > DEEPEST_HEAP_STACK)
		return damage_at(r->in, arrays->start + 4 * position,
				 "a call stack of %" PRIu32 " frames; 1 to %d are possible", left,
				 DEEPEST_HEAP_STACK);
	*stack = NO_STACK;
	for (arrays->path.count = 0; left && *stack == NO_STACK; left--) {
		if (step(r, &position) < 0)
			return -1;
		*stack = arrays->from_frame[position] - 1;
		if (*stack == NO_STACK)
			ARRAY_PUSH(arrays->path, (uint32_t)position);
		else if (stack_at(&r->data->stacks, *stack)->depth != left)
			return damage_at(r->in, arrays->start + 4 * position,
					 "call stacks share a frame, but not all those outside it");
	}
	while (arrays->path.count) {
		position = arrays->path.items[--arrays->path.count];
		*stack = stacks_push(&r->data->stacks, *stack,
				     arrays->frames.items[word_at(r, position)]);
		arrays->from_frame[position] = *stack + 1;
	}
	return 0;
}

/* Whatever is listed wrongly in a damaged file is found out when it is followed. */
static void list_stacks(const struct heap_reader *r)
{
	struct arrays *arrays = r->context;

	for (size_t at = 0; at < arrays->word_count;) {
		struct listed_stack stack = { (uint32_t)at, (uint32_t)at, 0 };

		for (uint32_t left = word_at(r, at++); left && at < arrays->word_count; at++) {
			uint32_t word = word_at(r, at);

			if (word >> 31)
				stack.shared = (uint32_t)min_u64((uint64_t)at + (0U - word),
								 arrays->word_count - 1);
			else
				stack.outermost = (uint32_t)at;
			left = word >> 31 ? 0 : left - 1;
		}
		ARRAY_PUSH(arrays->listed, stack);
	}
}

/* Each step uses what the one before has fetched for a stack that is followed later. */
static void prefetch_stacks(const struct heap_reader *r, size_t next)
{
	enum { STEP = 4 };
	const struct arrays *arrays = r->context;

	if (next < (size_t)2 * STEP)
		return;
	const struct listed_stack *near = &arrays->listed.items[next - STEP];
	const struct listed_stack *far = near - STEP;
	uint32_t frame = word_at(r, near->outermost);

	memory_prefetch(&arrays->from_frame[far->shared]);
	memory_prefetch(r->file.data + arrays->start + (size_t)4 * far->shared);
	for (size_t at = far->start + 1; at <= far->outermost; at++)
		if (word_at(r, at) < arrays->frames.count)
			memory_prefetch(&arrays->frames.items[word_at(r, at)]);
	if (frame < arrays->frames.count)
		stacks_prefetch_push(&r->data->stacks,
				     near->shared ? arrays->from_frame[near->shared] - 1 : NO_STACK,
				     arrays->frames.items[frame]);
}

/* Only for speed: records use the stacks in no order, and this goes through the memory once. */
static void follow_all_stacks(const struct heap_reader *r)
{
	struct arrays *arrays = r->context;
	struct input in = *r->in;
	struct heap_reader quiet = *r;

	in.report = &(struct report){ 0 };
	quiet.in = &in;
	for (size_t i = arrays->listed.count; i-- > 0;) {
		uint32_t position = arrays->listed.items[i].start;
		stack_id stack;

		prefetch_stacks(r, i);
		if (follow_stack(&quiet, position, &stack) < 0)
			break;
		arrays->from_length[position] = stack + 1;
	}
}

/* Fresh memory takes as long to get as to fill, so another thread does that ahead. */
static void touch(void *memory, size_t size)
{
	enum { SMALLEST_PAGE = 4096 };

	for (size_t at = 0; at < size; at += SMALLEST_PAGE)
		((volatile unsigned char *)memory)[at] = 0;
}

static void prepare_stacks(size_t task, void *context)
{
	struct heap_reader *r = context;
	struct arrays *arrays = r->context;
	struct stack_table *stacks = &r->data->stacks;

	input_join(r->in);
	if (task == 0) {
		index_reserve(&stacks->frame_index,
			      (arrays->start - arrays->frames_start) / FRAME_SIZE);
		for (size_t at = arrays->frames_start; at < arrays->start; at += FRAME_SIZE)
			ARRAY_PUSH(arrays->frames, read_heap_frame(r, r->file.data + at));
	} else if (task == 1) {
		touch(stacks->nodes.items + stacks->nodes.count,
		      arrays->word_count * sizeof *stacks->nodes.items);
	} else {
		list_stacks(r);
		index_reserve(&stacks->node_index, arrays->listed.count / 2);
		touch(arrays->from_frame, arrays->word_count * sizeof *arrays->from_frame);
		touch(arrays->from_length, arrays->word_count * sizeof *arrays->from_length);
	}
}

static int read_linear_stack(struct heap_reader *r, struct cursor *c, stack_id *stack)
{
	const struct arrays *arrays = r->context;
	uint32_t position = cursor_u32(c, "a call stack id");

	if (cursor_check(c, r->in) < 0)
		return -1;
	if (position >= arrays->word_count)
		return damage_at(r->in, c->pos - 4,
				 "a call stack at word %" PRIu32 ", and the array has %zu",
				 position, arrays->word_count);
	*stack = arrays->from_length[position] - 1;
	return *stack == NO_STACK ? follow_stack(r, position, stack) : 0;
}

/* The records, read while another thread follows the stacks. Each site's stack is a position. */
struct early_records {
	struct heap_reader *reader;
	struct cursor items;
	uint64_t table;
	struct heap_data data;
	size_t end; /* as in a reader, or 0 if they are damaged */
};

static int read_position(struct heap_reader *r, struct cursor *c, stack_id *stack)
{
	*stack = cursor_u32(c, "a call stack id");
	return cursor_check(c, r->in);
}

static void read_early(size_t task, void *context)
{
	struct early_records *early = context;
	struct heap_reader quiet = *early->reader;
	struct input in = *quiet.in;

	input_join(&in);
	if (task == 0) {
		follow_all_stacks(early->reader);
		return;
	}
	in.report = &(struct report){ 0 };
	in.salvage = false;
	quiet.in = &in;
	quiet.data = &early->data;
	quiet.read_stack = read_position;
	if (read_heap_table(&quiet, early->items, early->table, 0, read_heap_record) == 0)
		early->end = quiet.end;
}

/* Fails unless each position is that of a stack that has been followed. */
static bool place_sites(site_list *sites, const struct arrays *arrays)
{
	for (struct heap_site *site = sites->items; site < sites->items + sites->count; site++) {
		if (site->stack >= arrays->word_count || !arrays->from_length[site->stack])
			return false;
		site->stack = arrays->from_length[site->stack] - 1;
	}
	return true;
}

/* Anything unusual is read again, in the order that decides what is reported and salvaged. */
static int read_records(struct heap_reader *r, struct cursor items, uint64_t table,
			unsigned threads)
{
	struct heap_data *data = r->data;
	struct early_records early = { r, items, table, .data.traits = data->traits };

	share_out(2, threads, read_early, &early);
	bool is_sound = early.end && input_status(r->in) == 0 &&
			(!early.data.sites.count || place_sites(&early.data.sites, r->context));

	if (!is_sound) {
		heap_data_free(&early.data);
		return read_heap_table(r, items, table, 0, read_heap_record);
	}
	data->records = early.data.records;
	data->sites = early.data.sites;
	arena_give(&early.data.arena, &data->arena);
	r->end = early.end;
	return 0;
}

static void read_summary(struct heap_data *data, struct cursor *c)
{
	static const char field[] = "the MemProf summary";
	struct bytes words = cursor_array(c, cursor_u32(c, field), 8, field);
	struct heap_summary *summary = arena_zeroed(&data->arena, sizeof *summary);

	for (size_t i = 0; i < min_u64(HEAP_SUMMARY_FIELDS, words.len / 8); i++)
		summary->fields[i] = load_le64(words.data + 8 * i);
	data->stored_summary = summary;
}

int read_linear(struct heap_reader *r, struct cursor *c)
{
	enum { STACKS, RECORDS, TABLE, ACCESSES };
	uint64_t offsets[4] = { 0 };
	bool has_summary = r->data->traits.version >= MEMPROF_WITH_SUMMARY;

	for (int i = 0; i < (has_summary ? 4 : 3); i++)
		offsets[i] = cursor_u64(c, "the MemProf header");
	if (has_summary)
		read_summary(r->data, c);
	struct cursor records = cursor_at(&r->file, offsets[RECORDS], "the call stacks");

	if (read_schema(r, c) < 0 || cursor_check(&records, r->in) < 0)
		return -1;
	if (offsets[STACKS] < c->pos || offsets[STACKS] > records.pos ||
	    (offsets[STACKS] - c->pos) % FRAME_SIZE || (records.pos - offsets[STACKS]) % 4 ||
	    (records.pos - offsets[STACKS]) / 4 > INT32_MAX)
		return damage_at(r->in, c->pos,
				 "the frames and call stacks do not fit between their offsets");
	struct arrays arrays = { .start = (size_t)offsets[STACKS],
				 .word_count = (size_t)(records.pos - offsets[STACKS]) / 4,
				 .frames_start = c->pos };

	arrays.from_frame = allocate_zeroed(arrays.word_count, sizeof *arrays.from_frame);
	arrays.from_length = allocate_zeroed(arrays.word_count, sizeof *arrays.from_length);
	r->read_stack = read_linear_stack;
	r->context = &arrays;
	ARRAY_RESERVE(r->data->stacks.nodes,
		      arrays.word_count + (arrays.start - c->pos) / FRAME_SIZE);
	unsigned threads = threads_for(arrays.word_count / 64, r->data->threads);

	share_out(3, threads, prepare_stacks, r);
	int status = read_records(r, records, offsets[TABLE], threads);

	r->context = NULL;
	free(arrays.frames.items);
	free(arrays.from_frame);
	free(arrays.from_length);
	free(arrays.path.items);
	free(arrays.listed.items);
	if (status < 0 || offsets[ACCESSES] == 0)
		return status;
	return read_accesses(r, cursor_at(&r->file, offsets[ACCESSES], "the data accesses"));
}

static void put_linear_stack(struct buffer *out, const struct heap_writer *w, stack_id stack)
{
	put_le32(out, w->stack_numbers[stack] - 1);
}

/* The array is built from its end. Whatever the order, each node of the tree is written once. */
struct radix_tree {
	id_list reversed, frames, unwritten;
	uint32_t *written; /* for each stack, how many words there were after its frame; or 0 */
};

static void add_to_tree(struct heap_writer *w, struct radix_tree *tree, stack_id stack)
{
	const struct stack_table *stacks = &w->data->stacks;
	stack_id shared = stack;

	for (; shared != NO_STACK && !tree->written[shared];
	     shared = stack_at(stacks, shared)->outer)
		ARRAY_PUSH(tree->unwritten, shared);
	if (shared != NO_STACK)
		ARRAY_PUSH(tree->reversed,
			   tree->written[shared] - 1 - (uint32_t)tree->reversed.count);
	while (tree->unwritten.count) {
		stack_id node = tree->unwritten.items[--tree->unwritten.count];
		uint32_t frame = stack_at(stacks, node)->frame;

		number_frame(w, frame, &tree->frames);
		ARRAY_PUSH(tree->reversed, w->frame_numbers[frame] - 1);
		tree->written[node] = (uint32_t)tree->reversed.count;
	}
	ARRAY_PUSH(tree->reversed, stack_at(stacks, stack)->depth);
	w->stack_numbers[stack] = (uint32_t)tree->reversed.count;
}

/* Returns where the stack array starts in the head. */
static size_t put_arrays(struct heap_writer *w)
{
	const struct heap_data *data = w->data;
	struct radix_tree tree = { .written = allocate_zeroed(data->stacks.nodes.count,
							      sizeof *tree.written) };

	for (size_t i = 0; i < data->sites.count; i++)
		if (!w->stack_numbers[data->sites.items[i].stack])
			add_to_tree(w, &tree, data->sites.items[i].stack);
	/* The stacks were numbered from the end of the array, whose length is only now known. */
	for (size_t i = 0; i < data->stacks.nodes.count; i++)
		if (w->stack_numbers[i])
			w->stack_numbers[i] =
				(uint32_t)tree.reversed.count + 1 - w->stack_numbers[i];
	for (size_t i = 0; i < tree.frames.count; i++)
		put_heap_frame(&w->head, &data->stacks.frames.items[tree.frames.items[i]]);
	size_t start = w->head.len;

	while (tree.reversed.count)
		put_le32(&w->head, tree.reversed.items[--tree.reversed.count]);
	free(tree.reversed.items);
	free(tree.frames.items);
	free(tree.unwritten.items);
	free(tree.written);
	return start;
}

int lay_out_linear(struct heap_writer *w, uint64_t start, struct report *report)
{
	bool has_summary = w->data->traits.version >= MEMPROF_WITH_SUMMARY;
	const struct table_writer *records = &w->tables[RECORD_TABLE];

	w->put_stack = put_linear_stack;
	put_le64(&w->head, (uint64_t)w->data->traits.version);
	put_zeros(&w->head, has_summary ? 32 : 24);
	if (has_summary) {
		struct heap_summary summary = summarise_heap(w->data);

		put_le32(&w->head, HEAP_SUMMARY_FIELDS);
		for (int i = 0; i < HEAP_SUMMARY_FIELDS; i++)
			put_le64(&w->head, summary.fields[i]);
	}
	put_schema(&w->head, w->data->schema);
	size_t stacks = put_arrays(w);

	if ((w->head.len - stacks) / 4 > INT32_MAX)
		return report_fatal(report, "more call stacks than this MemProf version can hold");
	if (lay_out_records(w, start, report) < 0)
		return -1;
	store_le64(w->head.data + 8, start + stacks);
	store_le64(w->head.data + 16, records->start);
	store_le64(w->head.data + 24, records->table_offset);
	if (!has_summary || w->data->accesses.records.count == 0)
		return 0;
	store_le64(w->head.data + 32, records->end);
	return put_accesses(&w->tail, &w->data->accesses, report);
}
