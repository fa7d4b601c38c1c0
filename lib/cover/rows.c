#include "cover/rows.h"

#include "cover/function_names.h"

static const char *const row_types[PARTS] = { [PART_LINES] = "line",
					      [PART_BRANCHES] = "branch",
					      [PART_FUNCTIONS] = "func",
					      [PART_REGIONS] = "region",
					      [PART_MCDC] = "mcdc" };

bool parse_row_types(const char *list, unsigned *types)
{
	for (struct bytes rest = bytes_of_string(list), word; bytes_split(&rest, ',', &word);) {
		size_t part = 0;

		while (part < PARTS && !bytes_are(word, row_types[part]))
			part++;
		if (part == PARTS)
			return false;
		*types |= 1U << part;
	}
	return true;
}

struct row_printer {
	struct buffer *out;
	struct buffer start, end; /* what all rows of a type share */
	bool only_run;
	enum name_style style;
};

/* Up to the detail. Returns false if the row is not wanted. */
static bool start_row(const struct row_printer *p, uint32_t line, uint64_t count)
{
	if (p->only_run && count == 0)
		return false;
	put_bytes(p->out, buffer_bytes(&p->start));
	put_decimal(p->out, line);
	put_byte(p->out, '\t');
	return true;
}

static void end_row(const struct row_printer *p, uint64_t count, const struct name *function)
{
	put_byte(p->out, '\t');
	put_decimal(p->out, count);
	if (function) {
		put_byte(p->out, '\t');
		put_function_column(p->out, p->style, function);
	}
	put_bytes(p->out, buffer_bytes(&p->end));
}

static void put_pair(struct buffer *out, uint64_t first, char separator, uint64_t second)
{
	put_decimal(out, first);
	put_byte(out, separator);
	put_decimal(out, second);
}

static void put_lines(const struct row_printer *p, struct file_coverage *file)
{
	for (size_t i = 0; i < file->lines.count; i++) {
		const struct line_count *line = &file->lines.items[i];

		if (!start_row(p, line->line, line->count))
			continue;
		put_byte(p->out, '-');
		end_row(p, line->count, NULL);
	}
}

static void put_branches(const struct row_printer *p, struct file_coverage *file)
{
	for (size_t i = 0; i < file->branches.count; i++) {
		const struct branch_count *branch = &file->branches.items[i];

		for (size_t side = 0; side < 2; side++) {
			if (!start_row(p, branch->line, branch->counts[side]))
				continue;
			put_pair(p->out, branch->pair, '/', 2 * (uint64_t)branch->pair + side);
			end_row(p, branch->counts[side], NULL);
		}
	}
}

static void put_functions(const struct row_printer *p, struct file_coverage *file)
{
	ARRAY_SORT(file->functions, compare_function_counts);
	for (size_t i = 0; i < file->functions.count; i++) {
		const struct function_count *function = &file->functions.items[i];

		if (!start_row(p, function->start.line, function->count))
			continue;
		put_byte(p->out, '-');
		end_row(p, function->count, &function->name);
	}
}

static void put_regions(const struct row_printer *p, struct file_coverage *file)
{
	for (size_t i = 0; i < file->regions.count; i++) {
		const struct region_count *region = &file->regions.items[i];

		if (!start_row(p, region->start.line, region->count))
			continue;
		put_pair(p->out, region->start.column, '-', region->end.line);
		put_byte(p->out, ':');
		put_decimal(p->out, region->end.column);
		end_row(p, region->count, NULL);
	}
}

static void put_conditions(const struct row_printer *p, struct file_coverage *file)
{
	for (size_t i = 0; i < file->conditions.count; i++) {
		const struct condition_count *condition = &file->conditions.items[i];

		if (!start_row(p, condition->decision.line, condition->count))
			continue;
		put_pair(p->out, condition->decision.column, '/', condition->number);
		end_row(p, condition->count, NULL);
	}
}

void put_rows(struct buffer *out, struct file_coverage *file, unsigned wanted,
	      enum name_style style, const struct name *last)
{
	static void (*const put_part[PARTS])(const struct row_printer *, struct file_coverage *) = {
		[PART_LINES] = put_lines,         [PART_BRANCHES] = put_branches,
		[PART_FUNCTIONS] = put_functions, [PART_REGIONS] = put_regions,
		[PART_MCDC] = put_conditions,
	};
	struct row_printer p = { .out = out, .only_run = wanted & WANT_ONLY_RUN, .style = style };

	if (last) {
		put_byte(&p.end, '\t');
		put_name(&p.end, last);
	}
	put_byte(&p.end, '\n');
	put_name(&p.start, &(struct name){ file->path, 0 });
	for (size_t part = 0, path_len = p.start.len; part < PARTS; part++) {
		if (!(wanted & 1U << part))
			continue;
		p.start.len = path_len;
		put_format(&p.start, "\t%s\t", row_types[part]);
		put_part[part](&p, file);
	}
	buffer_free(&p.start);
	buffer_free(&p.end);
}

void put_scoped_rows(struct buffer *out, const struct scope *scope, struct coverage *coverage,
		     unsigned flags, const struct name *last)
{
	unsigned wanted = scope->request->types | flags;
	struct file_coverage file = { 0 };
	scoped_files files = { 0 };

	scope_list(scope, coverage, &files);
	for (size_t i = 0; i < files.count; i++) {
		if (!scoped_coverage(coverage, &files.items[i], wanted, &file))
			continue;
		demangle_functions(scope->request, &file);
		put_rows(out, &file, wanted, scope->request->demangler->style, last);
	}
	free(files.items);
	file_coverage_free(&file);
}
