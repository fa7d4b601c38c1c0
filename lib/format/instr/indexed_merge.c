#include "format/instr/indexed_merge.h"

#include <stdatomic.h>

#include "base/threads.h"
#include "format/instr/indexed_slice.h"
#include "profile/adder.h"
#include "profile/parts.h"

struct merge {
	struct indexed_file *files;
	const struct weighted_input *inputs;
	size_t count;
	struct profile *profile;
	bool is_first; /* to add counters to the profile, so that nearly all functions are new there */
	size_t period; /* as in struct slice_reader */
	atomic_size_t next_slice;
	atomic_size_t *items; /* found in each file */
	atomic_bool failed;
};

struct worker {
	struct merge *all;
	struct profile *slice;
	struct slice_reader reader;
};

static bool add_from_file(struct worker *w, size_t number)
{
	struct sink *adder = adder_open(w->slice, w->all->inputs[number].weight);
	bool is_sound = indexed_read_slice(&w->all->files[number], &w->reader, adder,
					   &w->all->items[number]);

	adder_close(adder);
	return is_sound;
}

/* Equal names were compared as they were added, so each is hashed only once. */
static bool names_match_hashes(const struct name_table *names)
{
	struct bytes texts[NAME_BATCH];
	uint64_t hashes[NAME_BATCH];

	for (size_t first = 0; first < name_table_size(names); first += NAME_BATCH) {
		const struct name *batch = name_at(names, (name_id)first);
		size_t count = (size_t)min_u64(NAME_BATCH, name_table_size(names) - first);

		for (size_t i = 0; i < count; i++)
			texts[i] = batch[i].text;
		md5_hash_many(texts, count, hashes);
		for (size_t i = 0; i < count; i++)
			if (hashes[i] != batch[i].hash)
				return false;
	}
	return true;
}

static bool add_slice(struct worker *w)
{
	for (size_t i = 0; i < w->all->count; i++)
		if (!add_from_file(w, i))
			return false;
	if (!names_match_hashes(profile_names(w->slice)))
		return false;
	profile_add_part(w->all->profile, w->slice, w->all->is_first);
	return true;
}

/* Warnings are left to the reader of whole files, which gives them in order. */
static void give_up(void *context, const struct warning *warning)
{
	(void)warning;
	((struct merge *)context)->failed = true;
}

static void add_slices(void *context)
{
	struct worker w = { .all = context,
			    .slice = profile_new(false, NULL),
			    .reader.report = { .warn = give_up, .context = context } };
	struct merge *all = w.all;

	w.reader.period = all->period;
	while (!all->failed && (w.reader.slice = all->next_slice++) < all->period / SLICE_BUCKETS)
		if (!add_slice(&w))
			all->failed = true;
	profile_free(w.slice);
	table_window_free(&w.reader.window);
}

/* Add all but the functions. */
static bool start_file(struct merge *all, struct indexed_file *file, struct weighted_input input)
{
	if (!indexed_open_sliced(file, input.in))
		return false;
	struct sink *adder = adder_open(all->profile, input.weight);

	indexed_read_sections(file, adder);
	adder_close(adder);
	input_release(input.in);
	profile_expect_names(all->profile, (size_t)file->table.items_left);
	all->period = (size_t)min_u64(all->period, file->table.bucket_count);
	return true;
}

bool indexed_merge(const struct weighted_input *inputs, size_t count, struct profile *profile,
		   unsigned threads)
{
	struct merge all = {
		.inputs = inputs, .count = count, .profile = profile, .period = SIZE_MAX
	};

	all.is_first = !profile_has(profile, FAMILY_COUNTERS);
	all.files = allocate_zeroed(count, sizeof *all.files);
	all.items = allocate_zeroed(count, sizeof *all.items);
	for (size_t i = 0; i < count && !all.failed; i++)
		all.failed = !start_file(&all, &all.files[i], inputs[i]);
	if (!all.failed)
		run_on_threads(threads, add_slices, &all);
	for (size_t i = 0; i < count; i++) {
		all.failed |= all.items[i] != all.files[i].table.items_left;
		indexed_close(&all.files[i]);
	}
	free(all.files);
	free((void *)all.items);
	return !all.failed;
}
