#include "model/short_name.h"

#include "base/number.h"

#define ANONYMOUS "(anonymous namespace)"

static bool is_one_of(int c, const char *set)
{
	return c && strchr(set, c);
}

static bool is_word_byte(int c)
{
	return c >= 0x80 || c == '_' || c == '$' || (unsigned)c - '0' < 10 ||
	       (unsigned)(c | 0x20) - 'a' < 26;
}

/* 0 outside the text, so also before its start. */
static int byte_at(struct bytes text, size_t at)
{
	return at < text.len ? text.data[at] : 0;
}

static bool has_at(struct bytes text, size_t at, const char *word)
{
	return byte_at(text, at) == word[0] && bytes_start_with(bytes_after(text, at), word);
}

/* The end of the first of `words`, which null ends, that stands at `at`; or `at`. */
static size_t after_any(struct bytes text, size_t at, const char *const *words)
{
	while (*words && !has_at(text, at, *words))
		words++;
	return *words ? at + strlen(*words) : at;
}

/* The end of the word "operator" and of its sign, if it has one; or `at`. */
static size_t after_operator(struct bytes text, size_t at)
{
	static const char *const signs[] = { "()", "[]", "<=>", "<<=", ">>=", "->*", "->",
					     "<<", ">>", "<=",  ">=",  "<",   ">",   NULL };
	size_t sign = at + strlen("operator");

	if (!has_at(text, at, "operator") || is_word_byte(byte_at(text, at - 1)) ||
	    is_word_byte(byte_at(text, sign)))
		return at;
	size_t end = after_any(text, sign, signs);

	/* In "operator<<int>" the second bracket opens template arguments. */
	if (has_at(text, sign, "<<") &&
	    (is_word_byte(byte_at(text, end)) || has_at(text, end, ANONYMOUS)))
		return sign + 1;
	if (end == sign)
		while (is_one_of(byte_at(text, end), "+-*/%^&|~!=,\""))
			end++;
	return end;
}

/* c++filt puts no blanks around the signs in "(1)<(2)" and "(1)<<(2)". */
static bool is_between_operands(struct bytes text, size_t at)
{
	return (has_at(text, at - 1, ")<(") || has_at(text, at - 1, ")<<(")) &&
	       byte_at(text, at - 2) != '(';
}

/* The end of the brackets that open at `at`, or SIZE_MAX. Angles may also be signs. */
static size_t after_group(struct bytes text, size_t at, bool is_rust)
{
	size_t rounds = 0;
	size_t angles = 0;

	for (size_t i = at; i < text.len; i++) {
		int c = text.data[i];

		if (c == 'o' && !is_rust && after_operator(text, i) > i)
			i = after_operator(text, i) - 1;
		else if (c == '(' || c == '[' || c == '{')
			rounds++;
		else if (c == ')' || c == ']' || c == '}')
			rounds--;
		else if (c == '<' && !rounds && i > at && is_between_operands(text, i))
			i += text.data[i + 1] == '<';
		else if (c == '<' && !rounds)
			angles += i == at || !is_one_of(byte_at(text, i + 1), " =<") ||
				  (is_rust && byte_at(text, i + 1) == '<');
		else if (c == '>' && !rounds)
			angles -= text.data[i - 1] != '-' && byte_at(text, i + 1) != '=';
		if (!rounds && !angles)
			return i + 1;
	}
	return SIZE_MAX;
}

/* The length of words such as "vtable for " and "virtual thunk to " at the start. */
static size_t preamble_length(struct bytes text)
{
	static const char *const endings[] = { " for ", " to ", NULL };

	for (size_t i = 0; is_word_byte(byte_at(text, i)) || is_one_of(byte_at(text, i), " -#");
	     i++)
		if (after_any(text, i, endings) > i)
			return after_any(text, i, endings);
	return 0;
}

static size_t after_qualifiers(struct bytes text, size_t at)
{
	static const char *const words[] = {
		" const", " volatile", " restrict", " &&", " &", NULL
	};

	for (size_t end;
	     (end = after_any(text, at, words)) > at && !is_word_byte(byte_at(text, end));)
		at = end;
	return at;
}

struct shortener {
	struct bytes text;
	struct buffer *out;
	size_t start;     /* of the name in `out` */
	bool in_operator; /* blanks are part of the name, as in "operator unsigned int" */
	bool in_braces;   /* likewise in "{unnamed type#1}" */
};

static size_t copy(const struct shortener *s, size_t at, size_t end)
{
	if (end <= s->text.len)
		put_bytes(s->out, bytes_of(s->text.data + at, end - at));
	return end;
}

/* Parameters, or the parenthesis around a function that returns a pointer: "int (*f())(char)". */
static size_t take_parenthesis(struct shortener *s, size_t at)
{
	struct bytes text = s->text;

	if (has_at(text, at, ANONYMOUS))
		return copy(s, at, at + strlen(ANONYMOUS));
	bool follows_type = is_one_of(byte_at(text, at - 1), " *&") && !s->in_operator;

	if (follows_type && !has_at(text, at - strlen("decltype "), "decltype "))
		return at + 1;
	size_t end = after_group(text, at, false);

	if (s->in_operator && byte_at(text, end) == '(')
		return copy(s, at, end);
	s->in_operator = false;
	return after_qualifiers(text, end);
}

/* Returns where the next piece starts. */
static size_t take_piece(struct shortener *s, size_t at)
{
	struct bytes text = s->text;
	size_t end = after_operator(text, at);
	int c = text.data[at];

	if (end > at) {
		s->in_operator = true;
		return copy(s, at, end) + has_at(text, end, " <");
	}
	if (c == '(')
		return take_parenthesis(s, at);
	if (c == '<' || has_at(text, at, "[abi:"))
		return after_group(text, at, false);
	if (c == '`')
		return copy(s, at, at + bytes_find(bytes_after(text, at), "'") + 1);
	/* What follows these belongs to the return type. */
	if (c == ')' || has_at(text, at, " -> ") || has_at(text, at, " : ") ||
	    has_at(text, at, " ["))
		return text.len;
	if (c == '{' || c == '}')
		s->in_braces = c == '{';
	if (!is_one_of(c, " *&") || s->in_operator || s->in_braces)
		return copy(s, at, at + 1);
	s->out->len = s->start;
	return at + 1;
}

void put_short_cxx_name(struct buffer *out, struct bytes name)
{
	size_t before = out->len;
	struct shortener s = { .text = name, .out = out };
	size_t at = copy(&s, 0, preamble_length(name));

	s.start = out->len;
	while (at < name.len)
		at = take_piece(&s, at);
	if (at > name.len || out->len == s.start) {
		out->len = before;
		put_bytes(out, name);
	}
}

static struct bytes without_legacy_hash(struct bytes name)
{
	size_t at = name.len - strlen("::h0123456789abcdef");

	if (!has_at(name, at, "::h"))
		return name;
	for (size_t i = at + strlen("::h"); i < name.len; i++)
		if (hex_value(name.data[i]) < 0)
			return name;
	return bytes_of(name.data, at);
}

/* Brackets after a word hold arguments or a crate's hash. Others stay, as in "<T as Trait>::f". */
void put_short_rust_name(struct buffer *out, struct bytes name)
{
	struct bytes text = without_legacy_hash(name);
	size_t before = out->len;
	size_t at = 0;

	while (at < text.len) {
		if (has_at(text, at, "::<") && !has_at(text, at, "::<impl "))
			at = after_group(text, at + strlen("::"), true);
		else if (is_one_of(text.data[at], "<[") && is_word_byte(byte_at(text, at - 1)))
			at = after_group(text, at, true);
		else
			put_byte(out, text.data[at++]);
	}
	if (at > text.len) {
		out->len = before;
		put_bytes(out, name);
	}
}
