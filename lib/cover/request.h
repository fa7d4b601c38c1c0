/* What prof-cover is asked for. */
#ifndef COVER_REQUEST_H
#define COVER_REQUEST_H

#include "base/number.h"
#include "cover/path_rules.h"
#include "coverage/file_coverage.h"
#include "model/demangle.h"

enum cover_format { COVER_ROWS, COVER_LCOV, COVER_REPORT, COVER_FORMATS };

struct cover_request {
	enum cover_format format;
	unsigned types; /* of rows: the bits 1 << coverage_part */
	bool shows_mcdc;
	bool lists_mismatched, judges_each, minimizes;
	struct path_rules paths;
	struct demangler *demangler;
	const char *diff; /* the path of one, or null */
	/* The least share of each part that must be covered. A zeroed one is no gate. */
	struct fraction gates[PARTS];
};

#endif
