#include "format/sample/sections_read.h"

#include <inttypes.h>

#include "base/inflate.h"

#include "format/sample/context.h"
#include "format/sample/pieces_read.h"

struct section {
	uint64_t type, flags;
	size_t entry; /* the offset of its entry in the table */
	struct cursor content;
};

typedef ARRAY(struct section) section_list;

static const struct {
	enum section_type type;
	uint64_t flag;
	const char *feature;
} unsupported[] = {
	{ SYMBOLS, SYMBOLS_MD5, "a symbol list of hashes (--md5-prof-sym-list)" },
	{ NAMES, NAMES_INDEXED, "indexed tables (--md5-indexed-tables)" },
	{ OFFSETS, OFFSETS_INDEXED, "indexed tables (--md5-indexed-tables)" },
};

static bool is_known(uint64_t type)
{
	return (type >= SUMMARY && type <= CONTEXTS) || type == FUNCTIONS;
}

/* In a file that is cut short, a section keeps what there is of it. */
static int read_table(struct binary_reader *r, struct cursor *c, section_list *sections)
{
	static const char field[] = "the section table";
	uint64_t end = 0;

	for (size_t left = cursor_count(c, cursor_u64(c, field), 32, field); left > 0; left--) {
		struct section section = { .entry = c->pos };

		section.type = cursor_u64(c, field);
		section.flags = cursor_u64(c, field);
		uint64_t offset = cursor_u64(c, field);
		uint64_t size = cursor_u64(c, field);

		section.content = cursor_at(c, min_u64(offset, c->end), field);
		section.content.end =
			section.content.pos + (size_t)min_u64(size, cursor_left(&section.content));
		end = max_u64(end, size ? saturating_add(offset, size) : 0);
		ARRAY_PUSH(*sections, section);
		ARRAY_PUSH(r->outline->sections,
			   (struct section_entry){ section.type, section.flags, offset, size });
	}
	if (cursor_check(c, r->in) < 0)
		return -1;
	if (end > c->end)
		return damage_at(r->in, c->end,
				 "truncated in a section: %zu bytes found, %" PRIu64 " expected",
				 c->end, end);
	struct cursor rest = cursor_at(c, max_u64(end, c->pos), "the end");

	cursor_skip_zeros(&rest);
	return cursor_left(&rest)
		       ? damage_at(
				 r->in, rest.pos,
				 "expected the end of the file; sample profiles cannot be concatenated")
		       : 0;
}

static int inflate_section(struct binary_reader *r, struct cursor *c)
{
	size_t start = c->pos;
	uint64_t size = cursor_uleb(c, "a compressed section");
	struct bytes packed =
		cursor_bytes(c, cursor_uleb(c, "a compressed section"), "a compressed section");

	if (cursor_check(c, r->in) < 0)
		return -1;
	if (!inflate_size_possible(packed.len, size))
		return damage_at(r->in, start, "%zu bytes cannot inflate to %" PRIu64, packed.len,
				 size);
	unsigned char *plain = arena_allocate(&r->arena, (size_t)size);
	const char *fault = inflate_zlib(packed, plain, (size_t)size);

	*c = cursor_over(bytes_of(plain, (size_t)size));
	return fault ? damage_at(r->in, start, "a compressed section: %s", fault) : 0;
}

static int open_section(struct binary_reader *r, struct section *section)
{
	if (cursor_left(&section->content) == 0)
		return 0;
	if (!is_known(section->type)) {
		report_warning(r->in->report,
			       "%s: offset %zu: skipped a section of the unknown type %" PRIu64,
			       r->in->name, section->content.pos, section->type);
		return 0;
	}
	for (size_t i = 0; i < COUNT_OF(unsupported); i++)
		if (section->type == unsupported[i].type && section->flags & unsupported[i].flag)
			return report_fatal(
				r->in->report,
				"%s: offset %zu: this file has %s, which is not supported",
				r->in->name, section->entry, unsupported[i].feature);
	for (size_t i = 0; i < COUNT_OF(section_traits); i++)
		if (section->type == section_traits[i].section &&
		    section->flags & section_traits[i].flag)
			r->traits.flags |= section_traits[i].trait;
	if (section->flags & SECTION_COMPRESSED && inflate_section(r, &section->content) < 0) {
		section->content.pos = section->content.end;
		return -1;
	}
	return 0;
}

static struct section *find(const section_list *sections, enum section_type type)
{
	for (size_t i = 0; i < sections->count; i++)
		if (sections->items[i].type == type)
			return &sections->items[i];
	return NULL;
}

/* Every release writes the same version, so only the sections tell which it was. */
static void find_layout(struct binary_reader *r, const section_list *sections)
{
	struct sample_traits *traits = &r->traits;

	for (size_t i = 0; i < sections->count; i++)
		traits->flags |= sections->items[i].flags & SECTION_FLAT ? SAMPLE_SPLIT : 0;
	if (find(sections, CONTEXTS) || traits->flags & SAMPLE_SPLIT)
		traits->layout = LAYOUT_CURRENT;
	else if (!find(sections, METADATA))
		traits->layout = LAYOUT_10;
	else
		traits->layout = traits->flags & (SAMPLE_CS | SAMPLE_FS | SAMPLE_UNIQ) ? LAYOUT_13
										       : LAYOUT_12;
	if (!(traits->flags & SAMPLE_MD5))
		traits->flags &= (uint16_t)~SAMPLE_UNIQ;
}

static int read_summary(struct binary_reader *r, struct section *section)
{
	return read_sample_summary(r, &section->content);
}

static int read_names(struct binary_reader *r, struct section *section)
{
	struct cursor *c = &section->content;
	enum name_form form = !(section->flags & NAMES_MD5)  ? NAMES_AS_TEXT
			      : section->flags & NAMES_FIXED ? NAMES_AS_WORDS
							     : NAMES_AS_ULEB;

	if (r->name_count)
		return damage_at(r->in, section->entry, "a second name table");
	return read_sample_names(r, c, cursor_count(c, cursor_uleb(c, "the names"), 1, "the names"),
				 form);
}

static int read_context(struct binary_reader *r, struct cursor *c)
{
	size_t start = c->pos;
	size_t count = cursor_count(c, cursor_uleb(c, "a context"), 3, "a context");

	if (cursor_check(c, r->in) < 0)
		return -1;
	if (count == 0 || count > DEEPEST_NESTING + 1)
		return damage_at(r->in, start, "%s", count ? TOO_DEEP : "a context without frames");
	struct caller *frames = arena_allocate(&r->arena, count * sizeof *frames);

	for (size_t i = 0; i < count; i++) {
		uint64_t location;
		name_id name;

		if (read_name_index(r, c, &name) < 0 || read_location(r, c, &location) < 0)
			return -1;
		frames[i] = caller_at(&r->table, name, location);
	}
	ARRAY_PUSH(r->contexts,
		   (struct sample_key){ frames[count - 1].name, (uint32_t)count - 1, frames });
	return 0;
}

static int read_contexts(struct binary_reader *r, struct section *section)
{
	struct cursor *c = &section->content;
	size_t left = cursor_count(c, cursor_uleb(c, "the contexts"), 4, "the contexts");
	int status = cursor_check(c, r->in);

	r->has_contexts = r->traits.flags & SAMPLE_CS;

	while (status == 0 && left--)
		status = read_context(r, c);

	return status;
}

/* Releases 12 and 13 keep contexts as text among the names. */
static int parse_named_contexts(struct binary_reader *r)
{
	struct name_table *names = &r->table;
	const char *fault = NULL;

	for (size_t i = 0; i < r->name_count && !fault; i++) {
		struct sample_key key = { .name = (name_id)i };

		if (bytes_start_with(name_at(names, key.name)->text, "[")) {
			fault = parse_context(name_at(names, key.name)->text, names, &r->arena,
					      &key);
			r->has_contexts = true;
			r->traits.flags |= SAMPLE_CS;
		}
		ARRAY_PUSH(r->contexts, key);
	}

	return fault ? damage_in_file(r->in, fault) : 0;
}

static int read_metadata(struct binary_reader *r, struct section *section)
{
	if (r->metadata_at)
		return damage_at(r->in, section->entry, "a second section of metadata");
	r->metadata = section->content;
	r->has_attributes = section->flags & METADATA_ATTRIBUTES;
	section->content.pos = section->content.end;
	return index_metadata(r);
}

static int read_symbols(struct binary_reader *r, struct section *section)
{
	return read_sample_symbols(r, &section->content);
}

static int read_offsets(struct binary_reader *r, struct section *section)
{
	struct cursor *c = &section->content;
	size_t left = read_count(c, 2, "the offsets");

	r->offsets = *c;
	for (r->listed_offsets = 0; left > 0; left--) {
		uint64_t key = cursor_uleb(c, "the offsets");

		r->listed_offsets += offset_digest(key, cursor_uleb(c, "the offsets"));
	}
	return cursor_check(c, r->in);
}

static int read_functions(struct binary_reader *r, struct section *section)
{
	struct cursor *c = &section->content;
	size_t start = c->pos;
	uint64_t digest = read_function_pieces(r, c);

	r->offsets = (struct cursor){ 0 };
	for (size_t key; cursor_left(c);) {
		size_t offset = c->pos - start;

		if (read_sample_function(r, c, &key) < 0)
			return -1;
		digest += offset_digest(key, offset);
	}
	if (digest != r->listed_offsets && input_status(r->in) == 0)
		report_flaw(
			r->in,
			"the table of function offsets is missing or wrong, so clang would not find the samples; prof-encode repairs it");
	r->listed_offsets = 0;
	return 0;
}

static int (*reader_of(uint64_t type))(struct binary_reader *, struct section *)
{
	static int (*const readers[])(struct binary_reader *, struct section *) = {
		[SUMMARY] = read_summary, [NAMES] = read_names,       [SYMBOLS] = read_symbols,
		[OFFSETS] = read_offsets, [METADATA] = read_metadata, [CONTEXTS] = read_contexts
	};

	return type == FUNCTIONS ? read_functions : readers[type];
}

/* The sections of two types, in the order of the table. */
static int read_types(struct binary_reader *r, const section_list *sections, enum section_type one,
		      enum section_type other)
{
	for (size_t i = 0; i < sections->count; i++) {
		struct section *section = &sections->items[i];

		if ((section->type != one && section->type != other) ||
		    !cursor_left(&section->content))
			continue;
		int status = reader_of(section->type)(r, section);

		if (status == 0 && cursor_left(&section->content))
			status = damage_at(r->in, section->content.pos,
					   "%zu bytes left over in the section of type %" PRIu64,
					   cursor_left(&section->content), section->type);
		if (!input_may_continue(r->in, status))
			return -1;
	}
	return 0;
}

static int read_listed(struct binary_reader *r, const section_list *sections)
{
	for (size_t i = 0; i < sections->count; i++)
		if (!input_may_continue(r->in, open_section(r, &sections->items[i])))
			return -1;
	find_layout(r, sections);
	if (read_types(r, sections, SUMMARY, NAMES) < 0 ||
	    read_types(r, sections, CONTEXTS, SYMBOLS) < 0)
		return -1;
	/* Nothing but their spelling says that release 12's names are contexts. */
	if ((r->traits.layout == LAYOUT_12 || r->traits.layout == LAYOUT_13) &&
	    parse_named_contexts(r) < 0)
		return -1;
	if (r->traits.flags & SAMPLE_CS && !r->has_contexts && r->name_count)
		return damage_in_file(r->in, "a profile of contexts without its table of contexts");
	return read_types(r, sections, METADATA, METADATA) < 0
		       ? -1
		       : read_types(r, sections, OFFSETS, FUNCTIONS);
}

int read_sections(struct binary_reader *r, struct cursor *c)
{
	section_list sections = { 0 };
	int status = read_table(r, c, &sections);

	if (r->sink && input_may_continue(r->in, status))
		status = read_listed(r, &sections);
	free(sections.items);
	return status;
}
