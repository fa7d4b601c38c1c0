/* Coverage as rows: path, type, line, detail, count, and a function's name. */
#ifndef COVER_ROWS_H
#define COVER_ROWS_H

#include "cover/scope.h"

/* Add the types in a list with commas to a set. Fails if it has another word. */
bool parse_row_types(const char *list, unsigned *types);

/*
 * The rows of the parts that are `wanted`; with WANT_ONLY_RUN, those whose count is not 0. `last`
 * is a further column, or null. This sorts the functions.
 */
void put_rows(struct buffer *out, struct file_coverage *file, unsigned wanted,
	      enum name_style style, const struct name *last);

/* The same for all that is in scope, of the requested types. `flags` is 0 or WANT_ONLY_RUN. */
void put_scoped_rows(struct buffer *out, const struct scope *scope, struct coverage *coverage,
		     unsigned flags, const struct name *last);

#endif
