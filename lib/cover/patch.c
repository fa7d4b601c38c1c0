#include "cover/patch.h"

#include "base/number.h"
#include "base/sort.h"

#define NOT_UNIFIED "not a unified diff; use git diff or diff -u"

struct reader {
	struct input *in;
	struct patch *patch;
	struct bytes rest, line;
	struct buffer plain;    /* holds the line, if it had colour codes */
	struct name_table seen; /* the paths of the patch */
	bool is_diff;           /* the header of some file was met */
	bool in_message;        /* of a commit, which may say anything */
	/* Of the file whose header is being read; the data is null until the line is met. */
	struct bytes git_names, bare_path;
};

static struct bytes without_colours(struct bytes line, struct buffer *plain)
{
	if (!memchr(line.data, '\033', line.len))
		return line;
	plain->len = 0;
	for (size_t i = 0; i < line.len; i++) {
		if (bytes_start_with(bytes_after(line, i), "\033["))
			for (i += 2; i < line.len && line.data[i] < '@';)
				i++;
		else
			put_byte(plain, line.data[i]);
	}
	return buffer_bytes(plain);
}

/* Not input_line: the lines of a source file may hold any byte. At the end the data is null. */
static void advance(struct reader *r)
{
	if (!r->rest.len || !bytes_split(&r->rest, '\n', &r->line)) {
		r->line = bytes_of(NULL, 0);
		return;
	}
	r->in->line++;
	r->line = bare_line(without_colours(r->line, &r->plain));
}

static bool take(struct bytes *text, const char *prefix)
{
	if (!bytes_start_with(*text, prefix))
		return false;
	*text = bytes_after(*text, strlen(prefix));
	return true;
}

static bool take_number(struct bytes *text, uint64_t *number)
{
	struct bytes digits = bytes_of(text->data, 0);

	while (digits.len < text->len && is_digit(text->data[digits.len]))
		digits.len++;
	*text = bytes_after(*text, digits.len);
	return parse_decimal(digits, number) && *number <= INT32_MAX;
}

/* What follows a backslash in a C string. */
static int take_escape(struct bytes *text)
{
	static const char letters[] = "abtnvfr";
	const char *letter = text->data[0] ? strchr(letters, text->data[0]) : NULL;
	int value = letter ? '\a' + (int)(letter - letters) : text->data[0];
	size_t len = 1;

	if (is_digit(text->data[0]))
		for (len = 0, value = 0; len < 3 && len < text->len && is_digit(text->data[len]);)
			value = value * 8 + text->data[len++] - '0';
	*text = bytes_after(*text, len);
	return value;
}

/* A name is quoted as in C, or ends at a tab. */
static struct bytes read_name(struct reader *r, struct bytes text)
{
	struct buffer name = { 0 };

	if (take(&text, "\"")) {
		while (text.len && text.data[0] != '"') {
			int byte = text.data[0];

			text = bytes_after(text, 1);
			put_byte(&name, byte == '\\' && text.len ? take_escape(&text) : byte);
		}
	} else {
		size_t tab = bytes_find(text, "\t");

		put_bytes(&name, tab < text.len ? bytes_of(text.data, tab) : trim_blanks(text));
	}
	struct bytes kept = arena_keep(&r->patch->paths, buffer_bytes(&name));

	buffer_free(&name);
	while (take(&kept, "./"))
		continue;
	return kept;
}

static struct bytes without_first_directory(struct bytes path)
{
	size_t slash = bytes_find(path, "/");

	return slash < path.len ? bytes_after(path, slash + 1) : path;
}

/* The whole components in which both paths end, or all of `path` if there are none. */
static struct bytes common_end(struct bytes path, struct bytes other)
{
	struct bytes common = path;

	for (size_t n = 1; n <= path.len && n <= other.len; n++) {
		if (path.data[path.len - n] != other.data[other.len - n])
			break;
		if ((n == path.len || path.data[path.len - n - 1] == '/') &&
		    (n == other.len || other.data[other.len - n - 1] == '/'))
			common = bytes_after(path, path.len - n);
	}
	return common;
}

/* Under --no-prefix, "diff --git" is followed by one name twice. */
static bool has_prefixes(struct bytes names)
{
	size_t half = names.len / 2;

	return !names.len || !bytes_equal(bytes_of(names.data, half), bytes_after(names, half + 1));
}

static struct patched_file name_file(const struct reader *r, struct bytes old, struct bytes new)
{
	struct patched_file file = { .path = new };

	if (r->bare_path.data)
		file.path = old = r->bare_path;
	else if (r->git_names.data && has_prefixes(r->git_names))
		file.path = without_first_directory(new);
	file.short_path = common_end(file.path, old);
	if (!r->git_names.data && !r->bare_path.data && file.short_path.len == new.len &&
	    (bytes_are(old, "/dev/null") || bytes_start_with(old, "a/")) && !bytes_equal(old, new))
		take(&file.short_path, "b/");
	return file;
}

struct hunk {
	size_t parents; /* more than one in the combined diff of a merge */
	uint64_t old_left, new_left, line;
	bool has_changes;
};

static bool take_range(struct bytes *text, const char *sign, uint64_t *start, uint64_t *count)
{
	*count = 1;
	return take(text, sign) && take_number(text, start) &&
	       (!take(text, ",") || take_number(text, count));
}

static bool parse_hunk_header(struct bytes text, struct hunk *hunk)
{
	*hunk = (struct hunk){ 0 };
	for (take(&text, "@"); take(&text, "@");)
		hunk->parents++;
	for (size_t i = 0; i < hunk->parents; i++)
		if (!take_range(&text, " -", &hunk->line, &hunk->old_left))
			return false;
	return take_range(&text, " +", &hunk->line, &hunk->new_left) && take(&text, " @@");
}

/* Editors and mailers strip the blank that marks an empty line of context. */
static bool take_hunk_line(struct hunk *hunk, struct bytes line, struct patched_file *file)
{
	bool is_added = false;
	bool is_removed = false;

	for (size_t i = 0; i < hunk->parents && i < line.len; i++) {
		if (line.data[i] != ' ' && line.data[i] != '+' && line.data[i] != '-')
			return false;
		is_added |= line.data[i] == '+';
		is_removed |= line.data[i] == '-';
	}
	hunk->has_changes |= is_added || is_removed;
	if (hunk->parents == 1 && !is_added && hunk->old_left-- == 0)
		return false;
	if (is_removed)
		return true;
	if (is_added)
		ARRAY_PUSH(file->lines, (uint32_t)hunk->line);
	hunk->line++;
	return hunk->new_left-- > 0;
}

static int read_hunk(struct reader *r, struct patched_file *file)
{
	struct hunk hunk;

	if (!parse_hunk_header(r->line, &hunk))
		return damage_in_line(r->in, "expected a hunk header like @@ -1,2 +1,3 @@");
	if (file->lines.count && hunk.new_left &&
	    hunk.line <= file->lines.items[file->lines.count - 1])
		return damage_in_line(r->in, "this hunk starts before the end of the last");
	for (advance(r);; advance(r)) {
		bool is_open = hunk.new_left || (hunk.parents == 1 && hunk.old_left);

		if (bytes_start_with(r->line, "\\"))
			continue;
		/* Only the result's lines are counted in a combined diff; removals may follow. */
		if (!is_open && hunk.parents > 1 && r->line.len >= hunk.parents &&
		    memchr(r->line.data, '-', hunk.parents))
			continue;
		if (!is_open)
			break;
		if (!r->line.data)
			return damage_in_line(r->in, "truncated: the diff ends inside a hunk");
		if (!take_hunk_line(&hunk, r->line, file))
			return damage_in_line(r->in,
					      "the hunk lacks the lines that its header counts");
	}
	if (bytes_start_with(r->line, "+"))
		return damage_in_line(r->in, "the hunk has more lines than its header counts");
	if (!hunk.has_changes && hunk.parents == 1)
		return damage_in_line(r->in, "the hunk marks no line; --word-diff cannot be read");
	return 0;
}

/* From the line "+++ NEW" to the end of the last hunk. */
static int read_file(struct reader *r, struct bytes old)
{
	struct bytes new = read_name(r, bytes_after(r->line, strlen("+++ ")));
	struct patched_file file = name_file(r, old, new);
	struct name name = name_of(file.path);
	bool is_deleted = bytes_are(new, "/dev/null");
	int status = 0;

	if (!is_deleted && name_table_add(&r->seen, &name) < r->patch->files.count)
		return damage_in_line(
			r->in,
			"%s is changed a second time, which moves its lines; give one diff of all the commits",
			excerpt(file.path).text);
	advance(r);
	do
		status = read_hunk(r, &file);
	while (status == 0 && bytes_start_with(r->line, "@@"));
	if (is_deleted)
		free(file.lines.items);
	else
		ARRAY_PUSH(r->patch->files, file);
	r->git_names = r->bare_path = bytes_of(NULL, 0);
	r->is_diff = true;
	r->in_message = false;
	return status;
}

/* `text` ends in the path, after `separator` if that is there. Newer diffs quote as a shell does. */
static void add_omitted(struct reader *r, struct bytes text, const char *separator)
{
	size_t at = bytes_find(text, separator);

	if (at < text.len)
		text = bytes_after(text, at + strlen(separator));
	if (take(&text, "'"))
		text.len = bytes_find_last(text, '\'');
	text = read_name(r, text);
	while (bytes_find(text, "/") < text.len)
		text = without_first_directory(text);
	struct name name = name_of(text);

	if (text.len)
		name_table_add(&r->patch->omitted, &name);
	r->is_diff = true;
}

static bool is_of_submodule(struct bytes line)
{
	return (bytes_start_with(line, "index ") || bytes_start_with(line, "new file mode ")) &&
	       bytes_find(line, " 160000") < line.len;
}

static int read_other_line(struct reader *r)
{
	struct bytes text = r->line;

	if (take(&text, "diff --git ")) {
		r->git_names = arena_keep(&r->patch->paths, trim_blanks(text));
		r->bare_path = bytes_of(NULL, 0);
		r->is_diff = true;
	} else if (take(&text, "diff --cc ") || take(&text, "diff --combined ") ||
		   (r->git_names.data && (take(&text, "rename to ") || take(&text, "copy to ")))) {
		r->bare_path = read_name(r, text);
		r->is_diff = true;
	} else if (take(&text, "Only in ")) {
		add_omitted(r, text, ": ");
	} else if (take(&text, "Common subdirectories: ") || take(&text, "Binary files ")) {
		add_omitted(r, bytes_of(text.data, bytes_find(text, " differ")), " and ");
	} else if (r->git_names.data &&
		   (take(&text, "GIT binary patch") || is_of_submodule(text))) {
		add_omitted(r, bytes_after(r->git_names, r->git_names.len / 2), " ");
	} else if (take(&text, "commit ") || take(&text, "From ")) {
		r->in_message = true;
	} else if (!r->in_message && take(&text, "@@ -")) {
		return damage_in_line(r->in, "a hunk that follows neither a header nor a hunk");
	} else if (!r->in_message && (take(&text, "> ") || take(&text, "***************"))) {
		return damage_in_line(r->in, NOT_UNIFIED);
	}
	advance(r);
	return 0;
}

static int read_files(struct reader *r)
{
	bool has_text = false;

	for (advance(r); r->line.data;) {
		struct bytes text = r->line;
		int status = 0;

		has_text |= trim_blanks(text).len > 0;
		if (bytes_find(text, "\r+++ ") < text.len)
			return damage_in_line(r->in, CARRIAGE_RETURN_IN_LINE);
		if (take(&text, "--- ")) {
			struct bytes old = read_name(r, text);

			advance(r);
			if (bytes_start_with(r->line, "+++ "))
				status = read_file(r, old);
			else if (!r->line.data)
				status = damage_in_line(r->in,
							"truncated: the diff ends inside a header");
		} else {
			status = read_other_line(r);
		}
		if (status < 0)
			return -1;
	}
	if (!has_text)
		report_note(
			r->in->report,
			"%s: the diff is empty, so no line is judged; did the command that makes it fail?",
			r->in->name);
	if (!has_text || r->is_diff)
		return 0;
	if (!r->in_message)
		return damage_in_file(r->in, NOT_UNIFIED);
	report_note(r->in->report, "%s: a commit without a diff; for a merge, use git diff",
		    r->in->name);
	return 0;
}

/* A new or renamed file has no old path to show where its tree starts, but another file may. */
static void shorten_remaining_paths(struct patch *patch)
{
	struct buffer text = { 0 };

	for (size_t i = 0; i < patch->files.count && !text.len; i++) {
		const struct patched_file *file = &patch->files.items[i];

		put_bytes(&text, bytes_of(file->path.data, file->path.len - file->short_path.len));
	}
	const char *tree = buffer_string(&text);

	for (size_t i = 0; i < patch->files.count; i++)
		if (patch->files.items[i].short_path.len == patch->files.items[i].path.len)
			take(&patch->files.items[i].short_path, tree);
	buffer_free(&text);
}

int patch_parse(struct patch *patch, struct input *in)
{
	struct reader r = { in, patch, .rest = input_bytes(in) };
	int status = refuse_wrapped_input(in) < 0 ? -1 : read_files(&r);

	shorten_remaining_paths(patch);
	buffer_free(&r.plain);
	name_table_free(&r.seen);
	return status;
}

int patch_read(struct patch *patch, const char *path, struct report *report)
{
	struct input in = { 0 };

	if (input_open(&in, path, report) < 0)
		return -1;
	int status = input_read_all(&in) < 0 ? -1 : patch_parse(patch, &in);

	input_close(&in);
	input_free(&in);
	return status;
}

void patch_free(struct patch *patch)
{
	for (size_t i = 0; i < patch->files.count; i++)
		free(patch->files.items[i].lines.items);
	free(patch->files.items);
	name_table_free(&patch->omitted);
	arena_free(&patch->paths);
}

static bool is_before(const void *item, const void *key)
{
	return *(const uint32_t *)item < *(const uint32_t *)key;
}

bool patch_has_line(const struct patched_file *file, uint32_t line)
{
	size_t at =
		lower_bound(file->lines.items, file->lines.count, sizeof line, &line, is_before);

	return at < file->lines.count && file->lines.items[at] == line;
}
