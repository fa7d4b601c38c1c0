#include "coverage/lcov.h"

static inline void put_field(struct buffer *out, const char *label, uint64_t value, int separator)
{
	put_string(out, label);
	put_decimal(out, value);
	put_byte(out, separator);
}

static void put_function_name(struct buffer *out, const struct name *name)
{
	if (name_has_text(name))
		put_bytes(out, name->text);
	else
		put_name(out, name);
	put_byte(out, '\n');
}

static void put_functions(struct buffer *out, const struct file_coverage *file)
{
	for (size_t i = 0; i < file->functions.count; i++) {
		put_field(out, "FN:", file->functions.items[i].start.line, ',');
		put_function_name(out, &file->functions.items[i].name);
	}
	for (size_t i = 0; i < file->functions.count; i++) {
		put_field(out, "FNDA:", file->functions.items[i].count, ',');
		put_function_name(out, &file->functions.items[i].name);
	}
}

/* llvm-cov cuts the counts of branches to 32 bits. */
static void put_branch(struct buffer *out, const struct branch_count *branch)
{
	uint32_t counts[2] = { (uint32_t)branch->counts[0], (uint32_t)branch->counts[1] };

	for (unsigned side = 0; side < 2; side++) {
		put_field(out, "BRDA:", branch->line, ',');
		put_field(out, "", branch->pair, ',');
		put_field(out, "", 2 * (uint64_t)branch->pair + side, ',');
		if (counts[0] || counts[1])
			put_field(out, "", counts[side], '\n');
		else
			put_string(out, "-\n");
	}
}

void put_lcov(struct buffer *out, const struct file_coverage *file)
{
	put_string(out, "SF:");
	put_bytes(out, file->path);
	put_byte(out, '\n');
	put_functions(out, file);
	put_field(out, "FNF:", file->summary[PART_FUNCTIONS].total, '\n');
	put_field(out, "FNH:", file->summary[PART_FUNCTIONS].covered, '\n');
	for (size_t i = 0; i < file->lines.count; i++) {
		put_field(out, "DA:", file->lines.items[i].line, ',');
		put_field(out, "", file->lines.items[i].count, '\n');
	}
	for (size_t i = 0; i < file->branches.count; i++)
		put_branch(out, &file->branches.items[i]);
	put_field(out, "BRF:", file->summary[PART_BRANCHES].total, '\n');
	put_field(out, "BRH:", file->summary[PART_BRANCHES].covered, '\n');
	put_field(out, "LF:", file->summary[PART_LINES].total, '\n');
	put_field(out, "LH:", file->summary[PART_LINES].covered, '\n');
	put_string(out, "end_of_record\n");
}
