/* Moving the paths of source files, and choosing among them. Zeroed rules keep all as they are. */
#ifndef COVER_PATH_RULES_H
#define COVER_PATH_RULES_H

#include "ops/pattern.h"

struct path_pattern {
	const char *text;
	struct matcher matcher;
	bool excludes, has_matched;
};

struct path_prefix {
	const char *text;
	struct bytes from, to;
	bool has_matched;
};

struct path_rules {
	ARRAY(struct path_pattern) patterns;
	ARRAY(struct path_prefix) prefixes;
};

/* Both borrow `text`. The second fails unless it is OLD=NEW. */
int path_rules_add_pattern(struct path_rules *rules, const char *text, bool excludes,
			   struct report *report);
bool path_rules_add_prefix(struct path_rules *rules, const char *text);
void path_rules_free(struct path_rules *rules);

/* Append `path`, moved by the longest prefix that it has. */
void put_moved_path(struct buffer *out, struct path_rules *rules, struct bytes path);
bool path_rules_choose(struct path_rules *rules, const char *path);

/* Note each rule that has met no path. `example` is one that it might have met. */
void path_rules_note_unmatched(const struct path_rules *rules, struct bytes example,
			       struct report *report);

/* On Unix or on Windows. */
static inline bool path_is_absolute(struct bytes path)
{
	return bytes_start_with(path, "/") || (path.len > 2 && path.data[1] == ':');
}

/* Is `path` in `directory` or below, or the same? If so, *rest is what follows it and its slash. */
bool path_is_within(struct bytes path, struct bytes directory, struct bytes *rest);

#endif
