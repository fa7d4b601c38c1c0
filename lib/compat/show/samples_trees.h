/* The functions of a sample profile, as llvm-profdata show lists them. */
#ifndef COMPAT_SHOW_SAMPLES_TREES_H
#define COMPAT_SHOW_SAMPLES_TREES_H

#include "base/output.h"
#include "compat/show/samples_file.h"

void put_sample_functions(struct output *out, const struct listed_function *functions,
			  size_t count);
void put_sample_json(struct output *out, const struct listed_function *functions, size_t count);

#endif
