#include "fit/named.h"

#include "object/dwarf.h"

static void add_name(struct build *build, struct naming naming, struct bytes text,
		     uint64_t checksum)
{
	text = without_clone_suffixes(text);
	if (!naming.keeps_unique)
		text.len = bytes_find(text, UNIQUE_MARK);
	if (text.len)
		build_add(build, name_of(text), (struct fingerprint){ .hash = checksum });
}

static int add_probed(struct build *build, struct object *object, struct naming naming,
		      struct report *report)
{
	static const char field[] = "a descriptor of probes";
	struct cursor c;

	if (object_content(object, &object->sections[SECTION_PROBE_DESC], &c, report) < 0)
		return -1;
	if (!cursor_left(&c))
		return report_fatal(
			report,
			"%s: the profile has probes, and it has none; build it with -fpseudo-probe-for-profiling",
			object->in.name);
	while (cursor_left(&c) && !c.missing) {
		cursor_u64(&c, field); /* the hash of the name */
		uint64_t checksum = cursor_u64(&c, field);
		struct bytes text = cursor_bytes(&c, cursor_uleb(&c, field), field);

		if (!c.missing)
			add_name(build, naming, text, checksum);
	}
	return c.missing ? report_fatal(report, "%s: section %s ends within %s", object->in.name,
					object->kind->section_names[SECTION_PROBE_DESC], field)
			 : 0;
}

static void list_subprograms(struct dwarf *d, const struct dwarf_unit *unit, text_list *names)
{
	struct dwarf_entry entry;
	struct bytes name;

	for (size_t offset = unit->first_entry; dwarf_next(d, unit, &offset, &entry);)
		if (dwarf_defines_function(d, &entry, &name))
			ARRAY_PUSH(*names, name);
}

static int list_described(struct object *object, text_list *names, struct report *report)
{
	struct dwarf d;

	dwarf_open(&d, object, report);
	for (size_t i = 0; i < d.units.count; i++)
		list_subprograms(&d, &d.units.items[i], names);
	bool failed = d.failed;

	dwarf_close(&d);
	return failed ? -1 : 0;
}

static bool has_mangled(const text_list *names)
{
	for (size_t i = 0; i < names->count; i++)
		if (bytes_start_with(names->items[i], "_Z") ||
		    bytes_start_with(names->items[i], "_R"))
			return true;
	return false;
}

static int add_defined(struct build *build, struct object *object, struct naming naming,
		       struct report *report)
{
	text_list names = { 0 };
	int status = object_has_debug_info(object) ? list_described(object, &names, report) : 0;
	bool is_described = names.count;
	bool describes_mangled = has_mangled(&names);

	object_definitions(object, &names);
	if (status == 0 && !names.count)
		status = report_fatal(report, "%s: it has no symbols and no debug information",
				      object->in.name);
	if (status == 0 && !is_described)
		report_warning(
			report,
			"%s: no debug information names its functions, so inlined ones count as missing",
			object->in.name);
	if (status == 0 && is_described && !describes_mangled && has_mangled(&names))
		report_note(
			report,
			"%s: its debug information has no mangled names, so inlined C++ and Rust functions count as missing; build with -g or -fdebug-info-for-profiling",
			object->in.name);
	for (size_t i = 0; i < names.count; i++)
		add_name(build, naming, names.items[i], 0);
	free(names.items);
	return status;
}

int add_named(struct build *build, const program_list *programs, struct naming naming,
	      struct report *report)
{
	for (size_t i = 0; i < programs->count; i++) {
		struct object *object = &programs->items[i]->object;

		if (object->members.count || object->lacks_addresses)
			return report_fatal(report, "%s: give a linked program or a shared library",
					    object->in.name);
		if (!has_debug_file(programs, object) &&
		    (naming.has_probes ? add_probed : add_defined)(build, object, naming, report) <
			    0)
			return -1;
	}
	return 0;
}
