/* The counters of one profile of a raw file. */
#ifndef FORMAT_INSTR_RAW_COUNTS_H
#define FORMAT_INSTR_RAW_COUNTS_H

#include "format/instr/raw_module.h"

/* Fill the module's lists of live and wild functions. A wild one is reported as damage. */
void find_live_functions(struct raw_file *file, struct raw_module *module);

/* These fill and return `counts`, which has space for raw_count_of the function. */
uint64_t *raw_counts(const struct raw_module *module, size_t function, uint64_t *counts);
uint64_t *raw_uniform_counts(const struct raw_module *module, size_t function, uint64_t *counts);

struct bytes raw_bitmap(const struct raw_module *module, size_t function);

#endif
