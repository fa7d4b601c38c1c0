#include "driver/profile_file.h"

#include <sys/stat.h>

#include "base/number.h"
#include "driver/line_threads.h"
#include "format/instr/raw.h"
#include "format/instr/raw_layout.h"
#include "model/meter.h"
#include "profile/adder.h"

bool is_large_file(const char *path)
{
	enum { SMALLEST_FILE = 256 << 10 };
	struct stat status;

	return !is_standard_input(path) && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
	       status.st_size >= SMALLEST_FILE;
}

int profile_file_open(struct profile_file *file, const char *path, enum damage_policy policy,
		      struct report *report)
{
	file->format = NULL;
	file->policy = policy == DAMAGED_AS_LLVM ? DAMAGED_SKIP : policy;
	if (input_open(&file->in, path, report) < 0)
		return -1;
	report->input = &file->in;
	file->in.salvage = policy == DAMAGED_SALVAGE;
	if ((!file->refuses_compressed && unwrap_input(&file->in) < 0) ||
	    detect_format(&file->in, &file->format) < 0)
		return -1;
	file->stray = suspect_stray(&file->in, file->format);
	if (policy == DAMAGED_AS_LLVM &&
	    (file->format == &raw_format || file->format == &proftext_format)) {
		file->policy = DAMAGED_SALVAGE;
		file->in.salvage = true;
	}
	return 0;
}

void profile_file_close(struct profile_file *file)
{
	file->in.report->input = NULL;
	input_close(&file->in);
}

void profile_file_free(struct profile_file *file)
{
	input_free(&file->in);
}

static bool needs_trial(const struct profile_file *file)
{
	return file->policy == DAMAGED_SKIP && !file->format->checks_first && !file->needs_no_trial;
}

/* A mapped file that shrinks ends the run, unless it is raw. Other runs must outlive damage. */
static int load(struct profile_file *file)
{
	/* Smaller files fit in the cache, and are faster to read. */
	enum { SMALLEST_MAPPING = 1 << 20 };

	if (file->format == &lines_format && !needs_trial(file))
		return 0;
	file->in.may_shrink = file->format == &raw_format && file->policy != DAMAGED_FAIL;
	return !file->format->is_text && (file->policy == DAMAGED_FAIL || file->in.may_shrink)
		       ? input_map_all(&file->in, SMALLEST_MAPPING)
		       : input_read_all(&file->in);
}

/* Decompression earns only so much, or its limit and the meter's would multiply. */
static uint64_t metered_size(const struct input *in)
{
	enum { MOST_CREDIT = 64 };
	uint64_t size = input_bytes(in).len;

	return in->compressor ? min_u64(size, saturating_multiply(in->stored_size, MOST_CREDIT))
			      : size;
}

static int read_metered(struct profile_file *file, struct reading reading)
{
	const struct format *format = file->format;

	file->size = format == &lines_format ? 0 : metered_size(&file->in);
	file->hashes = 0;
	if (!reading.sink)
		return format->read(&reading);
	struct meter m = meter(reading.sink, file->in.name, file->size);

	/* A reader that checks first cannot take back what it has given. */
	if (!format->checks_first || file->policy == DAMAGED_FAIL)
		m.failure = FAILURE_DAMAGE;
	reading.meter = &m;
	bool shares_lines = format == &lines_format && reading.own_threads > 1 &&
			    is_adder(reading.sink) && !file->in.salvage;

	if (!shares_lines)
		reading.sink = &m.sink;
	int status = shares_lines ? add_lines_on_threads(&reading, &m) : format->read(&reading);

	file->size = m.size;
	file->hashes = m.hashes;
	return status;
}

/* Read the file for its damage alone, without its warnings. */
static int try_reading(struct profile_file *file, struct reading reading)
{
	struct report *report = file->in.report;
	struct report quiet = { 0 };
	struct sink nowhere = null_sink();

	reading.sink = &nowhere;
	file->in.report = &quiet;
	read_metered(file, reading);
	file->in.report = report;
	report_failure(report, quiet.failure, "%s", quiet.message);
	input_rewind(&file->in);
	return input_status(&file->in);
}

static int read_records(struct profile_file *file, struct reading reading)
{
	int status = read_metered(file, reading);

	if (!file->in.mapping.data || file->in.may_shrink)
		return status;
	return input_check_unchanged(&file->in) < 0 ? -1 : status;
}

static void read_sorted(struct profile_file *file, struct reading reading, unsigned threads)
{
	struct profile *sum = profile_new(false, NULL);
	struct sink *sink = reading.sink;

	reading.sink = adder_open(sum, 1);
	int status = read_records(file, reading);

	adder_close(reading.sink);
	file->in.line = 0;
	if (input_may_continue(&file->in, status) && profile_finish(sum, file->in.report) == 0)
		profile_walk(sum, threads, sink, file->in.report);
	profile_free(sum);
}

/* Lines are not held back for a match that decides nothing: their reader meets the ids. */
static bool is_ruled_out(struct profile_file *file)
{
	struct build_match *builds = file->builds;
	bool is_lines = file->format == &lines_format;

	if (!builds || (is_lines && !builds->decides))
		return false;
	if (is_lines && input_read_all(&file->in) < 0)
		return true;
	match_build_ids(builds, file->format, &file->in);
	return is_unwanted_build(builds);
}

int profile_file_read(struct profile_file *file, struct reading reading, unsigned threads)
{
	const struct format *format = file->format;
	struct raw_cache cache;

	file->size = file->hashes = 0;
	if (load(file) < 0)
		return -1;
	if (is_ruled_out(file))
		return input_status(&file->in);
	raw_cache_init(&cache);
	reading.in = &file->in;
	reading.ids = file->builds && !file->builds->decides ? &file->builds->sink : NULL;
	reading.cache = reading.cache ? reading.cache : &cache;
	if (!reading.largest_raw_count)
		reading.largest_raw_count = LARGEST_RAW_COUNT;
	if (format->family == FAMILY_SAMPLES && reading.sink && !reading.sink->put_samples)
		read_sorted(file, reading, threads);
	else if (!needs_trial(file) || try_reading(file, reading) == 0)
		read_records(file, reading);
	raw_cache_free(&cache);
	if (file->stray && file->in.report->failure == FAILURE_DAMAGE)
		return refuse_stray(&file->in, file->stray);
	return input_status(&file->in);
}
