/* LLVM's text form of counter profiles (.proftext): one item on each line. */
#ifndef FORMAT_INSTR_PROFTEXT_H
#define FORMAT_INSTR_PROFTEXT_H

#define EXTERNAL_SYMBOL "** External Symbol **"
#define TRACES_HEADER ":temporal_prof_traces"

#endif
