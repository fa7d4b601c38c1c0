#include "driver/read.h"

#include <stdatomic.h>

#include "base/system.h"
#include "base/threads.h"
#include "driver/input_log.h"
#include "driver/other_builds.h"
#include "format/instr/indexed_merge.h"
#include "format/instr/raw_layout.h"
#include "model/meter.h"
#include "model/namer.h"
#include "model/scale.h"
#include "profile/adder.h"

/* One run over the inputs, shared by its threads. It has a sink or a profile. */
struct run {
	const struct inputs *inputs;
	struct sink *sink;
	struct profile *profile;
	input_user *use; /* if given, the profile holds one input at a time */
	void *context;
	bool is_hopeful;  /* the first damage ends it, and its profile is then discarded */
	unsigned readers; /* how many inputs are read at once */
	atomic_uint idle_threads;
	struct input_log log;
	struct build_tally builds;
	struct raw_cache cache, slot_cache;
	atomic_size_t kilobytes, hashes; /* of the inputs of a sum; see struct meter */
};

static bool watches_programs(const struct inputs *inputs)
{
	return inputs->use && inputs->programs->list.count;
}

static unsigned threads_of_each(const struct run *run)
{
	return 1 + (run->inputs->options.threads - 1) / run->readers;
}

/* A sum applies weights and the programs' names itself; a stream needs a sink for each. */
static void read_file(struct run *run, struct profile_file *file, uint64_t weight)
{
	const struct inputs *inputs = run->inputs;
	struct reading reading = { .programs = inputs->programs,
				   .cache = &run->cache,
				   .threads = inputs->options.threads,
				   .own_threads = threads_of_each(run),
				   .idle_threads = &run->idle_threads,
				   .needs_whole_runs = inputs->options.damaged == DAMAGED_AS_LLVM,
				   .needs_heap_records = inputs->options.needs_heap_records };

	if (run->profile) {
		reading.sink = adder_open(run->profile, weight);
		reading.slot_cache = &run->slot_cache;
		reading.failure_discards = file->policy == DAMAGED_FAIL;
		profile_file_read(file, reading, 1);
		adder_close(reading.sink);
		run->kilobytes += (size_t)(file->size / 1024 + 1);
		run->hashes += (size_t)file->hashes;
		return;
	}
	struct scaler weighed = scaler((struct fraction){ weight, 1 }, run->sink);
	struct namer named = namer(&inputs->program_names, weight == 1 ? run->sink : &weighed.sink);

	reading.sink = name_table_size(named.names) ? &named.sink : named.next;
	struct use_watcher watcher = use_watcher(inputs->use, reading.sink);

	if (watches_programs(inputs))
		reading.sink = &watcher.sink;
	profile_file_read(file, reading, inputs->options.threads);
	arena_free(&watcher.scratch);
	arena_free(&weighed.scratch);
	arena_free(&named.scratch);
}

static struct profile *new_sum(const struct inputs *inputs)
{
	struct profile *sum = profile_new(inputs->options.sums_heap, &inputs->program_names);

	profile_use_threads(sum, inputs->options.threads);
	return sum;
}

/*
 * A sum spells out names that its inputs gave by hash. It is measured if its longest name could
 * take it past the limit, unless programs gave names.
 */
static int meter_sum(const struct run *run, size_t unmetered, struct report *report)
{
	const struct name_table *names = profile_names(run->profile);
	uint64_t size = (uint64_t)run->kilobytes * 1024;
	uint64_t hashes = run->hashes;
	uint64_t longest = 0;
	struct stat status;

	for (size_t i = 0; i < unmetered; i++) {
		if (stat(run->inputs->sources.list.items[i].path, &status) < 0)
			continue;
		size += (uint64_t)status.st_size;
		hashes += (uint64_t)status.st_size / 8; /* a hash takes at least that */
	}
	for (name_id id = 0; hashes && id < name_table_size(names); id++)
		longest = max_u64(longest, name_at(names, id)->text.len);
	if (saturating_multiply(longest, hashes) <= meter_allowance(size) ||
	    name_table_size(&run->inputs->program_names))
		return 0;
	struct sink nowhere = { .put = null_sink().put, .put_samples = null_sink().put_samples };
	struct meter m = meter(&nowhere, "the sum of the inputs", size);

	return profile_walk(run->profile, 1, &m.sink, report);
}

static int finish_sum(struct run *run, size_t unmetered, struct report *report)
{
	if (profile_finish(run->profile, report) < 0 || meter_sum(run, unmetered, report) < 0)
		return -1;
	/* A profile that has kept its functions has no new names. */
	if (watches_programs(run->inputs) && !run->slot_cache.wants_all_slots)
		program_use_meet_all(run->inputs->use, profile_names(run->profile));
	kinds_warn_of_bytes(profile_kinds(run->profile), report);
	profile_warn_of_versions(run->profile, report);
	return 0;
}

static void renew_sum(struct run *run)
{
	profile_free(run->profile);
	run->profile = new_sum(run->inputs);
	if (run->inputs->options.mixes_bytes)
		profile_mix_bytes(run->profile);
}

/* The functions of the last input stay in the profile if this one has exactly the same. */
static void read_alone(struct run *run, struct profile_file *file, uint64_t weight)
{
	struct raw_cache *slots = &run->slot_cache;
	struct report *report = file->in.report;

	run->kilobytes = run->hashes = 0;
	slots->wants_all_slots =
		file->format == &raw_format && slots->filled && profile_clear(run->profile);
	if (slots->wants_all_slots)
		read_file(run, file, weight);
	if (!slots->wants_all_slots || slots->has_refused) {
		if (slots->has_refused && report->failure == FAILURE_DAMAGE)
			report->failure = FAILURE_NONE;
		if (file->builds)
			start_build_match(file->builds, run->inputs);
		raw_cache_drop_slots(slots);
		renew_sum(run);
		read_file(run, file, weight);
	}
	if (!report->failure || file->policy == DAMAGED_SALVAGE)
		finish_sum(run, 0, report);
}

static void use_alone(struct run *run, size_t number)
{
	enum input_result result = run->log.statuses[number].result;

	if ((result == INPUT_READ || result == INPUT_SALVAGED) &&
	    run->use(run->profile, number, run->context, run->log.report) < 0)
		input_log_fail(&run->log, number);
}

static void read_files(void *context)
{
	struct run *run = context;
	struct profile_file file = { .needs_no_trial = run->is_hopeful };
	struct report report;

	for (size_t span = NO_SPAN, number; input_log_start(&run->log, &span, &number, &report);) {
		struct source source = run->inputs->sources.list.items[number];
		struct build_match match;

		file.builds = start_build_match(&match, run->inputs);
		if (profile_file_open(&file, source.path, run->inputs->options.damaged, &report) ==
		    0) {
			file.in.number = number;
			(run->use ? read_alone : read_file)(run, &file, source.weight);
		}
		profile_file_close(&file);
		if (run->is_hopeful && report.failure)
			report.failure = FAILURE_FATAL;
		if (!report.failure || file.policy == DAMAGED_SALVAGE)
			build_tally_add(&run->builds, number, &match);
		input_log_end(&run->log, number, &report, &file);
		if (run->use)
			use_alone(run, number);
	}
	run->idle_threads += threads_of_each(run);
	profile_file_free(&file);
}

static void read_on_threads(struct run *run, size_t threads)
{
	run->readers = (unsigned)max_u64(threads, 1);
	run->idle_threads = 0;
	raw_cache_init(&run->cache);
	raw_cache_init(&run->slot_cache);
	run_on_threads(threads, read_files, run);
	raw_cache_free(&run->cache);
	raw_cache_free(&run->slot_cache);
}

/* The first `done` inputs have been read already. */
static int read_inputs(struct run *run, size_t done, size_t threads, struct report *report)
{
	input_log_init(&run->log, run->inputs, done, report);
	read_on_threads(run, threads);
	if (!run->log.failed)
		build_tally_note(&run->builds, run->inputs, report);
	return input_log_close(&run->log);
}

int stream_inputs(const struct inputs *inputs, struct sink *sink, struct report *report)
{
	return read_inputs(&(struct run){ .inputs = inputs, .sink = sink }, 0, 1, report);
}

static bool admits_build(struct run *run, const struct profile_file *file, size_t number)
{
	struct build_match match;

	if (start_build_match(&match, run->inputs))
		match_build_ids(&match, file->format, &file->in);
	build_tally_add(&run->builds, number, &match);
	return !is_unwanted_build(&match);
}

static bool open_large_indexed(struct run *run, struct profile_file *file, size_t number,
			       struct report *report)
{
	const char *path = run->inputs->sources.list.items[number].path;

	if (!is_large_file(path))
		return false;
	file->refuses_compressed = true;
	if (profile_file_open(file, path, DAMAGED_FAIL, report) == 0 &&
	    file->format == &indexed_format && input_map_all(&file->in, 0) == 0 &&
	    admits_build(run, file, number))
		return true;
	profile_file_close(file);
	profile_file_free(file);
	return false;
}

/*
 * Add the first inputs by indexed_merge, as long as they are large indexed files, and count them in
 * *done. This reports nothing. If it returns false, a part of them has been added.
 */
static bool add_leading_indexed(struct run *run, size_t *done)
{
	enum { MOST_AT_ONCE = 16 };
	const struct inputs *inputs = run->inputs;
	const struct source *sources = inputs->sources.list.items;
	bool is_sound = true;

	for (size_t count = MOST_AT_ONCE; is_sound && count == MOST_AT_ONCE; *done += count) {
		struct profile_file files[MOST_AT_ONCE] = { 0 };
		struct weighted_input weighted[MOST_AT_ONCE];
		struct report quiet = { 0 };

		for (count = 0;
		     count < MOST_AT_ONCE && *done + count < inputs->sources.list.count &&
		     open_large_indexed(run, &files[count], *done + count, &quiet);
		     count++) {
			files[count].in.number = *done + count;
			weighted[count] = (struct weighted_input){ &files[count].in,
								   sources[*done + count].weight };
		}
		is_sound = !count ||
			   indexed_merge(weighted, count, run->profile, inputs->options.threads);
		for (size_t i = 0; i < count; i++) {
			is_sound &= input_check_unchanged(&files[i].in) == 0;
			profile_file_close(&files[i]);
			profile_file_free(&files[i]);
		}
	}
	return is_sound;
}

/* Is it a large file that would be read twice to be sure that it need not be skipped? */
static bool is_costly_to_try(const char *path, enum damage_policy policy)
{
	struct profile_file file = { .refuses_compressed = true };
	struct report quiet = { 0 };

	if ((policy != DAMAGED_SKIP && policy != DAMAGED_AS_LLVM) || !is_large_file(path))
		return false;
	bool is_costly =
		profile_file_open(&file, path, policy, &quiet) == 0 && !file.format->checks_first;

	profile_file_close(&file);
	profile_file_free(&file);
	return is_costly;
}

/*
 * Add the first inputs in one pass, as long as they are costly to try, and count them in *done.
 * Unless all are then taken, this reports nothing and returns false, with a part of them added.
 */
static bool add_leading_untried(struct run *run, size_t threads, size_t *done,
				struct report *report)
{
	const struct inputs *all = run->inputs;
	struct inputs leading = *all;
	struct report quiet = { 0 };
	size_t count = 0;

	while (count < all->sources.list.count &&
	       is_costly_to_try(all->sources.list.items[count].path, all->options.damaged))
		count++;
	if (count == 0)
		return true;
	leading.sources.list.count = *done = count;
	leading.done = NULL;
	run->inputs = &leading;
	run->is_hopeful = true;
	input_log_init(&run->log, &leading, 0, &quiet);
	read_on_threads(run, (size_t)min_u64(threads, count));
	bool are_taken = run->log.results[INPUT_READ] == count;

	if (are_taken)
		input_log_repeat_warnings(&run->log, report);
	input_log_close(&run->log);
	run->is_hopeful = false;
	run->inputs = all;
	return are_taken;
}

struct profile *merge_inputs(const struct inputs *inputs, struct report *report)
{
	struct run run = { .inputs = inputs, .profile = new_sum(inputs) };
	uint64_t threads = min_u64(inputs->options.threads, system_spare_files());
	size_t indexed = 0;
	bool is_sound = add_leading_indexed(&run, &indexed);
	size_t done = indexed;

	if (inputs->options.mixes_bytes)
		profile_mix_bytes(run.profile);
	if (!is_sound || (!indexed && !add_leading_untried(&run, (size_t)threads, &done, report))) {
		run = (struct run){ .inputs = inputs, .profile = run.profile };
		renew_sum(&run);
		done = indexed = 0;
	}
	if (read_inputs(&run, done, (size_t)min_u64(threads, inputs->sources.list.count), report) <
		    0 ||
	    finish_sum(&run, indexed, report) < 0) {
		profile_free(run.profile);
		return NULL;
	}
	return run.profile;
}

int each_input(const struct inputs *inputs, input_user *use, void *context, struct report *report)
{
	struct run run = { .inputs = inputs, .use = use, .context = context };
	int status = read_inputs(&run, 0, 1, report);

	profile_free(run.profile);
	return status;
}
