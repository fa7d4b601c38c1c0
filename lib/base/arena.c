#include "base/arena.h"

#include "base/memory.h"
#include "base/number.h"

enum { FIRST_BLOCK = 960, LARGEST_BLOCK = 32 << 20 };

struct arena_block {
	struct arena_block *older;
	size_t size;
	uint64_t space[];
};

static void use_block(struct arena *arena, struct arena_block *block)
{
	*arena = (struct arena){ block, (unsigned char *)block->space, block->size, block->size };
}

static void add_block(struct arena *arena, size_t wanted)
{
	size_t next = arena->block_size ? 4 * arena->block_size : FIRST_BLOCK;
	size_t size = (size_t)max_u64(min_u64(next, LARGEST_BLOCK), wanted);
	struct arena_block *block = allocate(1, sizeof *block + size);

	block->older = arena->newest;
	block->size = size;
	use_block(arena, block);
}

void *arena_allocate(struct arena *arena, size_t size)
{
	size += padding_of(size);
	if (!arena->next || size > arena->left)
		add_block(arena, size);
	void *memory = arena->next;

	arena->next += size;
	arena->left -= size;
	return memory;
}

void *arena_zeroed(struct arena *arena, size_t size)
{
	return memset(arena_allocate(arena, size), 0, size);
}

void *arena_copy(struct arena *arena, const void *data, size_t size)
{
	void *copy = arena_allocate(arena, size);

	return size ? memcpy(copy, data, size) : copy;
}

void arena_give(struct arena *from, struct arena *to)
{
	if (!from->newest)
		return;
	if (!to->newest)
		add_block(to, 0);
	struct arena_block *oldest = from->newest;

	while (oldest->older)
		oldest = oldest->older;
	oldest->older = to->newest->older;
	to->newest->older = from->newest;
	from->newest = NULL;
}

static void free_blocks(struct arena_block *block)
{
	for (struct arena_block *older; block; block = older) {
		older = block->older;
		free(block);
	}
}

void arena_reset(struct arena *arena)
{
	if (!arena->newest)
		return;
	free_blocks(arena->newest->older);
	arena->newest->older = NULL;
	use_block(arena, arena->newest);
}

void arena_free(struct arena *arena)
{
	free_blocks(arena->newest);
	*arena = (struct arena){ 0 };
}
