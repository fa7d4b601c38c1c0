#include "format/strays.h"

#include <ctype.h>

#include "lines/parse.h"

#define UNPACK "unpack it into a directory, and give that: "

static const struct stray tar = { "a tar archive", UNPACK "mkdir DIR && tar -xf FILE -C DIR" };
static const struct stray zip = { "a zip archive", UNPACK "unzip FILE -d DIR" };
static const struct stray perf_data = {
	"a recording of perf (perf.data)",
	"if perf record -b made it, convert it: "
	"llvm-profgen --binary=PROGRAM --perfdata=FILE --output=PROFILE"
};
static const struct stray lfs_pointer = { "a Git LFS pointer",
					  "fetch the file that it stands for: git lfs pull" };
static const struct stray html = { "an HTML page",
				   "if a download failed, the page may say why; fetch it again" };
static const struct stray xml = { "an XML document",
				  "if a download failed, the text may say why; fetch it again" };
static const struct stray lcov = { "an lcov coverage report",
				   "give the .profraw or .profdata files that it was made from" };
static const struct stray log_file = { "a log or other text", "leave it out of the inputs" };

static bool is_tar(struct bytes start)
{
	enum { MAGIC_OFFSET = 257 };

	return start.len >= STRAY_HEADER_SIZE &&
	       (memcmp(start.data + MAGIC_OFFSET, "ustar", sizeof "ustar") == 0 ||
		memcmp(start.data + MAGIC_OFFSET, "ustar  ", sizeof "ustar  ") == 0);
}

const struct stray *binary_stray(struct bytes start)
{
	enum { PERF_HEADER_SIZE = 16 };

	if (bytes_start_with(start, "PK\3\4") || bytes_start_with(start, "PK\5\6"))
		return &zip;
	/* A function may have such a name, but no text has the zeros of the size after it. */
	if ((bytes_start_with(start, "PERFILE2") || bytes_start_with(start, "2ELIFREP")) &&
	    start.len >= PERF_HEADER_SIZE && memchr(start.data, 0, PERF_HEADER_SIZE))
		return &perf_data;
	return is_tar(start) ? &tar : NULL;
}

/* In the pattern, which is in lower case, 9 stands for any digit. */
static bool starts_like(struct bytes text, const char *pattern)
{
	for (size_t i = 0; pattern[i]; i++)
		if (i == text.len || (pattern[i] == '9' ? !isdigit(text.data[i])
							: tolower(text.data[i]) != pattern[i]))
			return false;
	return true;
}

static bool contains_like(struct bytes text, const char *pattern)
{
	while (text.len && !starts_like(text, pattern))
		text = bytes_after(text, 1);
	return text.len != 0;
}

/* Words, without the tabs, hashes and empty columns that a mistyped record would have. */
static bool is_prose(struct bytes line)
{
	for (size_t i = 0; i < line.len; i++)
		if (line.data[i] < ' ' && line.data[i] != '\033')
			return false;
	return contains_like(line, " ") && !contains_like(line, " 0x") &&
	       !contains_like(line, " - ");
}

const struct stray *text_stray(struct bytes first, struct bytes second, bool is_unclaimed)
{
	if (starts_like(first, "version https://git-lfs."))
		return &lfs_pointer;
	if (starts_like(first, "<!doctype html") || starts_like(first, "<html") ||
	    starts_like(first, "<head") || starts_like(first, "<body") ||
	    starts_like(first, "<h1") || starts_like(first, "<!--"))
		return &html;
	if (starts_like(first, "<?xml") || starts_like(first, "<error"))
		return &xml;
	if (starts_like(first, "9999-99-99") || starts_like(first, "[9999-99-99") ||
	    starts_like(first, "<testsuite"))
		return &log_file;
	if (line_has_type(first) || line_has_type(second))
		return NULL;
	if (bytes_start_with(first, "SF:") ||
	    (bytes_start_with(first, "TN:") && bytes_start_with(second, "SF:")))
		return &lcov;
	return contains_like(first, " 99:99:99") ||
			       (is_unclaimed &&
				(is_prose(first) || contains_like(first, "99:99:99")))
		       ? &log_file
		       : NULL;
}

/* The ":LINE" of the damage that is reported, if that has one. It is then forgotten. */
static struct bytes withdraw_damage(const struct input *in)
{
	struct bytes message = bytes_of_string(in->report->failure ? in->report->message : "");

	if (in->report->failure == FAILURE_DAMAGE)
		in->report->failure = FAILURE_NONE;
	if (!bytes_start_with(message, in->name))
		return bytes_of("", 0);
	const char *rest = in->report->message + strlen(in->name);

	return bytes_of(rest, starts_like(bytes_of_string(rest), ":9")
				      ? 1 + strspn(rest + 1, "0123456789")
				      : 0);
}

int refuse_stray(const struct input *in, const struct stray *stray)
{
	const char *program = in->compressor;
	struct buffer text = { 0 };

	put_bytes(&text, withdraw_damage(in));
	put_format(&text, ": %s", stray->what);
	if (program)
		put_format(&text, " compressed with %s", program);
	put_string(&text, ", not a profile; ");
	if (program && (stray == &zip || stray == &perf_data))
		put_string(&text, "decompress it, then ");
	put_string(&text, stray->advice);
	if (program && stray == &tar) /* tar does not recognise them all by itself */
		put_format(&text, " --use-compress-program=%s", program);
	report_failure(in->report, FAILURE_DAMAGE, "%s%s", in->name, buffer_string(&text));
	buffer_free(&text);
	return -1;
}
