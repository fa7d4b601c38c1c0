#include "cover/path_rules.h"

int path_rules_add_pattern(struct path_rules *rules, const char *text, bool excludes,
			   struct report *report)
{
	struct path_pattern pattern = { .text = text, .excludes = excludes };

	if (matcher_init(&pattern.matcher, text, report) < 0)
		return -1;
	ARRAY_PUSH(rules->patterns, pattern);
	return 0;
}

static struct bytes without_final_slashes(struct bytes path)
{
	while (path.len > 1 && path.data[path.len - 1] == '/')
		path.len--;
	return path;
}

bool path_rules_add_prefix(struct path_rules *rules, const char *text)
{
	const char *equals = strchr(text, '=');

	if (!equals)
		return false;
	struct path_prefix prefix = {
		.text = text,
		.from = without_final_slashes(bytes_of(text, (size_t)(equals - text))),
		.to = without_final_slashes(bytes_of_string(equals + 1)),
	};

	/* Relative paths are stored without a leading dot. */
	if (bytes_are(prefix.from, "."))
		prefix.from.len = 0;
	ARRAY_PUSH(rules->prefixes, prefix);
	return true;
}

void path_rules_free(struct path_rules *rules)
{
	for (size_t i = 0; i < rules->patterns.count; i++)
		matcher_free(&rules->patterns.items[i].matcher);
	free(rules->patterns.items);
	free(rules->prefixes.items);
}

bool path_is_within(struct bytes path, struct bytes directory, struct bytes *rest)
{
	if (path.len < directory.len || !bytes_equal(bytes_of(path.data, directory.len), directory))
		return false;
	*rest = bytes_after(path, directory.len);
	if (directory.len == 0)
		return !path_is_absolute(path);
	if (rest->len == 0 || strchr("/\\", directory.data[directory.len - 1]))
		return true;
	*rest = bytes_after(*rest, 1);
	return path.data[directory.len] == '/' || path.data[directory.len] == '\\';
}

void put_moved_path(struct buffer *out, struct path_rules *rules, struct bytes path)
{
	const struct path_prefix *longest = NULL;
	struct bytes kept = path;

	for (size_t i = 0; i < rules->prefixes.count; i++) {
		struct path_prefix *prefix = &rules->prefixes.items[i];
		struct bytes rest;

		if (!path_is_within(path, prefix->from, &rest) || !(rest.len || prefix->to.len))
			continue;
		prefix->has_matched = true;
		if (!longest || prefix->from.len >= longest->from.len) {
			longest = prefix;
			kept = rest;
		}
	}
	if (longest && longest->to.len) {
		put_bytes(out, longest->to);
		put_string(out, kept.len && !bytes_are(longest->to, "/") ? "/" : "");
	}
	put_bytes(out, kept);
}

bool path_rules_choose(struct path_rules *rules, const char *path)
{
	bool must_be_included = false;
	bool is_included = false;
	bool is_excluded = false;

	for (size_t i = 0; i < rules->patterns.count; i++) {
		struct path_pattern *pattern = &rules->patterns.items[i];
		bool matches = matcher_matches(&pattern->matcher, path);

		pattern->has_matched |= matches;
		must_be_included |= !pattern->excludes;
		is_included |= matches && !pattern->excludes;
		is_excluded |= matches && pattern->excludes;
	}
	return (is_included || !must_be_included) && !is_excluded;
}

void path_rules_note_unmatched(const struct path_rules *rules, struct bytes example,
			       struct report *report)
{
	for (size_t i = 0; i < rules->prefixes.count; i++)
		if (!rules->prefixes.items[i].has_matched)
			report_note(report, "--prefix %s moves no path; the paths look like %s",
				    rules->prefixes.items[i].text, excerpt(example).text);
	for (size_t i = 0; i < rules->patterns.count; i++) {
		const struct path_pattern *pattern = &rules->patterns.items[i];

		if (!pattern->has_matched)
			report_note(report, "-%c %s matches no path; the paths look like %s",
				    pattern->excludes ? 'x' : 'e', pattern->text,
				    excerpt(example).text);
	}
}
