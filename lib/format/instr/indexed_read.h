/* Reading indexed files. Functions are taken in batches, whose names are hashed at once. */
#ifndef FORMAT_INSTR_INDEXED_READ_H
#define FORMAT_INSTR_INDEXED_READ_H

#include "format/instr/indexed_file.h"
#include "format/reading.h"

/* A damaged file gives no records, unless it is being salvaged or failure discards them. */
int indexed_read(const struct reading *reading);

/*
 * Check the functions that `walk` gives, and pass them to `sink` unless that is null. Faults go to
 * the walk's input. With `check_names`, each name is held against its stored hash.
 */
int indexed_read_functions(const struct indexed_file *file, struct table_reader *walk,
			   bool check_names, struct sink *sink);

#endif
