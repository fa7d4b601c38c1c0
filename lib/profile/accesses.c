#include "profile/accesses.h"

void accesses_add(struct access_store *store, struct name_table *names, const struct record *record)
{
	struct frame *lines =
		arena_copy(&store->arena, record->frames, record->frame_count * sizeof *lines);
	struct record copy = *record;

	name_table_keep(names, &record->name);
	if (name_has_text(&record->name))
		copy.name.text = arena_keep(&store->arena, record->name.text);
	for (size_t i = 0; i < record->frame_count; i++)
		lines[i].name.text = arena_keep(&store->arena, lines[i].name.text);
	copy.frames = lines;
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

static int compare_source_lines(const void *left, const void *right)
{
	const struct frame *a = left;
	const struct frame *b = right;
	int order = name_compare(&a->name, &b->name);

	return order ? order : COMPARE(a->line, b->line);
}

static struct record combine(const struct record *records, size_t count, struct arena *arena,
			     bool *overflowed)
{
	struct record sum = records[0];
	frame_list lines = { 0 };

	sum.count = sum.frame_count = 0;
	for (size_t i = 0; i < count; i++) {
		*overflowed |= add_overflows(&sum.count, records[i].count);
		ARRAY_APPEND(lines, records[i].frames, records[i].frame_count);
	}
	ARRAY_SORT(lines, compare_source_lines);
	for (size_t i = 0; i < lines.count; i++)
		if (!i ||
		    compare_source_lines(&lines.items[sum.frame_count - 1], &lines.items[i]) != 0)
			lines.items[sum.frame_count++] = lines.items[i];
	sum.frames = arena_copy(arena, lines.items, sum.frame_count * sizeof *lines.items);
	free(lines.items);
	return sum;
}

bool accesses_finish(struct access_store *store)
{
	struct record *records = store->records.items;
	size_t kept = 0;
	bool overflowed = false;

	ARRAY_SORT(store->records, compare_records);
	for (size_t first = 0, end = 0; first < store->records.count; first = end) {
		while (end < store->records.count &&
		       compare_records(&records[first], &records[end]) == 0)
			end++;
		records[kept++] = combine(records + first, end - first, &store->arena, &overflowed);
	}
	store->records.count = kept;
	return overflowed;
}

static int compare_symbols(const void *symbol, const void *record)
{
	return name_compare(symbol, &((const struct record *)record)->name);
}

/* Any record of a symbol or, for NO_NAME, of a literal; or null. */
static const struct record *find(const struct access_store *store, const struct name_table *names,
				 name_id name)
{
	static const struct name none;

	if (!store->records.count || (name != NO_NAME && !name_has_text(name_at(names, name))))
		return NULL;
	return bsearch(name == NO_NAME ? &none : name_at(names, name), store->records.items,
		       store->records.count, sizeof(struct record), compare_symbols);
}

bool accesses_have(const struct access_store *store, const struct name_table *names, name_id name)
{
	return find(store, names, name) != NULL;
}

int accesses_walk(const struct access_store *store, const struct name_table *names, name_id name,
		  struct sink *sink, struct report *report)
{
	const struct record *first = find(store, names, name);
	const struct record *end = store->records.items + store->records.count;

	while (first > store->records.items && compare_symbols(&first->name, first - 1) == 0)
		first--;
	for (const struct record *r = first; r < end && compare_symbols(&first->name, r) == 0; r++)
		if (sink_put(sink, r, report) < 0)
			return -1;
	return 0;
}

void accesses_free(struct access_store *store)
{
	free(store->records.items);
	arena_free(&store->arena);
	*store = (struct access_store){ 0 };
}
