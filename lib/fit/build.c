#include "fit/build.h"

void build_add(struct build *build, struct name name, struct shape shape)
{
	name.hash = name_hash(&name);
	uint64_t words[] = { name.hash, shape.hash, shape.counter_count };
	struct name key = name_of(bytes_of(words, sizeof words));

	name_table_add(&build->names, &name);
	name_table_add(&build->shapes, &key);
}

enum verdict build_judge(const struct build *build, const struct name *name, struct shape shape)
{
	uint64_t words[] = { name_hash(name), shape.hash, shape.counter_count };
	struct name key = name_of(bytes_of(words, sizeof words));

	if (name_table_find(&build->names, name) == NO_NAME)
		return VERDICT_MISSING;
	return name_table_find(&build->shapes, &key) == NO_NAME ? VERDICT_REHASHED
								: VERDICT_APPLIES;
}

void build_free(struct build *build)
{
	name_table_free(&build->names);
	name_table_free(&build->shapes);
}
