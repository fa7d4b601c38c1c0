/* Adding up the regions of all functions that lie in one source file. */
#ifndef COVERAGE_SOURCE_FILE_H
#define COVERAGE_SOURCE_FILE_H

#include "coverage/branch_sites.h"
#include "coverage/file_coverage.h"
#include "coverage/loading.h"

/* A zeroed file has no functions. */
struct source_file {
	id_list functions; /* those whose file id 0 it is, in order */
	id_list pieces;    /* of the layouts that have a function that is not left out */
	id_list ran;       /* the pieces of the layouts that ran */
	/* Made when first needed. They hold as long as it has the same pieces. */
	struct outline outline;
	struct branch_sites branches;
	bool has_outline, has_branches;
};

/* What the files share. */
struct file_counter {
	const struct loading *loading;
	const struct name_table *paths;
	uint32_t *slots; /* by region: its extent or branch site, in its own file */
	uint32_t *uses;  /* by region: the site of a macro's branch, in the function's own file */
	place_list places;
	line_spans spans;
	ARRAY(uint64_t) sums;
};

void file_counter_init(struct file_counter *counter, const struct loading *loading,
		       const struct name_table *paths);
void file_counter_free(struct file_counter *counter);

/* Each of these appends to *out. With `only_run`, it skips what has no count above 0. */
struct file_question {
	struct file_counter *counter;
	struct source_file *file;
	bool only_run;
	struct file_coverage *out;
};

void count_lines_and_regions(const struct file_question *q, bool wants_lines, bool wants_regions);
void count_branches(const struct file_question *q);
void count_functions(const struct file_question *q);
void count_conditions(const struct file_question *q);
void count_summary(const struct file_question *q);

/* This appends to *scores instead. */
void count_scores(const struct file_question *q, score_list *scores);

/* Drop what depends on the pieces. */
void source_file_forget(struct source_file *file);
void source_file_free(struct source_file *file);

#endif
