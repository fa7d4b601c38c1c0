#include "collect/scan.h"

#include <errno.h>

#include "base/threads.h"
#include "collect/activity.h"
#include "driver/other_builds.h"
#include "format/instr/raw.h"
#include "format/instr/raw_file.h"
#include "format/strays.h"

/* After so many seconds without a write, a cut file is worth a warning. */
enum { PATIENCE = 60 };

struct scan {
	const struct inputs *inputs;
	run_list all;
	atomic_size_t next;
	struct raw_cache cache;
};

/* Loading finds all damage, and is cheaper than reading the records. */
static void check_counters(struct found_run *run, const struct reading *reading)
{
	struct input_pos pos = { reading->in->number, run->name, 0 };
	struct raw_file raw;

	int status = raw_file_load(&raw, reading, reading->cache);

	for (size_t i = 0; status == 0 && i < raw.modules.count; i++) {
		const struct raw_part *part = &raw.modules.items[i].part;

		if (raw.modules.items[i].layout->count)
			kinds_note_func(&run->kinds, &part->traits, &pos);
		if (cursor_left(&part->bitmaps))
			run->kinds.bitmap_eras |= version_bitmap_era(part->traits.source_version);
	}
	if (status == 0)
		raw_warn_of_losses(&raw);
	raw_file_free(&raw);
}

static void check_records(struct found_run *run, struct profile_file *file,
			  const struct reading *reading)
{
	if (file->format == &raw_format)
		check_counters(run, reading);
	else
		profile_file_read(file, *reading, 1);
}

/* Fails if the run is of another build, and the user has said not to take such runs. */
static int check_build(const struct inputs *inputs, struct found_run *run,
		       const struct profile_file *file)
{
	struct build_match match;
	struct buffer text = { 0 };

	if (!start_build_match(&match, inputs) || !match.decides)
		return 0;
	match_build_ids(&match, file->format, &file->in);
	if (!is_unwanted_build(&match))
		return 0;
	put_other_build(&text, run->name, &match);
	report_failure(file->in.report, FAILURE_DAMAGE, "%s", buffer_string(&text));
	buffer_free(&text);
	run->stops_all = inputs->options.other_builds == OTHER_BUILDS_FAIL;
	return -1;
}

static void check_content(struct scan *scan, size_t number, struct profile_file *file,
			  struct report *report)
{
	struct found_run *run = &scan->all.items[number];
	struct sink nowhere = null_sink();
	struct reading reading = { .in = &file->in,
				   .sink = &nowhere,
				   .programs = scan->inputs->programs,
				   .cache = &scan->cache,
				   .largest_raw_count = LARGEST_RAW_COUNT };

	if (profile_file_open(file, run->name, DAMAGED_SKIP, report) == 0) {
		file->in.number = number + 1; /* the total comes first */
		if (file->stray && file->format == &lines_format)
			refuse_stray(&file->in, file->stray);
		else if (file->format != &raw_format && file->format != &heap_raw_format)
			report_failure(report, FAILURE_DAMAGE, "%s: not a raw profile", run->name);
		else if (input_read_all(&file->in) == 0 &&
			 check_build(scan->inputs, run, file) == 0)
			check_records(run, file, &reading);
	}
	profile_file_close(file);
}

/* A run that cannot give all its counts must not be deleted: with another -b, it may. */
static void object_to_loss(void *report, const struct warning *warning)
{
	if (warning->kind == WARNING_PLAIN)
		report_failure(report, FAILURE_DAMAGE, "%s", warning->text);
}

static void examine(struct scan *scan, size_t number, struct profile_file *file)
{
	struct found_run *run = &scan->all.items[number];
	struct report report = { .warn = object_to_loss, .context = &report };

	if (lstat(run->path, &run->file) < 0 || !S_ISREG(run->file.st_mode) ||
	    run->file.st_size == 0)
		return;
	enum writers writers = writers_of(run->path);

	if (writers == WRITERS_SOME)
		return;
	run->may_have_writers = writers == WRITERS_UNKNOWN;
	check_content(scan, number, file, &report);
	if (run->file.st_nlink > 1)
		report_failure(&report, FAILURE_DAMAGE,
			       "%s: has another hard link, by which it could be counted again",
			       run->name);
	run->is_finished = !report.failure;
	bool may_grow = reports_truncation(&report) && time(NULL) - run->file.st_mtime < PATIENCE;

	if (report.failure && !may_grow && is_unchanged(run->path, &run->file) &&
	    writers_of(run->path) != WRITERS_SOME)
		run->objection = duplicate_string(report.message);
}

static void examine_all(void *context)
{
	struct scan *scan = context;
	struct profile_file file = { 0 };

	for (size_t number; (number = scan->next++) < scan->all.count;)
		examine(scan, number, &file);
	profile_file_free(&file);
}

static int compare_runs(const void *left, const void *right)
{
	return strcmp(((const struct found_run *)left)->path,
		      ((const struct found_run *)right)->path);
}

/* Each file once, even if the directories overlap. */
static void list_files(const struct sources *sources, run_list *all, struct report *report)
{
	size_t kept = 0;

	for (size_t i = 0; i < sources->list.count; i++) {
		const char *name = sources->list.items[i].path;
		char *path = realpath(name, NULL);

		if (path)
			ARRAY_PUSH(*all, (struct found_run){ .name = name, .path = path });
		else if (errno != ENOENT)
			report_warning(report, "%s: %s; left in place", name, strerror(errno));
	}
	ARRAY_SORT(*all, compare_runs);
	for (size_t i = 0; i < all->count; i++) {
		if (kept && compare_runs(&all->items[kept - 1], &all->items[i]) == 0)
			free(all->items[i].path);
		else
			all->items[kept++] = all->items[i];
	}
	all->count = kept;
}

static bool admit_kinds(struct kinds *kinds, const struct found_run *run, struct report *report)
{
	struct report clash = { 0 };
	struct kinds both = { 0 };

	kinds_add(&both, kinds);
	kinds_add(&both, &run->kinds);
	if (kinds_check(&both, &clash) == 0)
		kinds_add(kinds, &run->kinds);
	else
		report_warning(report, "%s; %s is left in place", clash.message, run->name);
	kinds_free(&both);
	return !clash.failure;
}

void scan_runs(const struct inputs *inputs, struct kinds *kinds, run_list *runs,
	       struct report *report)
{
	struct scan scan = { .inputs = inputs };
	struct keyset mapped = { 0 };
	uint64_t threads = min_u64(inputs->options.threads, system_spare_files());

	list_files(&inputs->sources, &scan.all, report);
	if (scan.all.count == 0)
		return;
	raw_cache_init(&scan.cache);
	run_on_threads((size_t)min_u64(threads, scan.all.count), examine_all, &scan);
	raw_cache_free(&scan.cache);
	/* Only now, since a program maps its file before it closes it. */
	find_mapped_files(&mapped);
	for (size_t i = 0; i < scan.all.count; i++) {
		struct found_run *run = &scan.all.items[i];

		if (is_mapped(&mapped, run->path, &run->file))
			run->is_finished = false;
		else if (run->objection && run->stops_all)
			report_failure(report, FAILURE_FATAL, "%s", run->objection);
		else if (run->objection)
			report_warning(report, "%s; left in place", run->objection);
		if (run->is_finished && admit_kinds(kinds, run, report))
			ARRAY_PUSH(*runs, *run);
		else
			free(run->path);
		free(run->objection);
		kinds_free(&run->kinds);
	}
	keyset_free(&mapped);
	free(scan.all.items);
}

void run_list_free(run_list *runs)
{
	for (size_t i = 0; i < runs->count; i++)
		free(runs->items[i].path);
	free(runs->items);
}
