/* Finding the inputs: operands, directories and lists, each with a weight. */
#ifndef DRIVER_SOURCES_H
#define DRIVER_SOURCES_H

#include <sys/stat.h>

#include "base/arena.h"
#include "base/memory.h"
#include "base/report.h"

struct source {
	const char *path; /* "-" is standard input */
	uint64_t weight;
};

/* A zeroed list is empty. */
struct sources {
	ARRAY(struct source) list;
	struct arena paths;
	struct stat output; /* the file to pass over in directories, if it is a regular one */
};

bool sources_is_output(const struct sources *sources, const struct stat *file);

/* Split "WEIGHT,PATH". Fails unless the weight is a whole number from 1. */
bool parse_weighted_path(const char *text, struct source *source);

/* A file, or all the files below a directory in the order of their paths. Not for threads. */
int sources_add(struct sources *sources, struct source source, struct report *report);

/* The inputs that a file lists, one [WEIGHT,]PATH on each line. */
int sources_add_list(struct sources *sources, const char *path, struct report *report);
void sources_free(struct sources *sources);

#endif
