#include "object/dwarf.h"

#include <assert.h>
#include <inttypes.h>

#include "base/sort.h"

struct abbreviation {
	uint64_t code, tag;
	bool has_children;
	size_t forms;
};

struct abbreviation_table {
	ARRAY(struct abbreviation) by_code;
};

/* One attribute of an abbreviation. */
struct specification {
	uint64_t name, form, constant;
};

bool dwarf_fail(struct dwarf *d, enum section_id section, uint64_t offset, const char *fault)
{
	report_failure(d->report, FAILURE_FATAL, "%s: section %s: offset %" PRIu64 ": %s",
		       d->object->in.name, d->object->kind->section_names[section], offset, fault);
	d->failed = true;
	return false;
}

bool dwarf_check(struct dwarf *d, enum section_id section, const struct cursor *c)
{
	if (c->missing) {
		report_failure(d->report, FAILURE_FATAL,
			       "%s: section %s: offset %zu: %s does not fit", d->object->in.name,
			       d->object->kind->section_names[section], c->pos, c->missing);
		d->failed = true;
	}
	return !d->failed;
}

struct cursor dwarf_at(struct dwarf *d, enum section_id section, uint64_t offset, const char *field)
{
	struct cursor whole;

	d->failed |=
		object_content(d->object, &d->object->sections[section], &whole, d->report) < 0;
	return cursor_at(&whole, offset, field);
}

/* Returns false after the last. */
static bool next_specification(const struct dwarf_unit *unit, struct cursor *c,
			       struct specification *s)
{
	s->name = cursor_uleb(c, "an abbreviation");
	s->form = cursor_uleb(c, "an abbreviation");
	s->constant =
		s->form == FORM_IMPLICIT_CONST ? dwarf_read_value(unit, FORM_SDATA, c).number : 0;
	return (s->name || s->form) && !c->missing;
}

static int compare_codes(const void *left, const void *right)
{
	const struct abbreviation *a = left;
	const struct abbreviation *b = right;

	return a->code != b->code ? COMPARE(a->code, b->code) : COMPARE(a->forms, b->forms);
}

/* The limits keep the time in proportion to the size of the file. */
static void read_abbreviations(struct dwarf *d, const struct dwarf_unit *unit, uint64_t offset)
{
	enum { MOST_ATTRIBUTES = 256, MOST_OVERLAP = 16 };
	static const char field[] = "an abbreviation";
	struct cursor c = dwarf_at(d, DWARF_ABBREV, offset, field);
	struct abbreviation_table table = { 0 };
	struct specification skipped;
	size_t start = c.pos;

	for (uint64_t code; !d->failed && (code = cursor_uleb(&c, field)) != 0;) {
		struct abbreviation a = { .code = code, .tag = cursor_uleb(&c, field) };
		size_t count = 0;

		a.has_children = cursor_u8(&c, field);
		a.forms = c.pos;
		while (next_specification(unit, &c, &skipped))
			count++;
		if (!c.missing && (a.tag == 0 || count > MOST_ATTRIBUTES))
			dwarf_fail(d, DWARF_ABBREV, a.forms, "a malformed abbreviation");
		ARRAY_PUSH(table.by_code, a);
	}
	ARRAY_SORT(table.by_code, compare_codes);
	ARRAY_PUSH(d->tables, table);
	d->abbreviation_bytes += c.pos - start;
	if (dwarf_check(d, DWARF_ABBREV, &c) && d->abbreviation_bytes / MOST_OVERLAP > c.end)
		dwarf_fail(d, DWARF_ABBREV, offset, "too many tables overlap");
}

static bool has_lower_code(const void *item, const void *code)
{
	return ((const struct abbreviation *)item)->code < *(const uint64_t *)code;
}

/* Compilers count from 1, so the first guess is nearly always right. */
static const struct abbreviation *find_abbreviation(const struct abbreviation_table *table,
						    uint64_t code)
{
	const struct abbreviation *all = table->by_code.items;
	size_t count = table->by_code.count;

	assert(code != 0);
	if (code <= count && all[code - 1].code == code)
		return &all[code - 1];
	size_t i = lower_bound(all, count, sizeof *all, &code, has_lower_code);

	return i < count && all[i].code == code ? &all[i] : NULL;
}

/* dwarf_open has decompressed the entries and their abbreviations. */
static struct cursor section_range(const struct dwarf *d, enum section_id section, size_t start,
				   size_t end)
{
	struct cursor c = object_cursor(d->object, d->object->sections[section].content);

	assert(start <= c.end);
	c.pos = start;
	c.end = end < c.end ? end : c.end;
	return c;
}

/* Move *c past the attribute `name` and return true, or past all of them. */
static bool scan_attributes(struct dwarf *d, const struct dwarf_entry *entry, struct cursor *c,
			    uint64_t name, struct dwarf_value *value)
{
	struct cursor forms = section_range(d, DWARF_ABBREV, entry->forms, SIZE_MAX);

	for (struct specification s; next_specification(entry->unit, &forms, &s);) {
		*value = dwarf_read_value(entry->unit, s.form, c);
		if (!dwarf_check(d, DWARF_INFO, c))
			return false;
		if (value->class == CLASS_UNKNOWN)
			return dwarf_fail(d, DWARF_INFO, c->pos, "an attribute of unknown form");
		if (s.form == FORM_IMPLICIT_CONST)
			value->number = s.constant;
		if (name && s.name == name)
			return true;
	}
	return false;
}

bool dwarf_next(struct dwarf *d, const struct dwarf_unit *unit, size_t *offset,
		struct dwarf_entry *entry)
{
	struct dwarf_value skipped;

	if (d->failed || *offset >= unit->end)
		return false;
	struct cursor c = section_range(d, DWARF_INFO, *offset, unit->end);
	uint64_t code = cursor_uleb(&c, "an entry");

	*entry = (struct dwarf_entry){ .unit = unit, .start = *offset, .values = c.pos };
	if (code) {
		const struct abbreviation *a =
			find_abbreviation(&d->tables.items[unit->abbreviations], code);

		if (!a)
			return dwarf_fail(d, DWARF_INFO, *offset, "an unknown abbreviation");
		entry->tag = a->tag;
		entry->has_children = a->has_children;
		entry->forms = a->forms;
		scan_attributes(d, entry, &c, 0, &skipped);
	}
	*offset = c.pos;
	return dwarf_check(d, DWARF_INFO, &c);
}

bool dwarf_attribute(struct dwarf *d, const struct dwarf_entry *entry, unsigned name,
		     struct dwarf_value *value)
{
	struct cursor c = section_range(d, DWARF_INFO, entry->values, entry->unit->end);

	return entry->tag && scan_attributes(d, entry, &c, name, value);
}

bool dwarf_unit_attribute(struct dwarf *d, const struct dwarf_unit *unit, unsigned name,
			  struct dwarf_value *value)
{
	size_t offset = unit->first_entry;
	struct dwarf_entry root;

	return dwarf_next(d, unit, &offset, &root) && dwarf_attribute(d, &root, name, value);
}

static int compare_with_unit(const void *key, const void *item)
{
	uint64_t offset = *(const uint64_t *)key;
	const struct dwarf_unit *unit = item;

	return offset < unit->first_entry ? -1 : offset >= unit->end;
}

static bool follow(struct dwarf *d, const struct dwarf_value *reference, struct dwarf_entry *entry)
{
	uint64_t target = reference->number;

	if (reference->class == CLASS_UNIT_REFERENCE)
		target += reference->unit->start;
	else if (reference->class != CLASS_REFERENCE)
		return false;
	const struct dwarf_unit *unit =
		bsearch(&target, d->units.items, d->units.count, sizeof *unit, compare_with_unit);
	size_t offset = (size_t)target;

	return unit ? dwarf_next(d, unit, &offset, entry)
		    : dwarf_fail(d, DWARF_INFO, entry->start, "a reference to no entry");
}

bool dwarf_inherited(struct dwarf *d, const struct dwarf_entry *entry, unsigned name,
		     struct dwarf_value *value)
{
	enum { MOST_STEPS = 8 };
	struct dwarf_entry at = *entry;
	struct dwarf_value link;

	for (int step = 0; step < MOST_STEPS; step++) {
		if (dwarf_attribute(d, &at, name, value))
			return true;
		if (!dwarf_attribute(d, &at, AT_ABSTRACT_ORIGIN, &link) &&
		    !dwarf_attribute(d, &at, AT_SPECIFICATION, &link))
			break;
		if (!follow(d, &link, &at))
			break;
	}
	return false;
}

bool dwarf_defines_function(struct dwarf *d, const struct dwarf_entry *entry, struct bytes *name)
{
	struct dwarf_value value;

	if (entry->tag != TAG_SUBPROGRAM || dwarf_attribute(d, entry, AT_DECLARATION, &value) ||
	    !(dwarf_inherited(d, entry, AT_LINKAGE_NAME, &value) ||
	      dwarf_inherited(d, entry, AT_MIPS_LINKAGE_NAME, &value) ||
	      dwarf_inherited(d, entry, AT_NAME, &value)))
		return false;
	*name = dwarf_string(d, &value);
	return true;
}

struct cursor dwarf_take_unit(struct cursor *c, unsigned *offset_size)
{
	uint64_t len = cursor_u32(c, "a unit");

	*offset_size = len == UINT32_MAX ? 8 : 4;
	return cursor_section(c, len == UINT32_MAX ? cursor_u64(c, "a unit") : len, "a unit");
}

/* Returns the offset of the unit's abbreviations. */
static uint64_t read_unit_header(struct dwarf_unit *unit, struct cursor *c)
{
	enum { TYPE = 2, SKELETON = 4, SPLIT_COMPILE = 5, SPLIT_TYPE = 6 };
	static const char field[] = "a unit's header";
	unsigned type = 0;

	unit->version = cursor_u16(c, field);
	if (unit->version >= 5) {
		type = cursor_u8(c, field);
		unit->address_size = cursor_u8(c, field);
	}
	uint64_t abbreviations = dwarf_number(c, unit->offset_size, field);

	if (unit->version < 5)
		unit->address_size = cursor_u8(c, field);
	if (type == SKELETON || type == SPLIT_COMPILE)
		cursor_bytes(c, 8, field);
	if (type == TYPE || type == SPLIT_TYPE)
		cursor_bytes(c, 8 + unit->offset_size, field);
	unit->first_entry = c->pos;
	unit->end = c->end;
	return abbreviations;
}

static bool read_unit(struct dwarf *d, struct cursor *all)
{
	struct dwarf_unit unit = { .start = all->pos };
	struct cursor c = dwarf_take_unit(all, &unit.offset_size);
	struct dwarf_value base;

	if (!c.missing && cursor_left(&c) == 0)
		return true; /* a linker's padding */
	uint64_t abbreviations = read_unit_header(&unit, &c);

	if (!dwarf_check(d, DWARF_INFO, &c))
		return false;
	if (unit.version < 2 || unit.version > 5)
		return dwarf_fail(d, DWARF_INFO, unit.start, "not DWARF of version 2 to 5");
	if (unit.address_size == 0 || unit.address_size > 8)
		return dwarf_fail(d, DWARF_INFO, unit.start, "an impossible size of addresses");
	unit.abbreviations = keyset_add(&d->table_offsets, abbreviations);
	if (unit.abbreviations == d->tables.count)
		read_abbreviations(d, &unit, abbreviations);
	if (dwarf_unit_attribute(d, &unit, AT_STR_OFFSETS_BASE, &base))
		unit.string_offsets = base.number;
	if (dwarf_unit_attribute(d, &unit, AT_ADDR_BASE, &base) ||
	    dwarf_unit_attribute(d, &unit, AT_GNU_ADDR_BASE, &base))
		unit.addresses = base.number;
	ARRAY_PUSH(d->units, unit);
	return !d->failed;
}

int dwarf_open(struct dwarf *d, struct object *object, struct report *report)
{
	*d = (struct dwarf){ .object = object, .report = report };
	struct cursor all = dwarf_at(d, DWARF_INFO, 0, "a unit");

	while (cursor_left(&all) && read_unit(d, &all))
		continue;
	return d->failed ? -1 : 0;
}

void dwarf_close(struct dwarf *d)
{
	for (size_t i = 0; i < d->tables.count; i++)
		free(d->tables.items[i].by_code.items);
	free(d->tables.items);
	free(d->units.items);
	keyset_free(&d->table_offsets);
}

static uint64_t table_item(struct dwarf *d, enum section_id section, uint64_t base, uint64_t index,
			   unsigned size)
{
	static const char field[] = "an indexed item";
	struct cursor c =
		dwarf_at(d, section, saturating_add(base, saturating_multiply(index, size)), field);
	uint64_t item = dwarf_number(&c, size, field);

	dwarf_check(d, section, &c);
	return item;
}

static struct bytes string_at(struct dwarf *d, enum section_id section, uint64_t offset)
{
	struct cursor c = dwarf_at(d, section, offset, "a string");
	struct bytes text = dwarf_text(&c);

	dwarf_check(d, section, &c);
	return text;
}

struct bytes dwarf_string(struct dwarf *d, const struct dwarf_value *value)
{
	const struct dwarf_unit *unit = value->unit;

	switch (value->class) {
	case CLASS_STRING:
		return value->bytes;
	case CLASS_STRING_OFFSET:
		return string_at(d, DWARF_STR, value->number);
	case CLASS_LINE_STRING_OFFSET:
		return string_at(d, DWARF_LINE_STR, value->number);
	case CLASS_STRING_INDEX:
		return string_at(d, DWARF_STR,
				 table_item(d, DWARF_STR_OFFSETS, unit->string_offsets,
					    value->number, unit->offset_size));
	case CLASS_ELSEWHERE:
		dwarf_fail(d, DWARF_INFO, unit->start,
			   "a name is in a supplementary file, which is not supported");
		break;
	case CLASS_UNKNOWN:
	case CLASS_NUMBER:
	case CLASS_BLOCK:
	case CLASS_UNIT_REFERENCE:
	case CLASS_REFERENCE:
		break;
	}
	return bytes_of_string("");
}

bool dwarf_address(struct dwarf *d, const struct dwarf_value *location, uint64_t *address)
{
	enum { OP_ADDR = 0x03, OP_ADDRX = 0xa1, OP_GNU_ADDR_INDEX = 0xfb };
	static const char field[] = "a location";
	const struct dwarf_unit *unit = location->unit;

	if (location->class != CLASS_BLOCK)
		return false;
	struct cursor c = object_cursor(d->object, location->bytes);
	unsigned operation = cursor_u8(&c, field);

	if (operation == OP_ADDR)
		*address = dwarf_number(&c, unit->address_size, field);
	else if (operation == OP_ADDRX || operation == OP_GNU_ADDR_INDEX)
		*address = table_item(d, DWARF_ADDR, unit->addresses, cursor_uleb(&c, field),
				      unit->address_size);
	else
		return false;
	return c.missing ? dwarf_fail(d, DWARF_INFO, unit->start, "a location is cut short")
			 : !d->failed;
}
