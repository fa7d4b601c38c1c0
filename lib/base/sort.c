/*
 * Multikey quicksort on cached words: items are partitioned on a few bytes at a time, which
 * lie beside their pointers, so each string is fetched once for each level, not once for each
 * comparison.
 */
#include "base/sort.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/threads.h"

enum { WORD_BYTES = 7, FEW = 12, AHEAD = 16, WORTH_THREADS = 1 << 14, RANGES_PER_THREAD = 8 };

/* Items that agree in their first `depth` bytes. */
struct range {
	struct sort_item *items;
	size_t count, depth;
	bool loaded; /* their words are those at `depth` */
};

typedef ARRAY(struct range) range_stack;

/* Seven bytes, then how many remain (at most 8), so that a prefix sorts first. */
static uint64_t word_at(const struct sort_item *item, size_t depth)
{
	size_t left = item->len - depth;
	unsigned char padded[8] = { 0 };

	if (left > WORD_BYTES)
		return (load_be64(item->text + depth) & ~(uint64_t)0xff) | (WORD_BYTES + 1);
	if (left)
		memcpy(padded, item->text + depth, left);
	return load_be64(padded) | left;
}

static bool text_continues(uint64_t word)
{
	return (word & 0xff) > WORD_BYTES;
}

/* Load the words at the first depth where they differ. Returns false if there is none. */
static bool load_words(struct range *r)
{
	for (;; r->depth += WORD_BYTES) {
		uint64_t first = word_at(&r->items[0], r->depth);
		uint64_t differences = 0;

		for (size_t i = 0; i < r->count; i++) {
			if (i + AHEAD < r->count)
				memory_prefetch(r->items[i + AHEAD].text + r->depth);
			r->items[i].word = word_at(&r->items[i], r->depth);
			differences |= r->items[i].word ^ first;
		}
		if (differences || !text_continues(first))
			return differences != 0;
	}
}

static void push(range_stack *todo, struct range r)
{
	if (r.count > 1)
		ARRAY_PUSH(*todo, r);
}

/* Schedule items with equal words for sorting on what follows. */
static void push_deeper(range_stack *todo, struct sort_item *items, size_t count, size_t depth)
{
	if (text_continues(items[0].word))
		push(todo, (struct range){ items, count, depth + WORD_BYTES, false });
}

static void sort_few(struct range r, range_stack *todo)
{
	for (size_t i = 1; i < r.count; i++) {
		struct sort_item moved = r.items[i];
		size_t j = i;

		for (; j > 0 && r.items[j - 1].word > moved.word; j--)
			r.items[j] = r.items[j - 1];
		r.items[j] = moved;
	}
	for (size_t start = 0, end = 0; start < r.count; start = end) {
		while (end < r.count && r.items[end].word == r.items[start].word)
			end++;
		push_deeper(todo, r.items + start, end - start, r.depth);
	}
}

static uint64_t choose_pivot(const struct range *r)
{
	uint64_t a = r->items[r->count / 5].word;
	uint64_t b = r->items[r->count / 2].word;
	uint64_t c = r->items[r->count - r->count / 3].word;

	if ((a < b) != (a < c))
		return a;
	return (b < a) != (b < c) ? b : c;
}

/* Move the items with words below `limit` to the front, without branching on them. */
static size_t partition(struct sort_item *items, size_t count, uint64_t limit)
{
	size_t below = 0;

	for (size_t i = 0; i < count; i++) {
		struct sort_item item = items[i];

		items[i] = items[below];
		items[below] = item;
		below += item.word < limit;
	}
	return below;
}

/* Split a range, and push the parts that are left to sort. */
static void split(struct range r, range_stack *todo)
{
	if (!r.loaded && !load_words(&r))
		return;
	if (r.count <= FEW) {
		sort_few(r, todo);
		return;
	}
	uint64_t pivot = choose_pivot(&r);
	size_t less = partition(r.items, r.count, pivot);
	size_t equal = partition(r.items + less, r.count - less, pivot + 1);

	push(todo, (struct range){ r.items + less + equal, r.count - less - equal, r.depth, true });
	push(todo, (struct range){ r.items, less, r.depth, true });
	push_deeper(todo, r.items + less, equal, r.depth);
}

static void sort_range(size_t i, void *ranges)
{
	range_stack todo = { 0 };

	for (push(&todo, ((struct range *)ranges)[i]); todo.count;)
		split(todo.items[--todo.count], &todo);
	free(todo.items);
}

/* Ranges that are split at the same time, each into its own list. */
struct round {
	range_stack ranges;
	range_stack *parts;
};

static void split_range(size_t i, void *context)
{
	struct round *round = context;

	split(round->ranges.items[i], &round->parts[i]);
}

/* Split each of the large ranges once. Parts of at most `few` items go to `small`. */
static void split_large(range_stack *large, range_stack *small, size_t few, unsigned threads)
{
	struct round round = { *large, allocate_zeroed(large->count, sizeof *round.parts) };

	share_out(round.ranges.count, threads, split_range, &round);
	*large = (range_stack){ 0 };
	for (range_stack *parts = round.parts; parts < round.parts + round.ranges.count; parts++) {
		for (size_t i = 0; i < parts->count; i++)
			push(parts->items[i].count > few ? large : small, parts->items[i]);
		free(parts->items);
	}
	free(round.parts);
	free(round.ranges.items);
}

void sort_strings(struct sort_item *items, size_t count, unsigned threads)
{
	struct range all = { items, count, 0, false };
	range_stack large = { 0 }, small = { 0 };

	if (count < WORTH_THREADS || threads < 2) {
		sort_range(0, &all);
		return;
	}
	size_t few = (size_t)max_u64(count / threads / RANGES_PER_THREAD, WORTH_THREADS);

	for (push(&large, all); large.count;)
		split_large(&large, &small, few, threads);
	share_out(small.count, threads, sort_range, small.items);
	free(small.items);
}

void partition_strings(struct sort_item *items, size_t count, const size_t *cuts, size_t cut_count)
{
	range_stack todo = { 0 };

	for (push(&todo, (struct range){ items, count, 0, false }); todo.count;) {
		struct range r = todo.items[--todo.count];
		size_t start = (size_t)(r.items - items);
		size_t i = 0;

		while (i < cut_count && (cuts[i] <= start || cuts[i] >= start + r.count))
			i++;
		if (i < cut_count)
			split(r, &todo);
	}
	free(todo.items);
}

void sort_numbers(uint64_t *numbers, size_t count)
{
	uint64_t *spare = allocate(count, sizeof *spare);
	uint64_t *from = numbers;
	uint64_t varying = 0;

	for (size_t i = 1; i < count; i++)
		varying |= numbers[i] ^ numbers[0];
	for (unsigned shift = 0; shift < 64; shift += 8) {
		size_t starts[257] = { 0 };
		uint64_t *to = from == numbers ? spare : numbers;

		if (!(varying >> shift & 255))
			continue;
		for (size_t i = 0; i < count; i++)
			starts[(from[i] >> shift & 255) + 1]++;
		for (size_t digit = 1; digit < 256; digit++)
			starts[digit] += starts[digit - 1];
		for (size_t i = 0; i < count; i++)
			to[starts[from[i] >> shift & 255]++] = from[i];
		from = to;
	}
	if (from != numbers)
		memcpy(numbers, from, count * sizeof *numbers);
	free(spare);
}
