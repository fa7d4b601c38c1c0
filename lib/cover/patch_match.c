#include "cover/patch_match.h"

#include <unistd.h>

#include "base/path.h"
#include "cover/path_rules.h"

struct matching {
	ARRAY(struct bytes) paths;                /* of the sources */
	struct name_table names;                  /* of the changed files */
	ARRAY(const struct patched_file *) files; /* by the id of the name */
	struct buffer root;                       /* empty until it is known */
	struct arena texts;
};

static struct bytes path_at(const struct name_table *table, name_id id)
{
	return name_at(table, id)->text;
}

/* As a diff would spell it. Programs from Windows have backslashes, and rustc keeps "x/..". */
static struct bytes plain_path(struct bytes path, struct arena *arena)
{
	struct buffer copy = { 0 };

	for (size_t i = 0; i < path.len; i++)
		put_byte(&copy, path.data[i] == '\\' ? '/' : path.data[i]);
	clean_path(&copy);
	path = arena_keep(arena, buffer_bytes(&copy));
	buffer_free(&copy);
	return path;
}

static const struct patched_file *find_changed(const struct matching *m, struct bytes path)
{
	name_id id = name_table_find(&m->names, &(struct name){ path, 0 });

	return id == NO_NAME ? NULL : m->files.items[id];
}

/* Is some source within `directory`, or with `is_within` false, outside it? */
static bool has_source(const struct matching *m, struct bytes directory, bool is_within)
{
	struct bytes rest;

	for (name_id id = 0; id < m->paths.count; id++)
		if (path_is_within(m->paths.items[id], directory, &rest) == is_within)
			return true;
	return false;
}

static bool holds_all_sources(const struct matching *m, struct bytes directory)
{
	return !has_source(m, directory, false);
}

static bool exists_in(struct bytes directory, struct bytes name)
{
	struct buffer path = { 0 };

	put_bytes(&path, directory);
	put_byte(&path, '/');
	put_bytes(&path, name);
	bool exists = access(buffer_string(&path), F_OK) == 0;

	buffer_free(&path);
	return exists;
}

static bool is_top_of_git(struct bytes directory)
{
	return exists_in(directory, bytes_of_string(".git"));
}

/* Of `start` and the directories above it, the one that has sources and most changed files. */
static struct bytes best_on_disk(const struct matching *m, struct bytes start)
{
	struct bytes best = bytes_of_string("");
	size_t best_score = 0;

	for (struct bytes directory = start; directory.len > 1 && directory.data[0] == '/';
	     directory.len = bytes_find_last(directory, '/')) {
		size_t score = 0;

		if (!has_source(m, directory, true))
			continue;
		for (name_id id = 0; id < name_table_size(&m->names); id++)
			score += exists_in(directory, path_at(&m->names, id)) ? 2 : 0;
		/* Between equals, git's paths start at the top of its tree. */
		score += score && is_top_of_git(directory);
		if (score > best_score) {
			best_score = score;
			best = directory;
		}
	}
	return best;
}

/* Away from the current directory, only a repository that holds all the sources is evidence. */
static void find_root_on_disk(struct matching *m)
{
	char *current = realpath(".", NULL);

	put_bytes(&m->root, best_on_disk(m, bytes_of_string(current ? current : "")));
	free(current);
	if (m->root.len)
		return;
	struct bytes top = best_on_disk(m, m->paths.items[0]);

	if (top.len && is_top_of_git(top) && holds_all_sources(m, top))
		put_bytes(&m->root, top);
}

/* The directories from which a changed path leads to a source, and how many do from each. */
struct candidates {
	struct name_table roots;
	ARRAY(size_t) votes;
};

static void find_candidates(const struct matching *m, struct candidates *found)
{
	for (name_id id = 0; id < m->paths.count; id++) {
		struct bytes path = m->paths.items[id];

		for (size_t i = 0; i < path.len; i++) {
			if (path.data[i] != '/' || !find_changed(m, bytes_after(path, i + 1)))
				continue;
			struct name root = name_of(bytes_of(path.data, i ? i : 1));
			size_t at = name_table_add(&found->roots, &root);

			ARRAY_EXTEND(found->votes, at + 1);
			found->votes.items[at]++;
		}
	}
}

/*
 * A root that holds all sources beats any that does not; otherwise the most votes win. It remains
 * a guess, since the diff may be of files of the same names higher up, so the user is told.
 */
static int elect_root(struct matching *m, const struct candidates *found, struct report *report)
{
	name_id best = 0;
	name_id tied = NO_NAME;
	bool best_holds_all = holds_all_sources(m, path_at(&found->roots, 0));

	for (name_id id = 1; id < found->votes.count; id++) {
		bool holds_all = holds_all_sources(m, path_at(&found->roots, id));
		int order = holds_all != best_holds_all
				    ? COMPARE(holds_all, best_holds_all)
				    : COMPARE(found->votes.items[id], found->votes.items[best]);

		if (order > 0) {
			best = id;
			best_holds_all = holds_all;
		}
		if (order >= 0)
			tied = order ? NO_NAME : id;
	}
	struct excerpt root = excerpt(path_at(&found->roots, best));

	if (tied != NO_NAME)
		return report_fatal(
			report,
			"the paths of the diff could start from %s or from %s; say where with --prefix DIRECTORY=",
			root.text, excerpt(path_at(&found->roots, tied)).text);
	report_note(
		report,
		"taking the paths of the diff to start from %s%s; say where with --prefix DIRECTORY=",
		root.text, best_holds_all ? "" : ", though some sources are outside it");
	put_bytes(&m->root, path_at(&found->roots, best));
	return 0;
}

/* Paths that are relative already, and not to some build directory beside them, need no root. */
static bool has_relative_sources(const struct matching *m)
{
	for (name_id id = 0; id < m->paths.count; id++)
		if (!path_is_absolute(m->paths.items[id]) &&
		    !bytes_start_with(m->paths.items[id], "../"))
			return true;
	return false;
}

static int find_root(struct matching *m, struct report *report)
{
	struct candidates found = { 0 };

	find_root_on_disk(m);
	if (m->root.len || has_relative_sources(m))
		return 0;
	find_candidates(m, &found);
	int status = found.votes.count ? elect_root(m, &found, report) : 0;

	name_table_free(&found.roots);
	free(found.votes.items);
	return status;
}

static const struct patched_file *changes_of(const struct matching *m, struct bytes path)
{
	const struct patched_file *file = find_changed(m, path);
	struct bytes rest;

	return !file && path_is_within(path, buffer_bytes(&m->root), &rest) ? find_changed(m, rest)
									    : file;
}

/* Returns whether any file matched, or -1. */
static int match(const struct patch *patch, bool by_short_paths, const struct name_table *paths,
		 const struct patched_file **changes, struct report *report)
{
	struct matching m = { 0 };

	for (name_id id = 0; id < name_table_size(paths); id++)
		ARRAY_PUSH(m.paths, plain_path(path_at(paths, id), &m.texts));
	for (size_t i = 0; i < patch->files.count; i++) {
		const struct patched_file *file = &patch->files.items[i];
		struct name name = name_of(
			plain_path(by_short_paths ? file->short_path : file->path, &m.texts));

		if (name_table_add(&m.names, &name) == m.files.count)
			ARRAY_PUSH(m.files, file);
	}
	/* Short paths that coincide tell nothing. */
	bool are_distinct = m.files.count == patch->files.count;
	int status = are_distinct ? find_root(&m, report) : 0;

	for (name_id id = 0; are_distinct && status >= 0 && id < name_table_size(paths); id++) {
		changes[id] = changes_of(&m, m.paths.items[id]);
		status |= changes[id] != NULL;
	}
	name_table_free(&m.names);
	free((void *)m.files.items);
	free(m.paths.items);
	arena_free(&m.texts);
	buffer_free(&m.root);
	return status;
}

/* A relative source starts where the compiler ran, which under recursive make is not the top. */
static void note_near_miss(struct bytes changed, const struct name_table *paths,
			   const struct patched_file **changes, struct report *report)
{
	struct bytes rest = changed;

	for (struct bytes part; rest.len; bytes_split(&rest, '/', &part)) {
		name_id id = name_table_find(paths, &(struct name){ rest, 0 });

		if (id == NO_NAME)
			continue;
		if (!changes[id])
			report_note(
				report,
				"the changed %s is not judged; if it is the programs' %s, say so with --prefix",
				excerpt(changed).text, excerpt(rest).text);
		return;
	}
}

int patch_match(const struct patch *patch, const struct name_table *paths,
		const struct patched_file **changes, struct report *report)
{
	if (!patch->files.count || !name_table_size(paths))
		return 0;
	int status = match(patch, false, paths, changes, report);

	if (status == 0)
		status = match(patch, true, paths, changes, report);
	for (size_t i = 0; status > 0 && i < patch->files.count; i++)
		note_near_miss(patch->files.items[i].path, paths, changes, report);
	if (status == 0)
		report_note(
			report,
			"no changed file is in the programs; the diff has paths like %s, and they have %s",
			excerpt(patch->files.items[0].path).text, excerpt(path_at(paths, 0)).text);
	return status < 0 ? -1 : 0;
}

void patch_warn_if_omitted(const struct patch *patch, struct bytes path, struct report *report)
{
	struct arena texts = { 0 };
	struct bytes rest = plain_path(path, &texts);
	struct bytes part = { 0 };
	bool is_omitted = false;

	while (!is_omitted && rest.len && bytes_split(&rest, '/', &part))
		is_omitted = name_table_find(&patch->omitted, &(struct name){ part, 0 }) != NO_NAME;
	if (is_omitted)
		report_warning(
			report,
			"the diff names %s without its lines, so no change of %s is judged; use diff -ruNa or git diff -a --submodule=diff",
			excerpt(part).text, excerpt(path).text);
	arena_free(&texts);
}
