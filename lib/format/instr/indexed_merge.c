/*
 * Indexed files keep their functions in the order of their hashes. So the same slice of each is
 * added up in a profile small enough for the cache, and only the sum goes to the shared one.
 */
#include <stdatomic.h>

#include "base/md5.h"
#include "base/threads.h"
#include "format/instr/indexed_file.h"

enum { SLICE_BUCKETS = 1024 };

struct together {
	struct indexed_file *files;
	size_t count, first_input;
	struct profile *profile;
	size_t period; /* the fewest buckets of any file; larger tables repeat the slices */
	atomic_size_t next_slice;
	atomic_size_t *items; /* found in each file */
	atomic_bool failed;
};

struct worker {
	struct together *all;
	struct profile slice;
	struct table_window window;
	struct report report;
};

static int add_from_file(struct worker *w, size_t number, size_t slice)
{
	const struct indexed_file *file = &w->all->files[number];
	struct input in = *file->in;
	struct profile_adder adder = profile_adder(&w->slice, &in, 0);

	in.report = &w->report;
	in.mapping = bytes_of(NULL, 0);
	for (size_t bucket = slice * SLICE_BUCKETS; bucket < file->table.bucket_count;
	     bucket += w->all->period) {
		struct table_reader walk;

		if (table_open_window(&walk, &file->table, &in, bucket, SLICE_BUCKETS, &w->window) <
			    0 ||
		    indexed_add_functions(file, &walk, &adder, false) < 0)
			return -1;
		atomic_fetch_add(&w->all->items[number], (size_t)(UINT64_MAX - walk.items_left));
	}
	return 0;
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
	profile_reset(&w->slice);
	for (size_t i = 0; i < w->all->count; i++)
		if (add_from_file(w, i, slice) < 0)
			return false;
	if (!names_match_hashes(&w->slice.names))
		return false;
	profile_add_counters(w->all->profile, &w->slice);
	return true;
}

static void add_slices(void *context)
{
	struct worker w = { .all = context };
	struct together *all = w.all;

	profile_init(&w.slice);
	for (size_t slice;
	     !all->failed && (slice = all->next_slice++) < all->period / SLICE_BUCKETS;)
		if (!add_slice(&w, slice))
			all->failed = true;
	profile_free(&w.slice);
	table_window_free(&w.window);
}

/* All but the functions. */
static bool start_file(struct together *all, size_t number, struct input *in)
{
	struct indexed_file *file = &all->files[number];
	struct profile_adder adder = profile_adder(all->profile, in, all->first_input + number);

	if (indexed_open(file, in) < 0 || file->old_spelling || file->has_heap ||
	    file->lacks_cutoffs || file->table.bucket_count < SLICE_BUCKETS ||
	    indexed_read_sections(file, NULL) < 0)
		return false;
	struct input_pos place = adder_lock(&adder);

	if (file->table.items_left)
		kinds_note_func(&all->profile->kinds, &file->traits, &place);
	indexed_read_sections(file, &adder.sink);
	index_reserve(&all->profile->names.by_hash, (size_t)file->table.items_left);
	adder_unlock(&adder);
	input_release(in);
	all->period = (size_t)min_u64(all->period, file->table.bucket_count);
	return true;
}

bool indexed_add_together(struct input *ins, size_t count, size_t first_input,
			  struct profile *profile, unsigned threads)
{
	struct together all = { allocate_zeroed(count, sizeof *all.files),
				count,
				first_input,
				profile,
				SIZE_MAX,
				.items = allocate_zeroed(count, sizeof *all.items) };

	for (size_t i = 0; i < count && !all.failed; i++)
		all.failed = !start_file(&all, i, &ins[i]);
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
