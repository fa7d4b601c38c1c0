/* Each file of t/data/instr, read after itself and after others, against a sum of it alone. */
#include <stdio.h>

#include "driver/read.h"
#include "lines/print.h"

struct test {
	struct inputs inputs;
	size_t used, wrong;
};

static struct buffer lines_of_profile(const struct profile *profile, struct report *report)
{
	struct output out = OUTPUT_TO_MEMORY;
	struct line_printer printer = line_printer(&out, 1);

	if (profile)
		profile_walk(profile, 1, &printer.sink, report);
	return out.buffer;
}

static struct profile *sum_of(struct inputs inputs, struct source source)
{
	struct report quiet = { 0 };

	inputs.sources.list.items = &source;
	inputs.sources.list.count = 1;
	return merge_inputs(&inputs, &quiet);
}

static int compare(const struct profile *profile, size_t position, void *context,
		   struct report *report)
{
	struct test *test = context;
	struct source source = test->inputs.sources.list.items[position];
	struct profile *sum = sum_of(test->inputs, source);
	struct buffer alone = lines_of_profile(sum, report);
	struct buffer given = lines_of_profile(profile, report);

	if (position != test->used++ || !bytes_equal(buffer_bytes(&alone), buffer_bytes(&given))) {
		printf("input %zu, %s, differs\n", position, source.path);
		test->wrong++;
	}
	buffer_free(&alone);
	buffer_free(&given);
	profile_free(sum);
	return 0;
}

int main(int argc, char *argv[])
{
	static struct programs none;
	struct test test = { .inputs = { .options = { .threads = 1, .max_loss = { 1, 1 } },
					 .programs = &none } };
	struct sources files = { 0 };
	struct report report = { 0 };
	struct buffer path = { 0 };

	put_format(&path, "%s/instr", argv[argc - 1]);
	sources_add(&files, (struct source){ buffer_string(&path), 1 }, &report);
	for (size_t i = 0; i < files.list.count; i++) {
		struct source source = files.list.items[i];
		struct profile *sum = sum_of(test.inputs, source);

		for (source.weight = 3; sum && source.weight > 0; source.weight--)
			ARRAY_PUSH(test.inputs.sources.list, source);
		profile_free(sum);
	}
	if (each_input(&test.inputs, compare, &test, &report) < 0)
		puts(report.message);
	bool is_right =
		!test.wrong && test.used > 100 && test.used == test.inputs.sources.list.count;

	free(test.inputs.sources.list.items);
	sources_free(&files);
	buffer_free(&path);
	return !is_right;
}
