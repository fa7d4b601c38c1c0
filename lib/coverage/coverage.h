/* The counts of a profile, laid over the mappings of programs, by llvm-cov's rules. */
#ifndef COVERAGE_COVERAGE_H
#define COVERAGE_COVERAGE_H

#include "coverage/file_coverage.h"
#include "coverage/mcdc.h"
#include "profile/profile.h"

/* For one thread at a time. `mappings` is borrowed, and may be shared. */
struct coverage *coverage_new(const struct mappings *mappings);
void coverage_free(struct coverage *coverage);

/* How the functions of the programs met those of the profile. */
struct coverage_match {
	size_t found; /* by name, whatever their hash */
	/* Left out, for another hash or too few counters. They last until the next count. */
	const struct function_mapping *const *mismatched;
	size_t mismatched_count;
};

/* Take the counts of `profile` in place of any earlier ones. It must last while they are used. */
int coverage_count(struct coverage *coverage, const struct profile *profile,
		   struct coverage_match *match, struct report *report);

/* The source files of the functions that were not left out, sorted by path. */
size_t coverage_file_count(const struct coverage *coverage);
struct bytes coverage_file_path(const struct coverage *coverage, size_t file);

/* A set of these, and of the bits 1 << coverage_part. */
enum {
	WANT_SUMMARY = 1 << PARTS,
	WANT_ONLY_RUN = 2 << PARTS, /* leave out what has no count above 0 */
};

/* Replace the content of *out, reusing its memory. Parts that are not `wanted` are empty. */
void coverage_of_file(struct coverage *coverage, size_t file, unsigned wanted,
		      struct file_coverage *out);

/* Append the scores above 0 of the file's functions, for lines, branches and regions. */
void coverage_scores(struct coverage *coverage, size_t file, score_list *scores);

/* The counters of one function of the mappings, or null if it did not run or is left out. */
const struct counter_array *coverage_counters(const struct coverage *coverage, size_t function);

/* Its MC/DC conditions, and the first of its bitmaps of test vectors. Either may be null. */
const condition_results *coverage_conditions(const struct coverage *coverage, size_t function);
const struct attachment *coverage_bitmaps(const struct coverage *coverage, size_t function);

#endif
