/*
 * Telling apart the runs in a raw file. Each writes a profile for its program and then one for each
 * library, and nothing marks where the next run begins.
 */
#ifndef FORMAT_INSTR_RAW_RUNS_H
#define FORMAT_INSTR_RAW_RUNS_H

#include "format/instr/raw_module.h"

/* The end of the run that starts at module `first`: where an image comes again, or main does. */
size_t raw_run_end(const struct raw_file *file, size_t first);

#endif
