/* The names of functions in rows and tracefiles, in the style that was asked for. */
#ifndef COVER_FUNCTION_NAMES_H
#define COVER_FUNCTION_NAMES_H

#include "cover/scope.h"

/* Run the request's demangler on the functions of the programs. */
int demangle_scope(const struct scope *scope, struct report *report);

/* For qsort: by line, name and count. */
int compare_function_counts(const void *left, const void *right);

/*
 * Replace the names of a file's functions. Those that become equal on one line are added up if they
 * are short, or for lcov, where a name is a key. The summary stays.
 */
void demangle_functions(const struct cover_request *request, struct file_coverage *file);

/* Print a name that the request's demangler gave, as a column of a row. */
void put_function_column(struct buffer *out, enum name_style style, const struct name *shown);

#endif
