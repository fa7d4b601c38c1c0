#include "format/heap/yaml_read.h"

#include "format/heap/data.h"
#include "format/heap/yaml_syntax.h"

/* What is being read, from the outside in. */
struct reader {
	struct yaml y;
	struct heap_data data;
	uint64_t function;
	bool has_records, has_function, has_frame_function;
	struct heap_site site;
	struct mib mib;
	ARRAY(uint64_t) callees;
	ARRAY(uint32_t) frames; /* innermost first */
	struct heap_frame frame;
	struct record access;
	frame_list source_locs;
};

static int read_map(struct reader *r, const struct yaml_nest *parent,
		    int (*read_value)(struct reader *, const struct yaml_nest *, struct bytes key))
{
	struct yaml_nest nest;
	struct bytes key = { 0 };
	int status = yaml_open(&r->y, parent, true, &nest);

	while (status == 0 && (status = yaml_next(&r->y, &nest, &key)) > 0)
		status = read_value(r, &nest, key);
	return status;
}

static int read_items(struct reader *r, const struct yaml_nest *parent,
		      int (*read_item)(struct reader *, const struct yaml_nest *))
{
	struct yaml_nest nest;
	int status = yaml_open(&r->y, parent, false, &nest);

	while (status == 0 && (status = yaml_next(&r->y, &nest, NULL)) > 0)
		status = read_item(r, &nest);
	return status;
}

static int unknown_key(const struct reader *r, struct bytes key)
{
	return damage_in_line(r->y.in, "unknown key \"%s\"", excerpt(key).text);
}

static int read_number(struct reader *r, const struct yaml_nest *nest, uint64_t most,
		       uint64_t *number)
{
	struct bytes text;

	if (yaml_scalar(&r->y, nest, &text) < 0)
		return -1;
	if ((parse_decimal(text, number) || parse_hash(text, number)) && *number <= most)
		return 0;
	return damage_in_line(r->y.in, "expected a whole number of %d bits, found \"%s\"",
			      most == UINT32_MAX ? 32 : 64, excerpt(text).text);
}

static int read_u32(struct reader *r, const struct yaml_nest *nest, uint32_t *number)
{
	uint64_t wide = 0;
	int status = read_number(r, nest, UINT32_MAX, &wide);

	*number = (uint32_t)wide;
	return status;
}

static int read_function(struct reader *r, const struct yaml_nest *nest, uint64_t *hash)
{
	struct bytes text;

	if (yaml_scalar(&r->y, nest, &text) < 0)
		return -1;
	if (parse_hash(text, hash))
		return 0;
	/* Text pasted from a web page can have no-break spaces, which would make a GUID a name. */
	if (parse_decimal(text, hash) || bytes_start_with(text, "0x") ||
	    bytes_find(text, "\xc2\xa0") < text.len)
		return damage_in_line(r->y.in, "expected a name, or a GUID in hex, found \"%s\"",
				      excerpt(text).text);
	struct name name = name_of(without_clone_suffixes(text));

	*hash = name_table_keep(&r->data.names, &name);
	return 0;
}

static int read_frame_key(struct reader *r, const struct yaml_nest *nest, struct bytes key)
{
	struct bytes text;

	if (bytes_are(key, "Function")) {
		r->has_frame_function = true;
		return read_function(r, nest, &r->frame.function);
	}
	if (bytes_are(key, "LineOffset"))
		return read_u32(r, nest, &r->frame.line);
	if (bytes_are(key, "Column"))
		return read_u32(r, nest, &r->frame.column);
	if (!bytes_are(key, "IsInlineFrame"))
		return unknown_key(r, key);
	if (yaml_scalar(&r->y, nest, &text) < 0)
		return -1;
	r->frame.inlined = bytes_are(text, "true") || bytes_are(text, "True");
	if (r->frame.inlined || bytes_are(text, "false") || bytes_are(text, "False"))
		return 0;
	return damage_in_line(r->y.in, "expected true or false, found \"%s\"", excerpt(text).text);
}

static int read_frame(struct reader *r, const struct yaml_nest *nest)
{
	r->frame = (struct heap_frame){ 0 };
	r->has_frame_function = false;
	if (read_map(r, nest, read_frame_key) < 0)
		return -1;
	if (!r->has_frame_function)
		return damage_in_line(r->y.in, "a frame without a Function");
	ARRAY_PUSH(r->frames, stacks_frame(&r->data.stacks, &r->frame));
	return 0;
}

static int read_mib_key(struct reader *r, const struct yaml_nest *nest, struct bytes key)
{
	unsigned field = mib_field_named(key);

	if (!field)
		return unknown_key(r, key);
	r->mib.fields |= MIB_BIT(field);
	return read_number(r, nest, UINT64_MAX, &r->mib.values[field]);
}

static int read_callee(struct reader *r, const struct yaml_nest *nest)
{
	ARRAY_PUSH(r->callees, 0);
	r->data.traits.version = MEMPROF_WITH_CALLEES;
	return read_function(r, nest, &r->callees.items[r->callees.count - 1]);
}

static int read_site_key(struct reader *r, const struct yaml_nest *nest, struct bytes key)
{
	if (bytes_are(key, r->site.is_call ? "Frames" : "Callstack"))
		return read_items(r, nest, read_frame);
	if (!bytes_are(key, r->site.is_call ? "CalleeGuids" : "MemInfoBlock"))
		return unknown_key(r, key);
	return r->site.is_call ? read_items(r, nest, read_callee) : read_map(r, nest, read_mib_key);
}

static int read_site(struct reader *r, const struct yaml_nest *nest)
{
	struct heap_site *site = &r->site;

	r->frames.count = r->callees.count = 0;
	r->mib = (struct mib){ 0 };
	/* In release 20, a call site is just its frames. */
	if ((site->is_call && yaml_is_at_list(&r->y) ? read_items(r, nest, read_frame)
						     : read_map(r, nest, read_site_key)) < 0)
		return -1;
	if (r->frames.count == 0 || r->frames.count > DEEPEST_HEAP_STACK)
		return damage_in_line(r->y.in, "a call stack of %zu frames; 1 to %d are possible",
				      r->frames.count, DEEPEST_HEAP_STACK);
	for (site->stack = NO_STACK; r->frames.count;)
		site->stack = stacks_push(&r->data.stacks, site->stack,
					  r->frames.items[--r->frames.count]);
	site_set_mib(site, &r->mib, &r->data.arena);
	if (site->is_call) {
		site->words = arena_copy(&r->data.arena, r->callees.items,
					 r->callees.count * sizeof *site->words);
		site->word_count = (uint32_t)r->callees.count;
	}
	ARRAY_PUSH(r->data.sites, *site);
	return 0;
}

static int read_record_key(struct reader *r, const struct yaml_nest *nest, struct bytes key)
{
	if (bytes_are(key, "GUID")) {
		r->has_function = true;
		return read_function(r, nest, &r->function);
	}
	r->site.is_call = bytes_are(key, "CallSites");
	return r->site.is_call || bytes_are(key, "AllocSites") ? read_items(r, nest, read_site)
							       : unknown_key(r, key);
}

static int read_record(struct reader *r, const struct yaml_nest *nest)
{
	size_t first = r->data.sites.count;

	r->has_records = true;
	r->has_function = false;
	int status = read_map(r, nest, read_record_key);

	if (status == 0 && !r->has_function)
		status = damage_in_line(r->y.in, "a record without a GUID");
	if (status < 0)
		r->data.sites.count = first;
	for (size_t i = first; i < r->data.sites.count; i++)
		r->data.sites.items[i].function = r->function;
	return status;
}

static int read_text(struct reader *r, const struct yaml_nest *nest, bool is_symbol,
		     struct name *name)
{
	struct bytes text;

	if (yaml_scalar(&r->y, nest, &text) < 0)
		return -1;
	*name = name_of(
		arena_keep(&r->data.arena, is_symbol ? without_clone_suffixes(text) : text));
	return 0;
}

static int read_source_loc_key(struct reader *r, const struct yaml_nest *nest, struct bytes key)
{
	struct frame *source_loc = &r->source_locs.items[r->source_locs.count - 1];

	if (bytes_are(key, "FileName"))
		return read_text(r, nest, false, &source_loc->name);
	return bytes_are(key, "Line") ? read_u32(r, nest, &source_loc->line) : unknown_key(r, key);
}

static int read_source_loc(struct reader *r, const struct yaml_nest *nest)
{
	ARRAY_PUSH(r->source_locs, (struct frame){ .name = name_of(bytes_of_string("")) });
	return read_map(r, nest, read_source_loc_key);
}

static int read_access_key(struct reader *r, const struct yaml_nest *nest, struct bytes key)
{
	if (bytes_are(key, "Symbol"))
		return read_text(r, nest, true, &r->access.name);
	if (bytes_are(key, "Hash")) {
		r->access.type = RECORD_LITERAL;
		return read_number(r, nest, UINT64_MAX, &r->access.hash);
	}
	if (bytes_are(key, "AccessCount"))
		return read_number(r, nest, UINT64_MAX, &r->access.count);
	return bytes_are(key, "Locations") ? read_items(r, nest, read_source_loc)
					   : unknown_key(r, key);
}

static int keep_access(struct reader *r, const struct record *record)
{
	accesses_add(&r->data.accesses, &r->data.names, record);
	r->data.traits.version = MEMPROF_WITH_CALLEES;
	r->has_records = true;
	return 0;
}

static int read_access(struct reader *r, const struct yaml_nest *nest)
{
	r->access = (struct record){ .type = RECORD_ACCESS };
	r->source_locs.count = 0;
	if (read_map(r, nest, read_access_key) < 0)
		return -1;
	if (name_has_text(&r->access.name) == (r->access.type == RECORD_LITERAL))
		return damage_in_line(r->y.in, "expected a record with either a Symbol or a Hash");
	r->access.frames = r->source_locs.items;
	r->access.frame_count = r->source_locs.count;
	return keep_access(r, &r->access);
}

static int read_cold_symbol(struct reader *r, const struct yaml_nest *nest)
{
	struct record cold = { .type = RECORD_COLDDATA };

	return read_text(r, nest, true, &cold.name) < 0 ? -1 : keep_access(r, &cold);
}

static int read_cold_literal(struct reader *r, const struct yaml_nest *nest)
{
	struct record cold = { .type = RECORD_COLDLITERAL };

	return read_number(r, nest, UINT64_MAX, &cold.hash) < 0 ? -1 : keep_access(r, &cold);
}

static int read_accesses_key(struct reader *r, const struct yaml_nest *nest, struct bytes key)
{
	if (bytes_are(key, "SampledRecords"))
		return read_items(r, nest, read_access);
	if (bytes_are(key, "KnownColdSymbols"))
		return read_items(r, nest, read_cold_symbol);
	return bytes_are(key, "KnownColdStrHashes") ? read_items(r, nest, read_cold_literal)
						    : unknown_key(r, key);
}

static int read_top_key(struct reader *r, const struct yaml_nest *nest, struct bytes key)
{
	if (bytes_are(key, "HeapProfileRecords"))
		return read_items(r, nest, read_record);
	if (bytes_are(key, "MemprofProfile"))
		return damage_in_line(
			r->y.in,
			"this is the listing of a raw heap profile; give the raw file itself, with -b PROGRAM");
	return bytes_are(key, "DataAccessProfiles") ? read_map(r, nest, read_accesses_key)
						    : unknown_key(r, key);
}

bool starts_heap_yaml(struct bytes line)
{
	return bytes_are(line, "---") || bytes_start_with(line, "--- #") ||
	       bytes_are(line, "HeapProfileRecords:") || bytes_are(line, "DataAccessProfiles:") ||
	       bytes_are(line, "MemprofProfile:");
}

int heap_yaml_read(const struct reading *reading)
{
	struct input *in = reading->in;
	struct reader r = { .y = yaml_over(in), .data.traits.version = MEMPROF_WITH_ARRAYS };
	int status = 0;

	for (struct yaml_nest top; status == 0 && yaml_next_document(&r.y, &top);)
		status = read_map(&r, &top, read_top_key);
	in->line = 0;
	if (status == 0 && reading->needs_heap_records && !r.has_records)
		status = damage_in_file(in, "the YAML has no records");
	if (input_may_continue(in, status))
		heap_data_put(&r.data, reading->sink, in->report);
	heap_data_free(&r.data);
	buffer_free(&r.y.scalar);
	free(r.callees.items);
	free(r.frames.items);
	free(r.source_locs.items);
	return input_status(in);
}
