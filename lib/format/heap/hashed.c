/*
 * All words are of 64 bits.
 *
 *	version		not in 0
 *	offsets		record table; frame items, frame table; in 2: stack items, stack table
 *	schema
 *	records		a stack is a count and that many frame ids; in 2, a stack id
 *	frames		frame id -> frame
 *	stacks		in 2: stack id -> frame ids. These items have no key length
 *
 * Frames come innermost first. LLVM's ids are hashes that no reader checks, so ours just count.
 */
#include "format/heap/hashed.h"

#include <inttypes.h>

/* The ids of the file, and for each its id in the stack_table. */
struct id_map {
	struct keyset ids;
	id_list values;
};

enum { FRAME_IDS, STACK_IDS, ID_MAPS };

static int define_id(struct heap_reader *r, int kind, const struct table_item *item, uint32_t value)
{
	struct id_map *map = (struct id_map *)r->context + kind;

	if (keyset_add(&map->ids, item->hash) < map->values.count)
		return damage_at(r->in, item->offset, "the id 0x%016" PRIx64 " is defined twice",
				 item->hash);
	ARRAY_PUSH(map->values, value);
	return 0;
}

static int look_up(struct heap_reader *r, int kind, size_t offset, uint32_t *value)
{
	const struct id_map *map = (struct id_map *)r->context + kind;
	uint64_t id = load_le64(r->file.data + offset);
	uint32_t number = keyset_find(&map->ids, id);

	if (number == NO_KEY)
		return damage_at(r->in, offset, "no %s has the id 0x%016" PRIx64,
				 kind == FRAME_IDS ? "frame" : "call stack", id);
	*value = map->values.items[number];
	return 0;
}

static int read_frame(struct heap_reader *r, struct table_item *item)
{
	if (cursor_left(&item->data) != FRAME_SIZE)
		return damage_at(r->in, item->offset, "a frame of %zu bytes, not %d",
				 cursor_left(&item->data), FRAME_SIZE);
	return define_id(r, FRAME_IDS, item, read_heap_frame(r, r->file.data + item->data.pos));
}

static int read_frame_ids(struct heap_reader *r, struct cursor *c, uint64_t count, stack_id *stack)
{
	size_t start = c->pos;

	cursor_array(c, count, 8, "a call stack");
	if (cursor_check(c, r->in) < 0)
		return -1;
	if (count == 0 || count > DEEPEST_HEAP_STACK)
		return damage_at(r->in, start,
				 "a call stack of %" PRIu64 " frames; 1 to %d are possible", count,
				 DEEPEST_HEAP_STACK);
	*stack = NO_STACK;
	for (size_t i = (size_t)count; i-- > 0;) {
		uint32_t frame;

		if (look_up(r, FRAME_IDS, start + 8 * i, &frame) < 0)
			return -1;
		*stack = stacks_push(&r->data->stacks, *stack, frame);
	}
	return 0;
}

static int read_stack_item(struct heap_reader *r, struct table_item *item)
{
	stack_id stack;

	if (read_frame_ids(r, &item->data, (cursor_left(&item->data) + 7) / 8, &stack) < 0)
		return -1;
	return define_id(r, STACK_IDS, item, stack);
}

static int read_listed_stack(struct heap_reader *r, struct cursor *c, stack_id *stack)
{
	return read_frame_ids(r, c, cursor_u64(c, "a call stack"), stack);
}

static int read_stack_id(struct heap_reader *r, struct cursor *c, stack_id *stack)
{
	cursor_u64(c, "a call stack id");
	if (cursor_check(c, r->in) < 0)
		return -1;
	return look_up(r, STACK_IDS, c->pos - 8, stack);
}

int read_hashed(struct heap_reader *r, struct cursor *c)
{
	bool has_stacks = r->data->traits.version >= MEMPROF_WITH_STACK_TABLE;
	uint64_t offsets[5] = { 0 };
	struct id_map maps[ID_MAPS] = { 0 };

	for (int i = 0; i < (has_stacks ? 5 : 3); i++)
		offsets[i] = cursor_u64(c, "the MemProf header");
	r->read_stack = has_stacks ? read_stack_id : read_listed_stack;
	r->context = maps;
	int status = read_schema(r, c);

	if (status == 0)
		status = read_heap_table(r, cursor_at(&r->file, offsets[1], "the frames"),
					 offsets[2], 0, read_frame);
	if (status == 0 && has_stacks)
		status = read_heap_table(r, cursor_at(&r->file, offsets[3], "the call stacks"),
					 offsets[4], 8, read_stack_item);
	if (status == 0)
		status = read_heap_table(r, *c, offsets[0], 0, read_heap_record);
	r->context = NULL;
	for (int i = 0; i < ID_MAPS; i++) {
		keyset_free(&maps[i].ids);
		free(maps[i].values.items);
	}
	return status;
}

static void put_frame_ids(struct buffer *out, const struct heap_writer *w, stack_id stack)
{
	const struct stack_table *stacks = &w->data->stacks;

	for (; stack != NO_STACK; stack = stack_at(stacks, stack)->outer)
		put_le64(out, w->frame_numbers[stack_at(stacks, stack)->frame]);
}

static void put_listed_stack(struct buffer *out, const struct heap_writer *w, stack_id stack)
{
	put_le64(out, stack_at(&w->data->stacks, stack)->depth);
	put_frame_ids(out, w, stack);
}

static void put_stack_id(struct buffer *out, const struct heap_writer *w, stack_id stack)
{
	put_le64(out, w->stack_numbers[stack]);
}

static void put_frame_item(struct buffer *out, const struct table_entry *entry, const void *w)
{
	put_heap_frame(out, &((const struct heap_writer *)w)->data->stacks.frames.items[entry->id]);
}

static void put_stack_item(struct buffer *out, const struct table_entry *entry, const void *w)
{
	put_frame_ids(out, w, entry->id);
}

static void list_items(struct heap_writer *w, struct table_writer *frames,
		       struct table_writer *stacks)
{
	const struct stack_table *table = &w->data->stacks;
	id_list order = { 0 };

	for (size_t i = 0; i < w->data->sites.count; i++) {
		stack_id stack = w->data->sites.items[i].stack;

		if (w->stack_numbers[stack])
			continue;
		w->stack_numbers[stack] = (uint32_t)stacks->entries.count + 1;
		ARRAY_PUSH(stacks->entries,
			   (struct table_entry){ w->stack_numbers[stack],
						 8 + 8 * (uint64_t)stack_at(table, stack)->depth,
						 stack, 0 });
		for (; stack != NO_STACK; stack = stack_at(table, stack)->outer)
			number_frame(w, stack_at(table, stack)->frame, &order);
	}
	for (size_t i = 0; i < order.count; i++)
		ARRAY_PUSH(frames->entries,
			   (struct table_entry){ i + 1, 8 + FRAME_SIZE, order.items[i], 0 });
	free(order.items);
}

int lay_out_hashed(struct heap_writer *w, uint64_t start, struct report *report)
{
	struct table_writer *tables = w->tables;
	bool has_stacks = w->data->traits.version >= MEMPROF_WITH_STACK_TABLE;
	size_t count = has_stacks ? 3 : 2;

	w->put_stack = has_stacks ? put_stack_id : put_listed_stack;
	tables[FRAME_TABLE] = (struct table_writer){ .put_data = put_frame_item, .context = w };
	tables[STACK_TABLE] = (struct table_writer){ .put_data = put_stack_item,
						     .context = w,
						     .omit_key_len = true };
	list_items(w, &tables[FRAME_TABLE], &tables[STACK_TABLE]);
	if (w->data->traits.version)
		put_le64(&w->head, (uint64_t)w->data->traits.version);
	size_t offsets = w->head.len;

	put_zeros(&w->head, 16 * count - 8);
	put_schema(&w->head, w->data->schema);
	if (lay_out_records(w, start, report) < 0)
		return -1;
	store_le64(w->head.data + offsets, tables[RECORD_TABLE].table_offset);
	for (size_t i = FRAME_TABLE; i < count; i++, w->table_count++) {
		if (table_lay_out(&tables[i], tables[i - 1].end, report) < 0)
			return -1;
		store_le64(w->head.data + offsets + 16 * i - 8, tables[i].start);
		store_le64(w->head.data + offsets + 16 * i, tables[i].table_offset);
	}
	return 0;
}
