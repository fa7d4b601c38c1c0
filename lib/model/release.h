/* What each release of LLVM has: the versions that it reads and writes, and its features. */
#ifndef MODEL_RELEASE_H
#define MODEL_RELEASE_H

#include "base/bytes.h"

enum {
	OLDEST_RELEASE = 9,
	NEWEST_RELEASE = 23,
	OLDEST_RAW = 4,
	NEWEST_RAW = 11,
	NEWEST_INDEXED = 14,
	NEWEST_RAW_HEAP = 5,
	NEWEST_MEMPROF = 4,
	MEMPROF_WITH_CALLEES = 4, /* the first with call sites' callees, and data accesses */
};

/* The first indexed version that has each of these. */
enum {
	V_SEVERAL_HASHES = 2,
	V_VALUES = 3,
	V_SUMMARY = 4,
	V_OLDEST_WRITTEN = 5,
	V_HOT = 7,
	V_HEAP = 8,
	V_WARM = 9,
	V_BUILD_IDS = 9,
	V_TRACES = 10,
	V_BITMAPS = 11,
	V_VTABLES = 12,
	V_SHORT_HASHES = 13,
	V_PACKED_BITMAPS = 14,
	V_UNIFORMITY = 14,
};

/* What some releases have and others lack, where no version number tells them apart. */
enum feature {
	WITH_ENTRY_FIRST,
	WITH_BYTE_COUNTERS,
	WITH_BYTE_HEADER, /* of text */
	WITH_MORE_FLAGS,  /* the trait flags= */
	WITH_LOOP_ENTRIES,
	WITH_SEMICOLON_NAMES, /* static functions are "file;f", not "file:f" */
	WITH_FIRST_BITMAPS,   /* MC/DC bitmaps, which then changed their meaning */
	WITH_MIXED_SLOTS,     /* DenseMap mixes an integer key, rather than multiply it by 37 */
	WITH_LINEAR_PROBING,  /* in DenseMap */

	WITH_MEMPROF,
	WITH_DENSITY_FIELDS,
	WITH_DENSITY_RULE, /* for which contexts are cold */
	WITH_SCHEMAS,      /* a file may have any choice of MemInfoBlock fields */
	WITH_YAML,
	WITH_YAML_FRAMES_KEY,    /* a call site is not a bare list */
	WITH_YAML_OMITTED_LISTS, /* an empty list is left out */

	WITH_COMPACT,
	WITH_EXTBINARY,
	WITH_SAMPLE_MD5,
	WITH_FIXED_MD5, /* hashes take 8 bytes each */
	WITH_PARTIAL,
	WITH_METADATA,           /* the section; with it came probes and contexts */
	WITH_BRACKETED_CONTEXTS, /* in the table of names */
	WITH_FS_DISCRIMINATORS,
	WITH_UNIQUE_NAMES,
	WITH_ATTRIBUTES,
	WITH_CURRENT_LAYOUT, /* a table of contexts, metadata of inlined functions, split files */
	WITH_PREINLINED,
	WITH_UNCOUNTED_COPIES, /* the summary passes over copied contexts */
	WITH_SAMPLE_VTABLES,
	WITH_SAMPLE_VERSION_104,
	FEATURES
};

/* Both ends are included. It is empty if first > last. */
struct release_range {
	uint8_t first, last;
};

#define NO_RELEASES ((struct release_range){ 1, 0 })

static inline bool range_has(struct release_range range, unsigned release)
{
	return release >= range.first && release <= range.last;
}

struct release_range releases_with(enum feature feature);

static inline bool release_has(unsigned release, enum feature feature)
{
	return range_has(releases_with(feature), release);
}

/* No release reads an unknown version. */
struct release_range memprof_readers(int version);
struct release_range raw_heap_readers(uint64_t version);

/* The indexed version that a release writes, which is also the newest that it reads. */
unsigned release_indexed_version(unsigned release);

/* The first known release that reads an indexed version. */
unsigned indexed_version_release(unsigned version);

/*
 * The raw or indexed version that a function's record came from. These are numbered from old
 * to new, so the later of two is the greater.
 */
typedef uint8_t version_id;
enum { NO_VERSION = 0, VERSION_COUNT = 23 };

struct source_version {
	const char *word;        /* as a trait */
	uint8_t first, last;     /* the releases that write it */
	uint8_t lowest, highest; /* the indexed versions that those releases write */
};

extern const struct source_version source_versions[VERSION_COUNT];

/* These give NO_VERSION for an unknown version. */
version_id version_of_word(struct bytes word);
version_id raw_version_id(unsigned version);
version_id indexed_version_id(unsigned version);

static inline bool version_has_old_spelling(version_id source_version)
{
	return source_version != NO_VERSION &&
	       !release_has(source_versions[source_version].last, WITH_SEMICOLON_NAMES);
}

static inline bool versions_share_a_release(version_id a, version_id b)
{
	return source_versions[a].first <= source_versions[b].last &&
	       source_versions[b].first <= source_versions[a].last;
}

/*
 * clang chooses how to hash a function at the front end by the version of the profile that it
 * is given. This is the highest indexed version that makes the same choice as `version`.
 */
unsigned hash_scheme(unsigned version);

/* MC/DC bitmaps mean one thing in LLVM 18 and another since. */
enum bitmap_era { BITMAPS_OF_18 = 1, BITMAPS_SINCE_19 = 2 };

/* 0 for a version that has no bitmaps. */
static inline unsigned version_bitmap_era(version_id source_version)
{
	unsigned release = source_versions[source_version].first;

	if (source_version == NO_VERSION || source_versions[source_version].lowest < V_BITMAPS)
		return 0;
	return release_has(release, WITH_FIRST_BITMAPS) ? BITMAPS_OF_18 : BITMAPS_SINCE_19;
}

#endif
