/* A tool's inputs: where they are, how to treat them, and the programs that explain them. */
#ifndef DRIVER_INPUTS_H
#define DRIVER_INPUTS_H

#include <stdatomic.h>
#include <sys/stat.h>

#include "base/number.h"
#include "driver/globs.h"
#include "driver/profile_file.h"
#include "driver/program_use.h"
#include "model/name_table.h"
#include "object/programs.h"

struct source {
	const char *path; /* "-" is standard input */
	uint64_t weight;
};

/* A file or directory as it was named, and the part of the list that it gave. */
struct operand {
	struct source named;
	size_t first, count;
};

/* A zeroed list is empty. */
struct sources {
	ARRAY(struct source) list;
	ARRAY(struct operand) operands;
	struct arena paths;
	bool is_spool; /* files come and go in the directories, and links there are not followed */
	struct stat output; /* the file to pass over in directories, if it is a regular one */
	glob_list *include; /* if given, it chooses among the files of directories */
	unsigned threads;   /* that listing a large directory may use; 0 means one */
};

bool sources_is_output(const struct sources *sources, const struct stat *file);

/* Split "WEIGHT,PATH". Fails unless the weight is a whole number from 1. */
bool parse_weighted_path(const char *text, struct source *source);

/* A file, or all the files below a directory in the order of their paths. */
int sources_add(struct sources *sources, struct source source, struct report *report);
void sources_free(struct sources *sources);

enum other_builds { OTHER_BUILDS_TAKE, OTHER_BUILDS_SKIP, OTHER_BUILDS_FAIL };

struct read_options {
	enum damage_policy damaged;
	enum other_builds other_builds; /* any but the first needs programs */
	struct fraction max_loss;       /* the share of inputs that may be damaged or empty */
	bool needs_survivor;            /* not all of them may be damaged */
	unsigned threads;
	bool sums_heap;            /* a merge adds up heap contexts with equal stacks */
	bool mixes_bytes;          /* it adds front-end byte coverage to counts, with a warning */
	bool expects_other_builds; /* taking them needs no note */
	bool needs_heap_records;   /* YAML without any is damaged */
};

struct inputs {
	struct sources sources;
	struct read_options options;
	struct programs *programs;
	struct name_table program_names;
	struct program_use *use; /* if given, meets the names of the inputs */
	atomic_size_t *done;     /* if given, counts the inputs that have been read */
};

/* Have a binary explain the inputs. */
int inputs_add_program(struct inputs *inputs, const char *path, struct report *report);
/* Programs stay mapped to the end of a run. Fails if one has been written to meanwhile. */
int inputs_check_programs(const struct inputs *inputs, struct report *report);
void inputs_free(struct inputs *inputs);

#endif
