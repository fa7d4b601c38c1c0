#include "format/heap/yaml_write.h"

#include "base/yaml_quote.h"

enum { KEY_WIDTH = 16, WRAP_COLUMN = 70 };

struct writer {
	const struct heap_data *data;
	const struct name_table *names;
	unsigned release;
	struct buffer *out;
	size_t line_start;
};

static void put_key(struct writer *w, const char *indent, const char *key)
{
	w->line_start = w->out->len;
	put_string(w->out, indent);
	put_string(w->out, key);
	put_byte(w->out, ':');
	for (size_t len = strlen(key); len + 1 < KEY_WIDTH; len++)
		put_byte(w->out, ' ');
	put_byte(w->out, ' ');
}

static void put_number(struct writer *w, const char *indent, const char *key, uint64_t number)
{
	put_key(w, indent, key);
	put_decimal(w->out, number);
	put_byte(w->out, '\n');
}

static void put_text(struct writer *w, const char *indent, const char *key, struct bytes text)
{
	put_key(w, indent, key);
	put_yaml_string(w->out, text, YAML_CAUTIOUS);
	put_byte(w->out, '\n');
}

static void put_function(struct writer *w, uint64_t hash)
{
	struct name name = name_table_resolve(w->names, hash);
	size_t zeros = (size_t)__builtin_clzll(hash | 1) / 4;

	if (yaml_is_plain(name.text) && without_clone_suffixes(name.text).len == name.text.len) {
		put_bytes(w->out, name.text);
		return;
	}
	put_hash(w->out, hash);
	memmove(w->out->data + w->out->len - 16, w->out->data + w->out->len - 16 + zeros,
		16 - zeros);
	w->out->len -= zeros;
}

/* Before item `i` of a list in flow style that starts at column `start`. */
static void put_flow_separator(struct writer *w, size_t i, size_t start)
{
	put_string(w->out, i ? ", " : "[ ");
	if (w->out->len - w->line_start <= WRAP_COLUMN)
		return;
	put_byte(w->out, '\n');
	w->line_start = w->out->len;
	put_format(w->out, "%*s", (int)start + 2, "");
}

static void put_frames(struct writer *w, stack_id stack, const char *first_indent,
		       const char *indent)
{
	for (const char *lead = first_indent; stack != NO_STACK;
	     lead = indent, stack = stack_at(&w->data->stacks, stack)->outer) {
		const struct heap_frame *frame = innermost_frame(&w->data->stacks, stack);

		put_string(w->out, lead);
		put_string(w->out, "- { Function: ");
		put_function(w, frame->function);
		put_string(w->out, ", LineOffset: ");
		put_decimal(w->out, frame->line);
		put_string(w->out, ", Column: ");
		put_decimal(w->out, frame->column);
		put_string(w->out, frame->inlined ? ", IsInlineFrame: true }\n"
						  : ", IsInlineFrame: false }\n");
	}
}

static void put_context(struct writer *w, const struct heap_site *site)
{
	struct mib mib = site_mib(site);

	put_frames(w, site->stack, "      - Callstack:\n          ", "          ");
	put_string(w->out,
		   mib.fields ? "        MemInfoBlock:\n" : "        MemInfoBlock:    {}\n");
	EACH_MIB_FIELD (field, mib.fields)
		put_number(w, "          ", mib_fields[field].name, mib.values[field]);
}

static void put_call(struct writer *w, const struct heap_site *site)
{
	if (!release_has(w->release, WITH_YAML_FRAMES_KEY)) {
		put_frames(w, site->stack, "      - ", "        ");
		return;
	}
	put_frames(w, site->stack, "      - Frames:\n          ", "          ");
	if (site->word_count == 0)
		return;
	put_key(w, "        ", "CalleeGuids");
	for (size_t i = 0, start = w->out->len - w->line_start; i < site->word_count; i++) {
		put_flow_separator(w, i, start);
		put_function(w, site->words[i]);
	}
	put_string(w->out, " ]\n");
}

static void start_list(struct writer *w, const char *indent, const char *key, size_t count)
{
	if (count) {
		put_format(w->out, "%s%s:\n", indent, key);
	} else if (!release_has(w->release, WITH_YAML_OMITTED_LISTS)) {
		put_key(w, indent, key);
		put_string(w->out, "[]\n");
	}
}

static void put_record(struct writer *w, const struct heap_record *record)
{
	const struct heap_site *site = record_sites(w->data, record);

	put_key(w, "  - ", "GUID");
	put_function(w, record->function);
	put_byte(w->out, '\n');
	start_list(w, "    ", "AllocSites", record->alloc_count);
	for (size_t i = 0; i < record->alloc_count; i++)
		put_context(w, site++);
	start_list(w, "    ", "CallSites", record->call_count);
	for (size_t i = 0; i < record->call_count; i++)
		put_call(w, site++);
}

static void put_access(struct writer *w, const struct record *record, size_t earlier)
{
	put_string(w->out, earlier ? "" : "  SampledRecords:\n");
	if (record->type == RECORD_ACCESS)
		put_text(w, "    - ", "Symbol", record->name.text);
	else
		put_number(w, "    - ", "Hash", record->hash);
	put_number(w, "      ", "AccessCount", record->count);
	put_string(w->out, record->frame_count ? "      Locations:\n" : "");
	for (size_t i = 0; i < record->frame_count; i++) {
		put_text(w, "        - ", "FileName", record->frames[i].name.text);
		put_number(w, "          ", "Line", record->frames[i].line);
	}
}

static void put_accesses(struct writer *w, const struct record *records, size_t count)
{
	size_t written = 0;

	put_string(w->out, "DataAccessProfiles:\n");
	for (size_t i = 0; i < count; i++)
		if (records[i].type == RECORD_ACCESS || records[i].type == RECORD_LITERAL)
			put_access(w, &records[i], written++);
	written = 0;
	for (size_t i = 0; i < count; i++) {
		if (records[i].type != RECORD_COLDDATA)
			continue;
		put_string(w->out, written++ ? "    - " : "  KnownColdSymbols:\n    - ");
		put_yaml_string(w->out, records[i].name.text, YAML_CAUTIOUS);
		put_byte(w->out, '\n');
	}
	written = 0;
	for (size_t i = 0; i < count; i++) {
		if (records[i].type != RECORD_COLDLITERAL)
			continue;
		if (!written)
			put_key(w, "  ", "KnownColdStrHashes");
		put_flow_separator(w, written++, strlen("  KnownColdStrHashes: "));
		put_decimal(w->out, records[i].hash);
	}
	put_string(w->out, written ? " ]\n" : "");
}

void heap_yaml_write(const struct heap_data *data, const struct name_table *names, unsigned release,
		     struct output *out)
{
	struct writer w = { data, names, release ? release : NEWEST_RELEASE, &out->buffer, 0 };

	put_string(w.out, "---\n");
	start_list(&w, "", "HeapProfileRecords", data->records.count);
	for (size_t i = 0; i < data->records.count; i++) {
		put_record(&w, &data->records.items[i]);
		output_drain(out);
	}
	if (data->accesses.records.count)
		put_accesses(&w, data->accesses.records.items, data->accesses.records.count);
	else if (!data->records.count && release_has(w.release, WITH_YAML_OMITTED_LISTS))
		put_string(w.out, "{}\n");
	put_string(w.out, "...\n");
}
