/* The least coverage that a run may have. */
#ifndef COVER_GATES_H
#define COVER_GATES_H

#include "cover/scope.h"

bool has_gates(const struct cover_request *request);

/* Say which gates the totals miss, after cli_finish. Returns the exit status. */
int judge_gates(const struct scope *scope, const struct tally total[PARTS]);

#endif
