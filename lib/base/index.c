#include "base/index.h"

#include <time.h>

#include "base/memory.h"

uint64_t index_seed;

/* The clock's nanoseconds and the stack's address are beyond what the author of a file knows. */
__attribute__((constructor)) static void choose_seed(void)
{
	struct timespec now = { 0 };

	clock_gettime(CLOCK_REALTIME, &now);
	index_seed = hash_pair(hash_pair((uint64_t)now.tv_nsec, (uintptr_t)&now), 0);
}

uint64_t hash_bytes(struct bytes b)
{
	uint64_t even = index_seed + b.len;
	uint64_t odd = ~index_seed;

	if (b.len < 16) {
		unsigned char padded[16] = { 0 };

		if (b.len)
			memcpy(padded, b.data, b.len);
		return hash_pair(hash_pair(even, load_le64(padded)), load_le64(padded + 8));
	}
	/* Two chains overlap in the processor. The last 16 bytes may repeat earlier ones. */
	for (size_t i = 0; i + 16 < b.len; i += 16) {
		even = hash_pair(even, load_le64(b.data + i));
		odd = hash_pair(odd, load_le64(b.data + i + 8));
	}
	even = hash_pair(even, load_le64(b.data + b.len - 16));
	odd = hash_pair(odd, load_le64(b.data + b.len - 8));
	return hash_pair(even, odd);
}

static void insert(struct index *index, struct index_slot slot)
{
	uint32_t mask = UINT32_MAX >> (32 - index->bits);
	uint32_t position = slot.tag >> (32 - index->bits);

	while (index->slots[position].tag)
		position = (position + 1) & mask;
	index->slots[position] = slot;
}

static bool can_hold(unsigned bits, size_t count)
{
	return (uint64_t)count * 8 <= (uint64_t)5 << bits;
}

void index_reserve(struct index *index, size_t count)
{
	struct index old = *index;

	if (old.slots && can_hold(old.bits, count))
		return;
	for (index->bits = 4; !can_hold(index->bits, count);)
		index->bits++;
	/* More items than ids can number count as running out of memory. */
	index->slots = allocate_zeroed(index->bits < 32 ? (size_t)1 << index->bits : SIZE_MAX,
				       sizeof *index->slots);

	size_t size = old.slots ? (size_t)1 << old.bits : 0;
	size_t gap = 0;

	/* Starting at a gap keeps equal hashes in their order, whatever the seed. */
	while (gap < size && old.slots[gap].tag)
		gap++;
	for (size_t i = gap; i < gap + size; i++)
		if (old.slots[i & (size - 1)].tag)
			insert(index, old.slots[i & (size - 1)]);
	free(old.slots);
}

void index_add(struct index *index, uint64_t hash, size_t id)
{
	index_reserve(index, ++index->count);
	insert(index, (struct index_slot){ index_tag(hash), (uint32_t)id });
}

struct index index_copy(const struct index *index)
{
	struct index copy = *index;
	size_t size = sizeof *index->slots << index->bits;

	if (index->slots)
		copy.slots = memcpy(allocate(1, size), index->slots, size);
	return copy;
}

void index_reset(struct index *index)
{
	if (!index->slots || (index->bits > 4 && can_hold(index->bits - 3, index->count))) {
		index_free(index);
		return;
	}
	memset(index->slots, 0, sizeof *index->slots << index->bits);
	index->count = 0;
}

void index_free(struct index *index)
{
	free(index->slots);
	*index = (struct index){ 0 };
}
