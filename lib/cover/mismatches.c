#include "cover/mismatches.h"

#include <inttypes.h>

#include "base/keyset.h"
#include "cover/function_names.h"

enum { MOST_NAMED = 10 };

struct mismatch {
	struct bytes path;
	uint32_t line;
	struct name name;
};

typedef ARRAY(struct mismatch) mismatch_list;

static int compare_mismatches(const void *left, const void *right)
{
	const struct mismatch *a = left;
	const struct mismatch *b = right;
	int order = bytes_compare(a->path, b->path);

	order = order ? order : COMPARE(a->line, b->line);
	return order ? order : name_compare(&a->name, &b->name);
}

static void sort_and_drop_repeats(mismatch_list *list)
{
	size_t kept = 0;

	ARRAY_SORT(*list, compare_mismatches);
	for (size_t i = 0; i < list->count; i++)
		if (!kept || compare_mismatches(&list->items[kept - 1], &list->items[i]) != 0)
			list->items[kept++] = list->items[i];
	list->count = kept;
}

/*
 * A program that does not use an inline function has a stand-in for it, with the hash 0. If another
 * program has the function itself, nothing is lost with the stand-in.
 */
static mismatch_list list_mismatches(const struct scope *scope, const struct coverage_match *match)
{
	const struct mappings *mappings = &scope->mappings;
	struct keyset real = { 0 };
	mismatch_list list = { 0 };

	for (size_t i = 0; match->mismatched_count && i < mappings->functions.count; i++)
		if (mappings->functions.items[i].hash)
			keyset_add(&real, mappings->functions.items[i].name.hash);
	for (size_t i = 0; i < match->mismatched_count; i++) {
		const struct function_mapping *function = match->mismatched[i];
		const struct region *first = &function->regions[0];
		name_id path = scope->moved_ids[function->paths[first->file_id]];

		if (scope_has_path(scope, path) &&
		    (function->hash || keyset_find(&real, function->name.hash) == NO_KEY))
			ARRAY_PUSH(list,
				   (struct mismatch){
					   name_at(&scope->moved, path)->text, first->start.line,
					   demangled(scope->request->demangler, &function->name) });
	}
	keyset_free(&real);
	sort_and_drop_repeats(&list);
	return list;
}

/* With its place if the name alone does not tell, as for the main of each program. */
static void put_mismatch(struct buffer *out, const mismatch_list *list, const struct mismatch *item,
			 enum name_style style)
{
	size_t same_name = 0;

	for (size_t i = 0; i < list->count; i++)
		same_name += names_equal(&list->items[i].name, &item->name);
	put_string(out, styled_excerpt(style, &item->name).text);
	if (same_name > 1)
		put_format(out, " (%s:%" PRIu32 ")",
			   name_excerpt(&(struct name){ item->path, 0 }).text, item->line);
}

void warn_of_mismatches(const struct scope *scope, const struct coverage_match *match,
			struct report *report)
{
	mismatch_list list = list_mismatches(scope, match);
	struct buffer names = { 0 };
	size_t named = 0;

	for (; named < list.count && named < MOST_NAMED && names.len < MESSAGE_SIZE / 2; named++) {
		put_string(&names, named ? ", " : "");
		put_mismatch(&names, &list, &list.items[named], scope->request->demangler->style);
	}
	if (named < list.count)
		put_format(&names, " and %zu more, which --mismatched lists", list.count - named);
	if (list.count)
		report_warning(report,
			       "left out %zu function%s whose profile is of another build: %s",
			       list.count, plural(list.count), buffer_string(&names));
	buffer_free(&names);
	free(list.items);
}

void put_mismatch_rows(struct buffer *out, const struct scope *scope,
		       const struct coverage_match *match)
{
	mismatch_list list = list_mismatches(scope, match);

	for (size_t i = 0; i < list.count; i++) {
		put_name(out, &(struct name){ list.items[i].path, 0 });
		put_string(out, "\tmismatch\t");
		put_decimal(out, list.items[i].line);
		put_string(out, "\t-\t-\t");
		put_function_column(out, scope->request->demangler->style, &list.items[i].name);
		put_byte(out, '\n');
	}
	free(list.items);
}
