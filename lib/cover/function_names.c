#include "cover/function_names.h"

#include "coverage/instances.h"

int demangle_scope(const struct scope *scope, struct report *report)
{
	struct demangler *demangler = scope->request->demangler;

	for (size_t i = 0; i < scope->mappings.functions.count; i++) {
		const struct function_mapping *function = &scope->mappings.functions.items[i];
		struct name shown = shown_name(function, &scope->mappings.paths);

		demangler_ask(demangler, &function->name); /* a mismatch has the profile's name */
		demangler_ask(demangler, &shown);
	}
	return demangler_run(demangler, report);
}

int compare_function_counts(const void *left, const void *right)
{
	const struct function_count *a = left;
	const struct function_count *b = right;
	int order = COMPARE(a->start.line, b->start.line);

	order = order ? order : name_compare(&a->name, &b->name);
	return order ? order : COMPARE(a->count, b->count);
}

void demangle_functions(const struct cover_request *request, struct file_coverage *file)
{
	enum name_style style = request->demangler->style;
	struct function_count *functions = file->functions.items;
	size_t kept = 0;

	if (style == NAMES_MANGLED)
		return;
	for (size_t i = 0; i < file->functions.count; i++)
		functions[i].name = demangled(request->demangler, &functions[i].name);
	if (style != NAMES_SHORT && request->format != COVER_LCOV)
		return;
	ARRAY_SORT(file->functions, compare_function_counts);
	for (size_t i = 0; i < file->functions.count; i++) {
		struct function_count *last = kept ? &functions[kept - 1] : NULL;

		if (last && last->start.line == functions[i].start.line &&
		    names_equal(&last->name, &functions[i].name))
			last->count = saturating_add(last->count, functions[i].count);
		else
			functions[kept++] = functions[i];
	}
	file->functions.count = kept;
}

void put_function_column(struct buffer *out, enum name_style style, const struct name *shown)
{
	if (style == NAMES_MANGLED)
		put_name(out, shown);
	else
		put_styled_name(out, style, shown);
}
