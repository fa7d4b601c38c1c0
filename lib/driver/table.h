/*
 * Rows of figures that end in a name. On a terminal they are aligned, get bars and fit
 * its width; elsewhere they are separated by tabs, under comments. A zeroed table is empty.
 */
#ifndef DRIVER_TABLE_H
#define DRIVER_TABLE_H

#include "base/output.h"
#include "model/demangle.h"

struct table {
	struct buffer title;
	struct buffer headings; /* separated by tabs */
	struct buffer rows;
	ARRAY(double) bars;
	enum name_style style; /* that the names are in */
};

void table_field(struct table *table, const char *format, ...) PRINTF_LIKE(2);

/* The longest bar is that of the first row. */
void table_end_row(struct table *table, double bar, const struct name *name);

/* This frees the table. */
void table_print(struct table *table, struct output *out);

#endif
