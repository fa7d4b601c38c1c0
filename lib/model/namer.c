#include "model/namer.h"

static struct name give_name(struct name name, void *namer, struct arena *scratch)
{
	(void)scratch;
	return name_has_text(&name) ? name
				    : name_table_resolve(((struct namer *)namer)->names, name.hash);
}

static int name_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct namer *self = (struct namer *)sink;
	struct record named = *record;

	arena_reset(&self->scratch);
	record_change_names(&named, give_name, self, &self->scratch);
	return sink_put(self->next, &named, report);
}

struct namer namer(const struct name_table *names, struct sink *next)
{
	return (struct namer){ .sink = { .put = name_record,
					 .resolves_hashes = next->resolves_hashes },
			       .next = next,
			       .names = names };
}

static void add_text(struct name_table *names, struct bytes text)
{
	name_table_add(names, &(struct name){ text, md5_hash(text.data, text.len) });
}

void add_linkage_names(struct name_table *names, struct bytes text)
{
	size_t separator = new_static_separator(text);

	if (separator < text.len)
		text = bytes_after(text, separator + 1);
	add_text(names, text);
	if (memchr(text.data, '.', text.len)) {
		add_text(names, without_clone_suffixes(text));
		add_text(names, without_old_clone_suffix(text));
	}
}
