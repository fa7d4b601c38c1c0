#include "format/instr/proftext_write.h"

#include "base/sort.h"
#include "format/instr/proftext.h"

static const char *const kind_comments[VALUE_KINDS] = { "IPVK_IndirectCallTarget", "IPVK_MemOPSize",
							"IPVK_VTableTarget" };

struct writer {
	const struct profile *profile;
	const struct name_table *names;
	const struct instr_target *target;
	struct buffer *out;
	bool keeps_all_values; /* even those that no binary file can hold */
	size_t lost_names;     /* of targets and traced functions */
};

/* The format has no quoting: a name must survive as a line, and look like nothing else. */
static bool fits_in_line(struct bytes text)
{
	return text.len && text.data[0] != '#' && !memchr(text.data, '\n', text.len) &&
	       bytes_equal(trim_blanks(bare_line(text)), text);
}

static bool fits_as_function(struct bytes text)
{
	uint64_t number;

	if (!fits_in_line(text) || text.data[0] == ':' || parse_decimal(text, &number))
		return false;
	struct bytes rest = trim_blanks(bytes_after(text, 1));

	return !(text.data[0] == '$' && rest.len && is_digit(rest.data[0]));
}

static void put_item(struct writer *w, const char *comment, uint64_t number)
{
	put_string(w->out, comment);
	put_decimal(w->out, number);
	put_byte(w->out, '\n');
}

static void put_traces(struct writer *w)
{
	const struct output_traces *chosen = w->target->traces;

	put_item(w, TRACES_HEADER "\n# Num Temporal Profile Traces:\n", chosen->count);
	put_item(w, "# Temporal Profile Trace Stream Size:\n", chosen->seen);
	for (const struct trace *t = chosen->traces; t < chosen->traces + chosen->count; t++) {
		put_item(w, "# Weight:\n", t->weight);
		for (size_t i = 0; i < t->length; i++) {
			struct bytes text = name_table_resolve(w->names, t->functions[i]).text;

			if (fits_in_line(text) && !memchr(text.data, ',', text.len))
				put_bytes(w->out, text);
			else
				w->lost_names++;
			put_byte(w->out, ',');
		}
		put_byte(w->out, '\n');
	}
	put_byte(w->out, '\n');
}

static void put_headers(struct writer *w)
{
	uint32_t flags = w->target->flags;

	if (flags & FLAG_IR)
		put_string(w->out, flags & FLAG_CS ? "# CSIR level Instrumentation Flag\n:csir\n"
						   : "# IR level Instrumentation Flag\n:ir\n");
	if (flags & FLAG_ENTRY)
		put_string(w->out, "# Always instrument the function entry block\n:entry_first\n");
	if (flags & FLAG_LOOP)
		put_string(w->out,
			   "# Always instrument the loop entry blocks\n:instrument_loop_entries\n");
	if (flags & FLAG_BYTE)
		put_string(w->out, "# Instrument block coverage\n:single_byte_coverage\n");
	if (flags & FLAG_TEMPORAL)
		put_traces(w);
}

static void put_value(struct writer *w, const struct value *value)
{
	struct bytes target = name_table_resolve(w->names, value->key).text;

	if (value->kind == VALUE_MEMOP) {
		put_decimal(w->out, value->key);
	} else if (fits_in_line(target)) {
		put_bytes(w->out, target);
	} else {
		put_string(w->out, EXTERNAL_SYMBOL);
		w->lost_names += value->key != 0;
	}
	put_item(w, ":", value->count);
}

static void put_values(struct writer *w, struct site_values rest)
{
	unsigned kinds = 0;

	for (int kind = 0; kind < VALUE_KINDS; kind++)
		kinds += rest.sites[kind] != 0;
	if (kinds)
		put_item(w, "# Num Value Kinds:\n", kinds);
	for (int kind = 0; kind < VALUE_KINDS; kind++) {
		if (rest.sites[kind] == 0)
			continue;
		put_format(w->out, "# ValueKind = %s:\n%d\n", kind_comments[kind], kind);
		put_item(w, "# NumValueSites:\n", rest.sites[kind]);
		for (unsigned site = 0; site < rest.sites[kind]; site++) {
			const struct value *values;
			size_t left = rest.count;
			size_t count = take_site(&rest, kind, site, &values);

			if (w->keeps_all_values)
				count = left - rest.count;
			put_item(w, "", count);
			for (size_t i = 0; i < count; i++)
				put_value(w, &values[i]);
		}
	}
}

static void put_function(struct writer *w, struct bytes name, const struct output_func *function)
{
	put_bytes(w->out, name);
	put_item(w, "\n# Func Hash:\n", function->hash);
	put_item(w, "# Num Counters:\n", function->array->length);
	put_string(w->out, "# Counter Values:\n");
	for (size_t i = 0; i < function->array->length; i++)
		put_item(w, "", stored_counter(function->array, i, w->target->version));
	if (function->bitmap.len) {
		put_item(w, "# Num Bitmap Bytes:\n$", function->bitmap.len);
		put_string(w->out, "# Bitmap Byte Values:\n");
		for (size_t i = 0; i < function->bitmap.len; i++)
			put_format(w->out, "0x%x\n", function->bitmap.data[i]);
		put_byte(w->out, '\n');
	}
	put_values(w, function->values);
	put_byte(w->out, '\n');
}

void proftext_put_function(struct buffer *out, struct bytes name,
			   const struct output_func *function, const struct name_table *names)
{
	const struct instr_target newest = { .version = NEWEST_INDEXED };

	put_function(
		&(struct writer){
			.names = names, .target = &newest, .out = out, .keeps_all_values = true },
		name, function);
}

static void put_functions(struct writer *w, const struct sort_item *names, size_t count,
			  struct output *out)
{
	struct output_func function = { 0 };

	for (const struct sort_item *name = names; name < names + count; name++) {
		for (const struct func *f = funcs_named(profile_counters(w->profile), name->id); f;
		     f = f->next) {
			if (!f->arrays)
				continue;
			resolve_conflicts(f, w->target, &function);
			put_function(w, bytes_of(name->text, name->len), &function);
			output_drain(out);
		}
	}
	output_func_free(&function);
}

int proftext_write(const struct profile *profile, const struct instr_target *target,
		   struct output *out, struct report *report)
{
	struct writer w = { profile, profile_names(profile), target, &out->buffer, false, 0 };
	struct sort_item *names = allocate(name_table_size(w.names), sizeof *names);
	size_t count = 0;
	int status = 0;

	for (name_id id = 0; id < name_table_size(w.names); id++)
		if (name_is_written(profile, id, target->options->sparse))
			names[count++] = sort_item(name_at(w.names, id)->text, id);
	sort_strings(names, count, target->options->threads);
	for (size_t i = 0; i < count && status == 0; i++) {
		const struct name *name = name_at(w.names, names[i].id);

		if (!fits_as_function(name->text))
			status = report_fatal(report, "LLVM's text cannot hold the name \"%s\"",
					      name_excerpt(name).text);
	}
	if (status == 0) {
		put_headers(&w);
		put_functions(&w, names, count, out);
	}
	if (w.lost_names)
		report_warning(report,
			       "left %zu target%s or traced function%s unnamed: LLVM's text cannot "
			       "hold hashes or odd names",
			       w.lost_names, plural(w.lost_names), plural(w.lost_names));
	free(names);
	return status;
}
