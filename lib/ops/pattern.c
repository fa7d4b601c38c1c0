#include "ops/pattern.h"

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

/* Take an alternative off *rest. Returns its run of plain characters after ^, or else the longest. */
static struct literal take_literal(const char **rest)
{
	const char *at = *rest;
	struct literal literal = { .at_start = at[0] == '^' && plain_character(at + 1),
				   .suffices = true };
	struct buffer run = { 0 };

	for (at += literal.at_start;; at += item_length(at)) {
		bool ends = *at == '\0' || *at == '|';
		const char *next = ends ? at : at + item_length(at);

		if (!ends && plain_character(at) && !(*next && strchr("*+?{", *next))) {
			put_byte(&run, plain_character(at));
			continue;
		}
		if (!literal.text || (!literal.at_start && run.len > strlen(literal.text))) {
			free(literal.text);
			literal.text = duplicate_string(buffer_string(&run));
		}
		run.len = 0;
		if (ends)
			break;
		literal.suffices = false;
	}
	buffer_free(&run);
	*rest = *at ? at + 1 : NULL;
	return literal;
}

int matcher_init(struct matcher *matcher, const char *pattern, struct report *report)
{
	*matcher = (struct matcher){ .pattern = compile_pattern(pattern, REG_NOSUB, report) };
	if (!matcher->pattern)
		return -1;
	while (pattern) {
		struct literal literal = take_literal(&pattern);

		ARRAY_PUSH(matcher->literals, literal);
	}
	return 0;
}

bool matcher_matches(const struct matcher *matcher, const char *text)
{
	bool may_match = false;

	for (size_t i = 0; i < matcher->literals.count; i++) {
		const struct literal *literal = &matcher->literals.items[i];

		if (literal->at_start ? strncmp(text, literal->text, strlen(literal->text)) != 0
				      : !strstr(text, literal->text))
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
