#include "base/yaml_quote.h"

#include "base/input.h"
#include "base/number.h"

static bool is_letter(unsigned char c)
{
	return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static bool is_keyword(struct bytes text)
{
	static const char *const words[] = { "null", "Null",  "NULL",  "true",  "True",
					     "TRUE", "false", "False", "FALSE", ".nan",
					     ".NaN", ".NAN",  ".inf",  ".Inf",  ".INF" };

	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (bytes_are(text, words[i]))
			return true;
	return false;
}

static bool is_number(struct bytes text)
{
	struct buffer copy = { 0 };
	char *end;

	if (!is_digit(text.data[0]) && text.data[0] != '.' && text.data[0] != '+')
		return false;
	put_bytes(&copy, text);
	(void)strtod(buffer_string(&copy), &end);
	bool is_whole = *end == 0;

	buffer_free(&copy);
	return is_whole;
}

bool yaml_is_plain(struct bytes text)
{
	for (size_t i = 0; i < text.len; i++) {
		unsigned char c = text.data[i];

		if (!is_letter(c) && c != '_' &&
		    (i == 0 || !(is_digit(c) || c == '.' || c == '-' || c == '$' || c == '/')))
			return false;
	}
	return text.len && !is_keyword(text);
}

static const char *quote_for(struct bytes text, enum yaml_style style)
{
	if (style == YAML_CAUTIOUS)
		return yaml_is_plain(text) ? "" : "\"";
	bool plain = text.len && !is_keyword(text) && !strchr("-, \t", text.data[0]) &&
		     !is_blank(text.data[text.len - 1]) && !is_number(text);

	for (size_t i = 0; i < text.len; i++) {
		unsigned char c = text.data[i];

		if (c >= 0x7f || (c < ' ' && c != '\t'))
			return "\"";
		plain &= is_digit(c) || is_letter(c) || strchr("_-^., \t", c);
	}
	return plain ? "" : "'";
}

void put_yaml_string(struct buffer *out, struct bytes text, enum yaml_style style)
{
	static const char named[] = "\\\"\a\b\t\n\v\f\r\033";
	const char *quote = quote_for(text, style);

	put_string(out, quote);
	for (size_t i = 0; i < text.len; i++) {
		unsigned char c = text.data[i];
		const char *found = *quote == '"' ? memchr(named, c, sizeof named - 1) : NULL;

		if (found && style == YAML_AS_LLVM)
			put_format(out, "\\%c", "\\\"abtnvfre"[found - named]);
		else if (*quote == '"' &&
			 (found || c < ' ' || (c == 0x7f && style == YAML_CAUTIOUS)))
			put_format(out, "\\x%02X", c);
		else if (*quote == '\'' && c == '\'')
			put_string(out, "''");
		else
			put_byte(out, c);
	}
	put_string(out, quote);
}
