#include "object/source_lines.h"

#include "base/path.h"
#include "object/dwarf_files.h"

struct function_start {
	struct source_line at; /* line 0 if the debug information has none */
	bool is_alias;         /* the name is only what is left without UNIQUE_MARK */
	bool is_ambiguous;
};

struct unit_reader {
	struct source_lines *lines;
	struct dwarf dwarf;
	struct dwarf_files files;
	struct keyset file_keys; /* of a unit and the number of a file in it */
	text_list paths;         /* by the number of the key */
	struct buffer text;
	bool has_lines, is_split;
};

static struct bytes base_name(struct bytes path)
{
	size_t slash = bytes_find_last(path, '/');

	return slash < path.len ? bytes_after(path, slash + 1) : path;
}

static struct bytes unit_string(struct dwarf *d, const struct dwarf_unit *unit, unsigned name)
{
	struct dwarf_value value;

	return dwarf_unit_attribute(d, unit, name, &value) ? dwarf_string(d, &value)
							   : bytes_of_string("");
}

static struct bytes path_of(struct unit_reader *r, const struct dwarf_value *file)
{
	uint64_t unit = (uint64_t)(file->unit - r->dwarf.units.items);
	uint32_t id = keyset_add(&r->file_keys, unit << 32 | (uint32_t)file->number);

	if (id < r->paths.count)
		return r->paths.items[id];
	struct buffer own = { 0 };

	dwarf_put_file(&r->dwarf, &r->files, file, &own);
	r->text.len = 0;
	if (own.len && own.data[0] != '/' && !(own.len > 1 && own.data[1] == ':'))
		put_bytes(&r->text, unit_string(&r->dwarf, file->unit, AT_COMP_DIR));
	if (r->text.len && r->text.data[r->text.len - 1] != '/')
		put_byte(&r->text, '/');
	put_bytes(&r->text, buffer_bytes(&own));
	buffer_free(&own);
	/* Units that reach a header in different ways must agree on it. */
	clean_path(&r->text);
	ARRAY_PUSH(r->paths, arena_keep(&r->lines->paths, buffer_bytes(&r->text)));
	return r->paths.items[id];
}

static void add_start(struct source_lines *lines, struct bytes name, struct function_start start)
{
	uint32_t id = keyset_add(&lines->names, md5_hash(name.data, name.len));

	if (id == lines->starts.count)
		ARRAY_PUSH(lines->starts, start);
	struct function_start *known = &lines->starts.items[id];

	if (known->is_alias && !start.is_alias)
		*known = start;
	else if (known->is_alias == start.is_alias)
		known->is_ambiguous |= known->at.line != start.at.line ||
				       !bytes_equal(known->at.file, start.at.file);
}

/* A static function as counters name it, but for the directory, which depends on the build. */
static struct bytes static_name(struct buffer *text, struct bytes file, struct bytes name)
{
	text->len = 0;
	put_bytes(text, base_name(file));
	put_byte(text, ';');
	put_bytes(text, name);
	return buffer_bytes(text);
}

static void add_function(struct unit_reader *r, const struct dwarf_entry *entry, struct bytes name)
{
	struct dwarf *d = &r->dwarf;
	struct function_start start = { 0 };
	struct dwarf_value file, line, external;
	size_t mark = bytes_find(name, UNIQUE_MARK);

	if (dwarf_inherited(d, entry, AT_DECL_LINE, &line) &&
	    dwarf_inherited(d, entry, AT_DECL_FILE, &file) && line.number <= UINT32_MAX) {
		start.at.file = path_of(r, &file);
		start.at.line = start.at.file.len ? (uint32_t)line.number : 0;
		r->has_lines |= start.at.line > 0;
	}
	add_start(r->lines, name, start);
	if (!dwarf_inherited(d, entry, AT_EXTERNAL, &external))
		add_start(r->lines,
			  static_name(&r->text, unit_string(d, entry->unit, AT_NAME), name), start);
	start.is_alias = true;
	if (mark < name.len)
		add_start(r->lines, bytes_of(name.data, mark), start);
}

static void read_unit(struct unit_reader *r, const struct dwarf_unit *unit)
{
	struct dwarf *d = &r->dwarf;
	struct dwarf_entry entry;
	struct dwarf_value value;
	struct bytes name;

	r->is_split |= dwarf_unit_attribute(d, unit, AT_DWO_NAME, &value) ||
		       dwarf_unit_attribute(d, unit, AT_GNU_DWO_NAME, &value);
	for (size_t offset = unit->first_entry; dwarf_next(d, unit, &offset, &entry);)
		if (dwarf_defines_function(d, &entry, &name) && name.len)
			add_function(r, &entry, name);
}

static int read_program(struct source_lines *lines, struct object *object, struct report *report)
{
	struct unit_reader r = { .lines = lines };
	const char *path = object->in.name;

	if (object->members.count || object->lacks_addresses) {
		report_note(report, "%s: no source lines, as it is not a linked program", path);
		return 0;
	}
	if (!object_has_debug_info(object)) {
		report_note(report, "%s: no source lines, as it has no debug information", path);
		return 0;
	}
	dwarf_open(&r.dwarf, object, report);
	for (size_t i = 0; i < r.dwarf.units.count; i++)
		read_unit(&r, &r.dwarf.units.items[i]);
	bool failed = r.dwarf.failed;

	if (!failed && r.is_split)
		report_note(report, "%s: source lines are not read from split DWARF", path);
	else if (!failed && !r.has_lines)
		report_note(
			report,
			"%s: no source lines, as its functions have no first line; build it with -g or -fdebug-info-for-profiling",
			path);
	lines->has_lines |= r.has_lines;
	dwarf_close(&r.dwarf);
	dwarf_files_free(&r.files);
	keyset_free(&r.file_keys);
	free(r.paths.items);
	buffer_free(&r.text);
	return failed ? -1 : 0;
}

int source_lines_read(struct source_lines *lines, const struct programs *programs,
		      struct report *report)
{
	const program_list *lists[] = { &programs->list, &programs->found };

	*lines = (struct source_lines){ 0 };
	for (size_t i = 0; i < COUNT_OF(lists); i++)
		for (size_t j = 0; j < lists[i]->count; j++) {
			struct object *object = &lists[i]->items[j]->object;

			if (!has_debug_file(lists[0], object) &&
			    !has_debug_file(lists[1], object) &&
			    read_program(lines, object, report) < 0)
				return -1;
		}
	return 0;
}

static const struct function_start *start_named(const struct source_lines *lines, struct name name)
{
	uint32_t id = keyset_find(&lines->names, name_hash(&name));

	return id == NO_KEY ? NULL : &lines->starts.items[id];
}

/* Optimisers name a copy or a part of a function by appending .llvm.N, .isra.0, .cold and more. */
static const struct function_start *start_of_original(const struct source_lines *lines,
						      struct bytes text)
{
	enum { MOST_SUFFIXES = 8 };
	const struct function_start *start = start_named(lines, name_of(text));
	size_t mark = bytes_find(text, UNIQUE_MARK);
	size_t shortest = mark < text.len ? mark + strlen(UNIQUE_MARK) : 1;

	for (int i = 0; !start && i < MOST_SUFFIXES; i++) {
		size_t dot = bytes_find_last(text, '.');

		if (dot == text.len || dot < shortest)
			break;
		text.len = dot;
		start = start_named(lines, name_of(text));
	}
	return start;
}

static const struct function_start *start_of(const struct source_lines *lines,
					     const struct name *function)
{
	const struct function_start *start = start_named(lines, *function);

	if (start || !name_has_text(function))
		return start;
	struct bytes own = without_file(function->text);

	if (own.len == function->text.len)
		return start_of_original(lines, own);
	struct bytes file = bytes_of(function->text.data, function->text.len - own.len - 1);
	struct buffer text = { 0 };

	start = start_named(lines, name_of(static_name(&text, file, without_clone_suffixes(own))));
	buffer_free(&text);
	/* In place of a file, rustc puts the name of a unit of code generation. */
	bool is_rust = bytes_start_with(own, "_R") ||
		       (bytes_start_with(own, "_ZN") && bytes_find(own, "17h") < own.len);

	return start || !is_rust ? start : start_of_original(lines, own);
}

static void remember(struct source_lines *lines, struct keyset *set, struct name *first,
		     const struct name *function)
{
	if (!set->keys.count || (!name_has_text(first) && name_has_text(function)))
		*first = name_has_text(function)
				 ? name_of(arena_keep(&lines->paths, function->text))
				 : *function;
	keyset_add(set, name_hash(function));
}

bool source_lines_start(struct source_lines *lines, const struct name *function,
			struct source_line *found)
{
	if (!lines->has_lines)
		return false;
	const struct function_start *start = start_of(lines, function);

	if (start && start->is_ambiguous) {
		remember(lines, &lines->ambiguous, &lines->first_ambiguous, function);
		return false;
	}
	if (!start || !start->at.line) {
		remember(lines, &lines->unknown, &lines->first_unknown, function);
		return false;
	}
	*found = start->at;
	return true;
}

bool source_lines_find(struct source_lines *lines, const struct name *function, uint32_t offset,
		       struct source_line *found)
{
	struct source_line start;

	if (!source_lines_start(lines, function, &start))
		return false;
	int64_t line = start.line + signed_offset(offset);

	/*
	 * Code above the start is from an #include or a member's initialiser, in a file unknown. Code
	 * that belongs to no line has line 0, of which a sample keeps only 16 bits.
	 */
	if (line < start.line || line > UINT32_MAX || (offset && (uint16_t)line == 0))
		return false;
	*found = (struct source_line){ start.file, (uint32_t)line };
	return true;
}

void source_lines_note(const struct source_lines *lines, struct report *report)
{
	size_t unknown = lines->unknown.keys.count;
	size_t ambiguous = lines->ambiguous.keys.count;

	if (unknown)
		report_note(
			report,
			"no source lines for %zu function%s without a first line in the debug information: %s%s",
			unknown, plural(unknown), name_excerpt(&lines->first_unknown).text,
			unknown > 1 ? ", ..." : "");
	if (ambiguous)
		report_note(
			report,
			"no source lines for %zu name%s that several functions share: %s%s; build with -funique-internal-linkage-names",
			ambiguous, plural(ambiguous), name_excerpt(&lines->first_ambiguous).text,
			ambiguous > 1 ? ", ..." : "");
}

void source_lines_free(struct source_lines *lines)
{
	keyset_free(&lines->names);
	keyset_free(&lines->unknown);
	keyset_free(&lines->ambiguous);
	free(lines->starts.items);
	arena_free(&lines->paths);
	*lines = (struct source_lines){ 0 };
}
