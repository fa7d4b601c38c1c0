#include "driver/other_builds.h"

#include <pthread.h>

struct build_match *start_build_match(struct build_match *match, const struct inputs *inputs)
{
	bool decides = inputs->options.other_builds != OTHER_BUILDS_TAKE;

	*match = build_match(inputs->programs, decides);
	if (inputs->options.expects_other_builds && !decides)
		return NULL;
	return decides || (inputs->programs && inputs->programs->list.count) ? match : NULL;
}

void build_tally_add(struct build_tally *tally, size_t input, const struct build_match *match)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	struct tallied *kind = match->has_own ? &tally->mixed : &tally->other;

	/* Other ids beside a program's are mostly its libraries', so they are told only on demand. */
	if (!match->has_other || match->has_own != match->decides)
		return;
	pthread_mutex_lock(&lock);
	if (!kind->count++ || input < kind->first)
		kind->first = input;
	pthread_mutex_unlock(&lock);
}

static void put_subject(struct buffer *out, struct tallied kind, const struct inputs *inputs)
{
	const char *path = inputs->sources.list.items[kind.first].path;

	put_string(out, input_name(path));
	if (kind.count > 1)
		put_format(out, " and %zu more", kind.count - 1);
}

static void put_programs_without_id(struct buffer *out, const struct programs *programs)
{
	for (size_t i = 0; i < programs->list.count; i++) {
		const struct object *object = &programs->list.items[i]->object;

		if (!object->build_id.len) {
			put_format(out, " (%s has no build id)", object->in.name);
			return;
		}
	}
}

void build_tally_note(const struct build_tally *tally, const struct inputs *inputs,
		      struct report *report)
{
	struct buffer text = { 0 };

	if (tally->other.count) {
		put_subject(&text, tally->other, inputs);
		put_string(&text, ": the build id matches no program given");
		put_programs_without_id(&text, inputs->programs);
		report_note(report,
			    "%s; used anyway; to leave such runs out, use --other-builds=skip",
			    buffer_string(&text));
	} else if (tally->mixed.count) {
		put_subject(&text, tally->mixed, inputs);
		report_note(
			report,
			"%s: made in part by a library or build that was not given; all of it is used",
			buffer_string(&text));
	}
	buffer_free(&text);
}

void put_other_build(struct buffer *out, const char *name, const struct build_match *match)
{
	put_format(out, "%s: made by another build, with %s", name, match->other_id.text);
	put_programs_without_id(out, match->programs);
}

void note_programs_without_id(const struct programs *programs, struct report *report)
{
	for (size_t i = 0; i < programs->list.count; i++) {
		const struct object *object = &programs->list.items[i]->object;

		if (!object->kind->build_id_option)
			report_note(
				report,
				"%s writes no build id in its runs, so those of other builds cannot be told apart",
				object->in.name);
		else if (!object->build_id.len)
			report_note(report,
				    "%s has no build id to identify its runs; link it with %s",
				    object->in.name, object->kind->build_id_option);
	}
}
