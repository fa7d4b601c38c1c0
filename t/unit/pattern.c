/* Random patterns match just what libc alone says they do. */
#include "ops/pattern.h"

#include <stdio.h>

#include "random.h"

static const char *join_random(struct buffer *text, const char *const *parts, size_t count)
{
	text->len = 0;
	for (uint32_t left = next_random() % 8; left > 0; left--)
		put_string(text, parts[next_random() % count]);
	return buffer_string(text);
}

int main(void)
{
	static const char *const items[] = { "a",     "b",     "ab",
					     "ba",    "^",     "$",
					     ".",     "|",     "*",
					     "+",     "?",     "(",
					     ")",     "(a|b)", "{0}",
					     "{0,2}", "{2}",   "[ab]",
					     "[^a]",  "[]|]",  "[[:alpha:]|]",
					     "[(]",   "\\.",   "\\|",
					     "\\(",   "\\w",   "}",
					     "]",     "(ab|)", "(^a|b*|(2|ba))" };
	static const char *const letters[] = { "a", "b", "ab",
					       ".", "|", "(",
					       "]", "2", "22222222222222" };
	struct buffer pattern = { 0 };
	struct buffer text = { 0 };
	int matched = 0;
	int wrong = 0;

	for (int i = 0; i < 20000; i++) {
		struct report report = { 0 };
		struct matcher matcher;
		const char *ere = join_random(&pattern, items, COUNT_OF(items));

#ifndef __GLIBC__
		/* musl lets anchors in a group after "$" spoil the other alternatives. */
		if (strstr(ere, "$("))
			continue;
#endif
		if (matcher_init(&matcher, ere, &report) < 0)
			continue;
		for (int j = 0; j < 20; j++) {
			const char *name = join_random(&text, letters, COUNT_OF(letters));
			bool expected = regexec(matcher.pattern, name, 0, NULL, 0) == 0;

			matched += expected;
			if ((matcher_matches(&matcher, name) != expected ||
			     (expected && !matcher_may_match(&matcher, bytes_of_string(name)))) &&
			    wrong++ < 10)
				printf("%s on %s: expected %d\n", ere, name, expected);
		}
		matcher_free(&matcher);
	}
	buffer_free(&pattern);
	buffer_free(&text);
	return wrong || matched < 10000;
}
