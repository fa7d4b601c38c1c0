/* The readers of programs and DWARF, as -b, correlation and "prof-data show --debug-info" use them. */
#include "format/instr/correlate_debug.h"
#include "object/dwarf_files.h"
#include "object/kinds.h"
#include "object/programs.h"

/* NOLINTNEXTLINE(misc-use-internal-linkage): libFuzzer calls it */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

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

static void use_sections(struct object *object, const section_list *sections, struct buffer *out)
{
	for (size_t i = 0; i < sections->count; i++, out->len = 0)
		put_bytes(out, object_readable(object, &sections->items[i]));
}

/* All that the readers give is copied, so that ASan judges it. */
static void use_program(struct program *program, struct report *report)
{
	struct probes probes;
	struct buffer out = { 0 };
	text_list texts = { 0 };

	put_build_id(&out, program->object.build_id);
	for (size_t i = 0; i < program->object.debug_ranges.count; i++, out.len = 0)
		put_bytes(&out, program->object.debug_ranges.items[i]);
	use_sections(&program->object, &program->object.covmaps, &out);
	use_sections(&program->object, &program->object.covfuns, &out);
	use_sections(&program->object, &program->object.name_sections, &out);
	for (size_t i = 0; i < program->object.members.count; i++)
		use_sections(program->object.members.items[i],
			     &program->object.members.items[i]->covfuns, &out);
	put_bytes(&out, object_variable(&program->object, "__llvm_profile_raw_version"));
	object_definitions(&program->object, &texts);
	object_strings(&program->object, &texts);
	for (size_t i = 0; i < texts.count; i++, out.len = 0)
		put_bytes(&out, texts.items[i]);
	if (probes_read(&probes, &program->object, report) == 0)
		use_probes(&probes.dwarf, &probes.counters, &out);
	if (probes.dwarf.failed && !report->message[0])
		abort();
	probes_free(&probes);
	free(texts.items);
	buffer_free(&out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct report report = { 0 };
	struct program program = { .object.in = { .name = "input",
						  .report = &report,
						  .fd = -1,
						  .mapping = bytes_of(data, size) } };

	program.object.arch = size % 2 ? "x86_64" : NULL;
	int status = object_read(&program.object);

	program.object.in.report = NULL; /* as after object_open */
	if (status == 0)
		use_program(&program, &report);
	else if (!report.message[0])
		abort();
	program.object.in.mapping = bytes_of(NULL, 0); /* it is libFuzzer's to release */
	object_close(&program.object);
	return starts_like_program(bytes_of(data, size)) ? 0 : -1;
}
