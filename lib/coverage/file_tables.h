/* The tables of source files that a program has, one for each translation unit. */
#ifndef COVERAGE_FILE_TABLES_H
#define COVERAGE_FILE_TABLES_H

#include "base/cursor.h"
#include "model/name_table.h"

/* Versions of the mapping, by what each brought. Programs store one less. */
enum {
	OLDEST_MAPPING = 3,
	MAPPING_WITH_COVFUN = 4, /* and compressed tables */
	MAPPING_WITH_DIRECTORY = 6,
	NEWEST_MAPPING = 7,
};

struct table_entry {
	struct bytes text;
	name_id path; /* NO_NAME until it is asked for */
};

struct file_table {
	struct table_entry *entries;
	size_t count;
	bool has_directory; /* entry 0 is the compilation directory */
};

/* Read all of `c`. The table points into that and into `arena`. */
int file_table_read(struct file_table *table, struct cursor c, unsigned version,
		    struct arena *arena, const struct input *in);

/* The path of an entry as llvm-cov prints it on Unix, added to `paths`. */
name_id file_table_path(struct file_table *table, size_t index, struct name_table *paths);

#endif
