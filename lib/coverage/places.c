#include "coverage/places.h"

enum { SHORT_LIST = 12 };

static inline bool is_before(const struct place *a, const struct place *b)
{
	if (a->major != b->major)
		return a->major < b->major;
	return a->minor != b->minor ? a->minor < b->minor : a->rank < b->rank;
}

static void insertion_sort(struct place *items, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		struct place item = items[i];
		size_t to = i;

		for (; to && is_before(&item, &items[to - 1]); to--)
			items[to] = items[to - 1];
		items[to] = item;
	}
}

/* `spare` can hold half of the items. */
static void merge_sort(struct place *items, size_t count, struct place *spare)
{
	size_t half = count / 2;

	if (count <= SHORT_LIST) {
		insertion_sort(items, count);
		return;
	}
	merge_sort(items, half, spare);
	merge_sort(items + half, count - half, spare);
	if (!is_before(&items[half], &items[half - 1]))
		return;
	memcpy(spare, items, half * sizeof *items);
	for (size_t left = 0, right = half, to = 0; left < half; to++)
		if (right < count && is_before(&items[right], &spare[left]))
			items[to] = items[right++];
		else
			items[to] = spare[left++];
}

void sort_places(place_list *list)
{
	ARRAY_RESERVE(*list, list->count + list->count / 2 + 1);
	merge_sort(list->items, list->count, list->items + list->count);
}
