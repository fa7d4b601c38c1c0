#include "model/mib.h"

const struct mib_field_kind mib_fields[MIB_FIELDS] = {
	{ "", 0, FOLD_MAX },
	{ "AllocCount", 4, FOLD_SUM },
	{ "TotalAccessCount", 8, FOLD_SUM },
	{ "MinAccessCount", 8, FOLD_MIN },
	{ "MaxAccessCount", 8, FOLD_MAX },
	{ "TotalSize", 8, FOLD_SUM },
	{ "MinSize", 4, FOLD_MIN },
	{ "MaxSize", 4, FOLD_MAX },
	{ "AllocTimestamp", 4, FOLD_BY_ORDER },
	{ "DeallocTimestamp", 4, FOLD_BY_ORDER },
	{ "TotalLifetime", 8, FOLD_SUM },
	{ "MinLifetime", 4, FOLD_MIN },
	{ "MaxLifetime", 4, FOLD_MAX },
	{ "AllocCpuId", 4, FOLD_BY_ORDER },
	{ "DeallocCpuId", 4, FOLD_BY_ORDER },
	{ "NumMigratedCpu", 4, FOLD_BY_ORDER },
	{ "NumLifetimeOverlaps", 4, FOLD_BY_ORDER },
	{ "NumSameAllocCpu", 4, FOLD_BY_ORDER },
	{ "NumSameDeallocCpu", 4, FOLD_BY_ORDER },
	{ "DataTypeId", 8, FOLD_BY_ORDER },
	{ "TotalAccessDensity", 8, FOLD_SUM },
	{ "MinAccessDensity", 4, FOLD_MIN },
	{ "MaxAccessDensity", 4, FOLD_MAX },
	{ "TotalLifetimeAccessDensity", 8, FOLD_SUM },
	{ "MinLifetimeAccessDensity", 4, FOLD_MIN },
	{ "MaxLifetimeAccessDensity", 4, FOLD_MAX },
	{ "AccessHistogramSize", 4, FOLD_MAX },
	{ "AccessHistogram", 8, FOLD_BY_ORDER },
};

unsigned mib_field_named(struct bytes name)
{
	unsigned field = MIB_FIELDS - 1;

	while (field && !bytes_are(name, mib_fields[field].name))
		field--;
	return field;
}

bool mib_add(struct mib *sum, const struct mib *other, struct arena *arena)
{
	size_t len = sum->histogram_len && other->histogram_len
			     ? (size_t)max_u64(sum->histogram_len, other->histogram_len)
			     : 0;
	uint64_t *histogram = arena_allocate(arena, len * sizeof *histogram);
	bool overflowed = false;

	sum->fields &= other->fields;
	for (unsigned i = 1; i < MIB_FIELDS; i++) {
		uint64_t *value = &sum->values[i];

		if (!(sum->fields & MIB_BIT(i)))
			*value = 0;
		else if (mib_fields[i].fold == FOLD_SUM)
			overflowed |= add_overflows(value, other->values[i]);
		else
			*value = (mib_fields[i].fold == FOLD_MIN ? min_u64 : max_u64)(
				*value, other->values[i]);
	}
	for (size_t i = 0; i < len; i++) {
		histogram[i] = i < sum->histogram_len ? sum->histogram[i] : 0;
		overflowed |= add_overflows(&histogram[i],
					    i < other->histogram_len ? other->histogram[i] : 0);
	}
	sum->histogram = histogram;
	sum->histogram_len = len;
	return overflowed;
}

const char *const heap_class_words[HEAP_CLASSES] = { "notcold", "cold", "hot" };
const struct heap_thresholds default_thresholds = { COLD_LIFETIME, 0.05F, 1000 };

/* clang computes in single precision, which decides the cases near a limit. */
static float mean_of(const struct mib *mib, enum mib_field total)
{
	uint64_t count = mib->values[MIB_ALLOC_COUNT];

	return count ? (float)mib->values[total] / (float)count : 0;
}

float mib_lifetime(const struct mib *mib)
{
	return mean_of(mib, MIB_TOTAL_LIFETIME);
}

float mib_density(const struct mib *mib)
{
	return mean_of(mib, MIB_TOTAL_LIFETIME_DENSITY) / 100;
}

enum heap_class mib_class_at(const struct mib *mib, const struct heap_thresholds *thresholds)
{
	float density = mib_density(mib);

	if (mib->values[MIB_ALLOC_COUNT] == 0)
		return HEAP_NOT_COLD;
	if (density < thresholds->cold_density && mib_lifetime(mib) >= thresholds->cold_lifetime)
		return HEAP_COLD;
	return density > thresholds->hot_density ? HEAP_HOT : HEAP_NOT_COLD;
}

enum heap_class mib_class(const struct mib *mib)
{
	return mib_class_at(mib, &default_thresholds);
}

bool mib_is_cold_in_16(const struct mib *mib)
{
	return mib->values[MIB_MAX_ACCESSES] / COLD_ACCESSES_PER_BYTE_IN_16 <
		       mib->values[MIB_MIN_SIZE] &&
	       mib->values[MIB_MIN_LIFETIME] >= COLD_LIFETIME;
}
