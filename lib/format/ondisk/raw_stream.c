#include "format/ondisk/raw_stream.h"

/* Every magic number has the byte MARK at one end, and OTHER_END at the other. */
enum { MAGIC_SIZE = 8, MARK = 0x81, OTHER_END = 0xff };

static const struct {
	char text[MAGIC_SIZE + 1];
	bool big_endian;
} magics[] = {
	{ "\x81rforpl\xff", false }, { "\x81Rforpl\xff", false }, { "\x81rforpm\xff", false },
	{ "\xfflprofi\x81", false }, { "\xfflprofr\x81", true },  { "\xfflprofR\x81", true },
};

static bool may_start_magic(unsigned char byte)
{
	return byte == MARK || byte == OTHER_END;
}

/* A name or a hash may spell a magic number, but no version follows it. This one may be cut. */
static bool may_be_version(struct bytes rest)
{
	if (rest.len == 0 || may_start_magic(rest.data[0]))
		return true;
	return rest.data[0] && rest.data[0] < ' ' &&
	       (rest.len == 1 || !rest.data[1] || may_start_magic(rest.data[1]));
}

static bool starts_profile(struct bytes rest)
{
	for (size_t i = 0; rest.len >= MAGIC_SIZE && i < COUNT_OF(magics); i++)
		if (memcmp(rest.data, magics[i].text, MAGIC_SIZE) == 0)
			return magics[i].big_endian ||
			       may_be_version(bytes_after(rest, MAGIC_SIZE));
	return false;
}

/* The first profile after `start` whose MARK lies between `from` and `to`. */
static size_t search(struct bytes stream, size_t start, size_t from, size_t to)
{
	enum { LAST = MAGIC_SIZE - 1 };

	for (const unsigned char *mark;
	     from < to && (mark = memchr(stream.data + from, MARK, to - from)); from++) {
		from = (size_t)(mark - stream.data);
		if (from - start > LAST && mark[-LAST] == OTHER_END &&
		    starts_profile(bytes_after(stream, from - LAST)))
			return from - LAST;
		if (stream.len - from > LAST && mark[LAST] == OTHER_END &&
		    starts_profile(bytes_after(stream, from)))
			return from;
	}
	return stream.len;
}

size_t stream_next_profile(struct bytes stream, size_t start)
{
	return search(stream, start, start + 1, stream.len);
}

size_t input_next_profile(const struct input *in, size_t start)
{
	enum { STEP = 2 << 20 };
	struct bytes stream = input_bytes(in);

	for (size_t from = start + 1;; from += STEP) {
		bool is_last = stream.len - from <= STEP;
		size_t next = search(stream, start, from, is_last ? stream.len : from + STEP);

		if (is_last || next < stream.len)
			return next;
		input_release(in);
	}
}

/* The last bytes of a big-endian count can be anything, so a few of them prove nothing. */
static bool is_stub(struct bytes text)
{
	enum { SHORTEST_BIG = 4 };

	for (size_t i = 0; i < COUNT_OF(magics); i++)
		if (memcmp(text.data, magics[i].text, text.len) == 0)
			return text.data[0] == MARK || text.len >= SHORTEST_BIG;
	return false;
}

size_t size_without_stubs(struct bytes profile)
{
	bool big_endian = profile.len && profile.data[0] == OTHER_END;

	for (size_t len = 1; len < MAGIC_SIZE && len < profile.len; len++) {
		struct bytes tail = bytes_after(profile, profile.len - len);

		if (is_stub(tail) && big_endian == (tail.data[0] == OTHER_END)) {
			profile.len -= len;
			len = 0;
		}
	}
	return profile.len;
}

struct bytes after_stubs(struct bytes stream)
{
	for (struct bytes rest = stream; !starts_profile(rest);) {
		size_t longest = 0;

		for (size_t i = 0; i < COUNT_OF(magics); i++)
			while (longest < rest.len && longest < MAGIC_SIZE &&
			       memcmp(rest.data, magics[i].text, longest + 1) == 0)
				longest++;
		if (longest == 0 || longest == MAGIC_SIZE)
			break;
		rest = bytes_after(rest, longest);
		if (starts_profile(rest))
			return rest;
	}
	return stream;
}

struct input input_up_to(const struct input *in, size_t end, struct report *report)
{
	struct input part = *in;

	*(in->mapping.data ? &part.mapping.len : &part.buffer.len) = end;
	*report = (struct report){ .input = in->report->input,
				   .warn = in->report->warn,
				   .context = in->report->context };
	part.report = report;
	return part;
}
