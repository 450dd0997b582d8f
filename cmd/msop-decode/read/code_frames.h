/* Reads lines and instructions from frames of types 3 and 4. */
#ifndef MSOP_DECODE_CODE_FRAMES_H
#define MSOP_DECODE_CODE_FRAMES_H

#include "code.h"

void code_read_frames(struct code *code, struct frames *frames);

#endif
