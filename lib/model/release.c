#include "model/release.h"

#include <stdio.h>

static const uint8_t indexed_versions[NEWEST_RELEASE + 1] = {
	[9] = 5,   [10] = 5,  [11] = 6,  [12] = 7,  [13] = 7,  [14] = 7,  [15] = 8,  [16] = 9,
	[17] = 10, [18] = 11, [19] = 12, [20] = 12, [21] = 12, [22] = 13, [23] = 14,
};

/* A raw version that spans several indexed ones comes before those that narrow it down. */
const struct source_version source_versions[VERSION_COUNT] = {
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
	{ "raw11", 23, 23, 14, 14 },
	{ "v14", 23, 23, 14, 14 },
};

unsigned release_indexed_version(unsigned release)
{
	return indexed_versions[release];
}

unsigned indexed_version_release(unsigned version)
{
	unsigned release = OLDEST_RELEASE;

	while (indexed_versions[release] < version)
		release++;
	return release;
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
	return version <= 12 ? 12 : NEWEST_INDEXED;
}
