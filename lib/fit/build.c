#include "fit/build.h"

void build_add(struct build *build, struct name name, struct fingerprint fingerprint)
{
	name.hash = name_hash(&name);
	uint64_t words[] = { name.hash, fingerprint.hash, fingerprint.counter_count };
	struct name key = name_of(bytes_of(words, sizeof words));

	name_table_add(&build->names, &name);
	name_table_add(&build->fingerprints, &key);
}

enum verdict build_judge(const struct build *build, const struct name *name,
			 struct fingerprint fingerprint)
{
	uint64_t words[] = { name_hash(name), fingerprint.hash, fingerprint.counter_count };
	struct name key = name_of(bytes_of(words, sizeof words));

	if (name_table_find(&build->names, name) == NO_NAME)
		return VERDICT_MISSING;
	return name_table_find(&build->fingerprints, &key) == NO_NAME ? VERDICT_REHASHED
								      : VERDICT_APPLIES;
}

void build_free(struct build *build)
{
	name_table_free(&build->names);
	name_table_free(&build->fingerprints);
}
