#include "cover/scope.h"

#include "cover/changed.h"
#include "cover/patch_match.h"
#include "coverage/mapping_read.h"

/* Have the functions use first_ids[moved id] for each path, so that those that met are one file. */
static void join_paths(struct scope *scope, const name_id *first_ids)
{
	struct mappings *mappings = &scope->mappings;

	for (size_t i = 0; i < mappings->functions.count; i++) {
		struct function_mapping *function = &mappings->functions.items[i];
		name_id *paths =
			arena_allocate(&mappings->arena, function->path_count * sizeof *paths);

		for (size_t id = 0; id < function->path_count; id++)
			paths[id] = first_ids[scope->moved_ids[function->paths[id]]];
		function->paths = paths;
	}
}

/* File tables also name directories, and headers that no function is in. Those get NO_NAME. */
static void mark_used_paths(struct scope *scope)
{
	const struct mappings *mappings = &scope->mappings;
	size_t count = name_table_size(&mappings->paths);

	scope->moved_ids = allocate(count, sizeof *scope->moved_ids);
	for (size_t id = 0; id < count; id++)
		scope->moved_ids[id] = NO_NAME;
	for (size_t i = 0; i < mappings->functions.count; i++)
		for (size_t id = 0; id < mappings->functions.items[i].path_count; id++)
			scope->moved_ids[mappings->functions.items[i].paths[id]] = 0;
}

static void move_and_choose(struct scope *scope, struct path_rules *rules, struct report *report)
{
	const struct name_table *paths = &scope->mappings.paths;
	ARRAY(name_id) first_ids = { 0 };
	struct buffer path = { 0 };
	bool have_met = false;

	mark_used_paths(scope);
	scope->is_chosen = allocate_zeroed(name_table_size(paths), sizeof *scope->is_chosen);
	for (name_id id = 0; id < name_table_size(paths); id++) {
		if (scope->moved_ids[id] == NO_NAME)
			continue;
		path.len = 0;
		put_moved_path(&path, rules, name_at(paths, id)->text);
		struct name name = name_of(buffer_bytes(&path));
		name_id moved = scope->moved_ids[id] = name_table_add(&scope->moved, &name);

		if (moved < first_ids.count) {
			have_met = true;
			report_note(report, "%s and %s both become %s, and count as one file",
				    excerpt(name_at(paths, first_ids.items[moved])->text).text,
				    excerpt(name_at(paths, id)->text).text,
				    excerpt(name.text).text);
		} else {
			ARRAY_PUSH(first_ids, id);
			scope->is_chosen[moved] = path_rules_choose(rules, buffer_string(&path));
		}
	}
	if (have_met)
		join_paths(scope, first_ids.items);
	if (first_ids.count)
		path_rules_note_unmatched(rules, name_at(&scope->moved, 0)->text, report);
	free(first_ids.items);
	buffer_free(&path);
}

int scope_open(struct scope *scope, struct cover_request *request, const program_list *programs,
	       struct report *report)
{
	*scope = (struct scope){ .request = request };
	if (request->diff && patch_read(&scope->patch, request->diff, report) < 0)
		return -1;
	for (size_t i = 0; i < programs->count; i++)
		if (mappings_add(&scope->mappings, &programs->items[i]->object, report) < 0)
			return -1;
	move_and_choose(scope, &request->paths, report);
	scope->changes = (const struct patched_file **)allocate_zeroed(
		name_table_size(&scope->moved), sizeof *scope->changes);
	if (patch_match(&scope->patch, &scope->moved, scope->changes, report) < 0)
		return -1;
	for (name_id id = 0; request->diff && id < name_table_size(&scope->moved); id++)
		if (scope->is_chosen[id] && !scope->changes[id])
			patch_warn_if_omitted(&scope->patch, name_at(&scope->moved, id)->text,
					      report);
	return 0;
}

void scope_close(struct scope *scope)
{
	mappings_free(&scope->mappings);
	name_table_free(&scope->moved);
	patch_free(&scope->patch);
	free(scope->moved_ids);
	free(scope->is_chosen);
	free((void *)scope->changes);
}

bool scope_has_files(const struct scope *scope)
{
	for (size_t id = 0; id < name_table_size(&scope->moved); id++)
		if (scope->is_chosen[id])
			return true;
	return false;
}

void scope_list(const struct scope *scope, const struct coverage *coverage, scoped_files *files)
{
	for (size_t i = 0; i < coverage_file_count(coverage); i++) {
		struct name path = name_of(coverage_file_path(coverage, i));
		name_id id = scope->moved_ids[name_table_find(&scope->mappings.paths, &path)];

		if (scope_has_path(scope, id))
			ARRAY_PUSH(*files, (struct scoped_file){ name_at(&scope->moved, id)->text,
								 i, scope->changes[id] });
	}
	ARRAY_SORT(*files, compare_texts);
}

bool scoped_coverage(struct coverage *coverage, const struct scoped_file *file, unsigned wanted,
		     struct file_coverage *out)
{
	if (file->changes && (wanted & WANT_SUMMARY))
		wanted = (wanted | ((1U << PARTS) - 1)) & ~(unsigned)WANT_SUMMARY;
	coverage_of_file(coverage, file->file, wanted, out);
	out->path = file->path;
	return !file->changes || keep_changed(out, file->changes);
}
