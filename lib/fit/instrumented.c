#include "fit/instrumented.h"

#include "fit/records.h"
#include "format/instr/raw_part.h"

/* The IR-level hash of every function with one block and no value site, in current releases. */
#define ONE_BLOCK_HASH UINT64_C(0x0a4d0ad3efffffff)

enum level { LEVEL_UNKNOWN, LEVEL_FRONT_END, LEVEL_IR, LEVEL_CS };

static enum level level_of_flags(uint32_t flags)
{
	if (!(flags & FLAG_IR))
		return LEVEL_FRONT_END;
	return flags & FLAG_CS ? LEVEL_CS : LEVEL_IR;
}

/*
 * For a program whose flags are not known. IR-level hashes never have the top three bits, and fill
 * more than 32; the front end gives short functions short hashes. All of the second round have its
 * bit.
 */
static enum level level_of_hashes(const struct program_records *records)
{
	bool all_cs = true;
	bool has_one_block = false;

	for (size_t i = 0; i < records->list.count; i++) {
		uint64_t hash = records->list.items[i].fingerprint.hash;

		if (hash >> 61 || hash <= UINT32_MAX)
			return LEVEL_FRONT_END;
		all_cs &= hash_is_cs(hash);
		has_one_block |= hash == ONE_BLOCK_HASH;
	}
	if (all_cs)
		return LEVEL_CS;
	return has_one_block ? LEVEL_IR : LEVEL_UNKNOWN;
}

static int check_kind(const struct program_records *records, const char *path, uint32_t flags,
		      struct report *report)
{
	static const char *const options[] = { [LEVEL_FRONT_END] = "-fprofile-instr-generate",
					       [LEVEL_IR] = "-fprofile-generate",
					       [LEVEL_CS] = "-fcs-profile-generate" };
	enum level wanted = level_of_flags(flags);
	enum level level =
		records->version ? level_of_flags(records->flags) : level_of_hashes(records);

	if (level == LEVEL_UNKNOWN && wanted == LEVEL_CS)
		return report_fatal(report, "%s: it was not built with %s", path, options[wanted]);
	if (level != LEVEL_UNKNOWN && level != wanted)
		return report_fatal(
			report, "%s: it was built with %s, but the counts are from %s%s", path,
			options[level], options[wanted],
			level == LEVEL_CS && flags & FLAG_IR ? "; --cs judges the second round"
							     : "");
	if (records->version && (records->flags ^ flags) & (FLAG_BYTE | FLAG_ENTRY_ONLY))
		return report_fatal(
			report,
			"%s: it and the profile differ in single-byte or entry-only coverage",
			path);
	return 0;
}

static void add_records(struct build *build, const struct program_records *records, uint32_t flags)
{
	/* Without a symbol to tell, the program is taken to be instrumented as the profile was. */
	struct raw_part part = { .traits.flags = records->version ? records->flags : flags };
	struct arena texts = { 0 };

	for (size_t i = 0; i < records->list.count; i++) {
		struct program_record record = records->list.items[i];

		record.fingerprint.counter_count -= raw_timestamp_counters(&part);
		build_add(build, record.name, record.fingerprint);
		if (!(flags & FLAG_IR))
			continue;
		/* A name that the profile has only as a hash may be in either spelling. */
		build_add(build, name_in_new_spelling(record.name, &texts), record.fingerprint);
		build_add(build, name_in_old_spelling(record.name, &texts), record.fingerprint);
		arena_reset(&texts);
	}
	arena_free(&texts);
}

/* A stripped program and its debug file count as one, and either may have the records. */
static bool twin_has_records(const program_list *programs, const struct object *object)
{
	bool found = false;

	for (size_t i = 0; i < programs->count && object->build_id.len && !found; i++) {
		struct object *other = &programs->items[i]->object;
		struct program_records records;
		struct report quiet = { 0 };

		if (other == object || !bytes_equal(other->build_id, object->build_id))
			continue;
		found = program_records_read(&records, other, &quiet) == 0;
		program_records_free(&records);
	}
	return found;
}

int add_instrumented(struct build *build, const program_list *programs, uint32_t flags,
		     struct report *report)
{
	int status = 0;

	for (size_t i = 0; i < programs->count && status == 0; i++) {
		struct object *object = &programs->items[i]->object;
		struct program_records records;
		struct report reading = { 0 };

		if (program_records_read(&records, object, &reading) == 0) {
			status = check_kind(&records, object->in.name, flags, report);
			add_records(build, &records, flags);
		} else if (!twin_has_records(programs, object)) {
			status = report_fatal(report, "%s", reading.message);
		}
		program_records_free(&records);
	}
	return status;
}
