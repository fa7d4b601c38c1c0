#include "driver/program_use.h"

#include "model/namer.h"

static struct name meet(struct name name, void *context, struct arena *scratch)
{
	struct program_use *use = context;
	name_id id = name_table_find(use->known, &name);

	(void)scratch;
	if (id == NO_NAME && name_has_text(&name))
		id = name_table_find(use->known, &(struct name){ without_file(name.text), 0 });
	if (id != NO_NAME)
		keyset_add(&use->shared, name_at(use->known, id)->hash);
	else if (!name_is_unknown(&name))
		use->has_foreign_names = true;
	return name;
}

void program_use_meet_all(struct program_use *use, const struct name_table *names)
{
	for (name_id id = 0; id < name_table_size(names); id++)
		meet(*name_at(names, id), use, NULL);
}

static int watch_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct use_watcher *watcher = (struct use_watcher *)sink;
	struct record copy = *record;

	arena_reset(&watcher->scratch);
	record_change_names(&copy, meet, watcher->use, &watcher->scratch);
	return sink_put(watcher->next, record, report);
}

struct use_watcher use_watcher(struct program_use *use, struct sink *next)
{
	return (struct use_watcher){ .sink = { .put = watch_record,
					       .resolves_hashes = next->resolves_hashes },
				     .next = next,
				     .use = use };
}

/* Any two programs have main in common, so that alone says little. */
enum overlap { SHARES_NOTHING, SHARES_MAIN, SHARES_MORE };

static enum overlap overlap_of(const struct program_use *use, struct program *program)
{
	enum overlap overlap = SHARES_NOTHING;
	struct name_table names = { .borrows_texts = true };
	text_list texts = { 0 };
	name_id next = 0;

	object_strings(&program->object, &texts);
	for (size_t i = 0; i < texts.count && overlap != SHARES_MORE; i++) {
		add_linkage_names(&names, texts.items[i]);
		for (; next < name_table_size(&names) && overlap != SHARES_MORE; next++)
			if (keyset_find(&use->shared, name_at(&names, next)->hash) != NO_KEY)
				overlap = bytes_are(name_at(&names, next)->text, "main")
						  ? SHARES_MAIN
						  : SHARES_MORE;
	}
	name_table_free(&names);
	free(texts.items);
	return overlap;
}

/* A stripped program and its debug file count as one. */
static bool explained_raw_data(const struct programs *programs, const struct program *program)
{
	struct bytes id = program->object.build_id;

	for (size_t i = 0; i < programs->list.count; i++) {
		const struct program *other = programs->list.items[i];

		if ((other->correlations || other->symbolizer.answered) &&
		    (other == program || (id.len && bytes_equal(other->object.build_id, id))))
			return true;
	}
	return false;
}

void program_use_note(const struct program_use *use, const struct programs *programs,
		      struct report *report)
{
	if (!use->shared.keys.count && !use->has_foreign_names)
		return;
	for (size_t i = 0; i < programs->list.count; i++) {
		struct program *program = programs->list.items[i];
		enum overlap overlap = explained_raw_data(programs, program)
					       ? SHARES_MORE
					       : overlap_of(use, program);

		if (overlap == SHARES_NOTHING || (overlap == SHARES_MAIN && use->has_foreign_names))
			report_note(
				report,
				"%s names nothing%s in the input; give the program that was profiled, with its symbols",
				program->object.in.name, overlap == SHARES_MAIN ? " but main" : "");
	}
}
