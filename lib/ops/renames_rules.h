/* Changes that many names have in common: of a prefix, a directory or a mangled identifier. */
#ifndef OPS_RENAMES_RULES_H
#define OPS_RENAMES_RULES_H

#include "ops/renames_pool.h"

/* Find the rules, rewrite the candidates by them, and pair those whose names then agree. */
void pair_by_rules(struct pool *pool);

#endif
