#include "driver/inputs.h"

#include "model/namer.h"

int inputs_add_program(struct inputs *inputs, const char *path, struct report *report)
{
	struct programs *programs = inputs->programs;
	text_list texts = { 0 };

	if (programs_add(programs, path, report) < 0)
		return -1;
	int status =
		program_strings(programs->list.items[programs->list.count - 1], &texts, report);

	for (size_t i = 0; i < texts.count; i++)
		add_linkage_names(&inputs->program_names, texts.items[i]);
	free(texts.items);
	return status;
}

int inputs_add_debug_directory(struct inputs *inputs, const char *path, struct report *report)
{
	return programs_add_directory(inputs->programs, path, report);
}

void inputs_free(struct inputs *inputs)
{
	sources_free(&inputs->sources);
	programs_free(inputs->programs);
	name_table_free(&inputs->program_names);
}
