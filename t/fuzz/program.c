/* The readers of ELF and DWARF, as -b, correlation and "prof-data show --debug-info" use them. */
#include <stdio.h>
#include <unistd.h>

#include "format/instr/correlate_debug.h"
#include "object/dwarf_files.h"
#include "object/programs.h"

/* NOLINTNEXTLINE(misc-use-internal-linkage): libFuzzer calls it */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The readers take a path. */
static const char *store(const uint8_t *data, size_t size)
{
	static char path[32];
	static FILE *file;

	if (!file)
		file = tmpfile();
	if (!file || pwrite(fileno(file), data, size, 0) != (ssize_t)size ||
	    ftruncate(fileno(file), (off_t)size) < 0)
		abort();
	snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
	return path;
}

static void use_probes(struct dwarf *d, const probe_list *probes, struct buffer *out)
{
	struct dwarf_files files = { 0 };
	struct dwarf_value value;

	for (size_t i = 0; i < probes->count; i++) {
		const struct probe *probe = &probes->items[i];

		out->len = 0;
		put_bytes(out, probe->name);
		if (dwarf_inherited(d, &probe->function, AT_NAME, &value))
			put_bytes(out, dwarf_string(d, &value));
		if (dwarf_inherited(d, &probe->function, AT_DECL_FILE, &value))
			dwarf_put_file(d, &files, &value, out);
	}
	dwarf_files_free(&files);
}

/* All that the readers give is copied, so that ASan judges it. */
static void use_program(struct program *program, struct report *report)
{
	struct probes probes = { 0 };
	struct buffer out = { 0 };
	text_list texts = { 0 };
	struct dwarf dwarf;

	put_build_id(&out, program->elf.build_id);
	program_strings(program, &texts, report);
	for (size_t i = 0; i < texts.count; i++, out.len = 0)
		put_bytes(&out, texts.items[i]);
	if (dwarf_open(&dwarf, &program->elf, report) == 0 && find_probes(&dwarf, &probes) == 0)
		use_probes(&dwarf, &probes.counters, &out);
	if (dwarf.failed && !report->message[0])
		abort();
	probes_free(&probes);
	dwarf_close(&dwarf);
	free(texts.items);
	buffer_free(&out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct programs programs = { 0 };
	struct report report = { 0 };

	if (!bytes_start_with(bytes_of(data, size), "\177ELF"))
		return -1;
	if (programs_add(&programs, store(data, size), &report) == 0) {
		struct input *in = &programs.list.items[0]->elf.in;
		struct bytes mapping = in->mapping;

		in->mapping = bytes_of(data, size); /* ASan knows where this ends */
		use_program(programs.list.items[0], &report);
		in->mapping = mapping;
	} else if (!report.message[0]) {
		abort();
	}
	programs_free(&programs);
	return 0;
}
