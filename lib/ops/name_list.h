/* Names that the user asked for, and which of them the input had. A zeroed list is empty. */
#ifndef OPS_NAME_LIST_H
#define OPS_NAME_LIST_H

#include "model/demangle.h"

struct listing {
	const char *path; /* borrowed; null if no file lists the name */
	uint64_t line;
	bool was_met;
};

struct name_list {
	struct name_table names;
	ARRAY(struct listing) listings; /* by id in `names` */
	size_t met;
	bool has_files;            /* some name is that of a static function */
	struct name_table bare;    /* the names without their files */
	ARRAY(struct name) likely; /* by id in `bare`: an unlisted name that the input has */
	struct arena texts;
};

/* A name that is listed again keeps its id and its first listing. */
name_id name_list_add(struct name_list *list, const struct name *name, const char *path,
		      uint64_t line);

/* The id of a name of the input, or NO_NAME. */
name_id name_list_meet(struct name_list *list, const struct name *name);

/* Report each name of a file that was never met. */
void name_list_report_absent(const struct name_list *list, enum warning_kind kind,
			     struct report *report);
void name_list_free(struct name_list *list);

/* The end of a message about something absent. */
struct advice {
	char text[sizeof(struct excerpt) + 32];
};

/* Suggests a name. It is empty if that has no text. */
struct advice suggest_name(const struct name *name);

#define DEMANGLING_ADVICE "; C++ names are matched in their mangled form; -C demangles them"

/*
 * Suggests one of `names`, as the demangler shows them, that differs from `absent` only in its
 * file; or else gives DEMANGLING_ADVICE if that may help.
 */
struct advice suggest_function(const struct name_table *names, const struct demangler *demangler,
			       const struct name *absent);

#endif
