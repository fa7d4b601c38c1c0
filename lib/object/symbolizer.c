#include "object/symbolizer.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/output.h"

extern char **environ;

/* The questions must fit into a pipe, so that neither side can block the other. */
enum { QUESTIONS_AT_ONCE = 200, NEWEST_SUFFIX = 30, OLDEST_SUFFIX = 9, COPY_FD = 3 };

/*
 * Given a symbol table, the symbolizer prefers any alias to the name in the debug information,
 * which changes the GUID. So it gets a sparse copy of the file that has no symbols.
 */
static int copy_debug_info(const struct object *object, struct report *report)
{
	const char *directory = getenv("TMPDIR");
	struct bytes file = input_bytes(&object->in);
	struct buffer path = { 0 };

	put_format(&path, "%s/" OUTPUT_TEMPORARY_PREFIX "XXXXXX",
		   directory && *directory ? directory : "/tmp");
	struct output copy = { .name = buffer_string(&path), .fd = mkstemp((char *)path.data) };

	if (copy.fd < 0 || unlink(copy.name) < 0 || fcntl(copy.fd, F_SETFD, FD_CLOEXEC) < 0 ||
	    ftruncate(copy.fd, (off_t)file.len) < 0)
		copy.error = errno;
	for (size_t i = 0; i < object->debug_ranges.count && !copy.error; i++) {
		struct bytes range = object->debug_ranges.items[i];

		if (lseek(copy.fd, range.data - file.data, SEEK_SET) < 0)
			copy.error = errno;
		output_write(&copy, range);
	}
	if (output_check(&copy, report) < 0 && copy.fd >= 0)
		close(copy.fd);
	buffer_free(&path);
	return copy.error ? -1 : copy.fd;
}

/* LLVM_SYMBOLIZER_OPTS would change the answers, and a debuginfod server has nothing to add. */
static char **quiet_environment(void)
{
	ARRAY(char *) kept = { 0 };

	for (char **entry = environ; *entry; entry++)
		if (!bytes_start_with(bytes_of_string(*entry), "LLVM_SYMBOLIZER_OPTS=") &&
		    !bytes_start_with(bytes_of_string(*entry), "DEBUGINFOD_URLS="))
			ARRAY_PUSH(kept, *entry);
	ARRAY_PUSH(kept, NULL);
	return kept.items;
}

static int spawn(struct symbolizer *s, const posix_spawn_file_actions_t *actions,
		 const struct object *object, struct report *report)
{
	char *chosen = getenv("LLVM_SYMBOLIZER");
	char name[32] = "llvm-symbolizer";
	char *arguments[] = { chosen && *chosen ? chosen : name,
			      "--obj=/dev/fd/3",
			      "--no-demangle",
			      "--verbose",
			      NULL,
			      NULL };
	char **environment = quiet_environment();
	struct buffer package = { 0 };

	put_format(&package, "--dwp=%s.dwp", object->in.name);
	if (access(buffer_string(&package) + strlen("--dwp="), R_OK) == 0)
		arguments[4] = (char *)package.data;
	int error = posix_spawnp(&s->process, arguments[0], actions, NULL, arguments, environment);

	/* Debian's packages add their release to the name. */
	for (int suffix = NEWEST_SUFFIX;
	     error == ENOENT && arguments[0] == name && suffix >= OLDEST_SUFFIX; suffix--) {
		snprintf(name, sizeof name, "llvm-symbolizer-%d", suffix);
		error = posix_spawnp(&s->process, name, actions, NULL, arguments, environment);
	}
	buffer_free(&package);
	free((void *)environment);
	if (!error)
		return 0;
	s->process = 0;
	if (arguments[0] == name)
		return report_fatal(
			report,
			"a raw heap profile needs llvm-symbolizer: put it on PATH, or name it in LLVM_SYMBOLIZER");
	return report_fatal(report, "LLVM_SYMBOLIZER: %s: %s", chosen, strerror(error));
}

/* The reading end of the questions stays open here too, so that writing never raises SIGPIPE. */
static int start(struct symbolizer *s, const struct object *object, struct report *report)
{
	posix_spawn_file_actions_t actions;
	int answers[2];

	if (!object_has_debug_info(object))
		return report_fatal(
			report,
			"%s: no debug information; build it with -gmlt -fdebug-info-for-profiling",
			object->in.name);
	int copy = copy_debug_info(object, report);

	if (copy < 0)
		return -1;
	if (pipe(s->questions) < 0 || pipe(answers) < 0)
		return report_fatal(report, "llvm-symbolizer: %s", strerror(errno));
	for (int i = 0; i < 2; i++) {
		fcntl(s->questions[i], F_SETFD, FD_CLOEXEC);
		fcntl(answers[i], F_SETFD, FD_CLOEXEC);
	}
	s->answers = (struct input){ .name = "llvm-symbolizer",
				     .fd = answers[0],
				     .newline_optional = true };
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, s->questions[0], STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, answers[1], STDOUT_FILENO);
	posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
	posix_spawn_file_actions_adddup2(&actions, copy, COPY_FD);
	int status = spawn(s, &actions, object, report);

	posix_spawn_file_actions_destroy(&actions);
	close(answers[1]);
	close(copy);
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

static uint32_t number_after(struct bytes line, const char *label)
{
	uint64_t number = 0;

	if (bytes_start_with(line, label))
		parse_decimal(bytes_after(line, strlen(label)), &number);
	return (uint32_t)number;
}

/* An answer is, for each frame, a name and some indented lines; then an empty line. */
static int read_answer(struct symbolizer *s, struct source_loc *loc)
{
	ARRAY(struct source_frame) frames = { 0 };
	bool has_line = false;
	struct bytes line;
	int status;

	while ((status = input_line(&s->answers, &line)) > 0 && line.len) {
		if (line.data[0] != ' ' || !frames.count) {
			ARRAY_PUSH(frames, (struct source_frame){
						   .function = arena_keep(&s->arena, line) });
			continue;
		}
		struct source_frame *frame = &frames.items[frames.count - 1];

		frame->line_offset += number_after(line, "  Line: ") -
				      number_after(line, "  Function start line: ");
		frame->column += number_after(line, "  Column: ");
		has_line |= bytes_start_with(line, "  Line: ");
		if (frames.count == 1 && bytes_start_with(line, "  Filename: "))
			loc->in_allocator =
				is_allocator_source(bytes_after(line, strlen("  Filename: ")));
	}
	bool unknown = frames.count && bytes_are(frames.items[0].function, "??");

	loc->count = unknown ? 0 : frames.count;
	loc->frames = arena_copy(&s->arena, frames.items, loc->count * sizeof *frames.items);
	free(frames.items);
	return status > 0 && (has_line || unknown) ? 0 : -1;
}

const struct source_loc *symbolizer_ask(struct symbolizer *s, uint64_t address)
{
	uint32_t number = keyset_add(&s->addresses, address);

	if (number == s->locs.count)
		ARRAY_PUSH(s->locs, arena_zeroed(&s->arena, sizeof(struct source_loc)));
	return s->locs.items[number];
}

int symbolizer_answer(struct symbolizer *s, const struct object *object, struct report *report)
{
	if (!s->failed && !s->process && s->locs.count)
		s->failed = start(s, object, report) < 0;
	struct output questions = { .name = "llvm-symbolizer", .fd = s->questions[1] };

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
	}
	output_free(&questions);
	if (!s->failed)
		return 0;
	return report_fatal(report,
			    "%s: llvm-symbolizer ended early, or gave an answer that is not one",
			    object->in.name);
}

void symbolizer_stop(struct symbolizer *s)
{
	if (s->answers.name) {
		close(s->questions[0]);
		close(s->questions[1]);
		input_close(&s->answers);
		input_free(&s->answers);
	}
	if (s->process && !s->failed)
		waitpid(s->process, NULL, 0);
	keyset_free(&s->addresses);
	free((void *)s->locs.items);
	arena_free(&s->arena);
}
