#include "ops/function_sum.h"

/* In the order of first_part. */
static const struct part_kind part_kinds[] = {
	{ PART_COUNTERS, "counters" },
	{ PART_CS_COUNTERS, "context-sensitive counters" },
	{ PART_SAMPLES, "samples" },
	{ PART_HEAP, "heap contexts" },
};
_Static_assert(COUNT_OF(part_kinds) == PARTS, "each part has a row");

const struct part_kind *first_part(unsigned parts)
{
	for (size_t i = 0; i < PARTS; i++)
		if (parts & 1U << part_kinds[i].part)
			return &part_kinds[i];
	return part_kinds;
}

enum part part_of(const struct record *record)
{
	enum record_type type = record->type;

	switch (record_kinds[type].family) {
	case FAMILY_COUNTERS:
		if (type != RECORD_FUNC)
			break;
		return func_is_cs(&record->traits, record->hash) ? PART_CS_COUNTERS : PART_COUNTERS;
	case FAMILY_SAMPLES:
		return type == RECORD_SAMPLE || type == RECORD_LINE ? PART_SAMPLES : PARTS;
	case FAMILY_HEAP:
		return type == RECORD_ALLOC ? PART_HEAP : PARTS;
	case FAMILY_RUNS:
	case FAMILY_ACCESSES:
		break;
	}
	return PARTS;
}

static bool has_counters(const struct counter_store *store, bool is_cs)
{
	for (size_t name = 0; name < store->by_name.count; name++)
		for (const struct func *func = funcs_named(store, name); func; func = func->next)
			if (func->arrays && func_is_cs(&func->arrays->traits, func->hash) == is_cs)
				return true;
	return false;
}

bool profile_has_part(const struct profile *profile, enum part part)
{
	switch (part) {
	case PART_COUNTERS:
	case PART_CS_COUNTERS:
		return has_counters(profile_counters(profile), part == PART_CS_COUNTERS);
	case PART_SAMPLES:
		return profile_samples(profile)->functions.count;
	case PART_HEAP:
		return profile_heap(profile)->sites.count;
	case PARTS:
		break;
	}
	return false;
}

bool profile_has_probes(const struct profile *profile)
{
	const kind_list *kinds = &profile_kinds(profile)->samples;

	return kinds->count && kinds->items[0].flags & SAMPLE_PROBE; /* the two do not mix */
}

int require_cs_counters(const struct profile *profile, const char *what, struct report *report)
{
	if (profile_has_part(profile, PART_CS_COUNTERS))
		return 0;
	return report_fatal(
		report,
		"%s has no context-sensitive counters; they come from a build with -fcs-profile-generate",
		what);
}

unsigned summed_parts(const struct profile *profile)
{
	return profile_has_part(profile, PART_COUNTERS) ? ~(1U << PART_CS_COUNTERS) : ~0U;
}

size_t sum_terms(const struct record *record, unsigned parts, const uint64_t **terms)
{
	enum part part = part_of(record);

	if (!(parts & 1U << part))
		return 0;
	switch (part) {
	case PART_COUNTERS:
	case PART_CS_COUNTERS:
		*terms = record->counters;
		return record->counter_count;
	case PART_SAMPLES:
		*terms = &record->count;
		return record->type == RECORD_SAMPLE && !record_is_inlined(record);
	case PART_HEAP:
		*terms = &record->mib->values[MIB_ALLOC_COUNT];
		return 1;
	case PARTS:
		break;
	}
	return 0;
}
