/* Reads lines and instructions from frames 3 and 4, or failing those from the simulator's CSVs. */
#ifndef MSOP_DECODE_CODE_READERS_H
#define MSOP_DECODE_CODE_READERS_H

#include "code.h"

void code_read_frames(struct code *code, struct frames *frames);
void code_read_csvs(struct code *code);

#endif
