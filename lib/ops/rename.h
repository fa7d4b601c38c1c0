/* Changing names wherever they occur. Rules act in turn, each on what the last has left. */
#ifndef OPS_RENAME_H
#define OPS_RENAME_H

#include "model/record.h"
#include "ops/name_list.h"
#include "ops/substitution.h"

enum rule_kind { RULE_PREFIX, RULE_SUBSTITUTE, RULE_MAP, RULE_RESOLVE };

struct rule {
	enum rule_kind kind;
	const char *argument; /* borrowed */
	bool used;
	bool missed_hash;              /* it needs text, and met a name that has none */
	struct bytes old, replacement; /* of a prefix */
	struct substitution substitution;
	struct name_table names; /* that resolve hashes */
	struct name_list mapped;
	ARRAY(struct name) new_names; /* by id in `mapped` */
};

struct memo {
	struct name_table seen;
	ARRAY(struct name) results; /* by id */
};

struct renamer {
	struct sink sink;
	struct sink *next;
	ARRAY(struct rule) rules;
	struct memo memos[2]; /* of hashes, and of texts */
	struct arena texts, scratch;
};

struct renamer renamer_for(struct sink *next);

/* The argument is OLD=NEW, s/ERE/TEXT/ or a path. */
int renamer_add(struct renamer *renamer, enum rule_kind kind, const char *argument,
		struct report *report);

/* Note the rules that matched nothing. */
void renamer_finish(const struct renamer *renamer, enum warning_kind kind, struct report *report);
void renamer_free(struct renamer *renamer);

#endif
