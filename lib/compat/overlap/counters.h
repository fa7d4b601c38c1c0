/* The report of llvm-profdata overlap on two counter profiles. */
#ifndef COMPAT_OVERLAP_COUNTERS_H
#define COMPAT_OVERLAP_COUNTERS_H

#include "compat/overlap/request.h"

/* Appends to cli->output. Returns 0, or -1 with a failure in cli->report. */
int overlap_counters(struct cli *cli, const struct overlap_request *request);

#endif
