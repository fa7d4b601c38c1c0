#include "profile/stacks.h"

#include <assert.h>

#include "base/number.h"

static bool frames_equal(const struct heap_frame *a, const struct heap_frame *b)
{
	return a->function == b->function && a->line == b->line && a->column == b->column &&
	       a->inlined == b->inlined;
}

static uint64_t frame_hash(const struct heap_frame *frame)
{
	return index_pair(frame->function + frame->inlined,
			  (uint64_t)frame->line << 32 | frame->column);
}

uint32_t stacks_frame(struct stack_table *table, const struct heap_frame *frame)
{
	struct index_search search = index_search(&table->frame_index, frame_hash(frame));

	for (uint32_t id; index_next(&search, &id);)
		if (frames_equal(&table->frames.items[id], frame))
			return id;
	index_add(&table->frame_index, frame_hash(frame), table->frames.count);
	ARRAY_PUSH(table->frames, *frame);
	ARRAY_PUSH(table->inlined, frame->inlined);
	table->frames.items[table->frames.count - 1].alone = NO_STACK;
	return (uint32_t)table->frames.count - 1;
}

stack_id stacks_push(struct stack_table *table, stack_id outer, uint32_t frame)
{
	stack_id *first = outer == NO_STACK ? &table->frames.items[frame].alone
					    : &table->nodes.items[outer].inner;
	stack_id made = (stack_id)table->nodes.count;

	if (*first == NO_STACK) {
		*first = made;
	} else if (outer == NO_STACK || stack_at(table, *first)->frame == frame) {
		return *first;
	} else {
		struct index_search search =
			index_search(&table->node_index, index_pair(outer, frame));

		for (stack_id id; index_next(&search, &id);)
			if (stack_at(table, id)->outer == outer &&
			    stack_at(table, id)->frame == frame)
				return id;
		index_add(&table->node_index, index_pair(outer, frame), made);
	}
	struct stack_node node = { outer, frame, 1, 1, NO_STACK };

	if (outer != NO_STACK) {
		const struct stack_node *rest = stack_at(table, outer);

		node.depth = (uint16_t)(rest->depth + 1);
		node.group =
			(uint8_t)min_u64(1U + table->inlined.items[frame] * rest->group, UINT8_MAX);
	}
	ARRAY_PUSH(table->nodes, node);
	return made;
}

void stacks_prefetch_push(const struct stack_table *table, stack_id outer, uint32_t frame)
{
	if (outer == NO_STACK) {
		memory_prefetch(&table->frames.items[frame].alone);
		return;
	}
	memory_prefetch(stack_at(table, outer));
	index_prefetch(&table->node_index, index_pair(outer, frame));
}

/* In three passes, so that the waits for memory of each overlap. */
stack_id stacks_add(struct stack_table *table, const struct frame *frames, size_t count,
		    struct name_table *names)
{
	struct heap_frame *given = (ARRAY_RESERVE(table->given, count), table->given.items);
	stack_id stack = NO_STACK;

	for (size_t i = 0; i < count; i++) {
		given[i] = (struct heap_frame){ .function = name_table_keep(names, &frames[i].name),
						.line = frames[i].line,
						.column = frames[i].column,
						.inlined = frames[i].inlined };
		index_prefetch(&table->frame_index, frame_hash(&given[i]));
	}
	for (size_t i = 0; i < count; i++) {
		struct index_search search =
			index_search(&table->frame_index, frame_hash(&given[i]));
		uint32_t id;

		if (index_next(&search, &id))
			memory_prefetch(&table->frames.items[id]);
	}
	for (size_t i = 0; i < count; i++)
		stack = stacks_push(table, stack, stacks_frame(table, &given[i]));
	return stack;
}

void stacks_list_frames(const struct stack_table *table, const stack_id *stacks, size_t count,
			frame_id_list *frames)
{
	struct climb {
		stack_id stack;
		uint32_t end; /* of its frames in the list */
	} climbs[STACKS_AT_ONCE];

	assert(count <= STACKS_AT_ONCE);
	frames->count = 0;
	for (size_t i = 0; i < count; i++) {
		frames->count += stack_at(table, stacks[i])->depth;
		climbs[i] = (struct climb){ stacks[i], (uint32_t)frames->count };
	}
	ARRAY_RESERVE(*frames, frames->count);
	for (size_t going; count; count = going) {
		going = 0;
		for (size_t i = 0; i < count; i++) {
			const struct stack_node *node = stack_at(table, climbs[i].stack);

			frames->items[climbs[i].end - 1] = node->frame;
			climbs[going] = (struct climb){ node->outer, climbs[i].end - 1 };
			if (node->outer != NO_STACK) {
				memory_prefetch(stack_at(table, node->outer));
				going++;
			}
		}
	}
}

void stacks_expand(const struct stack_table *table, const uint32_t *ids, size_t count,
		   const struct name_table *names, frame_list *frames)
{
	frames->count = count;
	ARRAY_RESERVE(*frames, count);
	for (size_t i = 0; i < count; i++) {
		const struct heap_frame *frame = &table->frames.items[ids[i]];

		frames->items[i] = (struct frame){ .name = name_of_hash(frame->function),
						   .line = frame->line,
						   .column = frame->column,
						   .inlined = frame->inlined };
	}
	for (size_t i = 0; name_table_size(names) && i < count; i++)
		frames->items[i].name = name_table_resolve(names, frames->items[i].name.hash);
}

struct spelled_frame *stacks_spell_frames(const struct stack_table *table,
					  const struct name_table *names)
{
	struct spelled_frame *spelled = allocate_zeroed(table->frames.count, sizeof *spelled);
	struct buffer text = { 0 };
	frame_list frame = { 0 };

	for (uint32_t id = 0; id < table->frames.count; id++) {
		stacks_expand(table, &id, 1, names, &frame);
		if (frame.items->name.text.len >= sizeof spelled->text)
			continue;
		text.len = 0;
		put_heap_stack(&text, frame.items, 1, NULL);
		put_byte(&text, ',');
		if (text.len <= sizeof spelled->text) {
			memcpy(spelled[id].text, text.data, text.len);
			spelled[id].len = (uint8_t)text.len;
		}
	}
	free(frame.items);
	buffer_free(&text);
	return spelled;
}

struct branch {
	const struct heap_frame *frame;
	stack_id stack;
};

static int compare_branches(const void *left, const void *right)
{
	const struct heap_frame *a = ((const struct branch *)left)->frame;
	const struct heap_frame *b = ((const struct branch *)right)->frame;

	if (a->function != b->function)
		return COMPARE(a->function, b->function);
	if (a->line != b->line)
		return COMPARE(a->line, b->line);
	return a->column != b->column ? COMPARE(a->column, b->column)
				      : COMPARE(a->inlined, b->inlined);
}

/* Depth first. Arrays here are indexed by id + 1, so that NO_STACK is the root. */
uint32_t *stacks_rank(const struct stack_table *table)
{
	size_t count = table->nodes.count;
	uint32_t *ends = allocate_zeroed(count + 2, sizeof *ends);   /* of each one's branches */
	uint32_t *sizes = allocate_zeroed(count + 1, sizeof *sizes); /* how many lie below it */
	uint32_t *ranks = allocate_zeroed(count, sizeof *ranks);
	struct branch *branches = allocate_zeroed(count, sizeof *branches);

	for (stack_id id = (stack_id)count; id-- > 0;) {
		ends[stack_at(table, id)->outer + 2]++;
		sizes[stack_at(table, id)->outer + 1] += sizes[id + 1] + 1;
	}
	for (size_t i = 1; i <= count; i++)
		ends[i] += ends[i - 1];
	for (stack_id id = 0; id < count; id++)
		branches[ends[stack_at(table, id)->outer + 1]++] =
			(struct branch){ innermost_frame(table, id), id };
	for (size_t i = 0, first = 0; i <= count; first = ends[i++]) {
		uint32_t rank = i ? ranks[i - 1] + 1 : 0;

		if (ends[i] - first > 1)
			qsort(branches + first, ends[i] - first, sizeof *branches,
			      compare_branches);
		for (; first < ends[i]; first++) {
			ranks[branches[first].stack] = rank;
			rank += sizes[branches[first].stack + 1] + 1;
		}
	}
	free(ends);
	free(sizes);
	free(branches);
	return ranks;
}

struct stack_table stacks_copy(const struct stack_table *table)
{
	struct stack_table copy = { .frame_index = index_copy(&table->frame_index),
				    .node_index = index_copy(&table->node_index) };

	ARRAY_APPEND(copy.frames, table->frames.items, table->frames.count);
	ARRAY_APPEND(copy.inlined, table->inlined.items, table->inlined.count);
	ARRAY_APPEND(copy.nodes, table->nodes.items, table->nodes.count);
	return copy;
}

void stacks_free(struct stack_table *table)
{
	free(table->frames.items);
	free(table->inlined.items);
	free(table->nodes.items);
	free(table->given.items);
	index_free(&table->frame_index);
	index_free(&table->node_index);
	*table = (struct stack_table){ 0 };
}
