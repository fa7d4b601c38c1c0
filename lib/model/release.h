/* LLVM's releases, and the versions of the counter formats that they write. */
#ifndef MODEL_RELEASE_H
#define MODEL_RELEASE_H

#include "base/bytes.h"

enum {
	OLDEST_RELEASE = 9,
	NEWEST_RELEASE = 23,
	OLDEST_RAW = 4,
	NEWEST_RAW = 11,
	NEWEST_INDEXED = 14,
	SEMICOLON_RELEASE = 18, /* the first to spell static functions "file;f" */
};

/* The indexed version that a release writes, which is also the newest that it reads. */
unsigned release_indexed_version(unsigned release);

/* The first known release that reads an indexed version. */
unsigned indexed_version_release(unsigned version);

/*
 * Where a function's record came from: a raw or an indexed version. Origins are numbered from
 * old to new, so the later of two is the greater.
 */
typedef uint8_t version_id;
enum { NO_VERSION = 0, VERSION_COUNT = 23 };

struct source_version {
	const char *word;        /* as a trait */
	uint8_t first, last;     /* the releases that write it */
	uint8_t lowest, highest; /* the indexed versions that those releases write */
};

extern const struct source_version source_versions[VERSION_COUNT];

/* These give NO_ORIGIN for an unknown version. */
version_id version_of_word(struct bytes word);
version_id raw_version_id(unsigned version);
version_id indexed_version_id(unsigned version);

static inline bool version_has_old_spelling(version_id source_version)
{
	return source_version != NO_VERSION &&
	       source_versions[source_version].last < SEMICOLON_RELEASE;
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

/* 0 for an origin that has no bitmaps. */
static inline unsigned version_bitmap_era(version_id source_version)
{
	if (source_version == NO_VERSION || source_versions[source_version].first < 18)
		return 0;
	return source_versions[source_version].first == 18 ? BITMAPS_OF_18 : BITMAPS_SINCE_19;
}

#endif
