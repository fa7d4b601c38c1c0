#include "model/release.h"

#include <assert.h>
#include <stdio.h>

/* The releases that read each version. */
static const struct release_range memprof_versions[] = {
	[0] = { 15, 19 },
	[1] = { 19, 19 },
	[2] = { 19, NEWEST_RELEASE },
	[3] = { 19, NEWEST_RELEASE },
	[4] = { 21, NEWEST_RELEASE },
};
static const struct release_range raw_heap_versions[] = {
	[1] = { 14, 15 },
	[2] = { 16, 16 },
	[3] = { 17, 22 },
	[4] = { 19, 22 },
	[5] = { 22, NEWEST_RELEASE },
};

/* A raw version that spans several indexed ones comes before those that narrow it down. */
const struct source_version source_versions[] = {
	[NO_VERSION] = { "", 19, 22, 12, 13 }, /* typed lines and text are taken to be recent */
	{ "v1", 3, 3, 1, 1 },
	{ "v2", 3, 3, 2, 2 },
	{ "v3", 3, 3, 3, 3 },
	{ "v4", 3, 5, 4, 4 },
	{ "raw4", 9, 9, 5, 5 },
	{ "raw5", 10, 12, 5, 7 },
	{ "v5", 9, 10, 5, 5 },
	{ "v6", 11, 11, 6, 6 },
	{ "raw6", 13, 13, 7, 7 },
	{ "raw7", 13, 13, 7, 7 },
	{ "raw8", 14, 17, 7, 10 },
	{ "v7", 12, 14, 7, 7 },
	{ "v8", 15, 15, 8, 8 },
	{ "v9", 16, 16, 9, 9 },
	{ "v10", 17, 17, 10, 10 },
	{ "raw9", 18, 18, 11, 11 },
	{ "v11", 18, 18, 11, 11 },
	{ "raw10", 19, 22, 12, 13 },
	{ "v12", 19, 21, 12, 12 },
	{ "v13", 22, 22, 13, 13 },
	{ "raw11", 23, NEWEST_RELEASE, 14, 14 },
	{ "v14", 23, NEWEST_RELEASE, 14, 14 },
};

_Static_assert(COUNT_OF(memprof_versions) == NEWEST_MEMPROF + 1, "a row for each version");
_Static_assert(COUNT_OF(raw_heap_versions) == NEWEST_RAW_HEAP + 1, "a row for each version");

struct release_range memprof_readers(int version)
{
	return version >= 0 && version <= NEWEST_MEMPROF ? memprof_versions[version] : NO_RELEASES;
}

struct release_range raw_heap_readers(uint64_t version)
{
	return version && version <= NEWEST_RAW_HEAP ? raw_heap_versions[version] : NO_RELEASES;
}

unsigned release_indexed_version(unsigned release)
{
	const struct source_version *row = &source_versions[VERSION_COUNT - 1];

	assert(release >= OLDEST_RELEASE && release <= NEWEST_RELEASE);
	while (row->word[0] != 'v' || row->first > release)
		row--;
	assert(release <= row->last);
	return row->lowest;
}

unsigned indexed_version_release(unsigned version)
{
	const struct source_version *row = source_versions;

	assert(version <= NEWEST_INDEXED);
	while (row->word[0] != 'v' || row->lowest < version || row->first < OLDEST_RELEASE)
		row++;
	return row->first;
}

version_id version_of_word(struct bytes word)
{
	for (version_id source_version = VERSION_COUNT - 1; source_version != NO_VERSION;
	     source_version--)
		if (bytes_are(word, source_versions[source_version].word))
			return source_version;
	return NO_VERSION;
}

static version_id version_named(const char *prefix, unsigned version)
{
	char word[16];

	snprintf(word, sizeof word, "%s%u", prefix, version);
	return version_of_word(bytes_of_string(word));
}

version_id raw_version_id(unsigned version)
{
	return version_named("raw", version);
}

version_id indexed_version_id(unsigned version)
{
	return version_named("v", version);
}

unsigned hash_scheme(unsigned version)
{
	if (version <= 4)
		return 4;
	if (version <= 6)
		return version;
	return version < V_SHORT_HASHES ? V_SHORT_HASHES - 1 : NEWEST_INDEXED;
}
