#include "ops/substitution.h"

enum { GROUPS = 10 };

/* Copy up to the next bare delimiter, and pass it. Returns null if there is none. */
static const char *take_part(const char *text, char delimiter, bool is_pattern, struct buffer *part)
{
	for (; *text && *text != delimiter; text++) {
		if (is_pattern && *text == '[')
			for (const char *end = text + bracket_length(text) - 1; text < end; text++)
				put_byte(part, *text);
		if (*text == '\\' && text[1] == delimiter && !strchr("|.*+?&", delimiter))
			text++;
		else if (*text == '\\' && text[1])
			put_byte(part, *text++);
		put_byte(part, *text);
	}
	return *text ? text + 1 : NULL;
}

static int check_groups(const struct substitution *s, const char *command, struct report *report)
{
	struct bytes text = buffer_bytes(&s->replacement);

	for (size_t i = 0; i + 1 < text.len; i += text.data[i] == '\\' ? 2 : 1) {
		size_t group = text.data[i + 1] - (size_t)'0';

		if (text.data[i] == '\\' && group < GROUPS && group > s->pattern->re_nsub)
			return report_fatal(report, "\"%s\": the pattern has no group %zu", command,
					    group);
	}
	return 0;
}

int substitution_init(struct substitution *s, const char *command, struct report *report)
{
	struct buffer pattern = { 0 };
	const char *rest = command[0] == 's' && command[1]
				   ? take_part(command + 2, command[1], true, &pattern)
				   : NULL;

	*s = (struct substitution){ 0 };
	rest = rest ? take_part(rest, command[1], false, &s->replacement) : NULL;
	s->global = rest && strcmp(rest, "g") == 0;
	if (!rest || (*rest && !s->global))
		report_failure(report, FAILURE_FATAL,
			       "expected s/ERE/TEXT/ or s/ERE/TEXT/g, found \"%s\"", command);
	else
		s->pattern = compile_pattern(buffer_string(&pattern), 0, report);
	buffer_free(&pattern);
	return s->pattern ? check_groups(s, command, report) : -1;
}

static void put_replacement(struct buffer *out, struct bytes replacement, const char *subject,
			    const regmatch_t *groups)
{
	for (size_t i = 0; i < replacement.len; i++) {
		bool escaped = replacement.data[i] == '\\' && i + 1 < replacement.len;
		unsigned char c = replacement.data[i += escaped];
		size_t group = escaped ? c - (size_t)'0' : c == '&' ? 0 : GROUPS;

		if (group >= GROUPS)
			put_byte(out, c);
		else if (groups[group].rm_so >= 0)
			put_bytes(out,
				  bytes_of(subject + groups[group].rm_so,
					   (size_t)(groups[group].rm_eo - groups[group].rm_so)));
	}
}

/* Find the first match from `at` on. The offsets count from the start of the subject. */
static bool match_from(const regex_t *pattern, struct buffer *subject, size_t at,
		       regmatch_t groups[GROUPS])
{
	int flags = at ? REG_NOTBOL : 0;

#ifdef REG_STARTEND /* lets word boundaries see what comes before */
	groups[0] = (regmatch_t){ .rm_so = (regoff_t)at, .rm_eo = (regoff_t)subject->len };
	return regexec(pattern, buffer_string(subject), GROUPS, groups, flags | REG_STARTEND) == 0;
#else
	if (regexec(pattern, buffer_string(subject) + at, GROUPS, groups, flags) != 0)
		return false;
	for (regmatch_t *group = groups; group < groups + GROUPS; group++)
		if (group->rm_so >= 0)
			*group = (regmatch_t){ .rm_so = group->rm_so + (regoff_t)at,
					       .rm_eo = group->rm_eo + (regoff_t)at };
	return true;
#endif
}

bool substitute(const struct substitution *s, struct bytes text, struct buffer *out)
{
	struct buffer copy = { 0 };
	regmatch_t groups[GROUPS];
	bool matched = false;
	size_t done = 0;

	put_bytes(&copy, text);
	for (size_t at = 0; at <= text.len && (!matched || s->global) &&
			    match_from(s->pattern, &copy, at, groups);) {
		size_t start = (size_t)groups[0].rm_so;
		size_t end = (size_t)groups[0].rm_eo;

		/* As in sed, an empty match right after another is none. */
		if (!matched || end > done) {
			put_bytes(out, bytes_of(text.data + done, start - done));
			put_replacement(out, buffer_bytes(&s->replacement), (const char *)copy.data,
					groups);
			done = end;
		}
		matched = true;
		at = end + (end == start);
	}
	put_bytes(out, bytes_after(text, done));
	buffer_free(&copy);
	return matched;
}

void substitution_free(struct substitution *s)
{
	pattern_free(s->pattern);
	buffer_free(&s->replacement);
}
