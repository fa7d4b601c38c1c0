/* The functions among which renames are sought, and pairing them by a key. */
#ifndef OPS_RENAMES_POOL_H
#define OPS_RENAMES_POOL_H

#include "base/keyset.h"
#include "ops/diff.h"

/* The file of a static function, and its name without that, its suffixes and rustc's hashes. */
enum piece { PIECE_FILE, PIECE_STEM, PIECES };

struct candidate {
	const struct change *change;
	int side;                    /* 0 if it was removed, 1 if it was added */
	struct bytes pieces[PIECES]; /* as the rules found so far rewrite them */
	struct bytes suffix;
	bool is_rewritten;
	struct candidate *partner;
};

typedef ARRAY(struct candidate) candidate_list;

/* The names are borrowed from the changes. */
struct pool {
	candidate_list changed; /* removed or added */
	candidate_list kept;    /* in both profiles */
	struct arena arena;
};

struct pool pool_of(const change_list *functions);
void pool_free(struct pool *pool);

/* How many bytes two texts have in common at their starts, and at their ends. */
size_t shared_start(struct bytes a, struct bytes b);
size_t shared_end(struct bytes a, struct bytes b);

/* With one counter or location, a structure is one that unrelated functions share. */
static inline bool is_trivial(const struct candidate *candidate)
{
	return candidate->change->blocks < 2;
}

/* The candidates that share a key: how many each side has, and the last of them. */
struct group {
	size_t counts[2];
	struct candidate *members[2];
};

/* A zeroed one is empty. A group has the number of its key. */
struct grouping {
	struct keyset keys;
	ARRAY(struct group) groups;
};

/* The result lasts until the next call. */
struct group *grouping_add(struct grouping *grouping, uint64_t key, struct candidate *candidate);
void grouping_free(struct grouping *grouping);

static inline bool is_couple(const struct group *group)
{
	return group->counts[0] == 1 && group->counts[1] == 1;
}

/* Make partners of a couple, unless one of them has a partner already. */
void pair_couple(const struct group *group);

#endif
