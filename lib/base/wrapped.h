/* Recognising input that another program must unpack or convert first. */
#ifndef BASE_WRAPPED_H
#define BASE_WRAPPED_H

#include "base/input.h"

/* Fails, with the command that mends it, if what is buffered is compressed or UTF-16 text. */
int refuse_wrapped_input(const struct input *in);

#endif
