#include "ops/renames_rules.h"

#include "ops/mangled.h"
#include "ops/renames_votes.h"

enum {
	FEWEST_PAIRS = 3,
	LEAST_EVIDENCE = 7, /* a pair counts 1, or 3 if it has one structure */
	PAIRS_PER_EXCEPTION = 4,
	NAMES_PER_PAIR = 3, /* of those that a rule applies to, on the side with fewer */
	MOST_TRIALS = 24,   /* of one kind in one round, since each reads all names */
	ROUNDS = 8,         /* one rule can hide another */
};

/* Leave in `out` what a piece from `side` would be on the other, if the rule applies to it. */
static bool rewrite(const struct rule *rule, int side, struct bytes piece, struct buffer *out)
{
	struct bytes from = rule->texts[side];
	struct bytes identifier;
	size_t done = 0;

	out->len = 0;
	if (rule->kind != RULE_IDENTIFIER) {
		if (piece.len <= from.len || shared_start(piece, from) < from.len)
			return false;
		put_bytes(out, rule->texts[!side]);
		put_bytes(out, bytes_after(piece, from.len));
		return true;
	}
	for (size_t at = 0; next_identifier(piece, &at, &identifier);) {
		if (!bytes_equal(identifier, from))
			continue;
		put_bytes(out, bytes_of(piece.data + done, at - from.len - done));
		put_bytes(out, rule->texts[!side]);
		done = at;
	}
	if (done)
		put_bytes(out, bytes_after(piece, done));
	return done;
}

/* A gained prefix is taken off the new names, since every old name would accept it. */
static int rewritten_side(const struct rule *rule)
{
	return rule->texts[0].len == 0;
}

/* How well a rule explains the names. */
struct evidence {
	size_t subjects[2]; /* the names of each side that it applies to */
	size_t pairs, alike;
	struct bytes starts[2]; /* what the paired pieces of each side all start with */
};

static void count_pair(const struct rule *rule, struct candidate *const pair[2],
		       struct evidence *evidence)
{
	/* Unrelated classes have trivial members of the same names. */
	bool swaps_words = rule->kind != RULE_DIRECTORY && !is_affix(rule);

	for (int side = 0; side < 2; side++) {
		struct bytes piece = pair[side]->pieces[piece_of(rule->kind)];

		if (evidence->pairs)
			piece.len = shared_start(piece, evidence->starts[side]);
		evidence->starts[side] = piece;
	}
	evidence->pairs++;
	evidence->alike += pair[0]->change->structure == pair[1]->change->structure &&
			   !(swaps_words && is_trivial(pair[0]));
}

static struct evidence try_rule(struct pool *pool, const struct rule *rule, struct buffer *scratch)
{
	struct evidence evidence = { 0 };
	struct grouping by_result = { 0 };

	for (size_t i = 0; i < pool->changed.count; i++) {
		struct candidate *c = &pool->changed.items[i];
		struct bytes piece = c->pieces[piece_of(rule->kind)];

		if (!takes_part(c, rule->kind) || !rewrite(rule, c->side, piece, scratch))
			continue;
		uint64_t key = hash_bytes(c->side ? piece : buffer_bytes(scratch));

		if (rule->kind == RULE_DIRECTORY)
			key = hash_pair(key, hash_bytes(c->pieces[PIECE_STEM]));
		grouping_add(&by_result, key, c);
		evidence.subjects[c->side]++;
	}
	for (size_t i = 0; i < by_result.groups.count; i++)
		if (is_couple(&by_result.groups.items[i]))
			count_pair(rule, by_result.groups.items[i].members, &evidence);
	grouping_free(&by_result);
	return evidence;
}

static bool applies(const struct rule *rule, int side, const struct candidate *c,
		    struct buffer *scratch)
{
	return takes_part(c, rule->kind) &&
	       rewrite(rule, side, c->pieces[piece_of(rule->kind)], scratch);
}

/* The names that show the old text to live on, or the new one to be old. */
static size_t count_exceptions(const struct pool *pool, struct rule rule,
			       const struct evidence *evidence, struct buffer *scratch)
{
	size_t count = 0;

	for (int side = 0; side < 2 && rule.kind == RULE_PREFIX; side++)
		if (rule.texts[side].len)
			rule.texts[side] = evidence->starts[side];
	for (int side = 0; side < 2; side++) {
		for (size_t i = 0; rule.texts[side].len && i < pool->kept.count; i++)
			count += applies(&rule, side, &pool->kept.items[i], scratch);
		for (size_t i = 0; rule.texts[side].len && i < pool->changed.count; i++) {
			const struct candidate *c = &pool->changed.items[i];

			count += c->side != side && applies(&rule, side, c, scratch) &&
				 !applies(&rule, c->side, c, scratch);
		}
	}
	return count;
}

static bool holds(struct pool *pool, const struct rule *rule, struct buffer *scratch)
{
	/* Such a prefix ends among the arguments of a template, and so names one instance. */
	if (rule->kind == RULE_PREFIX &&
	    (is_template_instance(rule->texts[0]) || is_template_instance(rule->texts[1])))
		return false;
	struct evidence e = try_rule(pool, rule, scratch);

	if (e.pairs < FEWEST_PAIRS || e.pairs + 2 * e.alike < LEAST_EVIDENCE ||
	    (!is_affix(rule) && e.pairs * NAMES_PER_PAIR < min_u64(e.subjects[0], e.subjects[1])))
		return false;
	/* Files move while others stay, and the names of their functions are evidence enough. */
	return rule->kind == RULE_DIRECTORY ||
	       count_exceptions(pool, *rule, &e, scratch) * PAIRS_PER_EXCEPTION <= e.pairs;
}

static void pair_rewritten(struct pool *pool, bool by_suffix)
{
	struct grouping by_name = { 0 };

	for (size_t i = 0; i < pool->changed.count; i++) {
		struct candidate *c = &pool->changed.items[i];

		if (c->partner || !c->pieces[PIECE_STEM].len)
			continue;
		uint64_t key = hash_pair(hash_bytes(c->pieces[PIECE_FILE]),
					 hash_bytes(c->pieces[PIECE_STEM]));

		grouping_add(&by_name, hash_pair(key, by_suffix ? hash_bytes(c->suffix) : 0), c);
	}
	for (size_t i = 0; i < by_name.groups.count; i++) {
		const struct group *group = &by_name.groups.items[i];

		if (is_couple(group) &&
		    (group->members[0]->is_rewritten || group->members[1]->is_rewritten))
			pair_couple(group);
	}
	grouping_free(&by_name);
}

static void apply(struct pool *pool, const struct rule *rule, struct buffer *scratch)
{
	for (size_t i = 0; i < pool->changed.count; i++) {
		struct candidate *c = &pool->changed.items[i];
		struct bytes *piece = &c->pieces[piece_of(rule->kind)];

		if (c->side == rewritten_side(rule) && takes_part(c, rule->kind) &&
		    rewrite(rule, c->side, *piece, scratch)) {
			*piece = arena_keep(&pool->arena, buffer_bytes(scratch));
			c->is_rewritten = true;
		}
	}
	pair_rewritten(pool, true);
	pair_rewritten(pool, false);
}

/* Returns whether any rule of the kind held. */
static bool apply_kind(struct pool *pool, enum rule_kind kind)
{
	rule_list rules = propose_rules(pool, kind);
	struct buffer scratch = { 0 };
	bool found = false;
	bool found_affix = false;

	for (size_t i = 0; i < rules.count && i < MOST_TRIALS; i++) {
		const struct rule *rule = &rules.items[i];

		/* Without the affix, the next round may find a better rule than a longer prefix. */
		if ((found_affix && !is_affix(rule)) || !holds(pool, rule, &scratch))
			continue;
		apply(pool, rule, &scratch);
		found = true;
		found_affix |= is_affix(rule);
	}
	buffer_free(&scratch);
	free(rules.items);
	return found;
}

void pair_by_rules(struct pool *pool)
{
	bool found = true;

	for (int round = 0; round < ROUNDS && found; round++) {
		/* A new namespace also looks like a prefix, which would explain only its first use. */
		found = apply_kind(pool, RULE_IDENTIFIER) || apply_kind(pool, RULE_PREFIX);
		found |= apply_kind(pool, RULE_DIRECTORY);
	}
}
