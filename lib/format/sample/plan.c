#include "format/sample/plan.h"

#include "base/sort.h"
#include "base/threads.h"
#include "format/sample/context.h"

struct name_search {
	const struct sample_plan *plan;
	atomic_bool *used; /* by id */
};

/* Threads can share the memory as long as they only read it. */
static void mark(atomic_bool *used)
{
	if (!atomic_load_explicit(used, memory_order_relaxed))
		atomic_store_explicit(used, true, memory_order_relaxed);
}

static void mark_names(size_t share, void *context)
{
	const struct sample_plan *plan = ((struct name_search *)context)->plan;
	atomic_bool *used = ((struct name_search *)context)->used;
	/* Entries without a name to write mark a spare place, which is faster than a branch. */
	size_t spare = name_table_size(profile_names(plan->profile));
	unsigned unwritten = plan->flags & SAMPLE_VTABLE ? ENTRY_LINE : ENTRY_VCALL;

	EACH_IN_SHARE (i, share, plan->view.tops.count) {
		const struct sample_top *top = &plan->view.tops.items[i];

		if (!(plan->flags & SAMPLE_CS) || has_context_table(plan))
			mark(&used[top->key.name]);
		for (size_t j = 0; has_context_table(plan) && j < top->key.depth; j++)
			mark(&used[top->key.callers[j].name]);
		if (i + 1 < plan->view.tops.count)
			prefetch_top(top + 1);
		for (const struct sample_entry *entry = top->tree + NODE_ENTRIES;
		     entry < top->tree + top->tree->size; entry = next_entry(entry))
			mark(&used[min_u64(entry->kind == unwritten ? NO_NAME : entry->name,
					   spare)]);
	}
}

static atomic_bool *find_used_names(const struct sample_plan *plan)
{
	struct name_search search = {
		plan, allocate_zeroed(name_table_size(profile_names(plan->profile)) + 1,
				      sizeof *search.used)
	};

	share_out(shares_of(plan->view.tops.count), plan->view.threads, mark_names, &search);
	return search.used;
}

/* Without a table of their own, contexts are spelled out as names, with ids after the real ones. */
static size_t list_texts(struct sample_plan *plan, const atomic_bool *used, struct sort_item *items)
{
	const struct name_table *names = profile_names(plan->profile);
	struct buffer text = { 0 };
	size_t count = 0;

	for (name_id id = 0; id < name_table_size(names); id++)
		if (used[id] && name_has_text(name_at(names, id)))
			items[count++] = sort_item(name_at(names, id)->text, id);
	for (size_t i = 0;
	     plan->flags & SAMPLE_CS && !has_context_table(plan) && i < plan->view.tops.count;
	     i++) {
		text.len = 0;
		put_context(&text, plan->view.tops.items[i].key, names);
		items[count++] = sort_item(arena_keep(&plan->arena, buffer_bytes(&text)),
					   name_table_size(names) + i);
	}
	buffer_free(&text);
	return count;
}

static void number_names(struct sample_plan *plan)
{
	const struct name_table *names = profile_names(plan->profile);
	size_t ids = name_table_size(names) + plan->view.tops.count;
	struct sort_item *items = allocate(ids, sizeof *items);
	atomic_bool *used = find_used_names(plan);
	size_t count = list_texts(plan, used, items);
	ARRAY(uint64_t) hashes = { 0 };

	plan->name_numbers = allocate_zeroed(ids, sizeof *plan->name_numbers);
	sort_strings(items, count, plan->target.options->threads);
	for (size_t i = 0; i < count; i++) {
		plan->name_numbers[items[i].id] = (uint32_t)i;
		ARRAY_PUSH(plan->names, items[i].id < name_table_size(names)
						? *name_at(names, items[i].id)
						: name_of(bytes_of(items[i].text, items[i].len)));
	}
	for (name_id id = 0; id < name_table_size(names); id++)
		if (used[id] && !name_has_text(name_at(names, id)))
			ARRAY_PUSH(hashes, name_at(names, id)->hash);
	sort_numbers(hashes.items, hashes.count);
	for (size_t i = 0; i < hashes.count; i++) {
		struct name name = name_of_hash(hashes.items[i]);

		plan->name_numbers[name_table_find(names, &name)] = (uint32_t)plan->names.count;
		ARRAY_PUSH(plan->names, name);
	}
	free(hashes.items);
	free(used);
	free(items);
}

/* Contexts sort frame by frame on name and location, as do their numbers spelled high byte first. */
static void number_contexts(struct sample_plan *plan)
{
	struct sort_item *items = allocate(plan->functions.count, sizeof *items);
	struct buffer text = { 0 };

	for (size_t i = 0; i < plan->functions.count; i++) {
		struct sample_key key = plan->functions.items[i].top->key;

		text.len = 0;
		for (size_t j = 0; j < key.depth; j++) {
			put_le32(&text, swap32(plan->name_numbers[key.callers[j].name]));
			put_le64(&text, swap64(key.callers[j].location));
		}
		put_le32(&text, swap32(plan->name_numbers[key.name]));
		items[i] = sort_item(arena_keep(&plan->arena, buffer_bytes(&text)), i);
	}
	sort_strings(items, plan->functions.count, plan->target.options->threads);
	for (size_t i = 0; i < plan->functions.count; i++)
		plan->functions.items[items[i].id].key = (uint32_t)i;
	buffer_free(&text);
	free(items);
}

/* By falling total, and then by key. Spelled high byte first, these sort as strings do. */
static void sort_functions(struct sample_plan *plan)
{
	enum { KEY_SIZE = 12 };
	uint32_t reverse = release_has(plan->target.release, WITH_CURRENT_LAYOUT) ? 0 : UINT32_MAX;
	size_t count = plan->functions.count;
	struct planned *unsorted = allocate(count, sizeof *unsorted);
	struct sort_item *items = allocate(count, sizeof *items);
	unsigned char *keys = allocate(count, KEY_SIZE);

	for (size_t i = 0; i < count; i++) {
		unsigned char *key = keys + i * KEY_SIZE;

		unsorted[i] = plan->functions.items[i];
		store_le64(key, swap64(~unsorted[i].top->tree->count));
		store_le32(key + 8, swap32(unsorted[i].key ^ reverse));
		items[i] = sort_item(bytes_of(key, KEY_SIZE), i);
	}
	sort_strings(items, count, plan->target.options->threads);
	for (size_t i = 0; i < count; i++)
		plan->functions.items[i] = unsorted[items[i].id];
	free(keys);
	free(items);
	free(unsorted);
}

void order_plan(struct sample_plan *plan)
{
	size_t spelled = name_table_size(profile_names(plan->profile));

	number_names(plan);
	for (size_t i = 0; i < plan->view.tops.count; i++) {
		const struct sample_top *top = &plan->view.tops.items[i];
		size_t id = plan->flags & SAMPLE_CS ? spelled + i : top->key.name;

		ARRAY_PUSH(plan->functions, (struct planned){ top, plan->name_numbers[id] });
	}
	if (has_context_table(plan))
		number_contexts(plan);
	sort_functions(plan);
}

void shorten_plan(struct sample_plan *plan, size_t count)
{
	struct sample_top *kept = allocate(count, sizeof *kept);

	for (size_t i = 0; i < count; i++)
		kept[i] = *plan->functions.items[i].top;
	plan->view.tops.count = plan->functions.count = plan->names.count = 0;
	ARRAY_APPEND(plan->view.tops, kept, count);
	free(kept);
	free(plan->name_numbers);
	arena_reset(&plan->arena);
	order_plan(plan);
}

void plan_free(struct sample_plan *plan)
{
	sample_view_free(&plan->view);
	free(plan->names.items);
	free(plan->name_numbers);
	free(plan->functions.items);
	arena_free(&plan->arena);
}
