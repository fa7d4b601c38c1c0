#include "compat/show/debug_info.h"

#include <inttypes.h>

#include "format/instr/correlate_debug.h"
#include "object/dwarf_files.h"

enum quoting { PLAIN, SINGLE, DOUBLE };

static bool is_number(struct bytes text)
{
	struct buffer copy = { 0 };
	char *end;

	if (!is_digit(text.data[0]) && text.data[0] != '.' && text.data[0] != '+')
		return false;
	put_bytes(&copy, text);
	(void)strtod(buffer_string(&copy), &end);
	bool is_whole = *end == 0;

	buffer_free(&copy);
	return is_whole;
}

/* Would YAML take it for something else than a string? */
static bool is_ambiguous(struct bytes text)
{
	static const char *const words[] = { "null", "Null",  "NULL",  "true",  "True",
					     "TRUE", "false", "False", "FALSE", ".nan",
					     ".NaN", ".NAN",  ".inf",  ".Inf",  ".INF" };

	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (bytes_are(text, words[i]))
			return true;
	return strchr("-, \t", text.data[0]) || is_blank(text.data[text.len - 1]) ||
	       is_number(text);
}

static enum quoting quoting_of(struct bytes text)
{
	enum quoting quoting = is_ambiguous(text) ? SINGLE : PLAIN;

	for (size_t i = 0; i < text.len; i++) {
		unsigned char c = text.data[i];

		if (c >= 0x7f || (c < ' ' && c != '\t'))
			return DOUBLE;
		if (!is_digit(c) && ((c | 0x20) < 'a' || (c | 0x20) > 'z') &&
		    !strchr("_-^., \t", c))
			quoting = SINGLE;
	}
	return quoting;
}

static void put_escaped(struct buffer *out, unsigned char c)
{
	static const char special[] = "\\\"\a\b\t\n\v\f\r\033";
	const char *found = strchr(special, c);

	if (found && c)
		put_format(out, "\\%c", "\\\"abtnvfre"[found - special]);
	else if (c < ' ')
		put_format(out, "\\x%02X", c);
	else
		put_byte(out, c);
}

/* Nothing for an empty text. */
static void put_text_field(struct buffer *out, const char *key, struct bytes text)
{
	static const char *const quotes[] = { "", "'", "\"" };

	if (text.len == 0)
		return;
	enum quoting quoting = quoting_of(text);

	put_format(out, "%-21s%s", key, quotes[quoting]);
	for (size_t i = 0; i < text.len; i++) {
		if (quoting == DOUBLE)
			put_escaped(out, text.data[i]);
		else if (text.data[i] == '\'')
			put_string(out, "''");
		else
			put_byte(out, text.data[i]);
	}
	put_format(out, "%s\n", quotes[quoting]);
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
			put_bytes(out, names.items[i]);
			put_byte(out, '\n');
		}
	}
	put_format(out, "Found %zu functions\n", offsets.keys.count);
	free(names.items);
	keyset_free(&offsets);
}

static int show_probes(struct cli *cli, struct elf *elf, bool yaml, bool with_symbols)
{
	struct probes probes = { 0 };
	struct dwarf dwarf;

	if (dwarf_open(&dwarf, elf, &cli->report) == 0 && find_probes(&dwarf, &probes) == 0) {
		if (yaml)
			put_yaml(&cli->output.buffer, &dwarf, &probes.counters);
		else
			put_summary(&cli->output.buffer, &probes.counters, with_symbols);
	}
	probes_free(&probes);
	dwarf_close(&dwarf);
	return cli->report.failure ? -1 : 0;
}

int show_debug_info(struct cli *cli, const char *path, bool yaml, bool with_symbols)
{
	struct elf elf;
	int status = elf_open(&elf, path, &cli->report) < 0
			     ? -1
			     : show_probes(cli, &elf, yaml, with_symbols);

	elf_close(&elf);
	return status;
}
