/* An open indexed file: its header, and all its sections but the functions. */
#ifndef FORMAT_INSTR_INDEXED_FILE_H
#define FORMAT_INSTR_INDEXED_FILE_H

#include "format/heap/section.h"
#include "format/instr/indexed.h"
#include "format/ondisk/table_read.h"
#include "model/value.h"

struct indexed_file {
	struct input *in;
	unsigned version;
	struct func_traits traits;
	enum spelling spelling;
	bool lacks_cutoffs;
	uint64_t offsets[SECTIONS];
	size_t end; /* of the sections read so far */
	struct table_reader table;
	struct name_table vtable_names;
	bool has_heap;
	struct heap_data heap;
};

/* Read the header, and open the table of functions. Always close the file. */
int indexed_open(struct indexed_file *file, struct input *in);
void indexed_close(struct indexed_file *file);

/* Give everything but the functions to `sink`. A null sink only checks, and must come first. */
int indexed_read_sections(struct indexed_file *file, struct sink *sink);

/* Give just the build ids of an input to `sink`. */
int indexed_build_ids(struct input *in, struct sink *sink);

/* Must hashes be looked up in this file before they go to `sink`? */
bool indexed_needs_names(const struct indexed_file *file, const struct sink *sink);

/* The function of this file that has the hash, or else just the hash. */
struct name indexed_function_named(const struct indexed_file *file, uint64_t hash);

#endif
