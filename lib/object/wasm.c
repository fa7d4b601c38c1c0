#include "object/wasm.h"

#include <inttypes.h>

#include "object/dwarf_forms.h"

enum { CUSTOM_SECTION = 0, DATA_SECTION = 11 };
enum { FUNCTION_NAMES = 1, SEGMENT_NAMES = 9 }; /* the parts of "name", which programs have */
enum { SEGMENT_INFO = 5, SYMBOL_TABLE = 8 };    /* the parts of "linking", which objects have */
enum { SEGMENT_PASSIVE = 1, SEGMENT_HAS_MEMORY = 2 };
enum { OP_END = 0x0b, OP_GLOBAL_GET = 0x23, OP_I32_CONST = 0x41, OP_I64_CONST = 0x42 };
enum { SYMBOL_DATA = 1, SYMBOL_SECTION = 3, SYMBOL_UNDEFINED = 0x10, SYMBOL_NAMED = 0x40 };

static const char *const section_names[SECTION_IDS] = { LLVM_SECTION_NAMES, DWARF_SECTION_NAMES };

/* What is loaded into memory is no section but a data segment, which a later section names. */
struct segment {
	struct object_section section;
	bool has_address;
};

struct wasm {
	struct object *object;
	ARRAY(struct segment) segments;
};

static struct bytes read_string(struct cursor *c, const char *field)
{
	return cursor_bytes(c, cursor_uleb(c, field), field);
}

static struct object_section section_of(struct bytes content)
{
	return (struct object_section){
		.present = true, .has_content = true, .size = content.len, .content = content
	};
}

/* It is an expression: a constant, or in a shared library something added to a variable. */
static void read_address(struct object *o, struct cursor *c, struct segment *segment)
{
	static const char field[] = "the address of a data segment";
	bool is_first = true;

	for (uint8_t op; (op = cursor_u8(c, field)) != OP_END && !c->missing; is_first = false) {
		bool is_constant = op == OP_I32_CONST || op == OP_I64_CONST;

		if (is_constant || op == OP_GLOBAL_GET)
			segment->section.address = read_leb(c, true, field);
		if (op == OP_I32_CONST)
			segment->section.address &= UINT32_MAX;
		o->wide |= op == OP_I64_CONST;
		segment->has_address = is_constant && is_first;
	}
}

static void read_segments(struct wasm *w, struct cursor *c)
{
	static const char field[] = "a data segment";

	for (uint64_t count = cursor_uleb(c, field); count > 0 && !c->missing; count--) {
		struct segment segment = { .section = { .present = true, .has_content = true } };
		uint64_t flags = cursor_uleb(c, field);

		if (flags & SEGMENT_HAS_MEMORY)
			cursor_uleb(c, field);
		if (!(flags & SEGMENT_PASSIVE))
			read_address(w->object, c, &segment);
		segment.section.content = read_string(c, field);
		segment.section.size = segment.section.content.len;
		ARRAY_PUSH(w->segments, segment);
	}
}

static void name_segment(struct wasm *w, uint64_t number, struct bytes name)
{
	if (number < w->segments.count)
		w->segments.items[number].section.name = name;
}

static void read_names(struct wasm *w, uint8_t part, struct cursor *c)
{
	static const char field[] = "the name section";

	if (part != FUNCTION_NAMES && part != SEGMENT_NAMES)
		return;
	for (uint64_t count = cursor_uleb(c, field); count > 0 && !c->missing; count--) {
		uint64_t number = cursor_uleb(c, field);
		struct bytes name = read_string(c, field);

		if (part == SEGMENT_NAMES)
			name_segment(w, number, name);
		else
			ARRAY_PUSH(w->object->symbols, name);
	}
}

static void read_symbol(struct object *o, struct cursor *c)
{
	static const char field[] = "a symbol";
	uint8_t kind = cursor_u8(c, field);
	uint64_t flags = cursor_uleb(c, field);
	bool is_defined = !(flags & SYMBOL_UNDEFINED);

	if (kind == SYMBOL_DATA) {
		ARRAY_PUSH(o->symbols, read_string(c, field));
		for (int i = 0; is_defined && i < 3; i++) /* its segment, offset and size */
			cursor_uleb(c, field);
		return;
	}
	cursor_uleb(c, field);
	if (kind != SYMBOL_SECTION && (is_defined || flags & SYMBOL_NAMED))
		ARRAY_PUSH(o->symbols, read_string(c, field));
}

static void read_linking(struct wasm *w, uint8_t part, struct cursor *c)
{
	static const char field[] = "the linking section";

	if (part != SEGMENT_INFO && part != SYMBOL_TABLE)
		return;
	for (uint64_t count = cursor_uleb(c, field), i = 0; i < count && !c->missing; i++) {
		if (part == SYMBOL_TABLE) {
			read_symbol(w->object, c);
			continue;
		}
		name_segment(w, i, read_string(c, field));
		cursor_uleb(c, field); /* its alignment and flags */
		cursor_uleb(c, field);
	}
}

/* The file and some of its sections are lists of parts: an id, a size and the content. */
static void read_parts(struct wasm *w, struct cursor *c,
		       void (*read_part)(struct wasm *w, uint8_t id, struct cursor *content))
{
	static const char field[] = "a section";

	while (cursor_left(c) && !c->missing) {
		uint8_t id = cursor_u8(c, field);
		struct cursor content = cursor_section(c, cursor_uleb(c, field), field);

		if (c->missing)
			return;
		read_part(w, id, &content);
		if (content.missing)
			*c = content;
	}
}

static void read_custom_section(struct wasm *w, struct cursor *c)
{
	static const char field[] = "a custom section";
	struct object *o = w->object;
	struct bytes name = read_string(c, field);

	if (bytes_are(name, "name")) {
		read_parts(w, c, read_names);
	} else if (bytes_are(name, "linking")) {
		o->lacks_addresses = true;
		cursor_uleb(c, field); /* its version */
		read_parts(w, c, read_linking);
	} else if (bytes_are(name, "build_id")) {
		o->build_id = read_string(c, field);
	} else {
		struct object_section section = section_of(cursor_bytes(c, cursor_left(c), field));

		section.name = name;
		object_add_section(o, section);
	}
}

static void read_section(struct wasm *w, uint8_t id, struct cursor *c)
{
	if (id == CUSTOM_SECTION)
		read_custom_section(w, c);
	else if (id == DATA_SECTION)
		read_segments(w, c);
}

static bool wasm_has_magic(struct bytes file)
{
	return file.len >= 8 && load_le32(file.data) == load_le32("\0asm");
}

static int wasm_read(struct object *o)
{
	struct wasm w = { .object = o };
	struct cursor c = object_at(o, 4, "the version");
	uint32_t version = cursor_u32(&c, "the version");

	if (version != 1)
		return report_fatal(o->in.report,
				    "%s: a WebAssembly component, or a module of unknown version "
				    "0x%" PRIx32,
				    o->in.name, version);
	read_parts(&w, &c, read_section);
	for (size_t i = 0; i < w.segments.count; i++) {
		object_add_section(o, w.segments.items[i].section);
		o->lacks_addresses |= !w.segments.items[i].has_address;
	}
	free(w.segments.items);
	return cursor_check(&c, &o->in);
}

const struct object_kind wasm_kind = { .section_names = section_names,
				       .has_magic = wasm_has_magic,
				       .read = wasm_read };
