#include "driver/slices.h"

#include "base/threads.h"
#include "format/instr/indexed_slice.h"
#include "model/counter_batch.h"
#include "profile/adder.h"

struct sliced_file {
	struct profile_file opened;
	struct indexed_file indexed;
	atomic_size_t items; /* found so far */
};

struct slicing {
	struct sliced_file files[MOST_SLICED_FILES];
	size_t count;
	size_t period; /* as in struct slice_reader */
	slice_user *use;
	void *context;
	atomic_size_t next_group;
	atomic_bool failed;
};

struct slice {
	struct slicing *all;
	struct profile *sums[MOST_SLICED_FILES];
	struct slice_reader reader;
};

bool slice_read(struct slice *slice, size_t file, struct sink *sink)
{
	struct sliced_file *from = &slice->all->files[file];

	return indexed_read_slice(&from->indexed, &slice->reader, sink, &from->items);
}

/* Reading or finishing may turn "file:f" into "file;f", which belongs in another slice. */
static bool has_old_spellings(const struct slice *slice, const struct profile *sum)
{
	const struct name_table *names = profile_names(sum);
	bool may_join = kinds_have_level(profile_kinds(sum), FLAG_IR);

	for (name_id id = 0; id < name_table_size(names); id++) {
		const struct name *name = name_at(names, id);

		if ((name->hash & (slice->all->period - 1)) / SLICE_BUCKETS !=
			    slice->reader.slice ||
		    !name_has_text(name) || (may_join && looks_like_old_static(name->text)))
			return true;
	}
	return false;
}

static int put_without_values(struct sink *sink, const struct counter_batch *batch,
			      struct report *report)
{
	for (size_t i = 0; i < batch->count; i++)
		batch->funcs[i].value_count = 0;
	return sink_put_counters(((struct relay *)sink)->next, batch, report);
}

static bool add_up_file(struct slice *slice, size_t file, struct profile *sum)
{
	profile_reset(sum);
	struct sink *adder = adder_open(sum, 1);
	struct relay relay = { { .put_counters = put_without_values,
				 .resolves_hashes = true,
				 .trusts_version = adder->trusts_version },
			       adder };
	bool is_sound = slice_read(slice, file, &relay.sink);

	adder_close(adder);
	if (!is_sound || has_old_spellings(slice, sum) ||
	    profile_finish(sum, &slice->reader.report) < 0)
		return false;
	kinds_warn_of_bytes(profile_kinds(sum), &slice->reader.report);
	profile_warn_of_versions(sum, &slice->reader.report);
	return true;
}

bool slice_add_up(struct slice *slice, const struct profile *sums[])
{
	for (size_t i = 0; i < slice->all->count; i++) {
		if (!slice->sums[i]) {
			slice->sums[i] = profile_new(false, NULL);
			profile_keep_spellings(slice->sums[i]);
		}
		sums[i] = slice->sums[i];
		if (!add_up_file(slice, i, slice->sums[i]) ||
		    (i && kinds_check_pair(profile_kinds(sums[0]), profile_kinds(sums[i]),
					   &slice->reader.report) < 0))
			return false;
	}
	return true;
}

static void give_up(void *context, const struct warning *warning)
{
	(void)warning;
	((struct slicing *)context)->failed = true;
}

static void use_groups(void *context)
{
	struct slicing *all = context;
	struct slice slice = { .all = all,
			       .reader = { .period = all->period,
					   .checks_names = true,
					   .report = { .warn = give_up, .context = all } } };
	size_t count = all->period / SLICE_BUCKETS;

	for (size_t group; (group = all->next_group++) < SLICE_GROUPS;)
		for (slice.reader.slice = group * count / SLICE_GROUPS;
		     slice.reader.slice < (group + 1) * count / SLICE_GROUPS && !all->failed;
		     slice.reader.slice++)
			if (!all->use(&slice, group, all->context))
				all->failed = true;
	for (size_t i = 0; i < all->count; i++)
		profile_free(slice.sums[i]);
	table_window_free(&slice.reader.window);
}

static bool open_file(struct sliced_file *file, const char *path, struct report *report)
{
	struct input *in = &file->opened.in;

	file->opened.refuses_compressed = true;
	if (profile_file_open(&file->opened, path, DAMAGED_FAIL, report) < 0 ||
	    file->opened.format != &indexed_format || input_map_all(in, 0) < 0 ||
	    !indexed_open_sliced(&file->indexed, in))
		return false;
	input_release(in);
	return true;
}

bool read_in_slices(const char *const paths[], size_t count, unsigned threads, slice_user *use,
		    void *context)
{
	struct slicing all = { .period = SIZE_MAX, .use = use, .context = context };
	struct report quiet = { .warn = give_up, .context = &all };

	for (size_t i = 0; i < count; i++)
		if (!is_large_file(paths[i]))
			return false;
	for (; all.count < count && !all.failed; all.count++) {
		struct sliced_file *file = &all.files[all.count];

		if (!open_file(file, paths[all.count], &quiet))
			all.failed = true;
		all.period = (size_t)min_u64(all.period, file->indexed.table.bucket_count);
	}
	if (!all.failed)
		run_on_threads((size_t)min_u64(threads, all.period / SLICE_BUCKETS), use_groups,
			       &all);
	for (struct sliced_file *file = all.files; file < all.files + all.count; file++) {
		all.failed = all.failed || file->items != file->indexed.table.items_left ||
			     input_check_unchanged(&file->opened.in) < 0;
		indexed_close(&file->indexed);
		profile_file_close(&file->opened);
		profile_file_free(&file->opened);
	}
	return !all.failed;
}

bool cli_read_in_slices(struct cli *cli, slice_user *use, void *context)
{
	const struct inputs *inputs = &cli->inputs;
	const struct sources *sides[MOST_SLICED_FILES] = { &inputs->sources, &cli->second };
	size_t count = cli->tool->takes_pair ? 2 : 1;
	const char *paths[MOST_SLICED_FILES];

	if ((inputs->programs && inputs->programs->list.count) ||
	    inputs->options.other_builds != OTHER_BUILDS_TAKE ||
	    cli->demangler.style != NAMES_MANGLED)
		return false;
	for (size_t i = 0; i < count; i++) {
		if (sides[i]->list.count != 1 || sides[i]->list.items[0].weight != 1)
			return false;
		paths[i] = sides[i]->list.items[0].path;
	}
	if (!read_in_slices(paths, count, inputs->options.threads, use, context))
		return false;
	if (inputs->done)
		*inputs->done += count;
	return true;
}
