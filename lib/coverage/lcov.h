/* The tracefiles of lcov, as llvm-cov 22 writes them. */
#ifndef COVERAGE_LCOV_H
#define COVERAGE_LCOV_H

#include "coverage/file_coverage.h"

/* The record of a file, from its lines, branches, functions and summary. */
void put_lcov(struct buffer *out, const struct file_coverage *file);

#endif
