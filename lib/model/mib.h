/* The statistics of one allocating stack: LLVM's MemInfoBlock. */
#ifndef MODEL_MIB_H
#define MODEL_MIB_H

#include "base/arena.h"
#include "base/number.h"

/* Numbered as in LLVM's schemas. */
enum mib_field {
	MIB_ALLOC_COUNT = 1,
	MIB_TOTAL_ACCESSES,
	MIB_MIN_ACCESSES,
	MIB_MAX_ACCESSES,
	MIB_TOTAL_SIZE,
	MIB_MIN_SIZE,
	MIB_MAX_SIZE,
	MIB_ALLOC_TIME,
	MIB_DEALLOC_TIME,
	MIB_TOTAL_LIFETIME,
	MIB_MIN_LIFETIME,
	MIB_MAX_LIFETIME,
	MIB_ALLOC_CPU,
	MIB_DEALLOC_CPU,
	MIB_MIGRATIONS,
	MIB_OVERLAPS,
	MIB_SAME_ALLOC_CPU,
	MIB_SAME_DEALLOC_CPU,
	MIB_DATA_TYPE,
	MIB_TOTAL_DENSITY,
	MIB_MIN_DENSITY,
	MIB_MAX_DENSITY,
	MIB_TOTAL_LIFETIME_DENSITY,
	MIB_MIN_LIFETIME_DENSITY,
	MIB_MAX_LIFETIME_DENSITY,
	MIB_HISTOGRAM_SIZE,
	MIB_HISTOGRAM_POINTER,
	MIB_FIELDS
};

/* Sets of fields. */
#define MIB_BIT(field) (1U << (field))
#define MIB_UP_TO(field) (MIB_BIT((field) + 1) - 2)
/* Those that have columns in lines, and that LLVM writes by default. */
#define MIB_MAIN_FIELDS                                                                            \
	(MIB_BIT(MIB_ALLOC_COUNT) | MIB_BIT(MIB_TOTAL_SIZE) | MIB_BIT(MIB_TOTAL_LIFETIME) |        \
	 MIB_BIT(MIB_TOTAL_LIFETIME_DENSITY))

/* Each field of a set, in order. */
#define EACH_MIB_FIELD(field, set)                                                                 \
	for (unsigned rest_ = (set), field; rest_ && (field = (unsigned)__builtin_ctz(rest_), 1);  \
	     rest_ &= rest_ - 1)

enum fold { FOLD_SUM, FOLD_MIN, FOLD_MAX, FOLD_BY_ORDER };

extern const struct mib_field_kind {
	const char *name;
	uint8_t size; /* in files */
	uint8_t fold;
} mib_fields[MIB_FIELDS];

/* 0 if there is no such field. */
unsigned mib_field_named(struct bytes name);

struct mib {
	uint32_t fields; /* those that are present; the values of the others are 0 */
	uint64_t values[MIB_FIELDS];
	const uint64_t *histogram; /* accesses to each 8 bytes of the block */
	size_t histogram_len;
};

static inline void mib_set(struct mib *mib, unsigned field, uint64_t value)
{
	mib->fields |= MIB_BIT(field);
	mib->values[field] = value;
}

/*
 * Combine two in a way that does not depend on their order. A new histogram is in `arena`.
 * Returns whether a sum overflowed.
 */
bool mib_add(struct mib *sum, const struct mib *other, struct arena *arena);

enum heap_class { HEAP_NOT_COLD, HEAP_COLD, HEAP_HOT, HEAP_CLASSES };

extern const char *const heap_class_words[HEAP_CLASSES];

/* At its default thresholds, clang takes these for the limits of cold. */
enum { COLD_LIFETIME = 200000, COLD_ACCESSES_PER_BYTE_IN_16 = 10 };

struct heap_thresholds {
	float cold_lifetime; /* in milliseconds */
	float cold_density, hot_density;
};

extern const struct heap_thresholds default_thresholds;

/* Means over the blocks, or 0 without any: milliseconds, and accesses per byte and second. */
float mib_lifetime(const struct mib *mib);
float mib_density(const struct mib *mib);

/* The verdict of clang 17 and later. From 20 it acts on "hot" only on request. */
enum heap_class mib_class_at(const struct mib *mib, const struct heap_thresholds *thresholds);
/* At the default thresholds. */
enum heap_class mib_class(const struct mib *mib);
bool mib_is_cold_in_16(const struct mib *mib);

#endif
