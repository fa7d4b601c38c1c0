/* The order in which functions were first called, from the timestamps of a raw file. */
#ifndef FORMAT_INSTR_RAW_TRACES_H
#define FORMAT_INSTR_RAW_TRACES_H

#include "format/instr/raw_module.h"

/* A trace for each run; or, as in LLVM, one for all if the sink wants the file as stored. */
void raw_put_traces(const struct raw_file *file, struct sink *sink);

#endif
