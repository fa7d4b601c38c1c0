#include "object/symbolizer.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/output.h"
#include "object/debug_copy.h"

/* The questions must fit into a pipe, so that neither side can block the other. */
enum { QUESTIONS_AT_ONCE = 200 };
enum { NAME_SIZE = 32, NEWEST_SUFFIX = 30, OLDEST_SUFFIX = 9, FIRST_WITH_ZSTD = 16 };

/* LLVM_SYMBOLIZER_OPTS would change the answers, and a debuginfod server has nothing to add. */
static char **quiet_environment(void)
{
	static const char *const unwanted[] = { "LLVM_SYMBOLIZER_OPTS=", "DEBUGINFOD_URLS=", NULL };

	return process_environment(unwanted, NULL);
}

/* Returns false only if there is no such program. */
static bool try_command(struct symbolizer *s, const struct command *command, struct report *attempt)
{
	attempt->failure = FAILURE_NONE;
	return process_start(&s->process, command, attempt) == 0 || errno != ENOENT;
}

/*
 * Debian's packages add their release to the name. The plain name comes first, except for zstd,
 * which it may be too old to read. `name` is the command's first argument.
 */
static bool search_path(struct symbolizer *s, const struct command *command, char *name, bool zstd,
			struct report *attempt)
{
	for (int suffix = NEWEST_SUFFIX; suffix >= OLDEST_SUFFIX; suffix--) {
		snprintf(name, NAME_SIZE, "llvm-symbolizer");
		if (suffix == (zstd ? FIRST_WITH_ZSTD - 1 : NEWEST_SUFFIX) &&
		    try_command(s, command, attempt))
			return true;
		snprintf(name, NAME_SIZE, "llvm-symbolizer-%d", suffix);
		if (try_command(s, command, attempt))
			return true;
	}
	return false;
}

static int spawn(struct symbolizer *s, int copy, const struct object *object, struct report *report)
{
	char *chosen = getenv("LLVM_SYMBOLIZER");
	char name[NAME_SIZE];
	char *arguments[] = { chosen && *chosen ? chosen : name,
			      "--obj=/dev/fd/3",
			      "--no-demangle",
			      "--verbose",
			      NULL,
			      NULL };
	char **environment = quiet_environment();
	struct command command = { .arguments = arguments,
				   .environment = environment,
				   .input = PROCESS_PIPE,
				   .extra = &copy,
				   .quiet = true };
	struct buffer package = { 0 };
	struct report attempt = { 0 };

	put_format(&package, "--dwp=%s.dwp", object->in.name);
	if (access(buffer_string(&package) + strlen("--dwp="), R_OK) == 0)
		arguments[4] = (char *)package.data;
	bool found = arguments[0] == name
			     ? search_path(s, &command, name, object_uses_zstd(object), &attempt)
			     : try_command(s, &command, &attempt);

	buffer_free(&package);
	free((void *)environment);
	if (!attempt.failure)
		return 0;
	if (arguments[0] != name)
		return report_fatal(report, "LLVM_SYMBOLIZER: %s", attempt.message);
	return report_fatal(
		report, "%s",
		!found ? "a raw heap profile needs llvm-symbolizer: put it on PATH, or name it in LLVM_SYMBOLIZER"
		       : attempt.message);
}

static int start(struct symbolizer *s, struct object *object, struct report *report)
{
	int copy = debug_copy(object, &s->newline, report);

	if (copy < 0)
		return -1;
	int status = spawn(s, copy, object, report);

	close(copy);
	s->answers = (struct input){ .name = "llvm-symbolizer", .fd = s->process.output };
	return status;
}

static bool is_allocator_source(struct bytes path)
{
	static const char *const files[] = { "memprof_malloc_linux.cpp", "memprof_interceptors.cpp",
					     "memprof_new_delete.cpp" };
	size_t slash = bytes_find_last(path, '/');

	for (size_t i = 0; i < COUNT_OF(files); i++)
		if (bytes_are(slash < path.len ? bytes_after(path, slash + 1) : path, files[i]))
			return true;
	return false;
}

/* Unlike input_line, this keeps every byte that a name may have. */
static bool next_line(struct input *in, struct bytes *line)
{
	for (size_t end = in->position;; end++) {
		while (end == in->buffer.len)
			if (input_fill(in) <= 0)
				return false;
		if (in->buffer.data[end] == '\n') {
			*line = bytes_of(in->buffer.data + in->position, end - in->position);
			in->position = end + 1;
			return true;
		}
	}
}

/* Whether the line is a label and a number. Up to release 11, one label is not indented. */
static bool is_field(struct bytes line, const char *label, uint64_t *number)
{
	line = trim_blanks(line);
	return bytes_start_with(line, label) &&
	       parse_decimal(bytes_after(line, strlen(label)), number);
}

/*
 * A name starts with *line and lasts until the file's name, which is left in *line. It has several
 * lines where debug_copy could not reach it, in zstd or a .dwo file.
 */
static bool read_name(struct symbolizer *s, struct bytes *line, struct bytes *name)
{
	size_t start = s->answers.position - line->len - 1;
	uint64_t number;

	do {
		if (!line->len || is_field(*line, "Column: ", &number) ||
		    !next_line(&s->answers, line))
			return false;
	} while (!bytes_start_with(*line, "  Filename: "));
	size_t len = s->answers.position - line->len - 2 - start;
	unsigned char *text = arena_copy(&s->arena, s->answers.buffer.data + start, len);

	for (size_t i = 0; i < len; i++)
		if (text[i] == s->newline)
			text[i] = '\n';
	*name = bytes_of(text, len);
	return true;
}

/* From the file's name to the column. Other fields, and further lines of a path, are passed over. */
static bool read_position(struct input *in, struct source_frame *frame)
{
	uint64_t first = 0, number = 0, column;
	struct bytes line;

	for (bool after_line = false; next_line(in, &line) && line.len;) {
		if (after_line && is_field(line, "Column: ", &column)) {
			frame->line_offset = (uint32_t)(number - first);
			frame->column = (uint32_t)column;
			return true;
		}
		after_line = is_field(line, "Line: ", &number);
		is_field(line, "Function start line: ", &first);
	}
	return false;
}

/* An answer is one or more frames, each a name and its fields; then an empty line. */
static int read_answer(struct symbolizer *s, struct source_loc *loc)
{
	ARRAY(struct source_frame) frames = { 0 };
	struct bytes line;
	uint64_t number;
	bool sound = next_line(&s->answers, &line);

	while (sound && (line.len || !frames.count)) {
		struct source_frame frame = { 0 };

		sound = read_name(s, &line, &frame.function);
		if (sound && !frames.count)
			loc->in_allocator =
				is_allocator_source(bytes_after(line, strlen("  Filename: ")));
		sound = sound && read_position(&s->answers, &frame) &&
			next_line(&s->answers, &line);
		while (sound && is_field(line, "Discriminator: ", &number))
			sound = next_line(&s->answers, &line);
		ARRAY_PUSH(frames, frame);
	}
	loc->count = sound && !bytes_are(frames.items[0].function, "??") ? frames.count : 0;
	loc->frames = arena_copy(&s->arena, frames.items, loc->count * sizeof *frames.items);
	free(frames.items);
	return sound ? 0 : -1;
}

const struct source_loc *symbolizer_ask(struct symbolizer *s, uint64_t address)
{
	uint32_t number = keyset_add(&s->addresses, address);

	if (number == s->locs.count)
		ARRAY_PUSH(s->locs, arena_zeroed(&s->arena, sizeof(struct source_loc)));
	return s->locs.items[number];
}

int symbolizer_answer(struct symbolizer *s, struct object *object, struct report *report)
{
	if (!s->failed && !s->process.id && s->locs.count)
		s->failed = start(s, object, report) < 0;
	struct output questions = { .name = "llvm-symbolizer", .fd = s->process.input };

	s->answers.report = report;
	while (!s->failed && s->answered < s->locs.count) {
		size_t end = (size_t)min_u64(s->answered + QUESTIONS_AT_ONCE, s->locs.count);

		for (size_t i = s->answered; i < end; i++) {
			put_hash(&questions.buffer, s->addresses.keys.items[i]);
			put_byte(&questions.buffer, '\n');
		}
		output_flush(&questions);
		while (!s->failed && s->answered < end)
			s->failed =
				questions.error || read_answer(s, s->locs.items[s->answered++]) < 0;
		/* Anything further would be taken for the next answer. */
		s->failed |= s->answers.position != s->answers.buffer.len;
		s->answers.position = s->answers.buffer.len = 0;
	}
	output_free(&questions);
	if (!s->failed)
		return 0;
	return report_fatal(report, "%s: llvm-symbolizer ended early, or gave a malformed answer",
			    object->in.name);
}

void symbolizer_stop(struct symbolizer *s)
{
	struct report ignored = { 0 }; /* every answer is in */

	if (s->failed)
		process_abandon(&s->process);
	process_finish(&s->process, &ignored);
	buffer_free(&s->answers.buffer);
	keyset_free(&s->addresses);
	free((void *)s->locs.items);
	arena_free(&s->arena);
}
