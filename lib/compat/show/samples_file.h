/* One sample profile as llvm-profdata holds it, for show and overlap. */
#ifndef COMPAT_SHOW_SAMPLES_FILE_H
#define COMPAT_SHOW_SAMPLES_FILE_H

#include "format/sample/outline.h"
#include "profile/profile.h"

struct listed_function {
	struct sample_key key;
	const struct sample_entry *tree;
	const struct name_table *names;
	size_t tie; /* its position among rows that LLVM finds equal */
};

struct sample_file {
	struct profile *profile;
	struct name_table names; /* the profile's, by its ids, as LLVM knows them; no index */
	struct sample_view view;
	struct sample_outline outline; /* for a file that stores no summary, it is worked out */
	uint64_t least_hot;            /* the smallest count that the summary takes for hot */
	ARRAY(struct listed_function) functions; /* by key */
	ARRAY(struct name) symbols;
};

/* With `sections_only`, only the outline's sections are read. Always free the file. */
int sample_file_read(struct sample_file *file, const char *path, bool sections_only,
		     struct report *report);
void sample_file_free(struct sample_file *file);

/* Frame by frame. The functions may be of different files. */
int compare_listed_keys(const void *left, const void *right);

/* What the line records of a tree come to, at every depth. */
struct block_sums {
	uint64_t sum, largest;
	uint64_t hot; /* how many reach the threshold */
};

struct block_sums sum_blocks(const struct sample_entry *tree, uint64_t threshold);

/* Fill the line that starts at `line` up to a column, with at least one space. */
void pad_to_column(struct buffer *out, size_t line, size_t column);

#endif
