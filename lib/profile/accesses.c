#include "profile/accesses.h"

void accesses_add(struct access_store *store, const struct record *record)
{
	struct frame *places =
		arena_copy(&store->arena, record->frames, record->frame_count * sizeof *places);
	struct record copy = *record;

	if (name_has_text(&record->name))
		copy.name.text = arena_keep(&store->arena, record->name.text);
	for (size_t i = 0; i < record->frame_count; i++)
		places[i].name.text = arena_keep(&store->arena, places[i].name.text);
	copy.frames = places;
	ARRAY_PUSH(store->records, copy);
}

static int compare_records(const void *left, const void *right)
{
	const struct record *a = left;
	const struct record *b = right;
	int order = name_compare(&a->name, &b->name);

	if (order)
		return order;
	return a->type != b->type ? COMPARE(a->type, b->type) : COMPARE(a->hash, b->hash);
}

static int compare_places(const void *left, const void *right)
{
	const struct frame *a = left;
	const struct frame *b = right;
	int order = name_compare(&a->name, &b->name);

	return order ? order : COMPARE(a->line, b->line);
}

static struct record combine(const struct record *records, size_t count, struct arena *arena)
{
	struct record sum = records[0];
	frame_list places = { 0 };

	sum.count = sum.frame_count = 0;
	for (size_t i = 0; i < count; i++) {
		sum.count = saturating_add(sum.count, records[i].count);
		ARRAY_APPEND(places, records[i].frames, records[i].frame_count);
	}
	ARRAY_SORT(places, compare_places);
	for (size_t i = 0; i < places.count; i++)
		if (!i || compare_places(&places.items[sum.frame_count - 1], &places.items[i]) != 0)
			places.items[sum.frame_count++] = places.items[i];
	sum.frames = arena_copy(arena, places.items, sum.frame_count * sizeof *places.items);
	free(places.items);
	return sum;
}

void accesses_finish(struct access_store *store)
{
	struct record *records = store->records.items;
	size_t kept = 0;

	ARRAY_SORT(store->records, compare_records);
	for (size_t first = 0, end = 0; first < store->records.count; first = end) {
		while (end < store->records.count &&
		       compare_records(&records[first], &records[end]) == 0)
			end++;
		records[kept++] = combine(records + first, end - first, &store->arena);
	}
	store->records.count = kept;
}

size_t accesses_of(const struct access_store *store, const struct name *symbol,
		   const struct record **first)
{
	const struct record *records = store->records.items;
	size_t low = 0;
	size_t count = 0;

	for (size_t high = store->records.count; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (name_compare(&records[middle].name, symbol) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	while (low + count < store->records.count &&
	       name_compare(&records[low + count].name, symbol) == 0)
		count++;
	*first = count ? records + low : NULL;
	return count;
}

void accesses_free(struct access_store *store)
{
	free(store->records.items);
	arena_free(&store->arena);
	*store = (struct access_store){ 0 };
}
