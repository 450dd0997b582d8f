#include "cells.h"

struct cell rows_address(struct rows *rows, uint64_t address)
{
    return rows_printf(rows, "0x%08llx", (unsigned long long)address);
}

struct cell cell_of_number(double number)
{
    if (!isfinite(number) || fabs(number) >= (double)JSON_EXACT_LIMIT)
        return cell_if(isfinite(number), cell_of_real(number));
    return number == floor(number) ? cell_of_int((int64_t)number)
                                   : cell_of_real(round(number * 1e8) / 1e8);
}

struct cell cell_of_share(double share)
{
    return cell_if(share > 0, cell_of_real(seven_digits(share)));
}
