#include "driver/abbreviations.h"

/* The long options of release 0.1, between spaces. Any other gives way to these. */
static const struct {
	const char *tool; /* null for all */
	const char *names;
} released[] = {
	{ NULL, " damaged debug-file-directory max-loss strict help version " },
	{ "prof-diff", " min-similarity renames " },
	{ "prof-encode", " llvm format sparse memprof-version md5 compress size-limit max-traces "
			 "max-trace-length supplement allow-empty " },
	{ "prof-filter", " keep drop type min-count nonzero top hot deep leave-cold " },
	{ "prof-fold", " by " },
	{ "prof-merge", " sorted sum-heap " },
	{ "prof-rename", " prefix map resolve " },
	{ "prof-reshape", " flatten nest trim-cold merge-cold cold-depth " },
	{ "prof-scale", " total " },
	{ "prof-top", " by callers " },
};

static bool is_released(const char *tool, const char *name)
{
	struct buffer word = { 0 };
	bool found = false;

	put_format(&word, " %s ", name);
	for (size_t i = 0; i < COUNT_OF(released); i++)
		if (!released[i].tool || strcmp(released[i].tool, tool) == 0)
			found |= strstr(released[i].names, buffer_string(&word)) != NULL;
	buffer_free(&word);
	return found;
}

/* Do later options, and no other released one, start with the first `len` letters of `word`? */
static bool is_contested(const struct option *words, size_t count, const struct option *word,
			 size_t len, const char *tool)
{
	bool contested = false;

	for (const struct option *other = words; other < words + count; other++) {
		if (other == word || strncmp(other->name, word->name, len) != 0)
			continue;
		if (!other->name[len] || is_released(tool, other->name))
			return false;
		contested = true;
	}
	return contested;
}

void keep_abbreviations(option_words *words, const char *tool)
{
	size_t count = words->count;

	for (size_t i = 0; i < count; i++) {
		struct option word = words->items[i];

		for (size_t len = is_released(tool, word.name) ? strlen(word.name) - 1 : 0; len;
		     len--) {
			if (!is_contested(words->items, count, &words->items[i], len, tool))
				continue;
			char *start = duplicate_string(word.name);

			start[len] = 0;
			word.name = start;
			ARRAY_PUSH(*words, word);
		}
	}
}
