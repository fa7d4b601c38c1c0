#include "format/instr/indexed_merge.h"

#include <stdatomic.h>

#include "base/threads.h"
#include "format/instr/indexed_read.h"
#include "profile/adder.h"

enum { SLICE_BUCKETS = 1024 };

struct merge {
	struct indexed_file *files;
	const struct weighted_input *inputs;
	size_t count;
	struct profile *profile;
	bool is_first; /* to add counters to the profile, so that nearly all functions are new there */
	size_t period; /* the fewest buckets of any file; larger tables repeat the slices */
	atomic_size_t next_slice;
	atomic_size_t *items; /* found in each file */
	atomic_bool failed;
};

struct worker {
	struct merge *all;
	struct profile *slice;
	struct table_window window;
	struct report report;
};

static int add_from_file(struct worker *w, size_t number, size_t slice)
{
	const struct indexed_file *file = &w->all->files[number];
	struct input in = *file->in;
	struct sink *adder = adder_open(w->slice, w->all->inputs[number].weight);
	int status = 0;

	in.report = &w->report;
	in.mapping = bytes_of(NULL, 0);
	w->report.input = &in;
	for (size_t bucket = slice * SLICE_BUCKETS;
	     bucket < file->table.bucket_count && status == 0; bucket += w->all->period) {
		struct table_reader walk;

		if (table_open_window(&walk, &file->table, &in, bucket, SLICE_BUCKETS, &w->window) <
			    0 ||
		    indexed_read_functions(file, &walk, false, adder) < 0)
			status = -1;
		else
			atomic_fetch_add(&w->all->items[number],
					 (size_t)(UINT64_MAX - walk.items_left));
	}
	adder_close(adder);
	w->report.input = NULL;
	return status;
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

static bool add_slice(struct worker *w, size_t slice)
{
	for (size_t i = 0; i < w->all->count; i++)
		if (add_from_file(w, i, slice) < 0)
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
			    .report = { .warn = give_up, .context = context } };
	struct merge *all = w.all;

	for (size_t slice;
	     !all->failed && (slice = all->next_slice++) < all->period / SLICE_BUCKETS;)
		if (!add_slice(&w, slice))
			all->failed = true;
	profile_free(w.slice);
	table_window_free(&w.window);
}

/* Add all but the functions. */
static bool start_file(struct merge *all, struct indexed_file *file, struct weighted_input input)
{
	if (indexed_open(file, input.in) < 0 || file->spelling == SPELLING_OLD || file->has_heap ||
	    file->lacks_cutoffs || file->table.bucket_count < SLICE_BUCKETS ||
	    indexed_read_sections(file, NULL) < 0)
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
