/* The totals of each file: what the report shows, and what gates judge. */
#ifndef COVER_SUMMARY_H
#define COVER_SUMMARY_H

#include "coverage/file_coverage.h"

struct file_summary {
	struct bytes path;
	struct tally parts[PARTS];
};

/* A zeroed one is empty. */
struct summary_table {
	ARRAY(struct file_summary) files;
	struct tally total[PARTS];
};

void summary_table_add(struct summary_table *table, const struct file_coverage *file);

/* What all the paths begin with, up to a slash; 0 for a single one. */
size_t common_directory_length(const struct summary_table *table);

static inline double percent_covered(struct tally tally)
{
	return (double)tally.covered / (double)tally.total * 100;
}

/* The table of llvm-cov report. With `sets_aside`, files without functions come last. */
void put_summary_table(struct buffer *out, const struct summary_table *table, bool shows_mcdc,
		       bool sets_aside);

#endif
