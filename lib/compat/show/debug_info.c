#include "compat/show/debug_info.h"

#include <inttypes.h>

#include "base/yaml_quote.h"
#include "format/instr/correlate_debug.h"
#include "object/bundle.h"
#include "object/dwarf_files.h"
#include "object/kinds.h"

/* Nothing for an empty text. */
static void put_text_field(struct buffer *out, const char *key, struct bytes text)
{
	if (text.len == 0)
		return;
	put_format(out, "%-21s", key);
	put_yaml_string(out, text, YAML_AS_LLVM);
	put_byte(out, '\n');
}

static void put_probe(struct buffer *out, struct dwarf *d, struct dwarf_files *files,
		      const struct probe *probe)
{
	const struct dwarf_entry *function = &probe->function;
	struct buffer path = { 0 };
	struct dwarf_value value;

	put_text_field(out, "  - Function Name:", probe->name);
	if (dwarf_inherited(d, function, AT_LINKAGE_NAME, &value) ||
	    dwarf_inherited(d, function, AT_MIPS_LINKAGE_NAME, &value) ||
	    dwarf_inherited(d, function, AT_NAME, &value))
		put_text_field(out, "    Linkage Name:", dwarf_string(d, &value));
	put_format(out, "    CFG Hash:        0x%" PRIX64 "\n", probe->hash);
	put_format(out, "    Counter Offset:  0x%" PRIX32 "\n", probe->offset);
	put_format(out, "    Num Counters:    %" PRIu32 "\n", probe->count);
	if (dwarf_inherited(d, function, AT_DECL_FILE, &value))
		dwarf_put_file(d, files, &value, &path);
	put_text_field(out, "    File:", buffer_bytes(&path));
	if (dwarf_inherited(d, function, AT_DECL_LINE, &value) && value.number)
		put_format(out, "    Line:            %" PRIu64 "\n", value.number);
	buffer_free(&path);
}

static void put_yaml(struct buffer *out, struct dwarf *d, const probe_list *probes)
{
	struct dwarf_files files = { 0 };

	put_string(out, "---\nProbes:\n");
	for (size_t i = 0; i < probes->count; i++)
		put_probe(out, d, &files, &probes->items[i]);
	put_string(out, "...\n");
	dwarf_files_free(&files);
}

static void put_summary(struct buffer *out, const probe_list *probes, bool with_symbols)
{
	struct keyset offsets = { 0 };
	text_list names = { 0 };

	for (size_t i = 0; i < probes->count; i++) {
		keyset_add(&offsets, probes->items[i].offset);
		if (with_symbols)
			ARRAY_PUSH(names, probes->items[i].name);
	}
	ARRAY_SORT(names, compare_texts);
	for (size_t i = 0; i < names.count; i++) {
		if (i == 0 || !bytes_equal(names.items[i - 1], names.items[i])) {
			put_shown(out, names.items[i]);
			put_byte(out, '\n');
		}
	}
	put_format(out, "Found %zu functions\n", offsets.keys.count);
	free(names.items);
	keyset_free(&offsets);
}

int show_debug_info(struct cli *cli, const char *path, const struct listing *listing)
{
	struct probes probes = { 0 };
	struct object object = { .in.fd = -1 };
	struct buffer file = { 0 };

	if (put_program_path(&file, path, &cli->report) == 0 &&
	    object_open(&object, buffer_string(&file), NULL, &cli->report) == 0 &&
	    probes_read(&probes, &object, &cli->report) == 0) {
		if (listing->format == SHOW_YAML)
			put_yaml(&cli->output.buffer, &probes.dwarf, &probes.counters);
		else
			put_summary(&cli->output.buffer, &probes.counters, listing->symbols);
	}
	probes_free(&probes);
	object_close(&object);
	buffer_free(&file);
	return cli->report.failure ? -1 : 0;
}
