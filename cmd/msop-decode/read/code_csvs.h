/* Reads lines and instructions from the simulator's CSV files, where no frame had them. */
#ifndef MSOP_DECODE_CODE_CSVS_H
#define MSOP_DECODE_CODE_CSVS_H

#include "code.h"

void code_read_csvs(struct code *code);

#endif
