/* Guessing, from names that resemble each other, by which rules they may have changed. */
#ifndef OPS_RENAMES_VOTES_H
#define OPS_RENAMES_VOTES_H

#include "ops/renames_pool.h"

enum rule_kind { RULE_PREFIX, RULE_IDENTIFIER, RULE_DIRECTORY, RULE_KINDS };

struct rule {
	enum rule_kind kind;
	struct bytes texts[2]; /* what each side has; a prefix may be empty */
	size_t votes;
};

typedef ARRAY(struct rule) rule_list;

static inline enum piece piece_of(enum rule_kind kind)
{
	return kind == RULE_DIRECTORY ? PIECE_FILE : PIECE_STEM;
}

/* Functions that were paired in spite of their files are the evidence for a move. */
static inline bool takes_part(const struct candidate *candidate, enum rule_kind kind)
{
	return candidate->pieces[piece_of(kind)].len &&
	       (kind == RULE_DIRECTORY || !candidate->partner);
}

/* Is it a prefix of the function that was only lost or gained? That is seldom chance. */
static inline bool is_affix(const struct rule *rule)
{
	return rule->kind == RULE_PREFIX && (!rule->texts[0].len || !rule->texts[1].len);
}

/* The likeliest first. The texts are borrowed from the pool; the caller frees the items. */
rule_list propose_rules(struct pool *pool, enum rule_kind kind);

#endif
