#include "ops/renames_votes.h"

#include "ops/mangled.h"

struct ballot {
	enum rule_kind kind;
	struct keyset keys;
	rule_list rules;
};

static void vote(struct ballot *ballot, struct bytes from, struct bytes to)
{
	if (bytes_equal(from, to))
		return;
	size_t id = keyset_add(&ballot->keys, hash_pair(hash_bytes(from), hash_bytes(to)));

	if (id == ballot->rules.count)
		ARRAY_PUSH(ballot->rules, (struct rule){ ballot->kind, { from, to }, 0 });
	ballot->rules.items[id].votes++;
}

static void vote_for_prefixes(struct ballot *ballot, struct bytes from, struct bytes to)
{
	size_t shared = shared_end(from, to);

	vote(ballot, bytes_of(from.data, from.len - shared), bytes_of(to.data, to.len - shared));
}

struct ending {
	struct bytes stem;
	int side;
};

static int compare_endings(const void *left, const void *right)
{
	struct bytes a = ((const struct ending *)left)->stem;
	struct bytes b = ((const struct ending *)right)->stem;
	size_t shared = shared_end(a, b);

	if (shared < a.len && shared < b.len)
		return COMPARE(a.data[a.len - shared - 1], b.data[b.len - shared - 1]);
	return a.len != b.len
		       ? COMPARE(a.len, b.len)
		       : ((const struct ending *)left)->side - ((const struct ending *)right)->side;
}

/* Sorted from their ends, names that differ only in a prefix are mostly neighbours. */
static void propose_prefixes(struct pool *pool, struct ballot *ballot)
{
	ARRAY(struct ending) endings = { 0 };

	for (size_t i = 0; i < pool->changed.count; i++) {
		const struct candidate *c = &pool->changed.items[i];

		if (takes_part(c, RULE_PREFIX))
			ARRAY_PUSH(endings, (struct ending){ c->pieces[PIECE_STEM], c->side });
	}
	ARRAY_SORT(endings, compare_endings);
	for (size_t i = 1; i < endings.count; i++) {
		const struct ending *two = &endings.items[i - 1];

		if (two[0].side != two[1].side)
			vote_for_prefixes(ballot, two[two[0].side].stem, two[two[1].side].stem);
	}
	free(endings.items);
}

static void propose_directories(struct pool *pool, struct ballot *ballot)
{
	struct grouping by_stem = { 0 };

	for (size_t i = 0; i < pool->changed.count; i++) {
		struct candidate *c = &pool->changed.items[i];

		if (takes_part(c, RULE_DIRECTORY))
			grouping_add(&by_stem, hash_bytes(c->pieces[PIECE_STEM]), c);
	}
	for (size_t i = 0; i < by_stem.groups.count; i++) {
		const struct group *group = &by_stem.groups.items[i];

		if (is_couple(group))
			vote_for_prefixes(ballot, group->members[0]->pieces[PIECE_FILE],
					  group->members[1]->pieces[PIECE_FILE]);
	}
	grouping_free(&by_stem);
}

/* One identifier of a name, wherever it occurs in it. */
struct blank {
	struct bytes identifier;
	uint64_t hash, weight;
};

typedef ARRAY(struct blank) blank_list;

/*
 * List a name's distinct identifiers, and return a digest of the name in which each is a term,
 * hash * weight. Taking a term off leaves a digest of the rest, without reading the name again.
 */
static uint64_t list_blanks(struct bytes stem, blank_list *blanks)
{
	struct keyset seen = { 0 };
	struct bytes identifier;
	uint64_t codes = 0;
	uint64_t terms = 0;
	size_t done = 0;

	blanks->count = 0;
	for (size_t at = 0; next_identifier(stem, &at, &identifier); done = at) {
		uint64_t hash = hash_bytes(identifier);
		size_t id = keyset_add(&seen, hash);

		codes = hash_pair(codes + 1, hash_bytes(bytes_of(stem.data + done,
								 at - identifier.len - done)));
		if (id >= blanks->count)
			ARRAY_PUSH(*blanks, (struct blank){ identifier, hash, 0 });
		blanks->items[id].weight += codes | 1;
		terms += hash * (codes | 1);
	}
	keyset_free(&seen);
	return terms + hash_pair(codes, hash_bytes(bytes_after(stem, done)));
}

/* Two names that agree once an identifier is blanked in each suggest that one became the other. */
static void propose_identifiers(struct pool *pool, struct ballot *ballot)
{
	struct grouping by_rest = { 0 };
	rule_list blanked = { 0 }; /* for each group */
	blank_list blanks = { 0 };

	for (size_t i = 0; i < pool->changed.count; i++) {
		struct candidate *c = &pool->changed.items[i];

		if (!takes_part(c, RULE_IDENTIFIER))
			continue;
		uint64_t whole = list_blanks(c->pieces[PIECE_STEM], &blanks);

		for (size_t n = 0; n < blanks.count; n++) {
			const struct blank *blank = &blanks.items[n];
			const struct group *group =
				grouping_add(&by_rest, whole - blank->hash * blank->weight, c);
			size_t slot = (size_t)(group - by_rest.groups.items);

			if (slot >= blanked.count)
				ARRAY_PUSH(blanked, (struct rule){ 0 });
			blanked.items[slot].texts[c->side] = blank->identifier;
		}
	}
	for (size_t i = 0; i < blanked.count; i++)
		if (is_couple(&by_rest.groups.items[i]))
			vote(ballot, blanked.items[i].texts[0], blanked.items[i].texts[1]);
	free(blanks.items);
	free(blanked.items);
	grouping_free(&by_rest);
}

static int compare_votes(const void *left, const void *right)
{
	const struct rule *a = left;
	const struct rule *b = right;
	int order = COMPARE(is_affix(b) && b->votes > 1, is_affix(a) && a->votes > 1);

	order = order ? order : COMPARE(b->votes, a->votes);
	for (int side = 0; side < 2 && !order; side++)
		order = bytes_compare(a->texts[side], b->texts[side]);
	return order;
}

rule_list propose_rules(struct pool *pool, enum rule_kind kind)
{
	static void (*const propose[RULE_KINDS])(struct pool *, struct ballot *) = {
		[RULE_PREFIX] = propose_prefixes,
		[RULE_IDENTIFIER] = propose_identifiers,
		[RULE_DIRECTORY] = propose_directories,
	};
	struct ballot ballot = { .kind = kind };

	propose[kind](pool, &ballot);
	ARRAY_SORT(ballot.rules, compare_votes);
	keyset_free(&ballot.keys);
	return ballot.rules;
}
