/* What each release of LLVM has: the versions that it reads and writes, and its features. */
#ifndef MODEL_RELEASE_H
#define MODEL_RELEASE_H

#include "base/bytes.h"
#include "base/number.h"

enum {
	OLDEST_RELEASE = 9,
	NEWEST_RELEASE = 23,
	OLDEST_RAW = 4,
	NEWEST_RAW = 11,
	NEWEST_INDEXED = 14,
	NEWEST_RAW_HEAP = 5,
	NEWEST_MEMPROF = 4,
	MEMPROF_WITH_STACK_TABLE = 2,
	MEMPROF_WITH_ARRAYS = 3,
	MEMPROF_WITH_SUMMARY = 4,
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

#define RELEASES(first, last) ((first) << 8 | (last))
#define SINCE(first) RELEASES(first, NEWEST_RELEASE)

/* Which releases have what no version number stands for. Features may have equal values. */
enum feature {
	WITH_ENTRY_FIRST = SINCE(12),
	WITH_BYTE_COUNTERS = SINCE(14),
	WITH_BYTE_HEADER = SINCE(18), /* of text */
	WITH_MORE_FLAGS = SINCE(18),  /* the trait flags= */
	WITH_LOOP_ENTRIES = SINCE(20),
	WITH_SEMICOLON_NAMES = SINCE(18),      /* static functions are "file;f", not "file:f" */
	WITH_FIRST_BITMAPS = RELEASES(18, 18), /* MC/DC bitmaps, which then changed their meaning */
	WITH_MIXED_SLOTS = SINCE(19),          /* DenseMap does not multiply an integer key by 37 */
	WITH_LINEAR_PROBING = SINCE(23),       /* in DenseMap */

	WITH_MEMPROF = SINCE(15),
	WITH_DENSITY_FIELDS = SINCE(16),
	WITH_DENSITY_RULE = SINCE(17), /* for which contexts are cold */
	WITH_SCHEMAS = SINCE(19),      /* any choice of MemInfoBlock fields */
	WITH_YAML = SINCE(20),
	WITH_YAML_FRAMES_KEY = SINCE(21),    /* a call site is not a bare list */
	WITH_YAML_OMITTED_LISTS = SINCE(22), /* an empty list is left out */

	WITH_COMPACT = RELEASES(9, 16),
	WITH_EXTBINARY = SINCE(10),
	WITH_SAMPLE_MD5 = SINCE(11),
	WITH_FIXED_MD5 = SINCE(12), /* hashes take 8 bytes each */
	WITH_PARTIAL = SINCE(11),
	WITH_METADATA = SINCE(12), /* the section; with it came probes and contexts */
	WITH_BRACKETED_CONTEXTS = RELEASES(12, 13), /* in the table of names */
	WITH_CS_FLAG = SINCE(13),                   /* of the summary */
	WITH_FS_DISCRIMINATORS = SINCE(13),
	WITH_UNIQUE_NAMES = SINCE(13),
	WITH_ATTRIBUTES = SINCE(13),
	WITH_CURRENT_LAYOUT = SINCE(14), /* a table of contexts, inlined metadata, split files */
	WITH_PREINLINED = SINCE(14),
	WITH_UNCOUNTED_COPIES = SINCE(15), /* the summary passes over copied contexts */
	WITH_FLAT_MARKS = SINCE(20),       /* in text */
	WITH_SAMPLE_VTABLES = SINCE(22),
	WITH_SAMPLE_VERSION_104 = SINCE(23),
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

static inline struct release_range releases_with(enum feature feature)
{
	return (struct release_range){ (uint8_t)(feature >> 8), (uint8_t)feature };
}

static inline bool release_has(unsigned release, enum feature feature)
{
	return range_has(releases_with(feature), release);
}

/* `release`, or the first with the feature if that is later. */
static inline unsigned raised_to(unsigned release, enum feature feature)
{
	return (unsigned)max_u64(release, releases_with(feature).first);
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
