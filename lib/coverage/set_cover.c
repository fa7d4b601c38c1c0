#include "coverage/set_cover.h"

struct sparse_set sparse_set_of(const bitset *set)
{
	struct sparse_set sparse = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < set->count; i++)
		count += set->items[i] != 0;
	sparse.positions = allocate(count, sizeof *sparse.positions);
	sparse.words = allocate(count, sizeof *sparse.words);
	for (size_t i = 0; i < set->count; i++) {
		if (set->items[i]) {
			sparse.positions[sparse.count] = (uint32_t)i;
			sparse.words[sparse.count++] = set->items[i];
		}
	}
	return sparse;
}

void sparse_set_free(struct sparse_set *set)
{
	free(set->positions);
	free(set->words);
}

static uint64_t shared_word(const struct sparse_set *set, size_t i, const bitset *other)
{
	return set->words[i] & bitset_word(other, set->positions[i]);
}

/* How many numbers both have. */
static size_t sparse_set_shared(const struct sparse_set *set, const bitset *other)
{
	size_t count = 0;

	for (size_t i = 0; i < set->count; i++)
		count += (size_t)__builtin_popcountll(shared_word(set, i, other));
	return count;
}

struct candidate {
	size_t set;
	size_t gain; /* when it was last computed; it can only fall */
};

static bool is_better(struct candidate a, struct candidate b)
{
	return a.gain != b.gain ? a.gain > b.gain : a.set < b.set;
}

static void sift_down(struct candidate *heap, size_t count, size_t at)
{
	struct candidate moved = heap[at];

	for (size_t child; (child = 2 * at + 1) < count; at = child) {
		child += child + 1 < count && is_better(heap[child + 1], heap[child]);
		if (!is_better(heap[child], moved))
			break;
		heap[at] = heap[child];
	}
	heap[at] = moved;
}

/* Fill `order` with the sets that were taken, and return their number. */
static size_t take_greedily(const struct sparse_set *sets, size_t count, const bitset *wanted,
			    size_t *order)
{
	struct candidate *heap = allocate(count, sizeof *heap);
	bitset missing = { 0 };
	size_t taken = 0;

	ARRAY_APPEND(missing, wanted->items, wanted->count);
	for (size_t i = count; i-- > 0;) {
		heap[i] = (struct candidate){ i, sparse_set_shared(&sets[i], &missing) };
		sift_down(heap, count, i);
	}
	for (; count && heap->gain; sift_down(heap, count, 0)) {
		const struct sparse_set *set = &sets[heap->set];
		size_t gain = sparse_set_shared(set, &missing);

		if (gain == heap->gain) {
			order[taken++] = heap->set;
			for (size_t i = 0; i < set->count && set->positions[i] < missing.count; i++)
				missing.items[set->positions[i]] &= ~set->words[i];
			gain = 0;
		}
		heap->gain = gain;
	}
	free(missing.items);
	free(heap);
	return taken;
}

/* Change the number of holders of each wanted member, and return the least that results. */
static uint32_t change_holders(uint32_t *holders, const struct sparse_set *set,
			       const bitset *wanted, int change)
{
	uint32_t least = UINT32_MAX;

	for (size_t i = 0; i < set->count; i++) {
		for (uint64_t bits = shared_word(set, i, wanted); bits; bits &= bits - 1) {
			uint32_t *held = &holders[(size_t)set->positions[i] * 64 +
						  (size_t)__builtin_ctzll(bits)];

			*held += (uint32_t)change;
			least = *held < least ? *held : least;
		}
	}
	return least;
}

void choose_cover(const struct sparse_set *sets, size_t count, const bitset *wanted, bool *chosen)
{
	size_t *order = allocate(count, sizeof *order);
	size_t taken = take_greedily(sets, count, wanted, order);
	uint32_t *holders = allocate_zeroed(wanted->count, 64 * sizeof *holders);

	for (size_t i = 0; i < taken; i++)
		change_holders(holders, &sets[order[i]], wanted, 1);
	for (size_t i = taken; i-- > 0;) {
		chosen[order[i]] = change_holders(holders, &sets[order[i]], wanted, -1) == 0;
		if (chosen[order[i]])
			change_holders(holders, &sets[order[i]], wanted, 1);
	}
	free(holders);
	free(order);
}
