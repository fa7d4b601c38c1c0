#include "merge/stacks.h"

static bool frames_equal(const struct heap_frame *a, const struct heap_frame *b)
{
	return a->function == b->function && a->line == b->line && a->column == b->column &&
	       a->inlined == b->inlined;
}

uint32_t stacks_frame(struct stack_table *table, const struct heap_frame *frame)
{
	uint64_t hash = hash_pair(frame->function + frame->inlined,
				  (uint64_t)frame->line << 32 | frame->column);
	struct index_search search = index_search(&table->frame_index, hash);

	for (uint32_t id; index_next(&search, &id);)
		if (frames_equal(&table->frames.items[id], frame))
			return id;
	index_add(&table->frame_index, hash, table->frames.count);
	ARRAY_PUSH(table->frames, *frame);
	return (uint32_t)table->frames.count - 1;
}

stack_id stacks_push(struct stack_table *table, stack_id outer, uint32_t frame)
{
	uint64_t hash = hash_pair(outer, frame);
	struct index_search search = index_search(&table->node_index, hash);

	for (stack_id id; index_next(&search, &id);)
		if (stack_at(table, id)->outer == outer && stack_at(table, id)->frame == frame)
			return id;
	struct stack_node node = { outer, frame,
				   outer == NO_STACK ? 1 : stack_at(table, outer)->depth + 1 };

	index_add(&table->node_index, hash, table->nodes.count);
	ARRAY_PUSH(table->nodes, node);
	return (stack_id)table->nodes.count - 1;
}

stack_id stacks_add(struct stack_table *table, const struct frame *frames, size_t count,
		    struct name_table *names)
{
	stack_id stack = NO_STACK;

	for (size_t i = 0; i < count; i++) {
		struct heap_frame frame = { name_table_keep(names, &frames[i].name), frames[i].line,
					    frames[i].column, frames[i].inlined };

		if (i >= table->latest.count ||
		    !frames_equal(innermost_frame(table, table->latest.items[i]), &frame)) {
			table->latest.count = i;
			ARRAY_PUSH(table->latest,
				   stacks_push(table, stack, stacks_frame(table, &frame)));
		}
		stack = table->latest.items[i];
	}
	return stack;
}

void stacks_expand(const struct stack_table *table, stack_id stack, const struct name_table *names,
		   frame_list *frames)
{
	frames->count = stack_at(table, stack)->depth;
	ARRAY_RESERVE(*frames, frames->count);
	for (size_t i = frames->count; i-- > 0; stack = stack_at(table, stack)->outer) {
		const struct heap_frame *frame = innermost_frame(table, stack);

		frames->items[i] =
			(struct frame){ .name = name_table_resolve(names, frame->function),
					.line = frame->line,
					.column = frame->column,
					.inlined = frame->inlined };
	}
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
	ARRAY_APPEND(copy.nodes, table->nodes.items, table->nodes.count);
	return copy;
}

void stacks_free(struct stack_table *table)
{
	free(table->frames.items);
	free(table->nodes.items);
	free(table->latest.items);
	index_free(&table->frame_index);
	index_free(&table->node_index);
	*table = (struct stack_table){ 0 };
}
