/* Counting again gives what counting afresh does; huge mappings take little time and memory. */
#include <stdio.h>

#include "coverage/coverage.h"
#include "coverage/lcov.h"
#include "coverage/mapping_read.h"
#include "profile/adder.h"
#include "random.h"

enum { FUNCTIONS = 12, DEPTH = 100000, ALL_PARTS = (1 << PARTS) - 1 };
enum { FIRST = TAG_COUNTER, SECOND = 4 | TAG_COUNTER };

static int failures;

static void check(bool holds, const char *what)
{
	if (!holds)
		printf("%s\n", what);
	failures += !holds;
}

/* The function's name is the hash 1 + its number, and it has `files` file ids. */
static struct region *add_function(struct mappings *mappings, const char *path, uint32_t files,
				   uint32_t regions)
{
	struct name name = name_of(bytes_of_string(path));
	name_id *paths = arena_allocate(&mappings->arena, files * sizeof *paths);
	struct region *added = arena_zeroed(&mappings->arena, regions * sizeof *added);
	struct function_mapping function = { name_of_hash(mappings->functions.count + 1),
					     .paths = paths,
					     .regions = added,
					     .path_count = files,
					     .region_count = regions,
					     .counter_count = 2 };

	for (uint32_t i = 0; i < files; i++)
		paths[i] = name_table_add(&mappings->paths, &name);
	ARRAY_PUSH(mappings->functions, function);
	return added;
}

static struct region region_of(enum region_kind kind, uint32_t file_id, uint32_t first,
			       uint32_t last)
{
	return (struct region){ { first, 1 }, { last, 9 }, file_id, kind, FIRST, SECOND, { 0 } };
}

/* With `at_random`, some functions are absent, some idle, and some have another hash. */
static struct profile *profile_of(size_t functions, bool at_random)
{
	struct profile *profile = profile_new(false, NULL);
	struct sink *adder = adder_open(profile, 1);
	struct input in = { .name = "made" };
	struct report report = { .input = &in };

	for (size_t id = 0; id < functions; id++) {
		uint64_t counters[2] = { 3, 2 };
		struct record record = { RECORD_FUNC, name_of_hash(id + 1), .counters = counters,
					 .counter_count = 2 };

		if (at_random) {
			counters[0] = next_random() % 2;
			counters[1] = next_random() % 3;
			record.hash = next_random() % 2;
		}
		if (!at_random || next_random() % 4)
			check(sink_put(adder, &record, &report) == 0, report.message);
	}
	adder_close(adder);
	check(profile_finish(profile, &report) == 0, report.message);
	return profile;
}

static void put_all(struct buffer *out, struct coverage *coverage, const struct profile *profile)
{
	struct report report = { 0 };
	struct coverage_match match;
	struct file_coverage file = { 0 };

	check(coverage_count(coverage, profile, &match, &report) == 0, report.message);
	for (size_t i = 0; i < coverage_file_count(coverage); i++) {
		coverage_of_file(coverage, i, ALL_PARTS | WANT_SUMMARY, &file);
		put_lcov(out, &file);
	}
	file_coverage_free(&file);
}

static void count_again(void)
{
	struct mappings mappings = { 0 };

	for (uint32_t id = 0; id < FUNCTIONS; id++) {
		struct region *regions = add_function(&mappings, id % 3 ? "b.c" : "a.c", 1, 2);

		regions[0] = region_of(REGION_CODE, 0, id + 1, id + 4);
		regions[1] = region_of(REGION_BRANCH, 0, id / 2 + 2, id + 2);
		if (id % 4 == 3) {
			struct function_mapping *function = &mappings.functions.items[id];

			function->regions = function[-1].regions;
			function->paths = function[-1].paths;
		}
	}
	struct coverage *used = coverage_new(&mappings);

	for (int round = 0; round < 300; round++) {
		struct coverage *fresh = coverage_new(&mappings);
		struct profile *profile = profile_of(FUNCTIONS, true);
		struct buffer first = { 0 };
		struct buffer again = { 0 };

		put_all(&first, fresh, profile);
		put_all(&again, used, profile);
		check(bytes_equal(buffer_bytes(&first), buffer_bytes(&again)),
		      "an earlier profile left a trace");
		buffer_free(&first);
		buffer_free(&again);
		coverage_free(fresh);
		profile_free(profile);
	}
	coverage_free(used);
	mappings_free(&mappings);
}

/* Count the only function, and free the mappings. Returns false if it is refused. */
static bool count_one(struct mappings *mappings, struct tally summary[PARTS], size_t *branches)
{
	struct coverage *coverage = coverage_new(mappings);
	struct profile *profile = profile_of(1, false);
	struct report report = { 0 };
	struct coverage_match match;
	struct file_coverage file = { 0 };
	bool is_taken = coverage_count(coverage, profile, &match, &report) == 0;

	if (is_taken)
		coverage_of_file(coverage, 0, ALL_PARTS | WANT_SUMMARY, &file);
	memcpy(summary, file.summary, sizeof file.summary);
	*branches = file.branches.count;
	file_coverage_free(&file);
	coverage_free(coverage);
	profile_free(profile);
	mappings_free(mappings);
	return is_taken;
}

static void count_extremes(void)
{
	struct mappings mappings = { 0 };
	struct tally summary[PARTS];
	size_t branches;
	struct region *regions = add_function(&mappings, "blocks.c", 1, DEPTH);

	for (uint32_t i = 0; i < DEPTH; i++)
		regions[i] = region_of(REGION_CODE, 0, i + 1, 2 * DEPTH - i);
	check(count_one(&mappings, summary, &branches) &&
		      summary[PART_LINES].covered == 2 * (uint64_t)DEPTH,
	      "nested blocks");

	regions = add_function(&mappings, "macros.c", DEPTH, 2 * DEPTH);
	for (uint32_t id = 0; id < DEPTH; id++) {
		*regions = region_of(id + 1 < DEPTH ? REGION_EXPANSION : REGION_CODE, id, 1, 1);
		regions++->expanded_id = id + 1;
		*regions++ = region_of(REGION_BRANCH, id, id + 2, id + 2);
	}
	/* All but the function's own branch stand at the macro's use too. */
	check(count_one(&mappings, summary, &branches) && branches == 2 * DEPTH - 1 &&
		      summary[PART_BRANCHES].covered == 2 * (uint64_t)DEPTH,
	      "nested macros");
}

int main(void)
{
	count_again();
	count_extremes();
	return failures != 0;
}
