/* What each type of line holds in each column. The parser and the printer share this. */
#ifndef LINES_COLUMNS_H
#define LINES_COLUMNS_H

#include "model/record.h"

enum column {
	COLUMN_NONE, /* "-", or in the tail nothing at all */
	COLUMN_HASH,
	COLUMN_BYTES,
	COLUMN_FUNC_TRAITS,
	COLUMN_SITE,
	COLUMN_COUNT,
	COLUMN_COUNTERS, /* to the end of the line */
	COLUMN_SIZE,
	COLUMN_RANKED_TARGET, /* a name, and after the unknown one its rank */
	COLUMN_NAMES,         /* to the end of the line */
	COLUMN_HEAP_STACK,
	COLUMN_HEAP_TRAITS,
	COLUMN_MIB,          /* its main fields, to the end of the line */
	COLUMN_SOURCE_LINES, /* to the end of the line */
	COLUMN_SAMPLE_STACK,
	COLUMN_SAMPLE_TRAITS,
	COLUMN_LOCATION,
	COLUMN_HEAD,
	COLUMN_TARGET,
};

/* $3, $4, $5, and the tail from $6 on. */
enum { KEY_COLUMN, DETAIL_COLUMN, COUNT_COLUMN, TAIL_COLUMN, COLUMNS };

extern const enum column record_columns[][COLUMNS];

/* The type of the line that carries a failure down a pipe. It is no record. */
#define ERROR_LINE_TYPE "error"

#endif
