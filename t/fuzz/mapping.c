/* The reader of coverage mappings, and all that trusts what it gives: MC/DC, counts and lcov. */
#include "coverage/coverage.h"
#include "coverage/lcov.h"
#include "coverage/mapping_read.h"
#include "coverage/mcdc.h"
#include "object/kinds.h"
#include "profile/adder.h"

/* NOLINTNEXTLINE(misc-use-internal-linkage): libFuzzer calls it */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Longer sources are valid, but only slow the search. */
enum { LONGEST_SOURCE = 2000 };

static bool is_earlier(counter_ref ref, uint32_t expression)
{
	return tag_of(ref) < TAG_SUBTRACT || index_of(ref) < expression;
}

/* Abort if a promise of mapping.h is broken. Returns the function's last line. */
static uint32_t check_function(const struct function_mapping *f)
{
	uint32_t last_line = 0;

	for (uint32_t i = 0; i < f->expression_count; i++)
		if (!is_earlier(f->expressions[i].left, i) ||
		    !is_earlier(f->expressions[i].right, i))
			abort();
	for (uint32_t i = 0; i < f->region_count; i++) {
		const struct region *r = &f->regions[i];

		if (r->file_id >= f->path_count || r->end.line < r->start.line ||
		    !is_earlier(r->counter, f->expression_count) ||
		    !is_earlier(r->false_counter, f->expression_count))
			abort();
		if (r->end.line > last_line)
			last_line = r->end.line;
	}
	return last_line;
}

static void put_all_files(const struct mappings *mappings, const struct profile *profile)
{
	struct coverage *coverage = coverage_new(mappings);
	struct file_coverage file = { 0 };
	struct coverage_match match;
	struct report report = { 0 };
	struct buffer out = { 0 };

	if (coverage_count(coverage, profile, &match, &report) == 0)
		for (size_t i = 0; i < coverage_file_count(coverage); i++, out.len = 0) {
			coverage_of_file(coverage, i, WANT_ONLY_RUN - 1, &file);
			put_lcov(&out, &file);
		}
	buffer_free(&out);
	file_coverage_free(&file);
	coverage_free(coverage);
}

static void use_mappings(const struct mappings *mappings, struct bytes bitmap)
{
	static const uint64_t counters[64] = { 9, 4, 0, 7, 1, 0, UINT32_MAX, 2, 3, 1, 0, 5 };
	struct profile *profile = profile_new(false, NULL);
	struct sink *adder = adder_open(profile, 1);
	condition_results results = { 0 };
	struct report report = { 0 };
	bool is_short = true;

	for (size_t i = 0; i < mappings->functions.count; i++, results.count = 0) {
		const struct function_mapping *f = &mappings->functions.items[i];
		struct record record = { .type = RECORD_FUNC,
					 .name = f->name,
					 .hash = f->hash,
					 .counters = counters,
					 .counter_count = COUNT_OF(counters) };

		is_short &= check_function(f) < LONGEST_SOURCE;
		mcdc_evaluate(f, bitmap, false, &results);
		mcdc_evaluate(f, bitmap, true, &results);
		sink_put(adder, &record, &report);
	}
	adder_close(adder);
	if (is_short && profile_finish(profile, &report) == 0)
		put_all_files(mappings, profile);
	profile_free(profile);
	free(results.items);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct report report = { 0 };
	struct mappings mappings = { 0 };
	struct object object = { .in = { .name = "input",
					 .report = &report,
					 .fd = -1,
					 .mapping = bytes_of(data, size) } };
	bool has_mapping = object_read(&object) == 0 && object.covmaps.count;

	if (has_mapping && mappings_add(&mappings, &object, &report) == 0)
		use_mappings(&mappings, bytes_of(data, size));
	else if (has_mapping && !report.message[0])
		abort();
	mappings_free(&mappings);
	object.in.mapping = bytes_of(NULL, 0); /* it is libFuzzer's to release */
	object_close(&object);
	return has_mapping ? 0 : -1;
}
