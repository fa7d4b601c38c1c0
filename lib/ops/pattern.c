#include "ops/pattern.h"

#include "base/lanes.h"

regex_t *compile_pattern(const char *pattern, int flags, struct report *report)
{
	regex_t *compiled = allocate(1, sizeof *compiled);
	int error = regcomp(compiled, pattern, REG_EXTENDED | flags);
	char cause[256];

	if (!error)
		return compiled;
	regerror(error, compiled, cause, sizeof cause);
	free(compiled);
	report_failure(report, FAILURE_FATAL, "pattern \"%s\": %s", pattern, cause);
	return NULL;
}

void pattern_free(regex_t *pattern)
{
	if (pattern)
		regfree(pattern);
	free(pattern);
}

size_t bracket_length(const char *text)
{
	const char *at = text + 1 + (text[1] == '^');

	for (at += *at == ']'; *at && *at != ']'; at++) {
		if (*at != '[' || !at[1] || !strchr(":.=", at[1]))
			continue;
		at = strstr(at + 2, (const char[]){ at[1], ']', 0 });
		if (!at)
			return 1;
		at++;
	}
	return *at ? (size_t)(at + 1 - text) : 1;
}

/* The length of the character, escape, bracket expression, bound or group that `at` starts with. */
static size_t item_length(const char *at)
{
	size_t len = 1;

	if (*at == '[')
		return bracket_length(at);
	if (*at == '\\')
		return at[1] ? 2 : 1;
	if (*at == '{')
		len += strspn(at + 1, "0123456789,");
	while (*at == '(' && at[len] && at[len] != ')')
		len += item_length(at + len);
	return len + (*at == '(' && at[len]);
}

/* The character that an item stands for, or 0. */
static char plain_character(const char *item)
{
	static const char special[] = "\\^$.|?*+()[]{}";

	if (*item == '\\')
		return item[1] && strchr(special, item[1]) ? item[1] : '\0';
	return strchr(special, *item) ? '\0' : *item;
}

static bool is_repetition(const char *item)
{
	return *item && strchr("*+?{", *item);
}

/* An alternative's run of plain characters after ^, or else its longest. */
static struct literal literal_of(const char *at)
{
	struct literal literal = { .at_start = at[0] == '^' && plain_character(at + 1),
				   .suffices = true };
	struct buffer run = { 0 };

	for (at += literal.at_start;; at += item_length(at)) {
		bool ends = *at == '\0';
		const char *next = ends ? at : at + item_length(at);

		if (!ends && plain_character(at) && !is_repetition(next)) {
			put_byte(&run, plain_character(at));
			continue;
		}
		if (!literal.text || (!literal.at_start && run.len > literal.len)) {
			free(literal.text);
			literal.text = duplicate_string(buffer_string(&run));
			literal.len = run.len;
		}
		run.len = 0;
		if (ends)
			break;
		literal.suffices = false;
	}
	buffer_free(&run);
	return literal;
}

static void add_literals(struct matcher *matcher, struct bytes before, struct bytes choices,
			 const char *after, int depth);

enum { MANY_LITERALS = 16, MOST_GROUPS = 4 };

static bool has_few_choices(const char *group, const char *end)
{
	size_t count = 1;

	for (; group < end; group++)
		count += *group == '|';
	return count < MANY_LITERALS;
}

/* "a(b|c)d" is taken as "abd|acd", whose literals are longer, and may spare libc's search. */
static void add_alternative(struct matcher *matcher, const char *text, int depth)
{
	for (const char *at = text, *next;
	     *at && depth < MOST_GROUPS && matcher->literals.count < MANY_LITERALS; at = next) {
		next = at + item_length(at);
		if (*at == '(' && next[-1] == ')' && !is_repetition(next) &&
		    has_few_choices(at, next)) {
			add_literals(matcher, bytes_of(text, (size_t)(at - text)),
				     bytes_of(at + 1, (size_t)(next - at) - 2), next, depth + 1);
			return;
		}
	}
	ARRAY_PUSH(matcher->literals, literal_of(text));
}

static void add_literals(struct matcher *matcher, struct bytes before, struct bytes choices,
			 const char *after, int depth)
{
	const char *end = (const char *)choices.data + choices.len;
	struct buffer text = { 0 };

	for (const char *start = (const char *)choices.data, *at = start; start <= end;
	     start = ++at) {
		while (at < end && *at != '|')
			at += item_length(at);
		text.len = 0;
		put_bytes(&text, before);
		put_bytes(&text, bytes_of(start, (size_t)(at - start)));
		put_string(&text, after);
		add_alternative(matcher, buffer_string(&text), depth);
	}
	buffer_free(&text);
}

int matcher_init(struct matcher *matcher, const char *pattern, struct report *report)
{
	*matcher = (struct matcher){ .pattern = compile_pattern(pattern, REG_NOSUB, report) };
	if (!matcher->pattern)
		return -1;
	add_literals(matcher, bytes_of(NULL, 0), bytes_of_string(pattern), "", 0);
	return 0;
}

/* Do the literal's first and last characters stand at their distance anywhere in a long text? */
static inline bool has_both_ends(struct bytes text, const struct literal *literal)
{
	const unsigned char *ends = text.data + literal->len - 1;
	size_t final = text.len - (literal->len - 1) - sizeof(lanes);
	signed char first = (signed char)literal->text[0];
	signed char last = (signed char)literal->text[literal->len - 1];
	lanes found = (lanes)((load_lanes(text.data + final) == first) &
			      (load_lanes(ends + final) == last));

	for (size_t i = 0; i < final; i += sizeof found)
		found |= (lanes)((load_lanes(text.data + i) == first) &
				 (load_lanes(ends + i) == last));
	return any_lane(found);
}

static inline bool has_literal(struct bytes text, const struct literal *literal)
{
	if (literal->at_start || literal->len == 0)
		return text.len >= literal->len &&
		       memcmp(text.data, literal->text, literal->len) == 0;
	if (text.len >= literal->len + sizeof(lanes) && !has_both_ends(text, literal))
		return false;
	return bytes_find(text, literal->text) < text.len;
}

bool matcher_may_match(const struct matcher *matcher, struct bytes text)
{
	for (size_t i = 0; i < matcher->literals.count; i++)
		if (has_literal(text, &matcher->literals.items[i]))
			return true;
	return false;
}

bool matcher_matches(const struct matcher *matcher, const char *text)
{
	struct bytes whole = bytes_of_string(text);
	bool may_match = false;

	for (size_t i = 0; i < matcher->literals.count; i++) {
		const struct literal *literal = &matcher->literals.items[i];

		if (!has_literal(whole, literal))
			continue;
		if (literal->suffices)
			return true;
		may_match = true;
	}
	return may_match && regexec(matcher->pattern, text, 0, NULL, 0) == 0;
}

void matcher_free(struct matcher *matcher)
{
	pattern_free(matcher->pattern);
	for (size_t i = 0; i < matcher->literals.count; i++)
		free(matcher->literals.items[i].text);
	free(matcher->literals.items);
}
