#include "format/heap/yaml_syntax.h"

#include "base/number.h"

static struct bytes rest_of(const struct yaml *y)
{
	return bytes_of(y->at, (size_t)(y->end - y->at));
}

static bool is_space(const struct yaml *y, const unsigned char *at)
{
	return at == y->end || is_blank(*at) || *at == '\n' || *at == '\r';
}

static void skip_space(struct yaml *y)
{
	for (bool in_comment = false; y->at < y->end; y->at++) {
		if (*y->at == '\n') {
			y->line_start = y->at + 1;
			y->in->line++;
			in_comment = false;
		} else if (y->at == y->line_start && bytes_start_with(rest_of(y), "\xef\xbb\xbf")) {
			y->at += 2;
			y->line_start += 3;
		} else if (*y->at == '#') {
			in_comment = true;
		} else if (!in_comment && !is_space(y, y->at)) {
			return;
		}
	}
}

static bool is_at_word(const struct yaml *y, const char *word)
{
	return bytes_start_with(rest_of(y), word) && is_space(y, y->at + strlen(word));
}

static bool is_at_document_mark(const struct yaml *y)
{
	return y->at == y->line_start && (is_at_word(y, "---") || is_at_word(y, "..."));
}

/* -1 where a document ends. */
static long next_column(struct yaml *y)
{
	skip_space(y);
	return y->at == y->end || is_at_document_mark(y) ? -1 : (long)(y->at - y->line_start);
}

static int expected(const struct yaml *y, const char *what)
{
	struct bytes rest = rest_of(y);
	struct bytes line;

	if (rest.len == 0 || !bytes_split(&rest, '\n', &line))
		return damage_in_line(y->in, "truncated: expected %s, found the end of the file",
				      what);
	if (memchr(line.data, '\r', bare_line(line).len))
		return damage_in_line(y->in, CARRIAGE_RETURN_IN_LINE);
	return damage_in_line(y->in, "expected %s, found \"%s\"", what,
			      excerpt(bare_line(line)).text);
}

struct yaml yaml_over(struct input *in)
{
	struct bytes text = input_bytes(in);

	in->line = 1;
	return (struct yaml){ in, text.data, text.data + text.len, text.data, { 0 } };
}

bool yaml_next_document(struct yaml *y, struct yaml_nest *top)
{
	*top = (struct yaml_nest){ .indent = -1 };
	while (next_column(y) < 0 && y->at < y->end)
		y->at += 3;
	return y->at < y->end;
}

bool yaml_is_at_list(struct yaml *y)
{
	return next_column(y) >= 0 && (*y->at == '[' || is_at_word(y, "-"));
}

int yaml_open(struct yaml *y, const struct yaml_nest *parent, bool is_map, struct yaml_nest *nest)
{
	long column = next_column(y);

	*nest = (struct yaml_nest){ .is_map = is_map, .indent = column };
	if (column >= 0 && *y->at == (is_map ? '{' : '[')) {
		nest->closer = is_map ? '}' : ']';
		y->at++;
		return 0;
	}
	/* The dashes of a list may stand right under its key. */
	nest->empty = column < parent->indent + (is_map || !parent->is_map || !is_at_word(y, "-"));
	if (parent->closer || (!nest->empty && is_map == yaml_is_at_list(y)))
		return expected(y, is_map ? "a map" : "a list");
	return 0;
}

static int read_quoted(struct yaml *y, struct bytes *text)
{
	static const char escapes[] = "n\nt\tr\r0\0";
	unsigned char quote = *y->at++;

	for (y->scalar.len = 0; y->at < y->end && *y->at != '\n';) {
		int c = *y->at++;
		size_t left = rest_of(y).len;

		if (c == quote && !(quote == '\'' && left && *y->at == '\'')) {
			*text = buffer_bytes(&y->scalar);
			return 0;
		}
		if (c == '\\' && quote == '"' && left > 2 && *y->at == 'x' &&
		    hex_value(y->at[1]) >= 0 && hex_value(y->at[2]) >= 0) {
			c = hex_value(y->at[1]) * 16 + hex_value(y->at[2]);
			y->at += 3;
		} else if (left && c == (quote == '"' ? '\\' : '\'')) {
			const char *escape =
				*y->at > ' ' ? memchr(escapes, *y->at, sizeof escapes - 1) : NULL;

			c = escape ? escape[1] : *y->at;
			y->at++;
		}
		put_byte(&y->scalar, c);
	}
	return expected(y, "a closing quote");
}

static int read_scalar(struct yaml *y, bool in_flow, struct bytes *text)
{
	const unsigned char *start = y->at;

	if (y->at < y->end && (*y->at == '"' || *y->at == '\''))
		return read_quoted(y, text);
	for (; y->at < y->end; y->at++) {
		unsigned char c = *y->at;

		if (c == '\n' || c == '\r' || (c == ':' && is_space(y, y->at + 1)) ||
		    (c == '#' && is_blank(y->at[-1])) ||
		    ((in_flow || y->at == start) &&
		     (c == ',' || (c | 0x20) == '{' || (c | 0x20) == '}')))
			break;
	}
	*text = trim_blanks(bytes_of(start, (size_t)(y->at - start)));
	return text->len ? 0 : expected(y, "a value");
}

int yaml_scalar(struct yaml *y, const struct yaml_nest *parent, struct bytes *text)
{
	if (next_column(y) <= (parent->closer ? -1 : parent->indent))
		return expected(y, "a value");
	return read_scalar(y, parent->closer, text);
}

static int next_in_flow(struct yaml *y, const struct yaml_nest *nest)
{
	bool separated = !nest->started;

	if (nest->started && next_column(y) >= 0 && *y->at == ',') {
		separated = true;
		y->at++;
	}
	if (next_column(y) >= 0 && *y->at == nest->closer) {
		y->at++;
		return 0;
	}
	return separated ? 1 : expected(y, nest->is_map ? "a comma or }" : "a comma or ]");
}

static int next_in_block(struct yaml *y, const struct yaml_nest *nest)
{
	long column = next_column(y);

	if (nest->empty || column < nest->indent)
		return 0;
	if (column > nest->indent)
		return expected(y, "a line that is indented like those before it");
	if (nest->is_map)
		return 1;
	if (!is_at_word(y, "-"))
		return 0;
	y->at++;
	return 1;
}

int yaml_next(struct yaml *y, struct yaml_nest *nest, struct bytes *key)
{
	int status = nest->closer ? next_in_flow(y, nest) : next_in_block(y, nest);
	const unsigned char *start = y->at;

	nest->started = true;
	if (status <= 0 || !nest->is_map)
		return status;
	if (read_scalar(y, nest->closer, key) < 0)
		return -1;
	if (y->at == y->end || *y->at != ':') {
		y->at = start;
		return expected(y, "a key and a colon");
	}
	y->at++;
	return 1;
}
