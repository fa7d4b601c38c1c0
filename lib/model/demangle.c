#include "model/demangle.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/number.h"
#include "base/process.h"
#include "model/short_name.h"

size_t legacy_rust_end(struct bytes text)
{
	enum { HASH_START = 3, HASH_END = 19 };

	if (!bytes_start_with(text, "_ZN"))
		return 0;
	for (size_t at = 0; (at += bytes_find(bytes_after(text, at), "17h")) + HASH_END < text.len;
	     at++) {
		const unsigned char *part = text.data + at;
		size_t len = HASH_START;

		while (len < HASH_END && hex_value(part[len]) >= 0)
			len++;
		if (len == HASH_END && part[len] == 'E' &&
		    (at + len + 1 == text.len || part[len + 1] == '.'))
			return at + len + 1;
	}
	return 0;
}

/*
 * What the demangler is asked, which is empty unless it is one word. Demanglers disagree on
 * suffixes such as .llvm.N, and some give up on them.
 */
static struct bytes symbol_of(struct bytes text)
{
	struct bytes symbol = without_file(text);
	size_t end = legacy_rust_end(symbol);

	if (end)
		symbol.len = end;
	else if (bytes_start_with(symbol, "_Z") || bytes_start_with(symbol, "_R"))
		symbol.len = bytes_find(symbol, ".");
	for (size_t i = 0; i < symbol.len; i++)
		if (symbol.data[i] <= ' ' || symbol.data[i] == 0x7f || symbol.data[0] == '-')
			symbol.len = 0;
	return symbol;
}

void demangler_ask(struct demangler *demangler, const struct name *name)
{
	if (demangler->style != NAMES_MANGLED && name->text.len)
		name_table_add(&demangler->names, name);
}

void demangler_ask_all(struct demangler *demangler, const struct name_table *names)
{
	for (name_id id = 0; demangler->style != NAMES_MANGLED && id < name_table_size(names); id++)
		demangler_ask(demangler, name_at(names, id));
}

/* Only c++filt undoes the escapes in legacy Rust, and llvm-cxxfilt knows more of clang's C++. */
static int start(struct process *process, int input, bool has_legacy_rust, struct report *report)
{
	static char programs[][sizeof "llvm-cxxfilt"] = { "llvm-cxxfilt", "c++filt" };
	static char keep_underscore[] = "-n";
	char *arguments[3] = { getenv("PROF_DEMANGLER") };
	struct command command = { .arguments = arguments, .input = input };

	if (arguments[0] && arguments[0][0])
		return process_start(process, &command, report);
	arguments[1] = keep_underscore;
	for (size_t i = 0; i < COUNT_OF(programs); i++) {
		struct report attempt = { 0 };

		arguments[0] = programs[i ^ has_legacy_rust];
		if (process_start(process, &command, &attempt) == 0)
			return 0;
		if (errno != ENOENT)
			return report_fatal(report, "%s", attempt.message);
	}
	return report_fatal(
		report, "cannot demangle: install llvm-cxxfilt or c++filt, or set PROF_DEMANGLER");
}

/* Questions in a file cannot block, however long the program holds its answers back. */
static FILE *write_questions(const struct demangler *demangler, bool *has_legacy_rust,
			     struct report *report)
{
	FILE *file = tmpfile();

	for (size_t id = demangler->answers.count;
	     file && id < name_table_size(&demangler->symbols); id++) {
		struct bytes symbol = name_at(&demangler->symbols, (name_id)id)->text;

		*has_legacy_rust |= legacy_rust_end(symbol) != 0;
		fwrite(symbol.data, 1, symbol.len, file);
		fputc('\n', file);
	}
	if (file && fflush(file) == 0 && !ferror(file) && lseek(fileno(file), 0, SEEK_SET) == 0)
		return file;
	report_failure(report, FAILURE_FATAL, "cannot write a temporary file for the demangler: %s",
		       strerror(errno));
	if (file)
		fclose(file);
	return NULL;
}

static int read_answers(struct process *process, struct buffer *lines, struct report *report)
{
	enum { PIECE = 1 << 16 };
	ssize_t len;

	while ((len = descriptor_read(process->output, buffer_reserve(lines, PIECE), PIECE)) > 0)
		lines->len += (size_t)len;
	if (len < 0)
		report_failure(report, FAILURE_FATAL, "%s: %s", process->name.text,
			       strerror(errno));
	return process_finish(process, report) < 0 || len < 0 ? -1 : 0;
}

static void put_short_name(struct buffer *out, struct bytes symbol, struct bytes answer)
{
	if (bytes_start_with(symbol, "_R") || legacy_rust_end(symbol))
		put_short_rust_name(out, answer);
	else
		put_short_cxx_name(out, answer);
}

static void add_answer(struct demangler *demangler, struct bytes line, struct buffer *scratch)
{
	struct bytes symbol = name_at(&demangler->symbols, (name_id)demangler->answers.count)->text;

	line.len -= line.len && line.data[line.len - 1] == '\r';
	if (line.len && demangler->style == NAMES_SHORT && !bytes_equal(line, symbol)) {
		scratch->len = 0;
		put_short_name(scratch, symbol, line);
		line = buffer_bytes(scratch);
	}
	ARRAY_PUSH(demangler->answers, line.len ? arena_keep(&demangler->texts, line) : symbol);
}

static int take_answers(struct demangler *demangler, struct bytes lines, const char *program,
			struct report *report)
{
	size_t asked = name_table_size(&demangler->symbols) - demangler->answers.count;
	size_t count = 0;
	struct buffer scratch = { 0 };

	for (struct bytes line; lines.len && bytes_split(&lines, '\n', &line);)
		if (count++ < asked)
			add_answer(demangler, line, &scratch);
	buffer_free(&scratch);
	return count == asked ? 0
			      : report_fatal(report, "%s printed %zu line%s for %zu name%s",
					     program, count, plural(count), asked, plural(asked));
}

static int answer_symbols(struct demangler *demangler, struct report *report)
{
	bool has_legacy_rust = false;
	FILE *questions = write_questions(demangler, &has_legacy_rust, report);
	struct process process;
	struct buffer lines = { 0 };

	if (!questions)
		return -1;
	int status = start(&process, fileno(questions), has_legacy_rust, report);

	fclose(questions);
	if (status == 0)
		status = read_answers(&process, &lines, report);
	if (status == 0)
		status = take_answers(demangler, buffer_bytes(&lines), process.name.text, report);
	buffer_free(&lines);
	return status;
}

/* The answer, between the name's file and its suffix. Short names have no suffix. */
static struct name assemble(struct demangler *demangler, struct name name, name_id id,
			    struct buffer *text)
{
	if (id == NO_NAME)
		return name;
	struct bytes symbol = name_at(&demangler->symbols, id)->text;
	struct bytes answer = demangler->answers.items[id];
	size_t file_length = name.text.len - without_file(name.text).len;
	struct bytes suffix = bytes_after(name.text, file_length + symbol.len);

	if (bytes_equal(answer, symbol))
		return name;
	if (symbol.len == name.text.len)
		return name_of(answer);
	text->len = 0;
	put_bytes(text, bytes_of(name.text.data, file_length));
	put_bytes(text, answer);
	if (suffix.len && demangler->style != NAMES_SHORT) {
		put_string(text, " (");
		put_bytes(text, suffix);
		put_byte(text, ')');
	}
	return name_of(arena_keep(&demangler->texts, buffer_bytes(text)));
}

int demangler_run(struct demangler *demangler, struct report *report)
{
	size_t first = demangler->shown.count;
	ARRAY(name_id) ids = { 0 };
	struct buffer text = { 0 };
	int status = 0;

	demangler->symbols.borrows_texts = true;
	for (size_t i = first; i < name_table_size(&demangler->names); i++) {
		struct name symbol = *name_at(&demangler->names, (name_id)i);
		struct bytes word = symbol_of(symbol.text);

		if (word.len != symbol.text.len)
			symbol = name_of(word);
		ARRAY_PUSH(ids, word.len ? name_table_add(&demangler->symbols, &symbol) : NO_NAME);
	}
	if (demangler->answers.count < name_table_size(&demangler->symbols))
		status = answer_symbols(demangler, report);
	for (size_t i = 0; status == 0 && i < ids.count; i++)
		ARRAY_PUSH(demangler->shown,
			   assemble(demangler, *name_at(&demangler->names, (name_id)(first + i)),
				    ids.items[i], &text));
	free(ids.items);
	buffer_free(&text);
	return status;
}

int demangle_all(struct demangler *demangler, const struct name_table *names, struct report *report)
{
	demangler_ask_all(demangler, names);
	return demangler_run(demangler, report);
}

struct name demangled(const struct demangler *demangler, const struct name *name)
{
	name_id id = demangler->shown.count && name->text.len
			     ? name_table_find(&demangler->names, name)
			     : NO_NAME;

	return id < demangler->shown.count ? demangler->shown.items[id] : *name;
}

void demangler_find(const struct demangler *demangler, const struct name *wanted,
		    struct name_table *found)
{
	size_t known = name_table_size(found);
	struct buffer text = { 0 };

	for (name_id id = 0; id < demangler->shown.count; id++)
		if (bytes_equal(demangler->shown.items[id].text, wanted->text))
			name_table_add(found, name_at(&demangler->names, id));
	if (name_table_size(found) > known || demangler->style != NAMES_DEMANGLED)
		return;
	for (name_id id = 0; id < demangler->shown.count; id++) {
		const struct name *name = name_at(&demangler->names, id);
		struct name symbol = name_of(symbol_of(name->text));
		name_id answer = name_table_find(&demangler->symbols, &symbol);

		if (answer == NO_NAME)
			continue;
		text.len = 0;
		put_bytes(&text,
			  bytes_of(name->text.data, name->text.len - without_file(name->text).len));
		put_short_name(&text, symbol.text, demangler->answers.items[answer]);
		if (bytes_equal(buffer_bytes(&text), wanted->text))
			name_table_add(found, name);
	}
	buffer_free(&text);
}

void put_styled_name(struct buffer *out, enum name_style style, const struct name *shown)
{
	if (style == NAMES_MANGLED || !shown->text.len)
		put_shown_name(out, shown);
	else
		put_shown(out, shown->text);
}

struct excerpt styled_excerpt(enum name_style style, const struct name *shown)
{
	return style == NAMES_MANGLED || !shown->text.len ? name_excerpt(shown)
							  : excerpt(shown->text);
}

void put_demangled(struct buffer *out, const struct demangler *demangler, const struct name *name)
{
	struct name shown = demangled(demangler, name);

	put_styled_name(out, demangler->style, &shown);
}

void demangler_free(struct demangler *demangler)
{
	name_table_free(&demangler->symbols);
	name_table_free(&demangler->names);
	free(demangler->answers.items);
	free(demangler->shown.items);
	arena_free(&demangler->texts);
	*demangler = (struct demangler){ 0 };
}
